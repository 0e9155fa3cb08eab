#include "server/loop/watcher.h"

#include "server/base/memory.h"
#include "server/base/strings.h"

enum { MAX_WATCHED_FOLDERS = 256 };

struct Watcher {
  Host *host;
  void (*on_change)(void *context);
  void *context;
  Arena *arena;
  Map by_folder;
  VEC(uv_fs_event_t *) handles;
};

Watcher *watcher_create(Host *host, void (*on_change)(void *context), void *context) {
  Arena *arena = arena_create();
  return arena_copy(arena, &(Watcher){.host = host, .on_change = on_change, .context = context, .arena = arena}, 1,
                    sizeof(Watcher));
}

void watcher_destroy(Watcher *watcher) {
  VEC_EACH (handle, watcher->handles) handle_discard(*handle);
  arena_destroy(watcher->arena);
}

static void on_event(uv_fs_event_t *handle, const char *name, int events, int status) {
  static const char *const settings_files[] = {"lanewise.toml", "compile_commands.json", ".gitignore", NULL};
  (void)events;
  Watcher *watcher = handle->data;
  if (status == 0 && name && (file_type(name).role != ROLE_NONE || string_is_one_of(name, settings_files)))
    watcher->on_change(watcher->context);
}

void watcher_add_folder(Watcher *watcher, const char *folder) {
  if (watcher->handles.count >= MAX_WATCHED_FOLDERS || map_find(&watcher->by_folder, folder)) return;
  uv_fs_event_t *handle = checked_calloc(sizeof *handle);
  uv_fs_event_init(&watcher->host->loop, handle);
  handle->data = watcher;
  uv_fs_event_start(handle, on_event, folder, 0);
  VEC_PUSH(watcher->arena, watcher->handles, handle);
  map_set(watcher->arena, &watcher->by_folder, arena_strdup(watcher->arena, folder), handle);
}
