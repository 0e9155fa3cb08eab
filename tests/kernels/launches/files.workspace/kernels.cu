// flags: --rule uncoalesced=off
#include "kernels.h"

__global__ void declared(float *out, int step) { // kernel: block=96,1,1 launch=source
  out[threadIdx.x * step] = 0;                   // store out: stride=12
}

static __global__ void wrapped(float *out) { // kernel: block=192,1,1 launch=source
  out[threadIdx.x] = 0;
}

void run_wrapped(float *out, int threads) { wrapped<<<1, threads>>>(out); }
