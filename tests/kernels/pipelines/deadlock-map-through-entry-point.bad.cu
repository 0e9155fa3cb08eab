// Row sums of a matrix whose tiles arrive through a tensor map with the 128-byte swizzle.
#include <cstdint>
#include <cuda.h>

constexpr int kTileRows = 64, kTileCols = 32;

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
__device__ inline void tma_load(void* dst, const CUtensorMap* map, int x, int y, uint64_t* bar) {
  asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];"
               ::"r"(smem_addr(dst)), "l"(map), "r"(x), "r"(y), "r"(smem_addr(bar)) : "memory");
}
__device__ inline void fence_proxy_async() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

__global__ void row_sums(const __grid_constant__ CUtensorMap map, float* out, int tiles) {
  __shared__ __align__(1024) float4 tile[kTileRows][kTileCols / 4];
  __shared__ uint64_t ready;
  const int row = threadIdx.x;
  if (row == 0) {
    mbar_init(&ready, 1);
    fence_proxy_async();
  }
  __syncthreads();
  float acc = 0;
  for (int t = 0; t < tiles; ++t) {
    if (row == 0) {
      mbar_arrive_expect(&ready, sizeof(tile));
      tma_load(tile, &map, t * kTileCols, blockIdx.x * kTileRows, &ready);
    }
    mbar_wait(&ready, t & 1); // expect: deadlock
    for (int c = 0; c < kTileCols / 4; ++c) {
      const float4 v = tile[row][c ^ (row % 8)];
      acc += v.x + v.y + v.z + v.w;
    }
    fence_proxy_async();
    __syncthreads();
  }
  out[blockIdx.x * kTileRows + row] = acc;
}

static CUtensorMap make_map(float* base, uint64_t rows, uint64_t cols, uint32_t box_rows, uint32_t box_cols) {
  CUtensorMap map;
  const cuuint64_t size[2] = {cols, rows}, pitch[1] = {cols * sizeof(float)};
  const cuuint32_t box[2] = {box_cols, box_rows}, step[2] = {1, 1};
  void* encode = nullptr;
  cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &encode, cudaEnableDefault);
  reinterpret_cast<PFN_cuTensorMapEncodeTiled>(encode)(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2, base, size, pitch, box, step,
                         CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                         CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return map;
}

int main() {
  const int rows = 1024, cols = 200;  // The last tile overhangs, and is filled with zeros.
  float *in, *out;
  cudaMalloc(&in, rows * cols * sizeof(float));
  cudaMalloc(&out, rows * sizeof(float));
  const CUtensorMap map = make_map(in, rows, cols, kTileCols, kTileCols);
  row_sums<<<rows / kTileRows, kTileRows>>>(map, out, (cols + kTileCols - 1) / kTileCols);
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
