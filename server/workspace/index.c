#include "server/workspace/index.h"

#include "grammar/preprocess/toolkit.h"
#include "server/base/file.h"
#include "server/base/path.h"
#include "server/base/strings.h"

typedef struct Entry {
  const char *path;
  struct Entry *namesake; // the next with the same file name
  _Atomic(Outline *) outline;
  StringList includers, possible_includers;
  Dialect dialect;
  uint64_t identity;
} Entry;

typedef enum { STAGE_EMPTY, STAGE_LISTED, STAGE_SURVEYED } Stage;

struct Index {
  Owners owners;
  Store *store;
  uint32_t jobs;
  uv_mutex_t lock; // guards the move to a later stage; what a stage has made never changes
  _Atomic(Stage) stage;
  atomic_uint read_dialects; // a bit for each whose outlines are all there
  bool is_identified;
  Arena *arena;
  StringList files, folders, opened;
  const char *unlisted;
  Entry *entries; // one for each of `files`
  Map by_path, by_name;
  VEC(const Outline *) with_kernel_macros;
};

Index *index_create(Store *store, StringList files, StringList folders, StringList opened, uint32_t jobs) {
  Arena *arena = arena_create();
  Index *index = ARENA_NEW(arena, Index);
  index->store = store;
  index->jobs = jobs;
  index->arena = arena;
  index->files = string_list_copy(arena, files);
  index->folders = string_list_copy(arena, folders);
  index->opened = string_list_copy(arena, opened);
  uv_mutex_init(&index->lock);
  return index;
}

Index *index_retain(Index *index) {
  owners_add(&index->owners);
  return index;
}

void index_release(Index *index) {
  if (!index || !owners_leave(&index->owners)) return;
  for (uint32_t i = 0; index->entries && i < index->files.count; i++) outline_release(index->entries[i].outline);
  uv_mutex_destroy(&index->lock);
  arena_destroy(index->arena);
}

static void list_projects(Index *index) {
  Map listed = {0}, too_large = {0};
  VEC_EACH (folder, index->folders) {
    Project project = project_find(index->arena, *folder, index->opened);
    if (map_find(&listed, project.folder)) continue;
    if (!map_find(&too_large, project.folder) && walk_project(index->arena, project, &index->files)) {
      map_set(index->arena, &listed, project.folder, index);
      continue;
    }
    map_set(index->arena, &too_large, project.folder, index);
    index->unlisted = project.folder;
    if (project.recursive) walk_project(index->arena, (Project){*folder, false}, &index->files);
  }
}

static void list(Index *index) {
  list_projects(index);
  string_list_sort(&index->files);
  index->entries = ARENA_ARRAY(index->arena, Entry, index->files.count);
  for (uint32_t i = 0; i < index->files.count; i++) {
    Entry *entry = &index->entries[i];
    entry->path = index->files.items[i];
    entry->dialect = dialect_of(entry->path);
    entry->namesake = map_find(&index->by_name, path_name(entry->path));
    map_set(index->arena, &index->by_name, path_name(entry->path), entry);
    map_set(index->arena, &index->by_path, entry->path, entry);
  }
}

static const Outline *entry_outline(Index *index, Entry *entry) {
  Outline *known = entry->outline;
  if (known) return known;
  Outline *fresh = store_outline(index->store, entry->path);
  if (atomic_compare_exchange_strong(&entry->outline, &known, fresh)) return fresh;
  outline_release(fresh);
  return known;
}

typedef struct {
  Index *index;
  Dialect dialect;
} Reading;

static void read_entry(void *context, uint32_t position) {
  const Reading *reading = context;
  Entry *entry = &reading->index->entries[position];
  if (entry->dialect == reading->dialect) entry_outline(reading->index, entry);
}

// Files of other dialects are no concern of the asker, and stay unread.
static void read_entries(Index *index, Dialect dialect) {
  if (index->read_dialects & 1U << dialect) return;
  parallel_for(index->files.count, index->jobs, read_entry, &(Reading){index, dialect});
  index->read_dialects |= 1U << dialect;
}

static bool has_suffix(const char *path, const char *suffix) {
  size_t length = strlen(path), wanted = strlen(suffix);
  return length > wanted && path[length - wanted - 1] == '/' && string_equal(path + length - wanted, suffix);
}

static const char *without_dots(const char *written) {
  while (string_starts_with(written, "./") || string_starts_with(written, "../")) written = strchr(written, '/') + 1;
  return written;
}

static Entry *find_beside(Index *index, const char *written, const char *from) {
  Arena *scratch = arena_create();
  Entry *beside = map_find(&index->by_path, path_resolve(scratch, path_parent(scratch, from), written));
  arena_destroy(scratch);
  return beside;
}

// A name that matches no path may go through a link to a folder, so then any file of that name may be meant.
static void note_include(Index *index, const Entry *includer, const char *written) {
  Entry *namesakes = map_find(&index->by_name, path_name(written));
  Entry *beside = namesakes ? find_beside(index, written, includer->path) : NULL;
  const char *suffix = without_dots(written);
  const char *likeliest = beside ? beside->path : index_find_by_suffix(index, written, includer->path);
  bool matches = false;
  for (const Entry *entry = namesakes; entry && !beside; entry = entry->namesake)
    matches |= has_suffix(entry->path, suffix);
  if (!beside && !matches && header_is_of_toolkit(written)) return;
  for (Entry *entry = beside ? beside : namesakes; entry; entry = beside ? NULL : entry->namesake) {
    if (entry == includer || (matches && !has_suffix(entry->path, suffix))) continue;
    VEC_PUSH(index->arena, entry->possible_includers, includer->path);
    if (entry->path == likeliest) VEC_PUSH(index->arena, entry->includers, includer->path);
  }
}

static void survey(Index *index) {
  read_entries(index, DIALECT_C);
  for (Entry *entry = index->entries; entry < index->entries + index->files.count; entry++) {
    if (entry->dialect != DIALECT_C) continue;
    const Outline *outline = entry_outline(index, entry);
    if (outline->defined_kinds & DEFINES_KERNEL_MACRO) VEC_PUSH(index->arena, index->with_kernel_macros, outline);
    for (const char *written = outline->includes; *written; written += strlen(written) + 1)
      note_include(index, entry, written);
  }
}

static void reach(Index *index, Stage stage) {
  if (index->stage >= stage) return;
  uv_mutex_lock(&index->lock);
  for (; index->stage < stage; index->stage = (Stage)(index->stage + 1)) {
    (index->stage == STAGE_EMPTY ? list : survey)(index);
  }
  uv_mutex_unlock(&index->lock);
}

// Whether `copy` is `path` with more folders put in at one place, as a port's `src/xpu/include/a.h` is of
// `src/include/a.h`.
static bool is_deeper_copy(const char *copy, const char *path) {
  size_t fork = 0;
  for (size_t i = 0; path[i] && path[i] == copy[i]; i++) fork = path[i] == '/' ? i + 1 : fork;
  return has_suffix(copy + fork - 1, path + fork);
}

const char *index_find_by_suffix(Index *index, const char *suffix, const char *from) {
  reach(index, STAGE_LISTED);
  suffix = without_dots(suffix);
  const Entry *namesakes = map_find(&index->by_name, path_name(suffix));
  const char *nearest = NULL;
  uint32_t best = 0;
  for (const Entry *entry = namesakes; entry; entry = entry->namesake) {
    if (!has_suffix(entry->path, suffix) || string_equal(entry->path, from)) continue;
    uint32_t depth = path_shared_depth(entry->path, from);
    if (depth > best || (depth == best && nearest && strlen(entry->path) < strlen(nearest)))
      nearest = entry->path, best = depth;
  }
  for (const Entry *entry = namesakes; entry && nearest; entry = entry->namesake) {
    bool is_rival = has_suffix(entry->path, suffix) && !string_equal(entry->path, from) &&
                    path_shared_depth(entry->path, from) == best;
    if (is_rival && !is_deeper_copy(entry->path, nearest)) return NULL;
  }
  return nearest;
}

const char *index_resolve_include(Index *index, const char *written, const char *from) {
  reach(index, STAGE_LISTED);
  if (!map_find(&index->by_name, path_name(written))) return NULL;
  const Entry *beside = find_beside(index, written, from);
  return beside ? beside->path : index_find_by_suffix(index, written, from);
}

const char *index_unlisted_project(Index *index) {
  reach(index, STAGE_LISTED);
  return index->unlisted;
}

const Outline *index_outline(Index *index, const char *path) {
  reach(index, STAGE_LISTED);
  Entry *entry = map_find(&index->by_path, path);
  return entry ? entry_outline(index, entry) : NULL;
}

void index_find_mentions(Index *index, const char *name, Dialect dialect, Arena *arena, StringList *paths) {
  reach(index, STAGE_LISTED);
  read_entries(index, dialect);
  for (Entry *entry = index->entries; entry < index->entries + index->files.count; entry++) {
    if (entry->dialect == dialect && outline_mentions(entry->outline, name)) VEC_PUSH(arena, *paths, entry->path);
  }
}

StringList index_files(Index *index, Dialect dialect, Arena *arena) {
  reach(index, STAGE_LISTED);
  read_entries(index, dialect);
  StringList paths = {0};
  for (Entry *entry = index->entries; entry < index->entries + index->files.count; entry++) {
    if (entry->dialect == dialect) VEC_PUSH(arena, paths, entry->path);
  }
  return paths;
}

static void identify_entry(void *context, uint32_t position) {
  Entry *entry = &((Index *)context)->entries[position];
  entry->identity = file_identity(entry->path);
}

StringList index_aliases(Index *index, const char *path, Arena *arena) {
  reach(index, STAGE_LISTED);
  uv_mutex_lock(&index->lock);
  if (!index->is_identified) parallel_for(index->files.count, index->jobs, identify_entry, index);
  index->is_identified = true;
  uv_mutex_unlock(&index->lock);
  StringList aliases = {0};
  VEC_PUSH(arena, aliases, path);
  uint64_t identity = file_identity(path);
  for (const Entry *entry = index->entries; identity && entry < index->entries + index->files.count; entry++) {
    if (entry->identity == identity && !string_equal(entry->path, path) && file_is_same(entry->path, path))
      VEC_PUSH(arena, aliases, entry->path);
  }
  return aliases;
}

typedef struct {
  const Index *index;
  StringList words;
  bool *is_found;
} Skim;

static void skim_entry(void *context, uint32_t position) {
  const Skim *skim = context;
  const Entry *entry = &skim->index->entries[position];
  if (entry->dialect != DIALECT_C || (skim->is_found[position] = file_type(entry->path).for_gpu)) return;
  Arena *scratch = arena_create();
  Contents contents;
  if (!file_read(scratch, entry->path, MAX_SOURCE_BYTES, &contents)) {
    VEC_EACH (word, skim->words) skim->is_found[position] = skim->is_found[position] || strstr(contents.text, *word);
  }
  arena_destroy(scratch);
}

StringList index_skim(Index *index, StringList words, Arena *arena) {
  reach(index, STAGE_LISTED);
  Skim skim = {index, words, ARENA_ARRAY(arena, bool, index->files.count)};
  parallel_for(index->files.count, index->jobs, skim_entry, &skim);
  StringList paths = {0};
  for (uint32_t i = 0; i < index->files.count; i++) {
    if (skim.is_found[i]) VEC_PUSH(arena, paths, index->files.items[i]);
  }
  return paths;
}

static const Entry *surveyed_entry(Index *index, const char *path) {
  static const Entry none;
  if (dialect_of(path) != DIALECT_C) return &none;
  reach(index, STAGE_SURVEYED);
  const Entry *entry = map_find(&index->by_path, path);
  return entry ? entry : &none;
}

StringList index_includers(Index *index, const char *path) { return surveyed_entry(index, path)->includers; }

StringList index_possible_includers(Index *index, const char *path) {
  return surveyed_entry(index, path)->possible_includers;
}

bool index_has_kernel_macro(Index *index, const Outline *outline) {
  reach(index, STAGE_SURVEYED);
  VEC_EACH (provider, index->with_kernel_macros) {
    if (outline_uses(outline, *provider, DEFINES_KERNEL_MACRO)) return true;
  }
  return false;
}
