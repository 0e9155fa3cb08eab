#include <cuda_pipeline.h>

// The launch ties `total` to a product of the other arguments, which a witness has to respect.
__global__ void hurries(const float *in, float *out, int heads, int rows, long total) { // kernel: race_free=no
  __shared__ float tile[64];
  float sum = 0;
  for (int row = 0; row < rows; row++) {
    __pipeline_memcpy_async(&tile[threadIdx.x], &in[(row * 64 + threadIdx.x) % total], 4); // expect: race
    __pipeline_commit();
    __syncthreads();
    sum += tile[63 - threadIdx.x]; // expect: race
    __syncthreads();
  }
  out[blockIdx.x * 64 + threadIdx.x] = sum * heads;
}

void run(const float *in, float *out, int heads, int rows) {
  hurries<<<heads, 64>>>(in, out, heads, rows, (long)heads * (long)rows * 64);
}
