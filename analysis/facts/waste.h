// waste.h: the one measure by which costs are reported and ranked: the part of a kernel's traffic that an access
// wastes. Traffic is the sectors and wavefronts of one block, over all its warps and trips. docs/weights.md gives the
// reasons.
#pragma once
#include "analysis/facts/facts.h"
#include "analysis/facts/tally.h"

// Fills in the waste of an access whose cost is known. `total` is what that cost came from.
void waste_judge(Arena *arena, Tallier *tallier, AccessGroup group, const Total *total, bool has_constant_stride,
                 AccessFacts *facts);
// Once every access is judged: allows for the sectors that a warp uses next, adds up the kernel's traffic, and
// weighs each cause.
void waste_weigh(Tallier *tallier, AccessGroupList groups, const uint32_t *group_of, Facts *facts);
