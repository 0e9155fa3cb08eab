// positions.h: what a language calls a thread's place in its launch, so that formulas read like the user's own code.
#pragma once

typedef struct {
  const char *thread[3], *block[3], *grid[3]; // by axis: the two ids, and the number of blocks
} PositionNames;

// CUDA's, which hold wherever none are given.
extern const PositionNames default_position_names;
