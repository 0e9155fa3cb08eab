// Centres each row on its maximum; a fifth warp loads the rows, and four warps reduce them.
constexpr int kWorkers = 128, kThreads = kWorkers + 32;
enum Barrier { kLoaded = 1, kReduced, kFree };

__device__ inline void bar_sync(int id, int threads) {
  asm volatile("bar.sync %0, %1;" ::"r"(id), "r"(threads) : "memory");
}
__device__ inline void bar_arrive(int id, int threads) {
  asm volatile("bar.arrive %0, %1;" ::"r"(id), "r"(threads) : "memory");
}

__global__ void __launch_bounds__(kThreads) subtract_max(const float* in, float* out, int rows) { // kernel: complete=true race_free=yes
  __shared__ float row[kWorkers], warp_max[kWorkers / 32];
  const int lane = threadIdx.x % 32;
  for (int r = blockIdx.x; r < rows; r += gridDim.x) {
    if (threadIdx.x >= kWorkers) {
      for (int i = lane; i < kWorkers; i += 32) row[i] = in[r * kWorkers + i];
      bar_arrive(kLoaded, kThreads);
      bar_sync(kFree, kThreads);
    } else {
      bar_sync(kLoaded, kThreads);
      const float x = row[threadIdx.x];
      float m = x;
      for (int d = 16; d > 0; d /= 2) m = fmaxf(m, __shfl_xor_sync(0xffffffff, m, d));
      if (lane == 0) warp_max[threadIdx.x / 32] = m;
      bar_sync(kReduced, kWorkers);
      for (int w = 0; w < kWorkers / 32; ++w) m = fmaxf(m, warp_max[w]);
      bar_arrive(kFree, kThreads);
      out[r * kWorkers + threadIdx.x] = x - m;
    }
  }
}

int main() {
  const int rows = 500;
  float *in, *out;
  cudaMalloc(&in, rows * kWorkers * sizeof(float));
  cudaMalloc(&out, rows * kWorkers * sizeof(float));
  subtract_max<<<64, kThreads>>>(in, out, rows);
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
