#include "analysis/driver/cache.h"

#include "analysis/driver/passes.h"

#include <pthread.h>

// An edit is analysed twice, without proofs and then with them, and an undo should find both results.
enum { RUNS_KEPT = 4 };
// A run that reuses kernels does not ask for their trees, so freeing the unused ones has to wait.
enum { MOST_UNSWEPT_RUNS = 32 };
enum { MOST_SHARED_BYTES = 64 << 20, LEAST_ENTRY_BYTES = 4096 };

typedef struct {
  uint64_t key;
  Arena *arena; // holds the entry and its facts
  const Facts *facts;
  uint32_t last_run;
} CacheEntry;

typedef struct {
  Arena *arena;
  VEC(CacheEntry *) entries;
  Map by_key;
} CacheIndex;

struct AnalysisCache {
  Arena *arena;
  ParseCache *trees;
  CacheIndex index;
  SavedReports *saved_reports;
  KeyList used; // of the facts that this run has asked for, in order
  uint32_t run, misses, unswept_runs;
};

struct SharedFacts {
  pthread_mutex_t lock; // guards what follows; facts never change once they are added
  CacheIndex index;
  size_t bytes;
};

static void index_add(CacheIndex *index, CacheEntry *entry) {
  VEC_PUSH(index->arena, index->entries, entry);
  map_put(index->arena, &index->by_key, entry->key, entry);
}

static void index_destroy(CacheIndex index) {
  VEC_EACH (entry, index.entries) arena_destroy((*entry)->arena);
  arena_destroy(index.arena);
}

AnalysisCache *analysis_cache_create(void) {
  Arena *arena = arena_create();
  AnalysisCache *cache = ARENA_NEW(arena, AnalysisCache);
  *cache = (AnalysisCache){.arena = arena, .trees = parse_cache_create(), .index.arena = arena_create()};
  return cache;
}

void analysis_cache_destroy(AnalysisCache *cache) {
  if (!cache) return;
  index_destroy(cache->index);
  saved_reports_destroy(cache->saved_reports);
  parse_cache_destroy(cache->trees);
  arena_destroy(cache->arena);
}

uint32_t analysis_cache_misses(const AnalysisCache *cache) { return cache->misses; }

ParseCache *analysis_cache_trees(AnalysisCache *cache) { return cache ? cache->trees : NULL; }

SharedFacts *shared_facts_create(void) {
  Arena *arena = arena_create();
  SharedFacts *shared = ARENA_NEW(arena, SharedFacts);
  shared->index.arena = arena;
  pthread_mutex_init(&shared->lock, NULL);
  return shared;
}

void shared_facts_destroy(SharedFacts *shared) {
  pthread_mutex_destroy(&shared->lock);
  index_destroy(shared->index);
}

// What a cancelled run computed is kept until it can be freed, under a key that nothing asks for.
static CacheEntry *entry_create(uint64_t key, const Kernel *kernel, FactsDepth depth, const atomic_bool *cancelled) {
  Arena *arena = arena_create();
  const Facts *facts = facts_compute(arena, kernel, depth, cancelled);
  CacheEntry entry = {.key = cancelled && *cancelled ? 0 : key, .arena = arena, .facts = facts};
  return arena_copy(arena, &entry, 1, sizeof entry);
}

static const Facts *facts_from_last_runs(AnalysisCache *cache, const Kernel *kernel, FactsDepth depth,
                                         const atomic_bool *cancelled) {
  uint64_t hash = kernel_hash(kernel), key = hash_mix(hash, depth);
  // Proofs that are already there are better than none, and keep an editor's findings from flickering.
  CacheEntry *entry = depth == DEPTH_FAST ? map_get(&cache->index.by_key, hash_mix(hash, DEPTH_ALL)) : NULL;
  if (!entry) entry = map_get(&cache->index.by_key, key);
  if (!entry) {
    index_add(&cache->index, entry = entry_create(key, kernel, depth, cancelled));
    cache->misses++;
  }
  entry->last_run = cache->run;
  VEC_PUSH(cache->index.arena, cache->used, entry->key);
  return entry->facts;
}

// NULL if they are new and there is no room for them.
static const Facts *facts_from_other_runs(SharedFacts *shared, const Kernel *kernel, FactsDepth depth,
                                          const atomic_bool *cancelled) {
  uint64_t key = hash_mix(kernel_hash(kernel), depth);
  pthread_mutex_lock(&shared->lock);
  const CacheEntry *known = map_get(&shared->index.by_key, key);
  const Facts *facts = known ? known->facts : NULL;
  bool is_full = shared->bytes > MOST_SHARED_BYTES;
  pthread_mutex_unlock(&shared->lock);
  if (facts || is_full) return facts;
  CacheEntry *entry = entry_create(key, kernel, depth, cancelled);
  pthread_mutex_lock(&shared->lock);
  index_add(&shared->index, entry);
  shared->bytes += arena_size(entry->arena) + LEAST_ENTRY_BYTES;
  pthread_mutex_unlock(&shared->lock);
  return entry->facts;
}

const Facts *cache_facts(Arena *arena, const Kernel *kernel, FactsDepth depth, const AnalysisOptions *options) {
  if (options->cache) return facts_from_last_runs(options->cache, kernel, depth, options->cancelled);
  const Facts *facts =
      options->shared_facts ? facts_from_other_runs(options->shared_facts, kernel, depth, options->cancelled) : NULL;
  return facts ? facts : facts_compute(arena, kernel, depth, options->cancelled);
}

KeyList cache_take_used_facts(AnalysisCache *cache) {
  KeyList used = cache->used;
  cache->used = (KeyList){0};
  return used;
}

void cache_keep_facts(AnalysisCache *cache, KeyList keys) {
  VEC_EACH (key, keys) {
    CacheEntry *entry = map_get(&cache->index.by_key, *key);
    if (entry) entry->last_run = cache->run;
  }
}

SavedReports **cache_saved_reports(AnalysisCache *cache) { return &cache->saved_reports; }

void cache_sweep(AnalysisCache *cache, bool saw_all_trees) {
  if (!cache) return;
  CacheIndex kept = {.arena = arena_create()};
  VEC_EACH (entry, cache->index.entries) {
    if (cache->run - (*entry)->last_run < RUNS_KEPT)
      index_add(&kept, *entry);
    else
      arena_destroy((*entry)->arena);
  }
  arena_destroy(cache->index.arena);
  cache->index = kept;
  cache->used = (KeyList){0};
  cache->run++;
  if (!saw_all_trees && ++cache->unswept_runs < MOST_UNSWEPT_RUNS) return;
  cache->unswept_runs = 0;
  parse_cache_sweep(cache->trees);
}
