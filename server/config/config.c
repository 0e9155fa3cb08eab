#include "server/config/config.h"

#include "server/base/file.h"
#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/base/utf8.h"
#include "server/config/toml.h"
#include "server/workspace/directive.h"

#include <uv.h>

enum { MAX_CONFIG_BYTES = 1 << 20, CONFIG_VERSION = 1 };

typedef struct {
  Arena *arena;
  Config *config;
  TomlError error;
} Reader;

static void check(Reader *reader, const Toml *value, const char *error) {
  if (error && !reader->error.message) reader->error = (TomlError){value->line, error};
}

static bool expect(Reader *reader, const Toml *value, TomlKind kind, const char *what) {
  if (value->kind != kind) check(reader, value, arena_printf(reader->arena, "'%s' must be %s", value->key, what));
  return value->kind == kind;
}

static const char *read_string(Reader *reader, const Toml *value) {
  return expect(reader, value, TOML_STRING, "a string") ? value->string : "";
}

static StringList read_strings(Reader *reader, const Toml *value) {
  StringList strings = {0};
  if (!expect(reader, value, TOML_ARRAY, "an array of strings")) return strings;
  VEC_EACH (item, value->items) {
    if (expect(reader, *item, TOML_STRING, "an array of strings")) VEC_PUSH(reader->arena, strings, (*item)->string);
  }
  return strings;
}

static void read_shape(Reader *reader, const Toml *value, uint32_t shape[3]) {
  static const char what[] = "an array of numbers, such as [32, 8]";
  VEC(int64_t) extents = {0};
  if (value->kind == TOML_INTEGER)
    VEC_PUSH(reader->arena, extents, value->integer);
  else if (!expect(reader, value, TOML_ARRAY, what))
    return;
  VEC_EACH (item, value->items) {
    if (expect(reader, *item, TOML_INTEGER, what)) VEC_PUSH(reader->arena, extents, (*item)->integer);
  }
  check(reader, value, shape_check(extents.items, extents.count, string_equal(value->key, "block"), shape));
}

static void refuse_key(Reader *reader, const Toml *value, const char *known) {
  check(reader, value, arena_printf(reader->arena, "unknown key '%s'; the keys here are %s", value->key, known));
}

static StringList read_instances(Reader *reader, const Toml *value) {
  StringList instances = read_strings(reader, value);
  VEC_EACH (instance, instances) check(reader, value, instance_check(*instance));
  return instances;
}

static void read_kernel(Reader *reader, const Toml *table) {
  if (!expect(reader, table, TOML_TABLE, "written as [[kernel]]")) return;
  KernelConfig kernel = {0};
  VEC_EACH (item, table->items) {
    const char *key = (*item)->key;
    if (string_equal(key, "name"))
      kernel.name = read_string(reader, *item);
    else if (string_equal(key, "file"))
      kernel.file = read_string(reader, *item);
    else if (string_equal(key, "block"))
      read_shape(reader, *item, kernel.launch.block);
    else if (string_equal(key, "grid"))
      read_shape(reader, *item, kernel.launch.grid);
    else if (string_equal(key, "assume"))
      kernel.launch.assumptions = read_strings(reader, *item);
    else if (string_equal(key, "instantiate"))
      kernel.launch.instances = read_instances(reader, *item);
    else
      refuse_key(reader, *item, "name, file, block, grid, assume, instantiate");
  }
  check(reader, table, kernel.name ? NULL : "[[kernel]] needs a name");
  VEC_PUSH(reader->arena, reader->config->kernels, kernel);
}

static void read_kernels(Reader *reader, const Toml *value) {
  if (!expect(reader, value, TOML_ARRAY, "written as [[kernel]]")) return;
  VEC_EACH (item, value->items) read_kernel(reader, *item);
}

static void read_version(Reader *reader, const Toml *value) {
  if (expect(reader, value, TOML_INTEGER, "a number") && value->integer != CONFIG_VERSION)
    check(reader, value, "this release reads only version 1");
}

static void read_target(Reader *reader, const Toml *value) {
  check(reader, value, settings_set_target(reader->arena, &reader->config->settings, read_string(reader, value)));
}

static void read_language(Reader *reader, const Toml *value) {
  check(reader, value, settings_set_language(reader->arena, &reader->config->settings, read_string(reader, value)));
}

static void read_max_elements(Reader *reader, const Toml *value) {
  if (expect(reader, value, TOML_INTEGER, "a number"))
    check(reader, value, settings_set_max_elements(&reader->config->settings, value->integer));
}

static void read_includes(Reader *reader, const Toml *value) {
  StringList folders = read_strings(reader, value);
  VEC_EACH (folder, folders) *folder = path_resolve(reader->arena, reader->config->folder, *folder);
  reader->config->settings.include_folders = folders;
}

static void read_defines(Reader *reader, const Toml *value) {
  StringList defines = read_strings(reader, value);
  VEC_EACH (define, defines)
    check(reader, value, settings_add_define(reader->arena, &reader->config->settings, *define));
}

static void read_excludes(Reader *reader, const Toml *value) {
  reader->config->excludes = read_strings(reader, value);
  VEC_EACH (pattern, reader->config->excludes) *pattern += string_starts_with(*pattern, "./");
}

static void read_database(Reader *reader, const Toml *value) {
  Config *config = reader->config;
  config->settings.compile_commands = path_resolve(reader->arena, config->folder, read_string(reader, value));
}

static void read_rules(Reader *reader, const Toml *value) {
  if (!expect(reader, value, TOML_TABLE, "a table")) return;
  VEC_EACH (rule, value->items) {
    const char *level = read_string(reader, *rule);
    check(reader, *rule, settings_set_level(reader->arena, &reader->config->settings, (*rule)->key, level));
  }
}

static const struct {
  const char *name;
  void (*read)(Reader *reader, const Toml *value);
} keys[] = {
    {"version", read_version},           {"target", read_target},   {"language", read_language},
    {"includes", read_includes},         {"defines", read_defines}, {"excludes", read_excludes},
    {"compile-commands", read_database}, {"rules", read_rules},     {"kernel", read_kernels},
    {"max-elements", read_max_elements},
};

static void read_key(Reader *reader, const Toml *value) {
  StringList known = {0};
  for (size_t i = 0; i < COUNT_OF(keys); i++) {
    VEC_PUSH(reader->arena, known, keys[i].name);
    if (!string_equal(keys[i].name, value->key)) continue;
    keys[i].read(reader, value);
    return;
  }
  refuse_key(reader, value, string_list_join(reader->arena, known, ", "));
}

static const char *config_load(Arena *arena, const char *path, Config *config) {
  Contents contents;
  const char *cause = file_read(arena, path, MAX_CONFIG_BYTES, &contents);
  if (cause) return arena_printf(arena, "cannot read %s: %s", path, cause);
  Config loaded = {.path = path, .folder = path_parent(arena, path)};
  Reader reader = {.arena = arena, .config = &loaded};
  // A comment in another encoding does no harm.
  const char *text = utf8_repair(arena, contents.text);
  uint32_t size = (uint32_t)(text == contents.text ? contents.size : strlen(text));
  const Toml *document = toml_parse(arena, text, size, &reader.error);
  VEC_EACH (item, document->items) {
    if (!reader.error.message) read_key(&reader, *item);
  }
  if (reader.error.message) return arena_printf(arena, "%s:%u: %s", path, reader.error.line, reader.error.message);
  *config = loaded;
  return NULL;
}

// Whether the pattern names the file or a folder above it.
static bool covers(const Config *config, const char *pattern, const char *path) {
  Arena *scratch = arena_create();
  bool found = false;
  for (; !found && !path_is_within(config->folder, path); path = path_parent(scratch, path))
    found = path_matches(pattern, path_relative(scratch, config->folder, path));
  arena_destroy(scratch);
  return found;
}

bool config_excludes(const Config *config, const char *path) {
  VEC_EACH (pattern, config->excludes) {
    if (covers(config, *pattern, path)) return true;
  }
  return false;
}

void config_launch(Arena *arena, const Config *config, const char *kernel, const char *path, LaunchOverride *launch) {
  VEC_EACH (entry, config->kernels) {
    if (path_matches(entry->name, kernel) && (!entry->file || covers(config, entry->file, path)))
      launch_merge(arena, launch, &entry->launch);
  }
}

struct ConfigFinder {
  const Config *fixed; // governs every file, if set
  uv_mutex_t lock;     // guards all below
  Arena *arena;
  Map by_folder;
  StringList errors;
};

static const Config no_config;

static const Config *load(ConfigFinder *finder, const char *path) {
  Config *config = ARENA_NEW(finder->arena, Config);
  config->path = path;
  const char *error = config_load(finder->arena, path, config);
  if (error) VEC_PUSH(finder->arena, finder->errors, error);
  return config;
}

ConfigFinder *config_finder_create(ConfigChoice choice) {
  Arena *arena = arena_create();
  ConfigFinder *finder = ARENA_NEW(arena, ConfigFinder);
  finder->arena = arena;
  uv_mutex_init(&finder->lock);
  finder->fixed = choice.path ? load(finder, arena_strdup(arena, choice.path)) : choice.isolated ? &no_config : NULL;
  return finder;
}

void config_finder_destroy(ConfigFinder *finder) {
  uv_mutex_destroy(&finder->lock);
  arena_destroy(finder->arena);
}

static const Config *search(ConfigFinder *finder, const char *path) {
  size_t length = (size_t)(path_name(path) - path);
  if (!path[length]) return &no_config;
  const Config *config = map_get_string(&finder->by_folder, path, length);
  if (config) return config;
  const char *folder = path_parent(finder->arena, path);
  const char *candidate = path_resolve(finder->arena, folder, "lanewise.toml");
  config = file_exists(candidate) ? load(finder, candidate) : search(finder, folder);
  map_put_string(finder->arena, &finder->by_folder, candidate, length, config);
  return config;
}

const Config *config_for(ConfigFinder *finder, const char *path) {
  if (finder->fixed) return finder->fixed;
  uv_mutex_lock(&finder->lock);
  const Config *config = search(finder, path);
  uv_mutex_unlock(&finder->lock);
  return config;
}

StringList config_errors(const ConfigFinder *finder) { return finder->errors; }
