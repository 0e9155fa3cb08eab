// Strided sums: one producer warp streams bulk copies through a ring to four consumer warps.
#include <cstdint>
#include <cstdlib>

constexpr int kWarps = 4, kConsumers = 32 * kWarps, kTile = 1024, kStages = 2;

__device__ inline uint32_t smem_addr(const void* p) { return static_cast<uint32_t>(__cvta_generic_to_shared(p)); }
__device__ inline void mbar_init(uint64_t* bar, int count) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(smem_addr(bar)), "r"(count) : "memory");
}
__device__ inline void mbar_arrive(uint64_t* bar) {
  asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(smem_addr(bar)) : "memory");
}
__device__ inline void mbar_arrive_expect(uint64_t* bar, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(smem_addr(bar)), "r"(bytes) : "memory");
}
__device__ inline void mbar_wait(uint64_t* bar, int parity) {
  asm volatile("{\n.reg .pred p;\nAGAIN:\nmbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1;\n"
               "@p bra DONE;\nbra AGAIN;\nDONE:\n}" ::"r"(smem_addr(bar)), "r"(parity) : "memory");
}
__device__ inline void bulk_load(void* dst, const void* src, int bytes, uint64_t* bar) {
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
               ::"r"(smem_addr(dst)), "l"(src), "r"(bytes), "r"(smem_addr(bar)) : "memory");
}
__device__ inline void fence_proxy_async() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

__global__ void __launch_bounds__(kConsumers + 32) strided_sums(const float* in, float* out, int tiles) {
  __shared__ __align__(128) float ring[kStages][kTile];
  __shared__ uint64_t full[kStages], empty[kStages];
  const int warp = __shfl_sync(0xffffffff, threadIdx.x / 32, 0), lane = threadIdx.x % 32;
  if (threadIdx.x == 0) {
    for (int s = 0; s < kStages; ++s) {
      mbar_init(&full[s], 1);
      mbar_init(&empty[s], 1);
    }
    fence_proxy_async();
  }
  __syncthreads();
  if (warp == kWarps) {
    if (lane != 0) return;
    for (int t = 0; t < tiles; ++t) {
      const int s = t % kStages;
      mbar_wait(&empty[s], ((t / kStages) & 1) ^ 1); // expect: deadlock
      mbar_arrive_expect(&full[s], sizeof(ring[s]));
      bulk_load(ring[s], in + (blockIdx.x * tiles + t) * kTile, sizeof(ring[s]), &full[s]);
    }
  } else {
    float acc = 0;
    for (int t = 0; t < tiles; ++t) {
      const int s = t % kStages;
      mbar_wait(&full[s], (t / kStages) & 1); // expect: deadlock
      for (int i = threadIdx.x; i < kTile; i += kConsumers) acc += ring[s][i];
      fence_proxy_async();
      __syncwarp();
      if (lane == 0) mbar_arrive(&empty[s]);
    }
    out[blockIdx.x * kConsumers + threadIdx.x] = acc;
  }
}

int main(int argc, char** argv) {
  const int blocks = 64, tiles = argc > 1 ? atoi(argv[1]) : 12;
  float *in, *out;
  cudaMalloc(&in, blocks * tiles * kTile * sizeof(float));
  cudaMalloc(&out, blocks * kConsumers * sizeof(float));
  strided_sums<<<blocks, kConsumers + 32>>>(in, out, tiles);
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
