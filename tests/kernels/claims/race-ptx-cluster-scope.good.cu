// Adds up the lengths of all segments into one total.
#include <cuda_runtime.h>

__device__ __forceinline__ void add_relaxed(unsigned* place, unsigned value) {
  asm volatile("red.relaxed.gpu.global.add.u32 [%0], %1;" ::"l"(place), "r"(value) : "memory");
}

__global__ void total_length(const unsigned* lengths, unsigned* total) { // kernel: complete=true race_free=yes
  const unsigned mine = lengths[blockIdx.x * blockDim.x + threadIdx.x];
  const unsigned sum = __reduce_add_sync(0xffffffffu, mine);
  if (threadIdx.x % 32 == 0) add_relaxed(total, sum);
}

void launch(const unsigned* lengths, unsigned* total) {
  total_length<<<64, 128>>>(lengths, total);
}
