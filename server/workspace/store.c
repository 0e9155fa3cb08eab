#include "server/workspace/store.h"

#include "server/base/file.h"
#include "server/base/strings.h"

typedef struct {
  uint64_t stamp;
  Outline *outline;
  Snapshot *snapshot; // NULL if only the outline was asked for
} Entry;

struct Store {
  uv_mutex_t lock; // guards all below
  Arena *arena;
  Map by_path;
  VEC(Entry *) entries;
};

Store *store_create(void) {
  Arena *arena = arena_create();
  Store *store = ARENA_NEW(arena, Store);
  store->arena = arena;
  uv_mutex_init(&store->lock);
  return store;
}

static void entry_release(Entry entry) {
  outline_release(entry.outline);
  snapshot_release(entry.snapshot);
}

static Entry entry_retain(Entry entry) {
  return (Entry){entry.stamp, outline_retain(entry.outline), snapshot_retain(entry.snapshot)};
}

void store_destroy(Store *store) {
  VEC_EACH (entry, store->entries) entry_release(**entry);
  uv_mutex_destroy(&store->lock);
  arena_destroy(store->arena);
}

static Entry recall(Store *store, const char *path, uint64_t stamp) {
  uv_mutex_lock(&store->lock);
  const Entry *entry = map_find(&store->by_path, path);
  Entry found = entry && stamp && entry->stamp == stamp ? entry_retain(*entry) : (Entry){0};
  uv_mutex_unlock(&store->lock);
  return found;
}

static void remember(Store *store, const char *path, Entry fresh) {
  uv_mutex_lock(&store->lock);
  Entry *entry = map_find(&store->by_path, path);
  if (!entry) {
    entry = ARENA_NEW(store->arena, Entry);
    map_set(store->arena, &store->by_path, arena_strdup(store->arena, path), entry);
    VEC_PUSH(store->arena, store->entries, entry);
  }
  entry_release(*entry);
  *entry = entry_retain(fresh);
  uv_mutex_unlock(&store->lock);
}

Snapshot *store_read(Store *store, const char *path) {
  uint64_t stamp = file_stamp(path);
  if (!stamp && !file_exists(path)) return NULL;
  Entry known = recall(store, path, stamp);
  outline_release(known.outline);
  if (known.snapshot) return known.snapshot;
  Snapshot *snapshot = snapshot_from_disk(path);
  remember(store, path, (Entry){stamp, snapshot->outline, snapshot});
  return snapshot;
}

Outline *store_outline(Store *store, const char *path) {
  uint64_t stamp = file_stamp(path);
  Entry known = recall(store, path, stamp);
  snapshot_release(known.snapshot);
  if (known.outline) return known.outline;
  Snapshot *snapshot = snapshot_from_disk(path);
  Outline *outline = outline_retain(snapshot->outline);
  snapshot_release(snapshot);
  remember(store, path, (Entry){stamp, outline, NULL});
  return outline;
}
