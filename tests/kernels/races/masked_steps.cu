// `i & (step - 1)` is a remainder where the step is a power of two.
#include <cassert>

__device__ void order(float *a, float *b) {
  float low = fminf(*a, *b), high = fmaxf(*a, *b);
  *a = low, *b = high; // expect: race
}

__global__ void butterfly(float *x, unsigned step) { // kernel: race_free=conditional assumes~"(step & (step - 1)) == 0"
  unsigned i = blockIdx.x * 256 + threadIdx.x, at = 2 * i - (i & (step - 1));
  order(x + at, x + at + step);
}
__global__ void asserted(float *x, unsigned step) { // kernel: race_free=yes
  assert((step & (step - 1)) == 0);
  unsigned i = blockIdx.x * 256 + threadIdx.x, at = 2 * i - (i & (step - 1));
  order(x + at, x + at + step);
}
__global__ void too_far(float *x, unsigned step) { // kernel: race_free=conditional assumes~"step >= 256*gridDim.x"
  assert((step & (step - 1)) == 0);
  unsigned i = blockIdx.x * 256 + threadIdx.x, at = 2 * i - (i & (step - 1));
  x[at] = x[at + 2 * step] + i;
}

template <bool Syncs> __device__ void network(float *keys, unsigned length) {
  for (unsigned size = 2; size <= length; size <<= 1) {
    for (unsigned step = size / 2; step > 0; step >>= 1) {
      unsigned at = 2 * threadIdx.x - (threadIdx.x & (step - 1));
      order(keys + at, keys + at + step);
      if (Syncs) __syncthreads();
    }
  }
}
__global__ void sort(float *keys, unsigned length) { network<true>(keys, length); } // kernel: race_free=yes
__global__ void sort_without_barrier(float *keys, unsigned length) { network<false>(keys, length); } // kernel: race_free=no

void run(float *x, unsigned blocks, unsigned step, unsigned length) {
  butterfly<<<blocks, 256>>>(x, step);
  asserted<<<blocks, 256>>>(x, step);
  too_far<<<blocks, 256>>>(x, step);
  sort<<<1, 512>>>(x, length);
  sort_without_barrier<<<1, 512>>>(x, length);
}
