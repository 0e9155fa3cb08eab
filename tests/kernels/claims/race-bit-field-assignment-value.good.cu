// Puts each sample into a ring, at a cursor that is kept in a bit-field.
#include <cuda_runtime.h>

struct Cursor {
  unsigned slot : 8;
  unsigned lap : 8;
};

__global__ void fill_ring(const float* in, float* out) { // kernel: complete=true race_free=yes
  __shared__ float ring[256];
  Cursor cursor{};
  cursor.slot = threadIdx.x % 64;
  const unsigned slot = (cursor.slot += threadIdx.x / 64 * 64);
  ring[slot] = in[blockIdx.x * 128 + threadIdx.x];
  __syncthreads();
  out[blockIdx.x * 128 + threadIdx.x] = ring[127 - threadIdx.x];
}

void launch(const float* in, float* out) {
  fill_ring<<<16, 128>>>(in, out);
}
