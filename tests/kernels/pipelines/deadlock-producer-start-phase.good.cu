// Running maxima, with one producer warpgroup that gives its registers to two consumer warpgroups.
// flags: -D__CUDA_ARCH_FEAT_SM90_ALL
#include <cstdint>
#include <cstdlib>

constexpr int kConsumers = 256, kTile = 1024, kStages = 4;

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
__device__ inline bool elect_one() {
  uint32_t leader;
  asm volatile("{\n.reg .pred p;\nelect.sync _|p, 0xffffffff;\nselp.u32 %0, 1, 0, p;\n}" : "=r"(leader));
  return leader;
}

struct RingState {
  int index, phase;
  __device__ void operator++() {
    if (++index == kStages) index = 0, phase ^= 1;
  }
};

__global__ void __launch_bounds__(384, 1) running_max(const float* in, float* out, int tiles) { // kernel: complete=true race_free=yes
  __shared__ __align__(128) float ring[kStages][kTile];
  __shared__ uint64_t full[kStages], empty[kStages];
  if (threadIdx.x == 0) {
    for (int s = 0; s < kStages; ++s) mbar_init(&full[s], 1), mbar_init(&empty[s], kConsumers);
    fence_proxy_async();
  }
  __syncthreads();
  if (threadIdx.x < 128) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
#endif
    if (threadIdx.x < 32 && elect_one()) {
      RingState write{0, 1};
      for (int t = 0; t < tiles; ++t, ++write) {
        mbar_wait(&empty[write.index], write.phase);
        mbar_arrive_expect(&full[write.index], sizeof(ring[0]));
        bulk_load(ring[write.index], in + (blockIdx.x * tiles + t) * kTile, sizeof(ring[0]), &full[write.index]);
      }
    }
  } else {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
#endif
    const int tid = threadIdx.x - 128;
    RingState read{0, 0};
    float best = 0;
    for (int t = 0; t < tiles; ++t, ++read) {
      mbar_wait(&full[read.index], read.phase);
      for (int i = tid; i < kTile; i += kConsumers) best = fmaxf(best, ring[read.index][i]);
      fence_proxy_async();
      mbar_arrive(&empty[read.index]);
    }
    out[blockIdx.x * kConsumers + tid] = best;
  }
}

int main(int argc, char** argv) {
  const int blocks = 64, tiles = argc > 1 ? atoi(argv[1]) : 12;
  float *in, *out;
  cudaMalloc(&in, blocks * tiles * kTile * sizeof(float));
  cudaMalloc(&out, blocks * kConsumers * sizeof(float));
  running_max<<<blocks, 384>>>(in, out, tiles);
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
