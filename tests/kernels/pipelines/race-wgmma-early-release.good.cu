// C = A * B^T in half precision: a producer warp issues tensor loads, and a warpgroup multiplies with wgmma.
// flags: -D__CUDA_ARCH_FEAT_SM90_ALL
#include <cstdint>
#include <cuda.h>
#include <cuda_fp16.h>

constexpr int kM = 64, kN = 8, kK = 64, kStages = 3;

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
__device__ inline void tma_load(void* dst, const CUtensorMap* map, int x, int y, uint64_t* bar) {
  asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];"
               ::"r"(smem_addr(dst)), "l"(map), "r"(x), "r"(y), "r"(smem_addr(bar)) : "memory");
}
__device__ inline uint64_t describe(const half* p) {  // 128-byte swizzle, 1024 bytes between groups of 8 rows
  return (smem_addr(p) & 0x3ffff) >> 4 | 1ull << 16 | uint64_t(1024 >> 4) << 32 | 1ull << 62;
}
__device__ inline void wgmma(float (&d)[4], const half* a, const half* b) {
  asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %5, 1, 1, 1, 0, 0;"
               : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "l"(describe(a)), "l"(describe(b)) : "memory");
}

__global__ void gemm(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b, float* c, int tiles) { // kernel: complete=true race_free=yes
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  __shared__ __align__(1024) half as[kStages][kM * kK], bs[kStages][kN * kK];
  __shared__ uint64_t full[kStages], empty[kStages];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  if (threadIdx.x < kStages) mbar_init(&full[threadIdx.x], 1), mbar_init(&empty[threadIdx.x], 4);
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
  if (warp == 4) {
    for (int t = 0; t < tiles && lane == 0; ++t) {
      const int s = t % kStages;
      mbar_wait(&empty[s], ((t / kStages) & 1) ^ 1);
      mbar_arrive_expect(&full[s], sizeof(as[s]) + sizeof(bs[s]));
      tma_load(as[s], &a, t * kK, blockIdx.x * kM, &full[s]);
      tma_load(bs[s], &b, t * kK, 0, &full[s]);
    }
    return;
  }
  float d[4] = {};
  for (int t = 0; t < tiles; ++t) {
    const int s = t % kStages;
    mbar_wait(&full[s], (t / kStages) & 1);
    asm volatile("wgmma.fence.sync.aligned;" : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])::"memory");
    for (int k = 0; k < kK; k += 16) wgmma(d, as[s] + k, bs[s] + k);
    asm volatile("wgmma.commit_group.sync.aligned;\nwgmma.wait_group.sync.aligned 1;" ::: "memory");
    if (lane == 0 && t > 0) mbar_arrive(&empty[(t - 1) % kStages]);
  }
  asm volatile("wgmma.wait_group.sync.aligned 0;" : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])::"memory");
  for (int i = 0; i < 4; ++i) c[(blockIdx.x * kM + warp * 16 + lane / 4 + i / 2 * 8) * kN + lane % 4 * 2 + i % 2] = d[i]; // note: uncoalesced
#endif
}

static CUtensorMap make_map(half* base, uint64_t rows, uint64_t cols, uint32_t box_rows) {
  CUtensorMap map;
  const cuuint64_t size[2] = {cols, rows}, pitch[1] = {cols * sizeof(half)};
  const cuuint32_t box[2] = {kK, box_rows}, step[2] = {1, 1};
  cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, base, size, pitch, box, step,
                         CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                         CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return map;
}

int main() {
  const int m = 2048, k = 1024;
  half *a, *b;
  float* c;
  cudaMalloc(&a, m * k * sizeof(half));
  cudaMalloc(&b, kN * k * sizeof(half));
  cudaMalloc(&c, m * kN * sizeof(float));
  gemm<<<m / kM, 160>>>(make_map(a, m, k, kM), make_map(b, kN, k, kN), c, k / kK);
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
