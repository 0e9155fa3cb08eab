#include "analysis/driver/cache.h"

#include "analysis/driver/passes.h"

// An edit is analysed twice, without proofs and then with them, and an undo should find both results.
enum { RUNS_KEPT = 4 };
// A run that reuses kernels does not ask for their trees, so freeing the unused ones has to wait.
enum { MOST_UNSWEPT_RUNS = 32 };
enum { MOST_SHARED_BYTES = 64 << 20 };

struct AnalysisCache {
  Arena *arena;
  ParseCache *trees;
  Memo *facts;
  SavedReports *saved_reports;
  Arena *run;   // holds `used`
  KeyList used; // of the facts that this run has asked for, in order
  uint32_t misses, unswept_runs;
};

AnalysisCache *analysis_cache_create(void) {
  Arena *arena = arena_create();
  AnalysisCache *cache = ARENA_NEW(arena, AnalysisCache);
  *cache = (AnalysisCache){
      .arena = arena, .trees = parse_cache_create(), .facts = memo_create(SIZE_MAX), .run = arena_create()};
  return cache;
}

void analysis_cache_destroy(AnalysisCache *cache) {
  if (!cache) return;
  memo_destroy(cache->facts);
  arena_destroy(cache->run);
  saved_reports_destroy(cache->saved_reports);
  memo_destroy(cache->trees);
  arena_destroy(cache->arena);
}

uint32_t analysis_cache_misses(const AnalysisCache *cache) { return cache->misses; }

ParseCache *analysis_cache_trees(AnalysisCache *cache) { return cache ? cache->trees : NULL; }

SharedFacts *shared_facts_create(void) { return memo_create(MOST_SHARED_BYTES); }

const Facts *cache_facts(Arena *arena, const Kernel *kernel, FactsDepth depth, const AnalysisOptions *options) {
  AnalysisCache *cache = options->cache;
  Memo *memo = cache ? cache->facts : options->shared_facts;
  if (!memo) return facts_compute(arena, kernel, depth, options->cancelled);
  uint64_t hash = kernel_hash(kernel), key = hash_mix(hash, depth);
  // Proofs that are already there are better than none, and keep an editor's findings from flickering.
  if (cache && depth == DEPTH_FAST && memo_find(memo, hash_mix(hash, DEPTH_ALL))) key = hash_mix(hash, DEPTH_ALL);
  if (cache) VEC_PUSH(cache->run, cache->used, key);
  const Facts *facts = memo_find(memo, key);
  if (facts) return facts;
  if (memo_is_full(memo)) return facts_compute(arena, kernel, depth, options->cancelled);
  Arena *owner = arena_create();
  facts = facts_compute(owner, kernel, depth, options->cancelled);
  // What a cancelled run computed is kept until it can be freed, under a key that nothing asks for.
  memo_add(memo, options->cancelled && *options->cancelled ? 0 : key, owner, facts);
  if (cache) cache->misses++;
  return facts;
}

KeyList cache_take_used_facts(AnalysisCache *cache) {
  KeyList used = cache->used;
  cache->used = (KeyList){0};
  return used;
}

void cache_keep_facts(AnalysisCache *cache, KeyList keys) {
  VEC_EACH (key, keys) memo_find(cache->facts, *key);
}

SavedReports **cache_saved_reports(AnalysisCache *cache) { return &cache->saved_reports; }

void cache_sweep(AnalysisCache *cache, bool saw_all_trees) {
  if (!cache) return;
  memo_sweep(cache->facts, RUNS_KEPT);
  arena_destroy(cache->run);
  cache->run = arena_create();
  cache->used = (KeyList){0};
  if (!saw_all_trees && ++cache->unswept_runs < MOST_UNSWEPT_RUNS) return;
  cache->unswept_runs = 0;
  memo_sweep(cache->trees, 1);
}
