// Scales a tile, fetched through a pipeline, by a mirrored table of gains.
#include <cooperative_groups.h>
#include <cuda/pipeline>

constexpr int kTile = 128;

__global__ void apply_gains(const float* in, const float* table, float* out) { // kernel: complete=true race_free=yes
  __shared__ float gains[kTile];
  __shared__ float staged[kTile];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 1> state;
  auto block = cooperative_groups::this_thread_block();
  const int t = threadIdx.x, base = blockIdx.x * kTile;
  gains[t] = table[t];
  auto pipe = cuda::make_pipeline(block, &state);
  const float gain = gains[kTile - 1 - t];

  pipe.producer_acquire();
  cuda::memcpy_async(block, staged, in + base, sizeof(float) * kTile, pipe);
  pipe.producer_commit();
  pipe.consumer_wait();
  out[base + t] = gain * staged[t];
  pipe.consumer_release();
}

void launch(const float* in, const float* table, float* out, int tiles) {
  apply_gains<<<tiles, kTile>>>(in, table, out);
}
