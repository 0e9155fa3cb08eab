#include "params.h"

__global__ void clear(int *counters, int ranks) { // kernel: race_free=yes
  if (threadIdx.x < ranks) counters[threadIdx.x] = 0;
}

// Its only caller keeps the block within the limit.
void reset(const Params &params) { clear<<<1, params.ranks>>>(params.counters, params.ranks); }
