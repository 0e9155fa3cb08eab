// Reverses each tile; a trait, keyed by the number of stages, says how to synchronise.
#include <cuda_runtime.h>

template <auto Stages> struct Handoff {
  static __device__ void sync() { __syncwarp(); }
};
template <> struct Handoff<1> {
  static __device__ void sync() { __syncthreads(); }
};

constexpr int kStages = 1;

__global__ void reverse(const float* in, float* out) { // kernel: complete=true race_free=yes
  __shared__ float tile[128];
  const int t = threadIdx.x, base = blockIdx.x * 128;
  tile[t] = in[base + t];
  Handoff<kStages>::sync();
  out[base + t] = tile[127 - t];
}

void launch(const float* in, float* out) {
  reverse<<<16, 128>>>(in, out);
}
