// A kernel or a launching function may be defined in one file and used from others through a declaration. Those files
// are loaded as units of their own, whose declarations are linked to the home unit's definitions.
#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/host.h"
#include "analysis/lower/c/library.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/shelved.h"
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/templates.h"
#include "grammar/embedded.h"

#include <string.h>
#include <strings.h>

enum { MAX_FOREIGN_UNITS = 4, MAX_SOUGHT_NAMES = 64 };

static UnitOptions options_for_unit(Arena *arena, const SourceFile *file, Flavour flavour, const LowerOptions *options,
                                    Preamble implied) {
  UnitOptions unit_options = {.syntax = flavour == FLAVOUR_OPENCL ? SYNTAX_OPENCL : SYNTAX_CUDA,
                              .files = options->files,
                              .prelude = prelude_source(arena, flavour),
                              .mentions = options->mentions,
                              .code = flavour == FLAVOUR_OPENCL ? embedded_code(arena, file) : NULL,
                              .include_folders = options->include_folders,
                              .cache = options->cache,
                              .shared_trees = options->shared_trees,
                              .cancelled = options->cancelled};
  VEC_EACH (path, options->forced_includes) {
    const SourceFile *header = options->files->read(options->files->context, *path);
    if (header) VEC_PUSH(arena, unit_options.leading_files, header);
  }
  VEC_EACH (header, implied.headers) VEC_PUSH(arena, unit_options.leading_files, *header);
  prelude_macros(arena, flavour, options->target, &unit_options.defines);
  VEC_EACH (define, implied.macros) VEC_PUSH(arena, unit_options.defines, *define);
  VEC_EACH (define, implied.numbers) VEC_PUSH(arena, unit_options.defines, *define);
  VEC_EACH (define, options->defines) VEC_PUSH(arena, unit_options.defines, *define);
  return unit_options;
}

static Lowerer *load(Arena *arena, const SourceFile *file, Flavour flavour, const LowerOptions *options,
                     Preamble implied, bool is_host_pass) {
  UnitOptions unit_options = options_for_unit(arena, file, flavour, options, implied);
  unit_options.is_host_pass = is_host_pass;
  if (flavour != FLAVOUR_OPENCL) borrow_prefix(options->loans, file, &unit_options);
  Lowerer *lowerer = lowerer_create(arena, unit_load(arena, file, &unit_options), flavour, options);
  lowerer->implied = implied;
  return lowerer;
}

Lowerer *lowerer_load(Arena *arena, const SourceFile *file, Flavour flavour, const LowerOptions *options,
                      Preamble implied) {
  return load(arena, file, flavour, options, implied, false);
}

Lowerer *lowerer_load_root(Arena *arena, const SourceFile *file, Flavour flavour, const LowerOptions *options) {
  UnitOptions unit_options = options_for_unit(arena, file, flavour, options, (Preamble){0});
  Shelved *shelved = borrow_prefix(options->loans, file, &unit_options);
  return lowerer_for_root(arena, unit_load(arena, file, &unit_options), shelved, flavour, options);
}

Lowerer *load_host_pass(Lowerer *device) {
  spoil_reuse(device);
  Lowerer *host =
      load(device->arena, device->unit->files.items[0], device->flavour, device->options, device->implied, true);
  host->home = device->home;
  host->feedback = device->feedback;
  host->device_pass = device;
  device->host_pass = host;
  Lowerer *reported = device->home ? device->home : device;
  VEC_EACH (read, host->unit->files) {
    bool is_known = false;
    VEC_EACH (known, device->unit->files) is_known |= *known == *read;
    if (!is_known) VEC_PUSH(device->arena, reported->program->files, *read);
  }
  return host;
}

static bool same_namespace(const Namespace *a, const Namespace *b) {
  for (; a->name && b->name; a = a->parent, b = b->parent) {
    if (strcmp(a->name, b->name) != 0) return false;
  }
  return !a->name && !b->name;
}

// The scope in which a function was first declared, wherever its body stands.
static bool same_scope(const Callable *a, const Callable *b) {
  if (a->owner || b->owner)
    return a->owner && b->owner && a->owner->name && b->owner->name && strcmp(a->owner->name, b->owner->name) == 0;
  bool is_qualified = kind_of(a->env, declarator_name(a->env, a->declarator)) == NODE_qualified_identifier;
  return is_qualified || same_namespace(a->env->source->scope, b->env->source->scope);
}

Function *definition_in(Lowerer *home, Instance *declared) {
  // A method that is defined outside its class is listed under the class.
  const Record *owner = declared->callable->owner;
  DeclarationList declarations = unit_find(home->unit, owner && owner->name ? owner->name : declared->callable->name);
  VEC_EACH (declaration, declarations) {
    CallableList defined = (*declaration)->has_body && !(*declaration)->built_in
                               ? defined_callables(home, *declaration, NULL)
                               : (CallableList){0};
    VEC_EACH (callable, defined) {
      bool is_candidate = !(*callable)->is_static && strcmp((*callable)->name, declared->callable->name) == 0 &&
                          same_scope(*callable, declared->callable);
      Instance *instance = is_candidate ? instance_like(*callable, declared) : NULL;
      if (instance) return instance_code(home->global, instance)->function;
    }
  }
  return NULL;
}

static bool is_static(const Declaration *declaration) {
  for (uint32_t i = 0; i < declaration->token_count && declaration->tokens[i].text[0] != '('; i++) {
    if (strcmp(declaration->tokens[i].text, "static") == 0) return true;
  }
  return false;
}

// Those of `names` that the unit's function bodies use, apart from each function's own.
static Map used_names(const Lowerer *home, StringList names) {
  Map used = {0}, wanted = {0};
  VEC_EACH (name, names) map_put(home->arena, &wanted, map_key(*name), *name);
  VEC_EACH (item, home->unit->declarations) {
    const Declaration *declaration = *item;
    if (!wanted.count || !declaration->has_body || declaration->built_in || declaration->is_kernel) continue;
    for (uint32_t i = 0; i < declaration->token_count; i++) {
      const char *text = declaration->tokens[i].text;
      if (map_get(&wanted, map_key(text)) && (!declaration->names.count || text != declaration->names.items[0]))
        map_put(home->arena, &used, map_key(text), text);
    }
  }
  return used;
}

// A function whose scalar parameters could tell a launch something.
static bool takes_numbers(const Function *function) {
  // As in `launch(const Params &params, cudaStream_t stream)`.
  const Parameter *first = function->parameters.items;
  if (first && function->parameters.count <= 2 && first->points_to_const && !first->pointee_size) return true;
  VEC_EACH (parameter, function->parameters) {
    if (parameter->struct_size || (parameter->type != SCALAR_POINTER && !scalar_is_float(parameter->type))) return true;
  }
  return false;
}

// The kernels and launching functions that the root file defines for others, and does not use itself.
static StringList exported_names(const Lowerer *home) {
  Map hosts = {0};
  VEC_EACH (host, home->program->hosts) {
    if (takes_numbers(*host) && strcmp((*host)->name, "main") != 0)
      map_put(home->arena, &hosts, map_key((*host)->name), *host);
  }
  StringList defined = {0}, names = {0};
  VEC_EACH (item, home->unit->declarations) {
    const Declaration *declaration = *item;
    if (!declaration->has_body || !declaration->names.count ||
        declaration->name_span.file != home->unit->files.items[0])
      continue;
    const char *name = declaration->names.items[0];
    bool is_exported = (declaration->is_kernel || map_get(&hosts, map_key(name))) && !is_static(declaration);
    if (is_exported) VEC_PUSH(home->arena, defined, name);
  }
  Map used = used_names(home, defined);
  VEC_EACH (name, defined) {
    if (!map_get(&used, map_key(*name)) && names.count < MAX_SOUGHT_NAMES) string_list_add(home->arena, &names, *name);
  }
  return names;
}

bool is_source_path(const char *path) {
  static const char *const endings[] = {".cu", ".hip", ".cpp", ".cc", ".cxx", ".c"};
  const char *ending = strrchr(path, '.');
  for (size_t i = 0; ending && i < COUNT_OF(endings); i++) {
    if (strcasecmp(ending, endings[i]) == 0) return true;
  }
  return false;
}

// Unrelated programs reuse names, so a unit counts only for the names that it declares and does not define.
static StringList imported_names(const Lowerer *foreign, StringList names) {
  StringList imported = {0};
  VEC_EACH (name, names) {
    DeclarationList declarations = unit_find(foreign->unit, unit_intern(foreign->unit, *name));
    bool is_defined = false;
    VEC_EACH (declaration, declarations) is_defined |= (*declaration)->has_body;
    if (declarations.count && !is_defined) VEC_PUSH(foreign->arena, imported, *name);
  }
  return imported;
}

size_t shared_folder_length(const char *a, const char *b) {
  size_t length = 0;
  for (size_t i = 0; a[i] && a[i] == b[i]; i++) length = a[i] == '/' ? i + 1 : length;
  return length;
}

// The sources nearest to the root that mention any of the names.
static StringList nearest_users(const Lowerer *home, StringList names) {
  const FileProvider *files = home->options->files;
  const char *root = home->unit->files.items[0]->path;
  StringList nearest = {0};
  size_t best = 0;
  VEC_EACH (name, names) {
    StringList paths = {0};
    files->find_mentions(files->context, *name, home->arena, &paths);
    VEC_EACH (path, paths) {
      size_t length = shared_folder_length(root, *path);
      if (!is_source_path(*path) || strcmp(*path, root) == 0 || length < best) continue;
      if (length > best) nearest.count = 0;
      best = length;
      string_list_add(home->arena, &nearest, *path);
    }
  }
  return nearest;
}

void find_foreign_hosts(Lowerer *home) {
  const FileProvider *files = home->options->files;
  Program *program = home->program;
  if (!files || !files->find_mentions || !program->kernels.count || !is_source_path(home->unit->files.items[0]->path))
    return;
  if (unit_find(home->unit, unit_intern(home->unit, "main")).count) return;
  StringList names = exported_names(home), paths = nearest_users(home, names);
  Program own = *program;
  program->hosts.count = program->hosts.capacity = 0;
  for (uint32_t i = 0; i < paths.count && i < MAX_FOREIGN_UNITS; i++) {
    const SourceFile *file = files->read(files->context, paths.items[i]);
    if (!file) continue;
    Lowerer *foreign = lowerer_load(home->arena, file, home->flavour, home->options, (Preamble){0});
    StringList imported = imported_names(foreign, names);
    foreign->home = home;
    if (imported.count) {
      spoil_reuse(home);
      find_hosts(foreign, imported);
    }
    VEC_EACH (host, foreign->program->hosts) VEC_PUSH(home->arena, program->hosts, *host);
    VEC_EACH (read, foreign->unit->files) VEC_PUSH(home->arena, program->files, *read);
  }
  VEC_EACH (host, own.hosts) VEC_PUSH(home->arena, program->hosts, *host);
}
