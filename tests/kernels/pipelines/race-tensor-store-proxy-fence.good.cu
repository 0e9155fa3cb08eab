// Transposes a matrix; each tile leaves through a tensor map, with the libcu++ wrappers.
#include <cuda.h>
#include <cuda/barrier>

namespace cde = cuda::device::experimental;
constexpr int kTile = 32, kRowsPerPass = 8;

__global__ void transpose(const float* in, const __grid_constant__ CUtensorMap out, int side) { // kernel: complete=true race_free=yes
  __shared__ alignas(128) float tile[kTile][kTile];
  const int left = blockIdx.x * kTile, top = blockIdx.y * kTile;
  for (int r = threadIdx.y; r < kTile; r += kRowsPerPass)
    tile[threadIdx.x][r] = in[(top + r) * side + left + threadIdx.x]; // warning: bank-conflict
  cde::fence_proxy_async_shared_cta();
  __syncthreads();
  if (threadIdx.x == 0 && threadIdx.y == 0) {
    cde::cp_async_bulk_tensor_2d_shared_to_global(&out, top, left, tile);
    cde::cp_async_bulk_commit_group();
    cde::cp_async_bulk_wait_group_read<0>();
  }
}

int main() {
  const int side = 256;
  float *in, *out;
  cudaMalloc(&in, side * side * sizeof(float));
  cudaMalloc(&out, side * side * sizeof(float));
  CUtensorMap map;
  const cuuint64_t size[2] = {side, side}, pitch[1] = {side * sizeof(float)};
  const cuuint32_t box[2] = {kTile, kTile}, step[2] = {1, 1};
  cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2, out, size, pitch, box, step,
                         CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE,
                         CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  transpose<<<dim3(side / kTile, side / kTile), dim3(kTile, kRowsPerPass)>>>(in, map, side);
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
