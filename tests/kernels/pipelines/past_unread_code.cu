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
