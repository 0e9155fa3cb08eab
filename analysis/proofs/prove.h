// prove.h: a kernel's obligations and faults. Each question is put to the proofs, and to the search for a witness.
#pragma once
#include "analysis/facts/facts.h"
#include "analysis/model/model.h"

// Completes `facts`, whose accesses are already listed, in `arena`. `group_of` gives, by instruction, the index + 1 of
// each access among them, or 0 if it is dead or stays in registers.
void prove_kernel(Arena *arena, Model *model, const uint32_t *group_of, Facts *facts, FactsDepth depth,
                  const atomic_bool *cancelled);
