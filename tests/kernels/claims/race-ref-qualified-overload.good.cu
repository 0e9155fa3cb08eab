// Adds each sample to a bin; a named accumulator is private, and a temporary one is shared.
#include <cuda_runtime.h>

struct Accumulator {
  float* place;
  __device__ void add(float value) & { *place += value; }
  __device__ void add(float value) && { atomicAdd(place, value); }
};

__global__ void fold(const float* in, float* bins) { // kernel: complete=true race_free=yes
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  Accumulator{bins + i % 32}.add(in[i]);
}

void launch(const float* in, float* bins) {
  fold<<<16, 128>>>(in, bins);
}
