// Folds each tile onto its mirror image and accumulates, through a block-wide cuda::pipeline.
#include <cooperative_groups.h>
#include <cstdlib>
#include <cuda/pipeline>

namespace cg = cooperative_groups;
constexpr int kThreads = 256, kStages = 2;

__global__ void fold(const float* in, float* out, int tiles) { // kernel: complete=true race_free=yes
  __shared__ float stage[kStages][kThreads];
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, kStages> state;
  cg::thread_block block = cg::this_thread_block();
  auto pipe = cuda::make_pipeline(block, &state);
  const float* src = in + blockIdx.x * tiles * kThreads;
  float acc = 0;
  for (int t = 0, fetched = 0; t < tiles; ++t) {
    for (; fetched < tiles && fetched < t + kStages; ++fetched) {
      pipe.producer_acquire();
      cuda::memcpy_async(block, stage[fetched % kStages], src + fetched * kThreads, sizeof(stage[0]), pipe);
      pipe.producer_commit();
    }
    pipe.consumer_wait();
    const float* tile = stage[t % kStages];
    acc += tile[threadIdx.x] * tile[kThreads - 1 - threadIdx.x];
    pipe.consumer_release();
  }
  out[blockIdx.x * kThreads + threadIdx.x] = acc;
}

int main(int argc, char** argv) {
  const int blocks = 64, tiles = argc > 1 ? atoi(argv[1]) : 12;
  float *in, *out;
  cudaMalloc(&in, blocks * tiles * kThreads * sizeof(float));
  cudaMalloc(&out, blocks * kThreads * sizeof(float));
  fold<<<blocks, kThreads>>>(in, out, tiles);
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
