// flags: --block 64
#include <cuda_pipeline.h>

__device__ void elsewhere(float *tile);

// Whatever the call does, both warps have done it, and then neither waits.
__global__ void hurries(const float *in, float *out) { // kernel: race_free=no
  __shared__ float first[64], tile[64];
  elsewhere(first); // expect: not-analysed
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  out[blockIdx.x * 64 + threadIdx.x] = tile[63 - threadIdx.x]; // expect: race
}

// The call may hold the barrier.
__global__ void may_wait(const float *in, float *out) { // kernel: race_free=unknown
  __shared__ float tile[64];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  elsewhere(tile); // expect: not-analysed
  out[blockIdx.x * 64 + threadIdx.x] = tile[63 - threadIdx.x];
}

// The call may wait for the other warp's arrival.
__global__ void one_role_may_wait(const float *in, float *out) { // kernel: race_free=unknown
  __shared__ float tile[32];
  if (threadIdx.x < 32) {
    tile[threadIdx.x] = in[threadIdx.x];
    asm volatile("bar.arrive 1, 64;");
  } else {
    elsewhere(tile); // expect: not-analysed
    out[blockIdx.x * 32 + threadIdx.x - 32] = tile[threadIdx.x - 32];
  }
}

// The first warp would start the next phase before the second had seen this one end, if the call did not hold it back.
__global__ void kept_in_step(float *out) { // kernel: race_free=no
  __shared__ float first[64], tile[64];
  __shared__ __mbarrier_t ready;
  if (threadIdx.x == 0) __mbarrier_init(&ready, 1), __mbarrier_arrive(&ready);
  __syncthreads();
  for (int round = 0; round < 4; round++) {
    while (!__mbarrier_try_wait_parity(&ready, round & 1, 1000)) continue;
    elsewhere(first); // expect: not-analysed
    if (threadIdx.x == 0) __mbarrier_arrive(&ready);
    __syncthreads();
  }
  tile[threadIdx.x] = threadIdx.x;
  out[blockIdx.x * 64 + threadIdx.x] = tile[63 - threadIdx.x]; // expect: race
}
