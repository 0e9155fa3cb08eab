// Threads that seed a generator alike draw the same numbers, and so take a branch together.
// flags: --block 64 --grid 4
#include <curand_kernel.h>

__device__ void reverse_at_times(float *data, unsigned long sequence) {
  __shared__ float tile[64];
  curandStatePhilox4_32_10_t state;
  curand_init(7, sequence, 0, &state);
  curand(&state);
  float *own = data + blockIdx.x * 64 + threadIdx.x;
  tile[threadIdx.x] = *own;
  if (curand_uniform(&state) < 0.5f) {
    __syncthreads(); // expect: divergent-barrier
    *own = tile[63 - threadIdx.x];
  }
}

__global__ void by_block(float *data) { reverse_at_times(data, blockIdx.x); } // kernel: race_free=yes
__global__ void by_thread(float *data) { reverse_at_times(data, threadIdx.x); } // kernel: race_free=unknown

__global__ void stored(curandState *states, float *out) { // kernel: race_free=yes
  int id = blockIdx.x * 64 + threadIdx.x;
  out[id] = curand_uniform(&states[id]); // store states: size=48
}
