// siblings.h: sources that only instantiate the kernels of the same headers. A library may have hundreds, each of which
// takes seconds, so a few go first and show how many of the others a check can afford. Private to check/.
#pragma once
#include "server/check/plan.h"

typedef struct {
  StringList first, waiting;
} Siblings;

typedef VEC(Siblings) SiblingsList;

// Takes those that are to wait out of `sources`.
SiblingsList siblings_set_aside(Plan *plan, StringList *sources);
// The waiting ones that are to be analysed, given the runs so far by root. If some are not, it notes their kernels in
// the plan.
StringList siblings_afforded(Plan *plan, const Siblings *siblings, const Map *runs);
// The report itself, or a copy without a proof if some of its kernel's sources were left out.
const KernelReport *siblings_qualify(Plan *plan, const KernelReport *kernel);
