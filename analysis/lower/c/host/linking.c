// What the build joins and the source does not include: a device function that another source file defines, and a
// struct or a function from a file that an OpenCL host puts in front of the kernel's text.
#include "analysis/lower/c/host.h"
#include "grammar/lexer/symbols.h"

#include <ctype.h>
#include <string.h>

enum { MAX_LINKED_UNITS = 16, MAX_MISSING_NAMES = 16 };

StringList mentions_of(const Lowerer *lowerer, const char *name) {
  const FileProvider *files = lowerer->options->files;
  spoil_reuse(lowerer);
  StringList paths = {0};
  if (files && files->find_mentions) files->find_mentions(files->context, name, lowerer->arena, &paths);
  return paths;
}

static const SourceFile *read_source(const Lowerer *lowerer, const char *path) {
  return lowerer->options->files->read(lowerer->options->files->context, path);
}

// Each file is loaded once for the root, so that its variables are one object for all callers. NULL past the limit.
static Lowerer *linked_unit(Lowerer *root, const SourceFile *file) {
  if (strcmp(file->path, root->unit->files.items[0]->path) == 0) return root;
  Lowerer *linked = map_get(&root->linked_units, map_key(file));
  if (linked || root->linked_units.count == MAX_LINKED_UNITS) return linked;
  linked = lowerer_load(root->arena, file, root->flavour, root->options, (Preamble){0});
  linked->linked_to = root;
  map_put(root->arena, &root->linked_units, map_key(file), linked);
  VEC_EACH (read, linked->unit->files) VEC_PUSH(root->arena, root->program->files, *read);
  return linked;
}

static bool is_program(const Lowerer *lowerer) { return unit_find(lowerer->unit, "main").count > 0; }

static bool is_word_character(char character) { return isalnum((unsigned char)character) || character == '_'; }

// Whether the text has `name(...) {` after a type, `} name;` or `struct name {`. This reads no macro and no comment,
// and only picks the files that are worth loading.
static bool may_define(const SourceFile *file, const char *name) {
  for (const char *at = strstr(file->text, name); at; at = strstr(at + 1, name)) {
    const char *before = at, *after = at + strlen(name);
    while (before > file->text && isspace((unsigned char)before[-1])) before--;
    if (before == file->text || is_word_character(at[-1])) continue;
    char next = after[strspn(after, " \t\r\n")];
    bool follows_type = is_word_character(before[-1]) || strchr("*&>:", before[-1]);
    if (next == '(' && follows_type && after[strcspn(after, ";{")] == '{') return true;
    if (next == ';' && before[-1] == '}') return true;
    if (next == '{' && before - file->text >= 6 && strncmp(before - 6, "struct", 6) == 0) return true;
  }
  return false;
}

static Function *definition_at(Lowerer *root, const char *path, Instance *declared) {
  const SourceFile *file = is_source_path(path) ? read_source(root, path) : NULL;
  Lowerer *linked = file && may_define(file, declared->callable->name) ? linked_unit(root, file) : NULL;
  if (!linked || linked == declared->env->lowerer || (linked != root && is_program(root) && is_program(linked)))
    return NULL;
  Function *function = definition_in(linked, declared);
  return function && ((const Instance *)function->lower_context)->callable->is_device ? function : NULL;
}

Function *linked_definition(Instance *declared) {
  Lowerer *own = declared->env->lowerer, *root = own->linked_to ? own->linked_to : own;
  StringList paths = mentions_of(root, declared->callable->name);
  Function *nearest = NULL;
  size_t best = 0;
  VEC_EACH (path, paths) {
    size_t length = shared_folder_length(own->unit->files.items[0]->path, *path);
    Function *function = length >= best ? definition_at(root, *path, declared) : NULL;
    if (!function) continue;
    nearest = length > best ? function : NULL;
    best = length;
  }
  // A file that was left unread may have had a rival.
  return root->linked_units.count < MAX_LINKED_UNITS ? nearest : NULL;
}

const void *linked_name(const Env *env, const char *name) {
  Lowerer *root = env->lowerer->linked_to ? env->lowerer->linked_to : env->lowerer;
  for (const Namespace *space = env->source->scope; space && space->name; space = space->parent)
    name = arena_printf(env->arena, "%s::%s", space->name, name);
  return unit_intern(root->unit, name);
}

// A file with kernels is a program of its own, whose helpers only happen to have the name.
static bool is_header_for(const Lowerer *lowerer, const SourceFile *file, const char *name) {
  const Unit *unit = lowerer_load(lowerer->arena, file, lowerer->flavour, lowerer->options, (Preamble){0})->unit;
  VEC_EACH (declaration, unit->declarations) {
    if ((*declaration)->is_kernel) return false;
  }
  return unit_find(unit, name).count > 0;
}

// The only file in the root's folder that seems to define the name, if it does.
static const SourceFile *header_of(const Lowerer *lowerer, const char *name) {
  const char *root = lowerer->unit->files.items[0]->path;
  StringList paths = mentions_of(lowerer, name);
  const SourceFile *found = NULL;
  VEC_EACH (path, paths) {
    size_t folder = shared_folder_length(root, *path);
    if (strchr(root + folder, '/') || strchr(*path + folder, '/') || is_source_path(*path)) continue;
    const SourceFile *file = read_source(lowerer, *path);
    if (!file || !may_define(file, name)) continue;
    if (found) return NULL;
    found = file;
  }
  return found && is_header_for(lowerer, found, name) ? found : NULL;
}

// The undeclared names that a kernel calls, or that stand as a type among its parameters.
static void add_missing_names(Lowerer *lowerer, const Declaration *kernel, StringList *names) {
  bool is_in_body = false;
  for (const Token *token = kernel->tokens; token + 1 < kernel->tokens + kernel->token_count; token++) {
    is_in_body |= token->text[0] == '{';
    bool is_wanted = is_in_body ? token[1].text[0] == '(' : token[1].kind == TOKEN_NAME || token[1].text[0] == '*';
    if (is_wanted && token_is_identifier(token) && !unit_find(lowerer->unit, token->text).count &&
        names->count < MAX_MISSING_NAMES)
      string_list_add(lowerer->arena, names, token->text);
  }
}

SourceList implied_headers(Lowerer *lowerer) {
  StringList names = {0};
  VEC_EACH (declaration, lowerer->unit->declarations) {
    if ((*declaration)->is_kernel) add_missing_names(lowerer, *declaration, &names);
  }
  SourceList headers = {0};
  VEC_EACH (name, names) {
    const SourceFile *header = header_of(lowerer, *name);
    VEC_EACH (known, headers) header = *known == header ? NULL : header;
    if (header) VEC_PUSH(lowerer->arena, headers, header);
  }
  return headers;
}
