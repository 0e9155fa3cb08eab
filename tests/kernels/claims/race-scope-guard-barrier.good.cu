// Reverses each tile; a scope guard ends the writing phase.
#include <cuda_runtime.h>

struct PhaseGuard {
  __device__ ~PhaseGuard() { __syncthreads(); }
};

__global__ void reverse(const float* in, float* out) { // kernel: complete=true race_free=yes
  __shared__ float tile[128];
  const int i = blockIdx.x * 128 + threadIdx.x;
  {
    PhaseGuard guard;
    tile[threadIdx.x] = in[i];
  }
  out[i] = tile[127 - threadIdx.x];
}

void launch(const float* in, float* out) {
  reverse<<<16, 128>>>(in, out);
}
