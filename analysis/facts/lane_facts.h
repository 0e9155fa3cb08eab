// lane_facts.h: the fast facts of each access: its stride, alignment and cost.
#pragma once
#include "analysis/facts/facts.h"
#include "analysis/facts/tally.h"

// All but those to private arrays that stay in registers.
AccessGroupList group_accesses(Model *model);
// Adds the facts of each group that is not proved dead, in `arena`; without costs it only lists them. Returns, by
// instruction, the index + 1 of its group among the facts, or 0.
const uint32_t *lane_facts_compute(Arena *arena, Model *model, Facts *facts, FactsDepth depth,
                                   const atomic_bool *cancelled);
// Names the unknowns in a term, as "n and m"; NULL if it has none.
const char *unknowns_text(Arena *arena, Model *model, const Term *term, uint32_t *count);
