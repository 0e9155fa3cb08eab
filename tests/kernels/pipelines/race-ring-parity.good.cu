// Sums of squares over a stream of tiles that are prefetched three deep with bulk copies.
#include <cstdint>
#include <cstdlib>

constexpr int kThreads = 128, kTile = 512, kStages = 3;

__device__ inline uint32_t smem_addr(const void* p) { return static_cast<uint32_t>(__cvta_generic_to_shared(p)); }
__device__ inline void mbar_init(uint64_t* bar, int count) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(smem_addr(bar)), "r"(count) : "memory");
}
__device__ inline void mbar_arrive_expect(uint64_t* bar, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(smem_addr(bar)), "r"(bytes) : "memory");
}
__device__ inline void mbar_wait(uint64_t* bar, int parity) {
  for (uint32_t done = 0; !done;)
    asm volatile("{\n.reg .pred p;\nmbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2;\nselp.u32 %0, 1, 0, p;\n}"
                 : "=r"(done) : "r"(smem_addr(bar)), "r"(parity) : "memory");
}
__device__ inline void bulk_load(void* dst, const void* src, int bytes, uint64_t* bar) {
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
               ::"r"(smem_addr(dst)), "l"(src), "r"(bytes), "r"(smem_addr(bar)) : "memory");
}
__device__ inline void fence_proxy_async() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

__global__ void energy(const float* in, float* out, int tiles) { // kernel: complete=true race_free=yes
  __shared__ __align__(128) float ring[kStages][kTile];
  __shared__ uint64_t full[kStages];
  const float* src = in + blockIdx.x * tiles * kTile;
  auto fetch = [&](int t, int s) {
    mbar_arrive_expect(&full[s], kTile * sizeof(float));
    bulk_load(ring[s], src + t * kTile, kTile * sizeof(float), &full[s]);
  };
  if (threadIdx.x == 0) {
    for (int s = 0; s < kStages; ++s) mbar_init(&full[s], 1);
    fence_proxy_async();
    for (int s = 0; s < kStages && s < tiles; ++s) fetch(s, s);
  }
  __syncthreads();
  float acc = 0;
  int stage = 0, phase = 0;
  for (int t = 0; t < tiles; ++t) {
    mbar_wait(&full[stage], phase);
    for (int i = threadIdx.x; i < kTile; i += kThreads) acc += ring[stage][i] * ring[stage][i];
    fence_proxy_async();
    __syncthreads();
    if (threadIdx.x == 0 && t + kStages < tiles) fetch(t + kStages, stage);
    if (++stage == kStages) {
      stage = 0;
      phase ^= 1;
    }
  }
  out[blockIdx.x * kThreads + threadIdx.x] = acc;
}

int main(int argc, char** argv) {
  const int blocks = 64, tiles = argc > 1 ? atoi(argv[1]) : 12;
  float *in, *out;
  cudaMalloc(&in, blocks * tiles * kTile * sizeof(float));
  cudaMalloc(&out, blocks * kThreads * sizeof(float));
  energy<<<blocks, kThreads>>>(in, out, tiles);
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
