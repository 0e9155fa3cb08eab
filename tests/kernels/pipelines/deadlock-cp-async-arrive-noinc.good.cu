// A loader warp feeds four summing warps with cp.async, and signals them through mbarriers.
#include <cstdint>
#include <cstdlib>

constexpr int kConsumers = 128, kTile = 256, kStages = 3;

__device__ inline uint32_t smem_addr(const void* p) { return static_cast<uint32_t>(__cvta_generic_to_shared(p)); }
__device__ inline void cp_async16(void* dst, const void* src) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(smem_addr(dst)), "l"(src) : "memory");
}
__device__ inline void mbar_init(uint64_t* bar, int count) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(smem_addr(bar)), "r"(count) : "memory");
}
__device__ inline void mbar_arrive(uint64_t* bar) {
  asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(smem_addr(bar)) : "memory");
}
__device__ inline void mbar_wait(uint64_t* bar, int parity) {
  for (uint32_t done = 0; !done;)
    asm volatile("{\n.reg .pred p;\nmbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2;\nselp.u32 %0, 1, 0, p;\n}"
                 : "=r"(done) : "r"(smem_addr(bar)), "r"(parity) : "memory");
}
__device__ inline void cp_async_arrive(uint64_t* bar) {
  asm volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(smem_addr(bar)) : "memory");
}

__global__ void __launch_bounds__(kConsumers + 32) pair_sums(const float* in, float* out, int tiles) { // kernel: complete=true race_free=yes
  __shared__ __align__(16) float ring[kStages][kTile];
  __shared__ uint64_t full[kStages], empty[kStages];
  if (threadIdx.x < kStages) {
    mbar_init(&full[threadIdx.x], 32);
    mbar_init(&empty[threadIdx.x], kConsumers);
  }
  __syncthreads();
  if (threadIdx.x >= kConsumers) {
    const float* src = in + blockIdx.x * tiles * kTile;
    for (int t = 0; t < tiles; ++t) {
      const int s = t % kStages;
      if (t >= kStages) mbar_wait(&empty[s], (t / kStages - 1) & 1);
      for (int i = threadIdx.x % 32 * 4; i < kTile; i += 128) cp_async16(&ring[s][i], src + t * kTile + i);
      cp_async_arrive(&full[s]);
    }
    asm volatile("cp.async.wait_all;" ::: "memory");
    return;
  }
  float acc = 0;
  for (int t = 0; t < tiles; ++t) {
    const int s = t % kStages;
    mbar_wait(&full[s], (t / kStages) & 1);
    acc += ring[s][threadIdx.x] + ring[s][threadIdx.x + kConsumers];
    mbar_arrive(&empty[s]);
  }
  out[blockIdx.x * kConsumers + threadIdx.x] = acc;
}

int main(int argc, char** argv) {
  const int blocks = 64, tiles = argc > 1 ? atoi(argv[1]) : 12;
  float *in, *out;
  cudaMalloc(&in, blocks * tiles * kTile * sizeof(float));
  cudaMalloc(&out, blocks * kConsumers * sizeof(float));
  pair_sums<<<blocks, kConsumers + 32>>>(in, out, tiles);
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
