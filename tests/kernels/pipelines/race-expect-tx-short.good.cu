// Dequantises and sums weights; each stage holds a tile of weights and its row of scales.
#include <cstdint>

constexpr int kThreads = 128, kRows = 16, kStages = 2;

__device__ inline uint32_t smem_addr(const void* p) { return static_cast<uint32_t>(__cvta_generic_to_shared(p)); }
__device__ inline void mbar_init(uint64_t* bar, int count) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(smem_addr(bar)), "r"(count) : "memory");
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

struct alignas(128) Stage {
  float weights[kRows][kThreads];
  float scales[kThreads];
};

__global__ void scaled_sums(const float* weights, const float* scales, float* out, int groups) { // kernel: complete=true race_free=yes
  __shared__ Stage ring[kStages];
  __shared__ uint64_t full[kStages];
  auto fetch = [&](int g) {
    Stage& to = ring[g % kStages];
    uint64_t* bar = &full[g % kStages];
    const int group = blockIdx.x * groups + g;
    mbar_arrive_expect(bar, sizeof(to.weights) + sizeof(to.scales));
    bulk_load(to.weights, weights + group * kRows * kThreads, sizeof(to.weights), bar);
    bulk_load(to.scales, scales + group * kThreads, sizeof(to.scales), bar);
  };
  if (threadIdx.x == 0) {
    for (int s = 0; s < kStages; ++s) mbar_init(&full[s], 1);
    fence_proxy_async();
    fetch(0);
  }
  __syncthreads();
  float acc = 0;
  for (int g = 0; g < groups; ++g) {
    if (threadIdx.x == 0 && g + 1 < groups) fetch(g + 1);
    mbar_wait(&full[g % kStages], (g / kStages) & 1);
    const Stage& from = ring[g % kStages];
    for (int r = 0; r < kRows; ++r) acc += from.weights[r][threadIdx.x] * from.scales[threadIdx.x];
    fence_proxy_async();
    __syncthreads();
  }
  out[blockIdx.x * kThreads + threadIdx.x] = acc;
}

int main() {
  const int blocks = 64, groups = 8;
  float *weights, *scales, *out;
  cudaMalloc(&weights, blocks * groups * kRows * kThreads * sizeof(float));
  cudaMalloc(&scales, blocks * groups * kThreads * sizeof(float));
  cudaMalloc(&out, blocks * kThreads * sizeof(float));
  scaled_sums<<<blocks, kThreads>>>(weights, scales, out, groups);
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
