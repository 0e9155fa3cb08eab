// cache.h: the facts that an AnalysisCache or SharedFacts keeps, by a hash of the kernel that they are about.
#pragma once
#include "analysis/analysis.h"
#include "analysis/facts/facts.h"

// From the options' caches, or else computed. The result lasts as long as `arena` and this run do.
const Facts *cache_facts(Arena *arena, const Kernel *kernel, FactsDepth depth, const AnalysisOptions *options);
// Ends a run that was not cancelled, and frees what recent runs have not used.
void cache_sweep(AnalysisCache *cache, bool saw_all_trees);

typedef VEC(uint64_t) KeyList;
// Those asked for since the last call. The list lasts until the sweep.
KeyList cache_take_used_facts(AnalysisCache *cache);
// Counts them as used by this run.
void cache_keep_facts(AnalysisCache *cache, KeyList keys);

// See reuse.h. The cache owns it, and it may be NULL.
typedef struct SavedReports SavedReports;
SavedReports **cache_saved_reports(AnalysisCache *cache);
void saved_reports_destroy(SavedReports *saved_reports);
