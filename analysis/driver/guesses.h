// guesses.h: flattens an instance under the best guess at what nothing states, and keeps errors from resting on it.
#pragma once
#include "analysis/driver/compilation.h"
#include "analysis/driver/shape.h"
#include "analysis/facts/facts.h"

typedef struct {
  ShapedKernel shaped;
  const Facts *facts;  // a fault that another guess lacks has a condition here; empty for a probe
  bool races_by_guess; // it had a race, which is no error for that reason
  // A race under the first guess at the block, which gave way to one without it; else NULLs.
  const Kernel *first_kernel;
  const Fault *first_race;
  const Facts *of_any_block; // if the block is a guess, and the kernel has no race whatever it is
  const Facts *unguessed;    // likewise for all that was guessed of a tile program
} Instance;

// It lives in `arena`.
Instance instance_settle(Arena *arena, const Compilation *compilation, const Launch *launch);
