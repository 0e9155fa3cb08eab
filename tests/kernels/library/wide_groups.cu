// Tiles of several warps, reductions that store their result, and CUB's look-back.
#include <cooperative_groups.h>
#include <cub/cub.cuh>
namespace cg = cooperative_groups;

__global__ void within_tile(float *out) { // kernel: complete=true race_free=yes
  __shared__ float staged[256];
  auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  staged[threadIdx.x] = out[threadIdx.x];
  tile.sync();
  out[threadIdx.x] = staged[threadIdx.x ^ 63];
}

__global__ void across_tiles(float *out) { // kernel: race_free=no
  __shared__ float staged[256];
  staged[threadIdx.x] = out[threadIdx.x]; // expect: race
  cg::tiled_partition<64>(cg::this_thread_block()).sync();
  out[threadIdx.x] = staged[threadIdx.x ^ 64]; // expect: race
}

__global__ void warp_sums(float *out) { // kernel: complete=true race_free=yes
  __shared__ float sums[8];
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  reduce_store_async(warp, sums + threadIdx.x / 32, out[threadIdx.x], cg::plus<float>());
  __syncthreads();
  out[threadIdx.x] = sums[0];
}

__global__ void chained_scan(int *out, cub::ScanTileState<int> state) { // kernel: complete=true race_free=yes
  using Scan = cub::BlockScan<int, 256>;
  using Prefix = cub::TilePrefixCallbackOp<int, cub::Sum, cub::ScanTileState<int>>;
  __shared__ Scan::TempStorage scan;
  __shared__ Prefix::TempStorage look_back;
  Prefix prefix(state, look_back, cub::Sum());
  int items[2] = {1, 2}, sums[2];
  Scan(scan).InclusiveSum<2>(items, sums, prefix);
  out[blockIdx.x * 256 + threadIdx.x] = sums[1];
}

void launch(float *out, int *sums, cub::ScanTileState<int> state) {
  within_tile<<<1, 256>>>(out);
  across_tiles<<<1, 256>>>(out);
  warp_sums<<<1, 256>>>(out);
  chained_scan<<<64, 256>>>(sums, state);
}
