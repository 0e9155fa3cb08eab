#include "server/config/compile_commands.h"

#include "server/base/file.h"
#include "server/base/json.h"
#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/workspace/walk.h"

#include <uv.h>

typedef struct {
  const char *file, *folder;
  const char *command; // `command` is NULL where the entry has `arguments`
  StringList arguments;
} Entry;

typedef VEC(const Entry *) EntryList;

typedef struct {
  Arena *arena;
  uint64_t stamp;
  const char *error;
  EntryList entries;
  Map by_name; // of the file, to an EntryList
  Map origins; // by the top of a tree, to an Origin
} Database;

typedef enum { BUILT_HERE = 1, BUILT_ELSEWHERE } Origin;

struct CompileDatabases {
  uv_mutex_t lock; // guards all below
  Arena *arena;
  Map by_path;
  VEC(Database *) all;
};

CompileDatabases *compile_databases_create(void) {
  Arena *arena = arena_create();
  CompileDatabases *databases = ARENA_NEW(arena, CompileDatabases);
  databases->arena = arena;
  uv_mutex_init(&databases->lock);
  return databases;
}

void compile_databases_destroy(CompileDatabases *databases) {
  VEC_EACH (database, databases->all) arena_destroy((*database)->arena);
  uv_mutex_destroy(&databases->lock);
  arena_destroy(databases->arena);
}

static void add_entry(Database *database, const char *home, const cJSON *item) {
  Arena *arena = database->arena;
  const char *folder = json_string_at(item, "directory"), *file = json_string_at(item, "file");
  const char *command = json_string_at(item, "command");
  if (!folder || !file) return;
  Entry *entry = ARENA_NEW(arena, Entry);
  entry->folder = path_resolve(arena, home, folder);
  entry->arguments = json_strings_at(arena, item, "arguments");
  entry->command = command && !entry->arguments.count ? arena_strdup(arena, command) : NULL;
  entry->file = path_resolve(arena, entry->folder, file);
  const char *name = path_name(entry->file);
  if (!map_find(&database->by_name, name)) map_set(arena, &database->by_name, name, ARENA_NEW(arena, EntryList));
  VEC_PUSH(arena, *(EntryList *)map_find(&database->by_name, name), entry);
  VEC_PUSH(arena, database->entries, entry);
}

static void load(Database *database, const char *path) {
  const char *home = path_parent(database->arena, file_real_path(database->arena, path));
  cJSON *tree = json_load(database->arena, path, &database->error), *item = NULL;
  if (tree && !cJSON_IsArray(tree))
    database->error = arena_printf(database->arena, "%s:1: it must hold an array", path);
  cJSON_ArrayForEach(item, tree) add_entry(database, home, item);
  cJSON_Delete(tree);
}

static Database *open_database(CompileDatabases *databases, const char *path) {
  Database *database = map_find(&databases->by_path, path);
  if (!database) {
    database = ARENA_NEW(databases->arena, Database);
    map_set(databases->arena, &databases->by_path, arena_strdup(databases->arena, path), database);
    VEC_PUSH(databases->arena, databases->all, database);
  }
  uint64_t stamp = file_stamp(path);
  if (stamp && stamp == database->stamp) return database;
  arena_destroy(database->arena);
  *database = (Database){.arena = arena_create(), .stamp = stamp};
  load(database, path);
  return database;
}

static const char *find_database(Arena *arena, const char *file, StringList *sought) {
  static const char *const names[] = {"compile_commands.json", "build/compile_commands.json"};
  for (const char *folder = path_parent(arena, file); folder; folder = path_parent(arena, folder)) {
    for (size_t i = 0; i < COUNT_OF(names); i++) {
      VEC_PUSH(arena, *sought, path_resolve(arena, folder, names[i]));
      if (file_exists(VEC_LAST(*sought))) return VEC_LAST(*sought);
    }
  }
  return NULL;
}

// The folder that holds both the file and its database; for a database from outside, the file's project.
static const char *tree_around(Arena *arena, const char *database, const char *file) {
  const char *top = path_parent(arena, file), *project = project_find(arena, top, (StringList){0}).folder;
  while (!path_is_within(database, top)) top = path_parent(arena, top);
  return folder_is_shared(top) ? project : top;
}

static bool was_built_elsewhere(Database *database, Arena *arena, const char *top) {
  uint64_t key = hash_string(0, top);
  if (!map_get(&database->origins, key)) {
    const char *real_top = file_real_path(arena, top);
    bool is_here = false;
    VEC_EACH (entry, database->entries)
      is_here =
          is_here || (file_exists((*entry)->file) && path_is_within(file_real_path(arena, (*entry)->file), real_top));
    map_put_number(database->arena, &database->origins, key, is_here ? BUILT_HERE : BUILT_ELSEWHERE);
  }
  return map_get_number(&database->origins, key) == BUILT_ELSEWHERE;
}

// A path from another machine stands for the longest end of it that this tree has: `/build/src/a/k.cu` is `src/a/k.cu`
// rather than `a/k.cu`.
static const char *counterpart(Arena *arena, const char *path, const char *top) {
  for (const char *rest = path; rest; rest = strchr(rest + 1, '/')) {
    const char *candidate = path_resolve(arena, top, arena_printf(arena, ".%s", rest));
    if (file_exists(candidate)) return candidate;
  }
  return path;
}

static EntryList entries_for(Database *database, Arena *arena, const char *path, const char *file) {
  const char *real = file_real_path(arena, file), *names[] = {path_name(file), path_name(real)};
  EntryList namesakes = {0}, found = {0};
  for (size_t i = 0; i < COUNT_OF(names) && (!i || !string_equal(names[0], names[1])); i++) {
    const EntryList *listed = map_find(&database->by_name, names[i]);
    for (uint32_t j = 0; listed && j < listed->count; j++) VEC_PUSH(arena, namesakes, listed->items[j]);
  }
  VEC_EACH (entry, namesakes) {
    if (string_equal((*entry)->file, file) || file_is_same((*entry)->file, file)) VEC_PUSH(arena, found, *entry);
  }
  const char *top = namesakes.count && !found.count ? tree_around(arena, path, file) : NULL;
  if (!top || !was_built_elsewhere(database, arena, top)) return found;
  VEC_EACH (entry, namesakes) {
    if (file_is_same(counterpart(arena, (*entry)->file, top), file)) VEC_PUSH(arena, found, *entry);
  }
  return found;
}

// What is left of two names for one file without their common end. A link to the file alone moves nothing else.
static Relocation relocation_between(Arena *arena, const char *theirs, const char *ours) {
  Relocation relocation = {path_parent(arena, theirs), path_parent(arena, ours)};
  if (file_is_same(theirs, ours) && !file_is_same(relocation.from, relocation.to)) return (Relocation){"/", "/"};
  while (*path_name(relocation.from) && string_equal(path_name(relocation.from), path_name(relocation.to)))
    relocation = (Relocation){path_parent(arena, relocation.from), path_parent(arena, relocation.to)};
  return relocation;
}

CompileEntries compile_commands_find(CompileDatabases *databases, Arena *arena, const char *database,
                                     const char *file) {
  CompileEntries result = {0};
  if (database && file_is_folder(database)) database = path_resolve(arena, database, "compile_commands.json");
  if (database) VEC_PUSH(arena, result.sought, database);
  result.database = database ? database : find_database(arena, file, &result.sought);
  if (!result.database) return result;
  uv_mutex_lock(&databases->lock);
  Database *opened = open_database(databases, result.database);
  result.error = opened->error ? arena_strdup(arena, opened->error) : NULL;
  EntryList entries = entries_for(opened, arena, result.database, file);
  VEC_EACH (each, entries) {
    const Entry *entry = *each;
    StringList words =
        entry->command ? command_split(arena, entry->command) : string_list_copy(arena, entry->arguments);
    VEC_PUSH(arena, result.entries,
             compiler_flags_read(arena, words, entry->folder, relocation_between(arena, entry->file, file)));
  }
  uv_mutex_unlock(&databases->lock);
  return result;
}
