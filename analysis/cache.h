// cache.h: the facts that an AnalysisCache or SharedFacts keeps, by a hash of the kernel that they are about.
#pragma once
#include "analysis/analysis.h"
#include "analysis/facts/facts.h"

// From the options' caches, or else computed. The result lasts as long as `arena` and this run do.
const Facts *cache_facts(Arena *arena, const Kernel *kernel, FactsDepth depth, const AnalysisOptions *options);
// Ends a run that was not cancelled, and frees what recent runs have not used.
void cache_sweep(AnalysisCache *cache);
