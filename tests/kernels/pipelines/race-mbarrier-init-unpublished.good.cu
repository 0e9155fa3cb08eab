// Sums of differences between neighbours, a tile at a time, written with the cuda::ptx wrappers.
#include <cstdint>
#include <cuda/ptx>

namespace ptx = cuda::ptx;
constexpr int kThreads = 256;

__global__ void variation(const float* in, float* out, int tiles) { // kernel: complete=true race_free=yes
  __shared__ alignas(128) float tile[kThreads];
  __shared__ uint64_t ready;
  const uint32_t bytes = sizeof(tile);
  if (threadIdx.x == 0) {
    ptx::mbarrier_init(&ready, 1);
    ptx::fence_proxy_async(ptx::space_shared);
  }
  __syncthreads();
  float acc = 0;
  for (int t = 0; t < tiles; ++t) {
    if (threadIdx.x == 0) {
      const float* src = in + (blockIdx.x * tiles + t) * kThreads;
      ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &ready, bytes);
      ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, tile, src, bytes, &ready);
    }
    while (!ptx::mbarrier_try_wait_parity(&ready, t & 1)) {}
    acc += fabsf(tile[(threadIdx.x + 1) % kThreads] - tile[threadIdx.x]);
    ptx::fence_proxy_async(ptx::space_shared);
    __syncthreads();
  }
  out[blockIdx.x * kThreads + threadIdx.x] = acc;
}

int main() {
  const int blocks = 64, tiles = 7;
  float *in, *out;
  cudaMalloc(&in, blocks * tiles * kThreads * sizeof(float));
  cudaMalloc(&out, blocks * kThreads * sizeof(float));
  variation<<<blocks, kThreads>>>(in, out, tiles);
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
