// A tensor map that the host copies to global or constant memory gives the bytes of a copy, as one passed by value does.
#include <cuda.h>
#include <cuda/ptx>

namespace ptx = cuda::ptx;
constexpr int kRows = 64, kCols = 32;

__device__ void sum_tiles(const CUtensorMap *map, float *out, int tiles) {
  __shared__ __align__(1024) float tile[kCols][kRows];
  __shared__ uint64_t ready;
  if (threadIdx.x == 0) {
    ptx::mbarrier_init(&ready, 1);
    ptx::fence_proxy_async();
  }
  __syncthreads();
  float sum = 0;
  for (int t = 0; t < tiles; ++t) {
    if (threadIdx.x == 0) {
      const int at[] = {t * kCols, (int)blockIdx.x * kRows};
      ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &ready, sizeof tile);
      ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, tile, map, at, &ready);
    }
    while (!ptx::mbarrier_try_wait_parity(&ready, t & 1)) {} 
    sum += tile[0][threadIdx.x];
    ptx::fence_proxy_async();
    __syncthreads();
  }
  out[blockIdx.x * kRows + threadIdx.x] = sum;
}

__constant__ CUtensorMap constant_map;
CUtensorMap *kept_map;

__global__ void kept(const CUtensorMap *map, float *out, int tiles) { sum_tiles(map, out, tiles); } // kernel: race_free=yes
__global__ void second(const CUtensorMap *maps, float *out, int tiles) { sum_tiles(maps + 1, out, tiles); } // kernel: race_free=yes
__global__ void constant(float *out, int tiles) { sum_tiles(&constant_map, out, tiles); } // kernel: race_free=yes
__global__ void small_box(const CUtensorMap *maps, float *out, int tiles) { sum_tiles(maps, out, tiles); } // expect: deadlock
__global__ void overwritten(const CUtensorMap *maps, float *out, int tiles) { sum_tiles(maps + 1, out, tiles); } // kernel: race_free=unknown
__global__ void change(CUtensorMap *map, const CUtensorMap *other) { *map = *other; } // kernel: complete=false; expect: not-analysed
__global__ void changed(const CUtensorMap *map, float *out, int tiles) { sum_tiles(map, out, tiles); } // kernel: race_free=unknown

static void encode(CUtensorMap *map, float *base, uint32_t box_rows) {
  const cuuint64_t size[2] = {256, 1024}, pitch[1] = {256 * sizeof(float)};
  const cuuint32_t box[2] = {kCols, box_rows}, step[2] = {1, 1};
  cuTensorMapEncodeTiled(map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2, base, size, pitch, box, step,
                         CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE,
                         CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
}

void run(float *in, float *out, const void *foreign) {
  CUtensorMap maps[2], *pair;
  encode(&maps[0], in, kRows / 2);
  encode(&maps[1], in, kRows);
  if (!kept_map) {
    cudaMalloc(&kept_map, sizeof(CUtensorMap));
    cudaMemcpy(kept_map, &maps[1], sizeof(CUtensorMap), cudaMemcpyHostToDevice);
  }
  cudaMalloc(&pair, sizeof maps);
  cudaMemcpy(pair, maps, sizeof maps, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(constant_map, &maps[1], sizeof(CUtensorMap));
  kept<<<16, kRows>>>(kept_map, out, 8);
  second<<<16, kRows>>>(pair, out, 8);
  constant<<<16, kRows>>>(out, 8);
  small_box<<<16, kRows>>>(pair, out, 8);
  cudaMemcpy(pair, foreign, sizeof maps, cudaMemcpyHostToDevice);
  overwritten<<<16, kRows>>>(pair, out, 8);
  change<<<1, 1>>>(kept_map, pair);
  changed<<<16, kRows>>>(kept_map, out, 8);
}
