// generator.h: random kernels, the same for the same seed. Their bodies are valid both as CUDA and as C, given the
// macros STORE(array, index), LOAD(array, index) and SYNC(), and have no undefined behaviour while `n` is small.
#pragma once
#include "grammar/base/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  const char *body; // one statement a line
  uint32_t block[3], grid[3];
} Specimen;

// With `warp_operations`, it uses shuffles and ballots too, which C does not have.
Specimen specimen_generate(Arena *arena, uint64_t seed, bool warp_operations);
