// passes.h: runs the model, the fast facts, the proofs and the explanations on one flattened kernel.
#pragma once
#include "analysis/facts/facts.h"

// `cancelled` may be NULL.
Facts *facts_compute(Arena *arena, const Kernel *kernel, FactsDepth depth, const atomic_bool *cancelled);
