// enumerate.h: shows that two threads of a block never overlap by trying every thread and trip. This is exact for
// swizzles, shuffles and bit counts, about which the prover knows little.
#pragma once
#include "analysis/terms/term.h"

typedef struct {
  const Term *offsets[2]; // of the first and the second thread
  uint32_t sizes[2];
  const Term *threads[2]; // their numbers, which differ
  TermList truths;        // those that cannot be evaluated are left out, which only allows more
} Overlap;

// True if there is no overlap. False also if there are more points than `budget`, which is counted down.
bool enumerate_apart(Terms *terms, const Overlap *overlap, int64_t *budget);
