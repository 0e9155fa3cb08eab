// A pointer that the host passes as an integer is not 0.
#include <stdint.h>

__global__ void flagged(uintptr_t address, int *out) { // kernel: race_free=conditional
  if (address != 0) out[0] = threadIdx.x;
}

__global__ void filled(uintptr_t address) { // kernel: complete=true
  ((int *)address)[threadIdx.x] = 1; // store: stride=4
}

void launch(int *out) {
  int *data;
  cudaMalloc(&data, 256);
  flagged<<<1, 64>>>((uintptr_t)data, out);
  filled<<<1, 64>>>((uintptr_t)data);
}
