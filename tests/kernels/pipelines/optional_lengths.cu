// flags: --block 64
#include <cuda_pipeline.h>

// The number of trips comes from a table if there is one. The runs that leave the table out find the missing wait.
template <bool Waits> __device__ void sum_rows(const float *in, float *out, const int *lengths, int rows) {
  __shared__ float tile[64];
  int count = lengths ? lengths[blockIdx.x] : rows;
  float sum = 0;
  for (int row = 0; row < count; row++) {
    __pipeline_memcpy_async(&tile[threadIdx.x], &in[row * 64 + threadIdx.x], 4); // expect: race
    __pipeline_commit();
    __pipeline_wait_prior(Waits ? 0 : 1);
    __syncthreads();
    sum += tile[63 - threadIdx.x]; // expect: race
    __syncthreads();
  }
  out[blockIdx.x * 64 + threadIdx.x] = sum;
}

__global__ void waits(const float *in, float *out, const int *lengths, int rows) { // kernel: race_free=yes
  sum_rows<true>(in, out, lengths, rows);
}

__global__ void by_sums(const float *in, float *out, const int *sums) { // kernel: race_free=no
  sum_rows<false>(in, out, nullptr, sums[blockIdx.x + 1] - sums[blockIdx.x]);
}

__global__ void hurries(const float *in, float *out, const int *lengths, int rows) { // kernel: race_free=no
  sum_rows<false>(in, out, lengths, rows);
}
