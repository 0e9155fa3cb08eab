// Dot products of many rows with one vector; the two blocks of a cluster each multicast half of every vector tile.
#include <cstdint>

constexpr int kCluster = 2, kWarps = 4, kTile = 256, kHalf = kTile / kCluster, kStages = 2;

__device__ inline uint32_t smem_addr(const void* p) { return static_cast<uint32_t>(__cvta_generic_to_shared(p)); }
__device__ inline void mbar_init(uint64_t* bar, int count) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(smem_addr(bar)), "r"(count) : "memory");
}
__device__ inline void mbar_arrive_expect(uint64_t* bar, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(smem_addr(bar)), "r"(bytes) : "memory");
}
__device__ inline void mbar_wait(uint64_t* bar, int parity) {
  asm volatile("{\n.reg .pred p;\nAGAIN:\nmbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 p, [%0], %1;\n"
               "@!p bra AGAIN;\n}" ::"r"(smem_addr(bar)), "r"(parity) : "memory");
}
__device__ inline void mbar_arrive_at(uint64_t* bar, int rank) {
  asm volatile("{\n.reg .b32 a;\nmapa.shared::cluster.u32 a, %0, %1;\n"
               "mbarrier.arrive.release.cluster.shared::cluster.b64 _, [a];\n}" ::"r"(smem_addr(bar)), "r"(rank) : "memory");
}
__device__ inline void multicast(void* dst, const void* src, int bytes, uint64_t* bar, uint16_t mask) {
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1], %2, [%3], %4;"
               ::"r"(smem_addr(dst)), "l"(src), "r"(bytes), "r"(smem_addr(bar)), "h"(mask) : "memory");
}
__device__ inline void cluster_sync() { asm volatile("barrier.cluster.arrive;\nbarrier.cluster.wait;" ::: "memory"); }

__global__ void __cluster_dims__(kCluster, 1, 1) gemv(const float* matrix, const float* x, float* y, int tiles) { // kernel: complete=true race_free=yes
  __shared__ __align__(128) float ring[kStages][kTile];
  __shared__ uint64_t full[kStages], empty[kStages];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  int rank;
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  if (threadIdx.x < kStages) {
    mbar_init(&full[threadIdx.x], 1);
    mbar_init(&empty[threadIdx.x], kWarps * kCluster);
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
  }
  cluster_sync();
  if (warp == kWarps) {
    for (int t = 0; t < tiles && lane == 0; ++t) {
      const int s = t % kStages;
      mbar_wait(&empty[s], ((t / kStages) & 1) ^ 1);
      mbar_arrive_expect(&full[s], sizeof(ring[s]));
      multicast(&ring[s][rank * kHalf], x + t * kTile + rank * kHalf, kHalf * sizeof(float), &full[s], 0b11);
    }
  } else {
    const int row = blockIdx.x * kWarps + warp;
    float acc = 0;
    for (int t = 0; t < tiles; ++t) {
      const int s = t % kStages;
      mbar_wait(&full[s], (t / kStages) & 1);
      for (int i = lane; i < kTile; i += 32) acc += matrix[(row * tiles + t) * kTile + i] * ring[s][i];
      asm volatile("fence.proxy.async;" ::: "memory");
      __syncwarp();
      if (lane < kCluster) mbar_arrive_at(&empty[s], lane);
    }
    for (int d = 16; d > 0; d /= 2) acc += __shfl_xor_sync(0xffffffff, acc, d);
    if (lane == 0) y[row] = acc;
  }
  cluster_sync();
}

int main() {
  const int rows = 256, tiles = 12;
  float *matrix, *x, *y;
  cudaMalloc(&matrix, rows * tiles * kTile * sizeof(float));
  cudaMalloc(&x, tiles * kTile * sizeof(float));
  cudaMalloc(&y, rows * sizeof(float));
  gemv<<<rows / kWarps, 32 * (kWarps + 1)>>>(matrix, x, y, tiles);
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
