// One warpgroup squares tiles into a double buffer and another sums their windows; named barriers hand them over.
#include <cstdlib>

constexpr int kGroup = 128, kThreads = 2 * kGroup, kWindow = 16;
enum Barrier { kFull = 1, kEmpty = 3 };  // Each has one id per buffer.

__device__ inline void bar_sync(int id, int threads) {
  asm volatile("bar.sync %0, %1;" ::"r"(id), "r"(threads) : "memory");
}
__device__ inline void bar_arrive(int id, int threads) {
  asm volatile("bar.arrive %0, %1;" ::"r"(id), "r"(threads) : "memory");
}

__global__ void __launch_bounds__(kThreads) window_energy(const float* in, float* out, int tiles) { // kernel: complete=true race_free=yes
  __shared__ float buffer[2][kGroup];
  const int tid = threadIdx.x % kGroup;
  if (threadIdx.x < kGroup) {
    for (int t = 0; t < tiles; ++t) {
      const float x = in[(blockIdx.x * tiles + t) * kGroup + tid];
      if (t >= 2) bar_sync(kEmpty + t % 2, kThreads);
      buffer[t % 2][tid] = x * x;
      bar_arrive(kFull + t % 2, kThreads);
    }
  } else {
    float acc = 0;
    for (int t = 0; t < tiles; ++t) {
      bar_sync(kFull + t % 2, kThreads);
      for (int i = 0; i < kWindow; ++i) acc += buffer[t % 2][(tid + i) % kGroup];
      if (t + 2 < tiles) bar_arrive(kEmpty + t % 2, kThreads);
    }
    out[blockIdx.x * kGroup + tid] = acc;
  }
}

int main(int argc, char** argv) {
  const int blocks = 64, tiles = argc > 1 ? atoi(argv[1]) : 12;
  float *in, *out;
  cudaMalloc(&in, blocks * tiles * kGroup * sizeof(float));
  cudaMalloc(&out, blocks * kGroup * sizeof(float));
  window_energy<<<blocks, kThreads>>>(in, out, tiles);
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
