// The system watches a folder and not its name, so a watch ends with the folder. Every folder on the way to a path is
// therefore watched too, for the next name on that way.
#include "server/loop/watcher.h"

#include "server/base/file.h"
#include "server/base/memory.h"
#include "server/base/path.h"
#include "server/base/strings.h"

enum { MAX_WATCHED_FOLDERS = 1024, MAX_WANTED_PATHS = 20000, MAX_LINKS = 16 };

typedef struct {
  uv_fs_event_t handle; // first, so that discarding it frees all this
  Watcher *watcher;
  const char *folder;
  bool has_sources;
} Watch;

typedef struct {
  const char *path;
  bool is_folder;
} Wanted;

// How the wanted paths lie on the disk at present.
typedef struct {
  Arena *arena;
  Map by_folder, on_the_way;
  VEC(Watch *) watches;
} Layout;

struct Watcher {
  Host *host;
  void (*on_change)(void *context);
  void *context;
  Arena *arena;
  VEC(Wanted) wanted;
  Map is_wanted;
  Layout layout;
  bool is_stale; // the layout
};

Watcher *watcher_create(Host *host, void (*on_change)(void *context), void *context) {
  Arena *arena = arena_create();
  Watcher watcher = {
      .host = host, .on_change = on_change, .context = context, .arena = arena, .layout.arena = arena_create()};
  return arena_copy(arena, &watcher, 1, sizeof watcher);
}

static void discard_layout(Layout *layout) {
  VEC_EACH (watch, layout->watches) handle_discard(*watch);
  arena_destroy(layout->arena);
}

void watcher_destroy(Watcher *watcher) {
  discard_layout(&watcher->layout);
  arena_destroy(watcher->arena);
}

static bool is_source(const char *name) {
  static const char *const settings_files[] = {"lanewise.toml", "compile_commands.json", ".gitignore", NULL};
  return file_type(name).role != ROLE_NONE || string_is_one_of(name, settings_files);
}

static void on_event(uv_fs_event_t *handle, const char *name, int events, int status) {
  const Watch *watch = (const Watch *)handle;
  Watcher *watcher = watch->watcher;
  if (status != 0 || !name) return;
  Arena *scratch = arena_create();
  const char *path = path_resolve(scratch, watch->folder, name);
  bool is_on_the_way = map_find(&watcher->layout.on_the_way, path), is_renamed = events & UV_RENAME;
  bool is_folder = (is_on_the_way || watch->has_sources) && file_is_folder(path);
  bool is_new_folder =
      watch->has_sources && is_folder && is_renamed && name[0] != '.' && !folder_is_generated(scratch, path);
  // Most of the watches are kept for the folders that results depend on.
  if (is_new_folder && watcher->layout.watches.count < MAX_WATCHED_FOLDERS / 4) watcher_add_folder(watcher, path);
  watcher->is_stale |= is_on_the_way && is_renamed;
  if (is_folder ? is_new_folder || (is_on_the_way && is_renamed)
                : is_on_the_way || (watch->has_sources ? is_source(name) : string_equal(name, "lanewise.toml")))
    watcher->on_change(watcher->context);
  arena_destroy(scratch);
}

static void watch_folder(Watcher *watcher, const char *folder, bool has_sources) {
  Layout *layout = &watcher->layout;
  Watch *watch = map_find(&layout->by_folder, folder);
  if (!watch && layout->watches.count < MAX_WATCHED_FOLDERS && file_is_folder(folder)) {
    watch = checked_calloc(sizeof *watch);
    *watch = (Watch){.watcher = watcher, .folder = folder};
    uv_fs_event_init(&watcher->host->loop, &watch->handle);
    uv_fs_event_start(&watch->handle, on_event, path_native(layout->arena, folder), 0);
    VEC_PUSH(layout->arena, layout->watches, watch);
    map_set(layout->arena, &layout->by_folder, folder, watch);
  }
  if (watch) watch->has_sources |= has_sources;
}

// From the root down, so that a folder which appears meanwhile is either found or announced.
static void watch_way(Watcher *watcher, const char *path, int links) {
  Layout *layout = &watcher->layout;
  const char *parent = map_find(&layout->on_the_way, path) ? NULL : path_parent(layout->arena, path);
  if (!parent) return;
  map_set(layout->arena, &layout->on_the_way, path, watcher);
  watch_way(watcher, parent, links);
  watch_folder(watcher, parent, false);
  const char *target = links < MAX_LINKS ? file_link_target(layout->arena, path) : NULL;
  if (target) watch_way(watcher, target, links + 1);
}

static void watch(Watcher *watcher, Wanted wanted) {
  watch_way(watcher, wanted.path, 0);
  if (wanted.is_folder) watch_folder(watcher, wanted.path, true);
}

static void add(Watcher *watcher, const char *path, bool is_folder) {
  uint64_t key = hash_string(is_folder, path);
  if (map_get(&watcher->is_wanted, key) || watcher->wanted.count >= MAX_WANTED_PATHS) return;
  map_put(watcher->arena, &watcher->is_wanted, key, watcher);
  VEC_PUSH(watcher->arena, watcher->wanted, (Wanted){arena_strdup(watcher->arena, path), is_folder});
  watch(watcher, VEC_LAST(watcher->wanted));
}

void watcher_add_folder(Watcher *watcher, const char *folder) { add(watcher, folder, true); }
void watcher_add_file(Watcher *watcher, const char *path) { add(watcher, path, false); }

void watcher_renew(Watcher *watcher) {
  if (!watcher->is_stale) return;
  watcher->is_stale = false;
  discard_layout(&watcher->layout);
  watcher->layout = (Layout){.arena = arena_create()};
  VEC_EACH (wanted, watcher->wanted) watch(watcher, *wanted);
}
