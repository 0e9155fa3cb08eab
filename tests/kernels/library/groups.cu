// flags: --block 64 --grid 2
namespace cg = cooperative_groups;

__device__ void reverse(cg::thread_group group, float *values) {
  float mine = values[group.thread_rank()];
  group.sync();
  values[group.size() - 1 - group.thread_rank()] = mine;
}

__global__ void tiles(float *out) { // kernel: complete=true race_free=yes
  __shared__ float values[64];
  cg::thread_block block = cg::this_thread_block();
  auto tile = cg::tiled_partition<16>(block);
  values[block.thread_rank()] = tile.shfl_down(1.0f, 1); // store values: stride=4
  cg::sync(block);
  reverse(tile, values + 16 * tile.meta_group_rank());
  block.sync();
  out[cg::this_grid().thread_rank()] = cg::reduce(tile, values[0], cg::plus<float>()); // store out: stride=4 unique=yes
}

__global__ void tile_is_not_block(float *out) { // kernel: race_free=no
  __shared__ float values[64];
  values[threadIdx.x] = 1; // expect: race
  cg::tiled_partition<32>(cg::this_thread_block()).sync();
  out[blockIdx.x * 64 + threadIdx.x] = values[63 - threadIdx.x]; // expect: race
}

__global__ void staged(float *out, const float *in) { // kernel: complete=true race_free=yes
  __shared__ float values[128];
  auto block = cg::this_thread_block();
  cg::memcpy_async(block, values, in, sizeof(values)); // load in: cost=null; store values: size=4
  cg::wait(block);
  out[blockIdx.x * 64 + threadIdx.x] = values[127 - threadIdx.x];
}

__global__ void shuffled_index(float *out) { // kernel: complete=true race_free=yes
  out[blockIdx.x * 64 + __shfl_xor_sync(~0U, threadIdx.x, 1)] = 0; // store out: cost=4/4 unique=yes
}
