// Single-precision matrix product fed by a four-stage ring of asynchronous copies.
#include <cstdint>
#include <cstdlib>

constexpr int kTile = 32, kStages = 4;

__device__ inline uint32_t smem_addr(const void* p) { return static_cast<uint32_t>(__cvta_generic_to_shared(p)); }
__device__ inline void cp_async16(void* dst, const void* src) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(smem_addr(dst)), "l"(src) : "memory");
}
__device__ inline void cp_async_commit() { asm volatile("cp.async.commit_group;" ::: "memory"); }
template <int N>
__device__ inline void cp_async_wait() { asm volatile("cp.async.wait_group %0;" ::"n"(N) : "memory"); }

__global__ void __launch_bounds__(256) sgemm(const float* a, const float* b, float* c, int n, int k_tiles) { // kernel: complete=true race_free=yes
  __shared__ __align__(16) float as[kStages][kTile][kTile];
  __shared__ __align__(16) float bs[kStages][kTile][kTile];
  const int row = threadIdx.x / 8, col = threadIdx.x % 8 * 4;
  const float* a_row = a + (blockIdx.y * kTile + row) * k_tiles * kTile;
  auto fetch = [&](int t) {
    if (t < k_tiles) {
      cp_async16(&as[t % kStages][row][col], a_row + t * kTile + col);
      cp_async16(&bs[t % kStages][row][col], b + (t * kTile + row) * n + blockIdx.x * kTile + col);
    }
    cp_async_commit();
  };
  for (int t = 0; t < kStages - 1; ++t) fetch(t);
  float acc[4] = {};
  for (int t = 0; t < k_tiles; ++t) {
    cp_async_wait<kStages - 2>();
    __syncthreads();
    fetch(t + kStages - 1);
    const int s = t % kStages;
    for (int i = 0; i < kTile; ++i)
      for (int j = 0; j < 4; ++j) acc[j] += as[s][row][i] * bs[s][i][col + j]; // note: bank-conflict
  }
  for (int j = 0; j < 4; ++j) c[(blockIdx.y * kTile + row) * n + blockIdx.x * kTile + col + j] = acc[j];
}

int main(int argc, char** argv) {
  const int n = 128, k_tiles = argc > 1 ? atoi(argv[1]) : 12;
  float *a, *b, *c;
  cudaMalloc(&a, n * k_tiles * kTile * sizeof(float));
  cudaMalloc(&b, n * k_tiles * kTile * sizeof(float));
  cudaMalloc(&c, n * n * sizeof(float));
  sgemm<<<dim3(n / kTile, n / kTile), 256>>>(a, b, c, n, k_tiles);
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
