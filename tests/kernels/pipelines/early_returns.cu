// flags: --block 64 --assume "rows % 64 == 0"
#include <cuda_pipeline.h>

template <int Pending> __device__ void reverse_rows(const float *in, float *out, int rows, int columns) {
  __shared__ float tile[64];
  int row = blockIdx.x * 64 + threadIdx.x;
  if (row >= rows || columns < 2) return;
  float sum = 0;
  for (int column = 0; column < columns; column++) {
    __pipeline_memcpy_async(&tile[threadIdx.x], &in[column * rows + row], 4);
    __pipeline_commit();
    __pipeline_wait_prior(Pending);
    __syncthreads();
    sum += tile[63 - threadIdx.x]; // expect: race
    __syncthreads();
  }
  out[row] = sum;
}

__global__ void waits(const float *in, float *out, int rows, int columns) { // kernel: race_free=yes
  reverse_rows<0>(in, out, rows, columns);
}

__global__ void hurries(const float *in, float *out, int rows, int columns) { // kernel: race_free=no
  reverse_rows<1>(in, out, rows, columns);
}

// Only a test that all its work lies behind is taken to pass.
__global__ void waits_at_times(const float *in, float *out, int rows) { // kernel: race_free=unknown
  __shared__ float tile[64];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4);
  __pipeline_commit();
  if (rows != 64 * 12345) __pipeline_wait_prior(0);
  __syncthreads();
  out[blockIdx.x * 64 + threadIdx.x] = tile[63 - threadIdx.x];
}
