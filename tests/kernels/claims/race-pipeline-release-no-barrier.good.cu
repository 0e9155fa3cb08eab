// Stages a tile through a block-wide pipeline, smooths it, and writes it out mirrored.
#include <cooperative_groups.h>
#include <cuda/pipeline>

constexpr int kTile = 128;

__global__ void smooth_mirror(const float* in, float* out) { // kernel: complete=true race_free=yes
  __shared__ float staged[kTile];
  __shared__ float smooth[kTile];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 1> state;
  auto block = cooperative_groups::this_thread_block();
  auto pipe = cuda::make_pipeline(block, &state);
  const int t = threadIdx.x, base = blockIdx.x * kTile;

  pipe.producer_acquire();
  cuda::memcpy_async(block, staged, in + base, sizeof(float) * kTile, pipe);
  pipe.producer_commit();

  pipe.consumer_wait();
  smooth[t] = 0.5f * (staged[t] + staged[(t + 1) % kTile]);
  pipe.consumer_release();
  block.sync();
  out[base + t] = smooth[kTile - 1 - t];
}

void launch(const float* in, float* out, int tiles) {
  smooth_mirror<<<tiles, kTile>>>(in, out);
}
