#include "server/check/caches.h"

#include "server/base/memory.h"

#include <string.h>

enum { MAX_REMEMBERED_BYTES = 512 << 20, DOCUMENT_CACHE_SLOTS = 6 };

typedef struct {
  Run *run;
} Slot;

typedef struct RunCache {
  uv_mutex_t lock; // guards all below
  Arena *arena;
  Map by_key;
  VEC(Slot *) slots;
  size_t bytes;
} RunCache;

Caches caches_create(bool remember_runs) {
  Caches caches = {store_create(), compile_databases_create(), shared_trees_create(), shelf_create(), NULL};
  if (!remember_runs) return caches;
  Arena *arena = arena_create();
  caches.runs = ARENA_NEW(arena, RunCache);
  caches.runs->arena = arena;
  uv_mutex_init(&caches.runs->lock);
  return caches;
}

static void fill(RunCache *cache, Slot *slot, Run *run) {
  cache->bytes += run ? arena_size(run->arena) : 0;
  cache->bytes -= slot->run ? arena_size(slot->run->arena) : 0;
  run_release(slot->run);
  slot->run = run_retain(run);
}

static void forget_all(RunCache *cache) {
  VEC_EACH (slot, cache->slots) fill(cache, *slot, NULL);
}

void caches_destroy(Caches *caches) {
  shelf_destroy(caches->shelf);
  memo_destroy(caches->trees);
  if (caches->runs) {
    forget_all(caches->runs);
    uv_mutex_destroy(&caches->runs->lock);
    arena_destroy(caches->runs->arena);
  }
  compile_databases_destroy(caches->databases);
  store_destroy(caches->store);
}

static Run *recall(RunCache *cache, uint64_t key) {
  uv_mutex_lock(&cache->lock);
  const Slot *slot = map_get(&cache->by_key, key);
  Run *run = slot ? run_retain(slot->run) : NULL;
  uv_mutex_unlock(&cache->lock);
  return run;
}

static void remember(RunCache *cache, uint64_t key, Run *run) {
  uv_mutex_lock(&cache->lock);
  if (cache->bytes > MAX_REMEMBERED_BYTES) forget_all(cache);
  Slot *slot = map_get(&cache->by_key, key);
  if (!slot) {
    slot = ARENA_NEW(cache->arena, Slot);
    map_put(cache->arena, &cache->by_key, key, slot);
    VEC_PUSH(cache->arena, cache->slots, slot);
  }
  fill(cache, slot, run);
  uv_mutex_unlock(&cache->lock);
}

Run *caches_run(Caches *caches, const RunRequest *request, uint64_t variant) {
  if (!caches->runs || request->options.probe) return run_perform(request);
  uint64_t key = hash_mix(run_key(request), variant);
  Run *run = recall(caches->runs, key);
  if (run && run_still_holds(run, request)) return run;
  run_release(run);
  run = run_perform(request);
  if (run) remember(caches->runs, key, run);
  return run;
}

typedef struct {
  uint64_t key;
  AnalysisCache *cache;
} DocumentSlot;

struct DocumentCache {
  DocumentSlot slots[DOCUMENT_CACHE_SLOTS]; // the latest used first
};

DocumentCache *document_cache_create(void) { return checked_calloc(sizeof(DocumentCache)); }

void document_cache_destroy(DocumentCache *cache) {
  for (size_t i = 0; i < DOCUMENT_CACHE_SLOTS && cache->slots[i].cache; i++)
    analysis_cache_destroy(cache->slots[i].cache);
  free(cache);
}

AnalysisCache *document_cache_get(DocumentCache *cache, uint64_t key) {
  size_t found = 0;
  while (found + 1 < DOCUMENT_CACHE_SLOTS && cache->slots[found].key != key) found++;
  DocumentSlot slot = cache->slots[found];
  if (slot.cache && slot.key != key) analysis_cache_destroy(slot.cache);
  if (!slot.cache || slot.key != key) slot = (DocumentSlot){key, analysis_cache_create()};
  memmove(cache->slots + 1, cache->slots, found * sizeof slot);
  cache->slots[0] = slot;
  return slot.cache;
}
