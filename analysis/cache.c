#include "analysis/cache.h"

// An edit is analysed twice, without proofs and then with them, and an undo should find both results.
enum { RUNS_KEPT = 4 };

typedef struct {
  uint64_t key;
  Arena *arena;
  const Facts *facts;
  uint32_t last_run;
} CacheEntry;

typedef struct {
  Arena *arena;
  VEC(CacheEntry) entries;
  Map by_key; // an entry's index + 1
} CacheIndex;

struct AnalysisCache {
  Arena *arena;
  ParseCache *trees;
  CacheIndex index;
  uint32_t run;
};

AnalysisCache *analysis_cache_create(void) {
  Arena *arena = arena_create();
  AnalysisCache *cache = ARENA_NEW(arena, AnalysisCache);
  *cache = (AnalysisCache){.arena = arena, .trees = parse_cache_create(), .index.arena = arena_create()};
  return cache;
}

void analysis_cache_destroy(AnalysisCache *cache) {
  if (!cache) return;
  VEC_EACH (entry, cache->index.entries) arena_destroy(entry->arena);
  arena_destroy(cache->index.arena);
  parse_cache_destroy(cache->trees);
  arena_destroy(cache->arena);
}

ParseCache *analysis_cache_trees(AnalysisCache *cache) { return cache ? cache->trees : NULL; }

const Facts *cache_find(AnalysisCache *cache, uint64_t key) {
  uint32_t position = cache ? map_get_number(&cache->index.by_key, key) : 0;
  if (!position) return NULL;
  CacheEntry *entry = &cache->index.entries.items[position - 1];
  entry->last_run = cache->run;
  return entry->facts;
}

static void index_add(CacheIndex *index, CacheEntry entry) {
  VEC_PUSH(index->arena, index->entries, entry);
  map_put_number(index->arena, &index->by_key, entry.key, index->entries.count);
}

void cache_add(AnalysisCache *cache, uint64_t key, Arena *arena, const Facts *facts) {
  index_add(&cache->index, (CacheEntry){key, arena, facts, cache->run});
}

void cache_sweep(AnalysisCache *cache) {
  if (!cache) return;
  CacheIndex kept = {.arena = arena_create()};
  VEC_EACH (entry, cache->index.entries) {
    if (cache->run - entry->last_run < RUNS_KEPT)
      index_add(&kept, *entry);
    else
      arena_destroy(entry->arena);
  }
  arena_destroy(cache->index.arena);
  cache->index = kept;
  cache->run++;
  parse_cache_sweep(cache->trees);
}
