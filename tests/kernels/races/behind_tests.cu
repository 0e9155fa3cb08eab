// Missing barriers that only some data leads to, each beside its fixed twin.
#include <cuda_pipeline.h>

template <bool Syncs> __device__ void recount(const unsigned *keys, int *counts) {
  __shared__ int bins[256], overflowed, wanted;
  if (threadIdx.x == 0) overflowed = counts[0], wanted = counts[1];
  __syncthreads();
  if (overflowed != 77) return;
  if (threadIdx.x < 256) bins[threadIdx.x] = 0;
  if (Syncs) __syncthreads();
  unsigned key = keys[threadIdx.x];
  if (key >> 8 == wanted) atomicAdd(&bins[key & 255], 1); // expect: race
}
__global__ void counts_while_clearing(const unsigned *keys, int *counts) { recount<false>(keys, counts); } // kernel: race_free=no
__global__ void counts_after_clearing(const unsigned *keys, int *counts) { recount<true>(keys, counts); } // kernel: race_free=yes

// The test keeps the atomics out of the bins that are cleared.
__global__ void clears_other_bins(const unsigned *keys, const int *limits) {
  __shared__ int bins[256];
  if (threadIdx.x < 128) bins[threadIdx.x] = 0;
  unsigned key = keys[threadIdx.x];
  if ((key & 255) >= 128 + (limits[0] & 1)) atomicAdd(&bins[key & 255], 1);
}

// Only the read is behind a test, which holds unless the loop is dead code.
__global__ void reads_in_a_loop(const float *in, const int *trips, float *out) { // kernel: race_free=no
  __shared__ float tile[512];
  tile[threadIdx.x] = in[threadIdx.x];
  float sum = 0;
  for (int i = 0; i < trips[0] - 1000000; i++) sum += tile[511 - threadIdx.x]; // expect: race
  out[threadIdx.x] = sum;
}
// No data leads to both.
__global__ void one_or_the_other(const float *in, const int *mode, float *out) {
  __shared__ float tile[512];
  tile[threadIdx.x] = 0;
  __syncthreads();
  if (mode[0] == 77) tile[threadIdx.x] = in[threadIdx.x];
  if (mode[1] == 78) out[threadIdx.x] = tile[511 - threadIdx.x];
}

void run(unsigned *keys, int *counts, float *in, float *out) {
  counts_while_clearing<<<1, 512>>>(keys, counts);
  counts_after_clearing<<<1, 512>>>(keys, counts);
  clears_other_bins<<<1, 512>>>(keys, counts);
  reads_in_a_loop<<<1, 512>>>(in, counts, out);
  one_or_the_other<<<1, 512>>>(in, counts, out);
}
