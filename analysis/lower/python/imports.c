// Modules. One is read only when a name from it is used, so a kernel's constants cost just the files that define them.
#include "analysis/lower/python/library.h"

enum { MAX_MODULES = 200, MAX_SEARCHED_FOLDERS = 8, MAX_DOTTED_BYTES = 200 };

typedef struct {
  const Phrase *tree;
  Names *names; // NULL until it has begun to run
} Module;

static Module *module_of(Evaluator *self, const SourceFile *file) {
  Module *module = map_get(&self->modules, map_key(file));
  if (module) return module;
  module = ARENA_NEW(self->arena, Module);
  Map *phrases = self->options->phrases;
  if (phrases) module->tree = map_get(phrases, map_key(file));
  if (!module->tree) module->tree = phrase_read_file(&self->reader, file);
  if (phrases) map_put(self->arena, phrases, map_key(file), module->tree);
  map_put(self->arena, &self->modules, map_key(file), module);
  VEC_PUSH(self->arena, self->program->files, file);
  return module;
}

const Phrase *py_module_tree(Evaluator *self, const SourceFile *file) { return module_of(self, file)->tree; }

Value py_run_module(Evaluator *self, const SourceFile *file, bool is_main) {
  if (self->modules.count >= MAX_MODULES && !map_get(&self->modules, map_key(file))) return PY_ABSENT;
  Module *module = module_of(self, file);
  if (module->names) return (Value){.kind = VALUE_MODULE, .module = module->names};
  module->names = py_names(self, NULL);
  module->names->tree = module->tree;
  py_name(self, module->names, "__name__")->value = py_string(is_main ? "__main__" : file->path);
  Evaluator outer = *self;
  self->frame = &(Frame){.names = module->names, .own_names = module->names};
  self->kernel = NULL;
  self->guess = self->path_guess = NULL;
  self->undecided = self->repeating = self->arm = 0;
  self->is_exploring &= is_main;
  PHRASE_EACH (statement, module->tree) py_run(self, statement);
  py_resume(self, &outer);
  return (Value){.kind = VALUE_MODULE, .module = module->names};
}

// The length of the path of the folder that holds the first `length` bytes of `path`.
static size_t parent_length(const char *path, size_t length) {
  while (length && path[--length] != '/') continue;
  return length;
}

static const SourceFile *read_module(Evaluator *self, const char *folder, size_t length, const char *relative) {
  const FileProvider *files = self->options->files;
  const char *stem = arena_printf(self->arena, "%.*s%s%s", (int)length, folder, *relative ? "/" : "", relative);
  const SourceFile *package = files->read(files->context, arena_printf(self->arena, "%s/__init__.py", stem));
  return package || !*relative ? package : files->read(files->context, arena_printf(self->arena, "%s.py", stem));
}

// An absolute name is looked for beside the importer, in the folders above it, and then anywhere in the workspace.
static const SourceFile *find_module(Evaluator *self, const char *dotted, const SourceFile *importer) {
  const FileProvider *files = self->options->files;
  if (!files || !files->read || strlen(dotted) > MAX_DOTTED_BYTES) return NULL;
  size_t dots = strspn(dotted, "."), length = parent_length(importer->path, strlen(importer->path));
  char *relative = arena_strdup(self->arena, dotted + dots);
  for (char *at = relative; (at = strchr(at, '.'));) *at = '/';
  for (size_t i = 1; i < dots; i++) length = parent_length(importer->path, length);
  if (dots) return read_module(self, importer->path, length, relative);
  for (int i = 0; i < MAX_SEARCHED_FOLDERS && (length || !i); i++, length = parent_length(importer->path, length)) {
    const SourceFile *file = read_module(self, importer->path, length, relative);
    if (file && file != importer) return file;
  }
  if (!files->find_by_suffix) return NULL;
  return files->find_by_suffix(files->context, arena_printf(self->arena, "%s.py", relative), importer->path);
}

// A library's examples are ordinary modules inside its package.
static bool is_library(Evaluator *self, const char *dotted) {
  const char *top = arena_string(self->arena, dotted, strcspn(dotted, "."));
  return (is_one_of(top, "math argparse dataclasses") || is_one_of(top, self->library->modules)) &&
         !strstr(dotted, ".examples");
}

static Value library_module(Evaluator *self, const char *dotted) {
  Value value = {.kind = VALUE_LIBRARY, .text = ""};
  for (const char *at = dotted; *at && value.kind == VALUE_LIBRARY; at += strspn(at, ".")) {
    size_t length = strcspn(at, ".");
    value = py_library_member(self, value.text, arena_string(self->arena, at, length));
    at += length;
  }
  return value;
}

// A module that is not found is an unknown, whose members may yet be modules: a package needs no file.
static Value open_module(Evaluator *self, const char *dotted, const SourceFile *importer) {
  if (is_library(self, dotted)) return library_module(self, dotted);
  const char *key = arena_printf(self->arena, "%s %s", dotted, importer->path);
  Value *known = map_find(&self->imports, key);
  if (known) return *known;
  const SourceFile *file = find_module(self, dotted, importer);
  Value value = file ? py_run_module(self, file, false) : PY_ABSENT;
  if (!value.kind) {
    const char *last = strrchr(dotted, '.');
    value = py_unknown_named(self, last ? last + 1 : dotted);
    value.unknown->module = dotted;
    value.unknown->importer = importer;
  }
  map_set(self->arena, &self->imports, key, arena_copy(self->arena, &value, 1, sizeof value));
  return value;
}

static Value submodule(Evaluator *self, const char *package, const SourceFile *importer, const char *name) {
  const char *dotted = arena_printf(self->arena, "%s%s%s", package, package[strspn(package, ".")] ? "." : "", name);
  return open_module(self, dotted, importer);
}

static bool is_exported(Evaluator *self, const char *name) {
  return py_library_function(self, name) || py_library_member(self, "", name).kind != VALUE_LIBRARY ||
         is_one_of(name, self->library->exports);
}

static Value wildcard_member(Evaluator *self, const Names *names, const char *name) {
  Value member = PY_ABSENT;
  for (uint32_t i = names->wildcards.count; i-- > 0 && !member.kind && py_enter(self); py_leave(self)) {
    Value module = py_resolve_import(self, names->wildcards.items[i]);
    if (module.kind == VALUE_MODULE) member = py_module_member(self, module, name);
    if (module.kind == VALUE_LIBRARY && is_exported(self, name)) member = py_library_member(self, module.text, name);
  }
  return member;
}

static bool declares_global(const Phrase *definition, const char *name) {
  PHRASE_EACH (statement, phrase_field(definition, "body")) {
    PHRASE_EACH (declared, phrase_is(statement, "global_statement") ? statement : NULL) {
      if (phrase_says(declared, name)) return true;
    }
  }
  return false;
}

// A name that only a function of the module sets is taken to be set by now.
static void run_setter(Evaluator *self, const Names *names, const char *name) {
  PHRASE_EACH (definition, names->tree) {
    if (!declares_global(definition, name)) continue;
    const Name *function = py_find(names, py_definition_name(definition));
    if (function && function->value.kind == VALUE_FUNCTION && !map_get(&self->visited, map_key(definition)))
      py_call_outside(self, function->value);
    return;
  }
}

Value py_module_member(Evaluator *self, Value module, const char *name) {
  if (module.kind == VALUE_UNKNOWN) {
    const UnknownValue *unknown = module.unknown;
    return unknown->module && !py_find(&unknown->members, name)
               ? submodule(self, unknown->module, unknown->importer, name)
               : PY_ABSENT;
  }
  Names *names = module.module;
  const Name *own = py_find(names, name);
  if (!own || !own->value.kind) run_setter(self, names, name);
  own = py_find(names, name);
  if (own && own->value.kind && !(own->value.kind == VALUE_IMPORT && own->value.unknown->is_named))
    return py_resolve_import(self, own->value);
  // Modules may import all of each other.
  ValueVector wildcards = names->wildcards;
  names->wildcards.count = 0;
  Value member = wildcard_member(self, &(Names){.wildcards = wildcards}, name);
  names->wildcards = wildcards;
  if (member.kind || !strstr(names->tree->span.file->path, "/__init__.py")) return member;
  member = submodule(self, ".", names->tree->span.file, name);
  return member.kind == VALUE_MODULE ? member : PY_ABSENT;
}

// While an import is being resolved, its unknown counts as named, so that a package can import its own modules.
Value py_resolve_import(Evaluator *self, Value value) {
  if (value.kind != VALUE_IMPORT) return value;
  UnknownValue *import = value.unknown;
  if (import->resolved.kind) return import->resolved;
  if (import->is_named || !py_enter(self)) return py_unknown(self);
  import->is_named = true;
  Value module = open_module(self, import->module, import->importer);
  import->resolved = import->name ? py_member(self, module, import->name, false) : module;
  import->is_named = false;
  py_leave(self);
  return import->resolved;
}

static Value import_of(Evaluator *self, const char *module, const char *member) {
  UnknownValue import = {.name = member, .module = module, .importer = self->here.file};
  return (Value){.kind = VALUE_IMPORT, .unknown = arena_copy(self->arena, &import, 1, sizeof import)};
}

void py_import(Evaluator *self, const Phrase *statement) {
  const Phrase *from = phrase_field(statement, "module_name");
  const char *package = from ? span_text(self->arena, from->span) : NULL;
  Names *names = self->frame->names;
  PHRASE_EACH (item, statement) {
    if (item == from) continue;
    if (phrase_is(item, "wildcard_import") && package) {
      VEC_PUSH(self->arena, names->wildcards, import_of(self, package, NULL));
      continue;
    }
    const Phrase *alias = phrase_field(item, "alias"), *name = alias ? phrase_field(item, "name") : item;
    if (!phrase_first(name)) continue;
    // `import a.b` binds a.
    const char *imported = alias ? span_text(self->arena, name->span) : phrase_first(name)->text;
    py_bind(self, py_name(self, names, alias ? alias->text : imported),
            package ? import_of(self, package, imported) : import_of(self, imported, NULL));
  }
}

StringList py_files_mentioning(Evaluator *self, const char *name) {
  const FileProvider *files = self->options->files;
  StringList paths = {0};
  if (files && files->find_mentions) files->find_mentions(files->context, name, self->arena, &paths);
  return paths;
}
