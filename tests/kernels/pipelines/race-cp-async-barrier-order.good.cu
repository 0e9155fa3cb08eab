// Distance from each query to its nearest point; the points pass through a double buffer.
#include <cuda_pipeline.h>

constexpr int kThreads = 128;

__global__ void nearest(const float* points, const float* queries, float* distance, int tiles) { // kernel: complete=true race_free=yes
  __shared__ float tile[2][kThreads];
  const int tid = threadIdx.x;
  const float* mine = points + blockIdx.x * tiles * kThreads;
  const float query = queries[blockIdx.x * kThreads + tid];
  float best = 1e30f;
  __pipeline_memcpy_async(&tile[0][tid], mine + tid, sizeof(float));
  __pipeline_commit();
  for (int t = 0; t < tiles; ++t) {
    if (t + 1 < tiles)
      __pipeline_memcpy_async(&tile[(t + 1) & 1][tid], mine + (t + 1) * kThreads + tid, sizeof(float));
    __pipeline_commit();
    __pipeline_wait_prior(1);
    __syncthreads();
    for (int i = 0; i < kThreads; ++i) best = fminf(best, fabsf(tile[t & 1][i] - query));
    __syncthreads();
  }
  distance[blockIdx.x * kThreads + tid] = best;
}

int main() {
  const int blocks = 64, tiles = 9;
  float *points, *queries, *distance;
  cudaMalloc(&points, blocks * tiles * kThreads * sizeof(float));
  cudaMalloc(&queries, blocks * kThreads * sizeof(float));
  cudaMalloc(&distance, blocks * kThreads * sizeof(float));
  nearest<<<blocks, kThreads>>>(points, queries, distance, tiles);
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
