// extents.h: overruns of an allocation whose size is a formula of the same unknowns as the indices into it.
#pragma once
#include "analysis/proofs/counterexample.h"

// Whether the overrun needs no relation between sizes: the allocation's own are all that bound the index, and it is
// also overrun when they are equal, large and no round number. A missing guard after a grid that is rounded up is one.
bool overruns_own_extent(const RunContext *context, const Counterexample *counterexample);
