#include "server/config/compile_commands.h"

#include "server/base/file.h"
#include "server/base/json.h"
#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/config/compiler_flags.h"

#include <uv.h>

typedef struct {
  const char *folder, *command; // `command` is NULL where the entry has `arguments`
  StringList arguments;
} Entry;

typedef struct {
  Arena *arena;
  uint64_t stamp;
  const char *error;
  Map by_file;
} Database;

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
  map_set(arena, &database->by_file, path_resolve(arena, entry->folder, file), entry);
}

static void load(Database *database, const char *path) {
  const char *home = path_parent(database->arena, path);
  cJSON *tree = json_load(database->arena, path, &database->error), *item = NULL;
  if (tree && !cJSON_IsArray(tree))
    database->error = arena_printf(database->arena, "%s:1: it must hold an array", path);
  cJSON_ArrayForEach(item, tree) add_entry(database, home, item);
  cJSON_Delete(tree);
}

static const Database *open_database(CompileDatabases *databases, const char *path) {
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

static const char *find_database(Arena *arena, const char *file) {
  static const char *const names[] = {"compile_commands.json", "build/compile_commands.json"};
  for (const char *folder = path_parent(arena, file); folder; folder = path_parent(arena, folder)) {
    for (size_t i = 0; i < COUNT_OF(names); i++) {
      const char *candidate = path_resolve(arena, folder, names[i]);
      if (file_exists(candidate)) return candidate;
    }
  }
  return NULL;
}

const char *compile_commands_apply(CompileDatabases *databases, Arena *arena, const char *database, const char *file,
                                   Settings *settings) {
  if (!database) database = find_database(arena, file);
  if (!database) return NULL;
  if (file_is_folder(database)) database = path_resolve(arena, database, "compile_commands.json");
  uv_mutex_lock(&databases->lock);
  const Database *opened = open_database(databases, database);
  const char *error = opened->error ? arena_strdup(arena, opened->error) : NULL;
  const Entry *entry = map_find(&opened->by_file, file);
  if (entry) {
    StringList words =
        entry->command ? command_split(arena, entry->command) : string_list_copy(arena, entry->arguments);
    compiler_flags_read(arena, words, entry->folder, settings);
  }
  uv_mutex_unlock(&databases->lock);
  return error;
}
