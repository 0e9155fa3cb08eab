// From a name to its item, in this file, the prelude or the workspace.
#include "analysis/lower/cubecl/crate.h"

#include <ctype.h>

enum { MOST_FILES_FOR_A_NAME = 48, HINT_WEIGHT = 1000 };

typedef struct {
  Crate *crate;
  const Phrase *place;
  const SourceFile *file;
  const char *name;
  const char *module; // that the path gives just before the name; NULL if none
  const char *hint;   // the whole path, with what a `use` puts before it; "" if none
  ItemKind wanted;
  bool (*accepts)(const SourceFile *file);
} Query;

static bool is_name_byte(char byte) { return isalnum((unsigned char)byte) || byte == '_'; }

// The next place at or after `from` where `word` stands alone in `text`.
static const char *find_word(const char *text, const char *from, const char *word) {
  size_t length = strlen(word);
  for (; length && (from = strstr(from, word)); from++) {
    if ((from == text || !is_name_byte(from[-1])) && !is_name_byte(from[length])) return from;
  }
  return NULL;
}

static bool has_word(const char *text, const char *word) { return find_word(text, text, word) != NULL; }

static bool follows(const char *text, const char *at, const char *before) {
  size_t length = strlen(before);
  return (size_t)(at - text) >= length && memcmp(at - length, before, length) == 0;
}

static bool seems_to_define(const SourceFile *file, const char *name) {
  static const char *const keywords[] = {"fn ",   "struct ", "enum ",   "trait ",
                                         "type ", "const ",  "static ", "macro_rules! "};
  for (const char *at = file->text; (at = find_word(file->text, at, name)); at++) {
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
      if (follows(file->text, at, keywords[i])) return true;
    }
  }
  return false;
}

static bool seems_to_implement(const SourceFile *file, const char *name) {
  for (const char *at = file->text; (at = find_word(file->text, at, name)); at++) {
    const char *line = at;
    while (line > file->text && line[-1] != '\n' && at - line < 256) line--;
    line += strspn(line, " \t");
    bool starts_header = !strncmp(line, "impl", 4) || *line == '>';
    if (starts_header || follows(file->text, at, "for ") || (line == at && at[strlen(name)] == '<')) return true;
  }
  return false;
}

static bool seems_to_launch(const SourceFile *file, const char *name) {
  for (const char *at = file->text; (at = find_word(file->text, at, name)); at++) {
    if (strncmp(at + strlen(name), "::launch", 8) == 0) return true;
  }
  return false;
}

typedef VEC(const SourceFile *) FileList;
typedef bool Filter(const SourceFile *file, const char *name);

static FileList files_that(Crate *crate, Filter *filter, const char *name) {
  const FileProvider *files = crate->options->files;
  uint64_t key = hash_mix(crate_key(NULL, name), (uintptr_t)filter);
  FileList *found = map_get(&crate->searches, key);
  if (found) return *found;
  map_put(crate->arena, &crate->searches, key, found = ARENA_NEW(crate->arena, FileList));
  StringList paths = {0};
  if (files && files->find_mentions && *name) files->find_mentions(files->context, name, crate->arena, &paths);
  VEC_EACH (path, paths) {
    const SourceFile *file = strcmp(*path, crate->root->path) ? files->read(files->context, *path) : NULL;
    if (file && filter(file, name)) VEC_PUSH(crate->arena, *found, file);
  }
  return *found;
}

static void load_all(Crate *crate, FileList files) {
  for (uint32_t i = 0; i < files.count && files.count <= MOST_FILES_FOR_A_NAME; i++) crate_load(crate, files.items[i]);
}

void crate_load_implementations(Crate *crate, const char *name) {
  load_all(crate, files_that(crate, seems_to_implement, name));
}

void crate_load_functions(Crate *crate, const char *name) {
  if (!crate->is_library) load_all(crate, files_that(crate, seems_to_define, name));
}

void crate_load_launchers(Crate *crate, const char *name) { load_all(crate, files_that(crate, seems_to_launch, name)); }

// A struct is a value too, as its own constructor.
static bool is_of_kind(const Phrase *item, ItemKind wanted) {
  if (phrase_is(item, "macro_definition") != (wanted == ITEM_MACRO)) return false;
  return wanted != ITEM_TYPE || !phrase_is(item, "function_item");
}

static const char *module_of(const Query *query, const Phrase *item) {
  return rust_name(phrase_field(crate_enclosing(query->crate, item, "mod_item"), "name"));
}

static const Phrase *find_around(const Query *query) {
  for (const Phrase *scope = query->place; scope; scope = crate_outer(query->crate, scope)) {
    PhraseList items = crate_list(query->crate, scope, query->name);
    if (phrase_is(scope, "impl_item") || phrase_is(scope, "trait_item")) continue;
    VEC_EACH (item, items) {
      if (is_of_kind(*item, query->wanted)) return *item;
    }
  }
  return NULL;
}

// With `is_strict`, an item of an inner module counts only if the path names that module, and the other way round.
static const Phrase *find_in_file(const Query *query, const SourceFile *file, bool is_strict) {
  PhraseList items = crate_list(query->crate, file, query->name);
  const Phrase *found = NULL;
  VEC_EACH (item, items) {
    const char *module = module_of(query, *item);
    if (!is_of_kind(*item, query->wanted) || crate_enclosing(query->crate, *item, "function_item")) continue;
    if (has_word(query->hint, module)) return *item;
    if (!found && (!is_strict || (!*module && (file->built_in || !query->module)))) found = *item;
  }
  return found;
}

// How many parts of the path the hint names, and then how many folders it shares with the use.
static uint32_t closeness(const Query *query, const char *path) {
  uint32_t score = 0;
  for (const char *a = path, *b = query->file->path; *a && *a == *b; a++, b++) score += *a == '/';
  char *parts = arena_strdup(query->crate->arena, path), *rest = NULL;
  for (char *dash = parts; (dash = strchr(dash, '-'));) *dash = '_';
  bool is_other_crate = strncmp(query->hint, "crate::", 7) != 0 && strncmp(query->hint, "super::", 7) != 0;
  if (!is_other_crate) score *= 2 * HINT_WEIGHT;
  for (char *part = strtok_r(parts, "/.", &rest); part; part = strtok_r(NULL, "/.", &rest))
    score += has_word(query->hint, part) * (is_other_crate ? HINT_WEIGHT : 3 * HINT_WEIGHT);
  return score;
}

static const Phrase *find_in_workspace(const Query *query) {
  FileList files = files_that(query->crate, seems_to_define, query->name);
  const Phrase *best = NULL;
  uint32_t best_score = 0;
  VEC_EACH (file, files) {
    uint32_t score = closeness(query, (*file)->path);
    if (score < best_score || (query->accepts && !query->accepts(*file))) continue;
    crate_load(query->crate, *file);
    const Phrase *item = find_in_file(query, *file, false);
    if (!item) continue;
    best = score > best_score ? item : NULL;
    best_score = score;
  }
  return best;
}

static bool is_standard(const char *hint) {
  static const char *const roots[] = {"std::", "core::", "alloc::", "f32::", "f64::"};
  for (size_t i = 0; i < COUNT_OF(roots); i++) {
    if (strncmp(hint, roots[i], strlen(roots[i])) == 0) return true;
  }
  return false;
}

static bool is_from_library(const char *hint) { return strncmp(hint, "cubecl", 6) == 0 || is_standard(hint); }

static const Phrase *find(const Query *query) {
  Crate *crate = query->crate;
  const Phrase *item = query->module ? NULL : find_around(query);
  if (!item && !is_from_library(query->hint)) item = find_in_file(query, query->file, true);
  if (item || query->file->built_in) return item;
  const Phrase *modelled = find_in_file(query, crate->prelude, true);
  bool is_own = *query->hint && !is_from_library(query->hint) && !crate->is_library;
  if (is_standard(query->hint) || (modelled && (!is_own || *module_of(query, modelled)))) return modelled;
  item = find_in_workspace(query);
  if (!item && query->file != crate->root) item = find_in_file(query, crate->root, false);
  return item ? item : modelled;
}

static Query query_at(Crate *crate, const Phrase *place, const char *name, ItemKind wanted) {
  return (Query){crate, place, crate_span(crate, place->span).file, name, NULL, "", wanted, NULL};
}

const Phrase *crate_find(Crate *crate, const Phrase *path, ItemKind wanted, bool (*accepts)(const SourceFile *file)) {
  uint64_t key = hash_mix(hash_mix(map_key(path), wanted), accepts != NULL);
  const Phrase *item = map_get(&crate->searches, key);
  if (item) return item == path ? NULL : item;
  Query query = query_at(crate, path, rust_name(path), wanted);
  query.accepts = accepts;
  const Phrase *first = path, *qualifier = phrase_field(path, "path");
  while (phrase_field(first, "path")) first = phrase_field(first, "path");
  const Import *import = map_get(&crate->imports, crate_key(query.file, rust_name(first)));
  if (import) query.hint = import->path;
  if (import && !qualifier) query.name = import->name;
  if (qualifier) {
    query.hint =
        arena_printf(crate->arena, "%s%s%s", query.hint, import ? "::" : "", span_text(crate->arena, path->span));
    bool stays = phrase_is(qualifier, "self") || (phrase_is(qualifier, "super") && *module_of(&query, path));
    if (!stays) query.module = rust_name(qualifier);
  }
  item = find(&query);
  map_put(crate->arena, &crate->searches, key, item ? item : path);
  return item;
}

const Phrase *crate_find_name(Crate *crate, const Phrase *place, const char *name, ItemKind wanted) {
  Query query = query_at(crate, place, name, wanted);
  return find(&query);
}
