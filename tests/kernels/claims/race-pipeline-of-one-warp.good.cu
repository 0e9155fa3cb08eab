// Each warp fetches its part of a tile through a pipeline of its own; the tile is written out mirrored.
#include <cooperative_groups.h>
#include <cuda/pipeline>
namespace cg = cooperative_groups;

__global__ void mirror(const float* in, float* out) { // kernel: complete=true race_free=yes
  __shared__ float tile[128];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 1> states[4];
  auto block = cg::this_thread_block();
  auto warp = cg::tiled_partition<32>(block);
  const int t = threadIdx.x, i = blockIdx.x * 128 + t;
  auto pipe = cuda::make_pipeline(warp, &states[t / 32]);

  pipe.producer_acquire();
  cuda::memcpy_async(&tile[t], in + i, sizeof(float), pipe);
  pipe.producer_commit();
  pipe.consumer_wait();
  block.sync();
  out[i] = tile[127 - t];
  pipe.consumer_release();
}

void launch(const float* in, float* out) {
  mirror<<<16, 128>>>(in, out);
}
