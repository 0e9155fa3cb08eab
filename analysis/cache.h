// cache.h: the facts that an AnalysisCache keeps from run to run, by a hash of the kernel that they are about.
#pragma once
#include "analysis/analysis.h"
#include "analysis/facts/facts.h"

// NULL if absent, or if there is no cache.
const Facts *cache_find(AnalysisCache *cache, uint64_t key);
// The cache takes over `arena`, which holds the facts.
void cache_add(AnalysisCache *cache, uint64_t key, Arena *arena, const Facts *facts);
// Ends a run that was not cancelled, and frees what recent runs have not used.
void cache_sweep(AnalysisCache *cache);
