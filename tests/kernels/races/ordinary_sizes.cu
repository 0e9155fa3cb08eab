#include <algorithm>

__global__ void next_row(float *x, int rows) { // kernel: race_free=no
  __shared__ float first;
  for (int row = blockIdx.x; row < rows; row += gridDim.x) {
    if (threadIdx.x == 0) first = x[row * 64]; // error: race
    __syncthreads();
    x[row * 64 + threadIdx.x] -= first;
  }
}
void by_rows(float *x, int rows, int blocks) { next_row<<<blocks, 64>>>(x, rows); }

// One warp would hide the missing barrier, but the host also launches more.
__global__ void across_warps(float *out, const float *in) { // kernel: race_free=no
  extern __shared__ float sums[];
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = in[threadIdx.x];
  __syncwarp();
  if (threadIdx.x == 0) out[0] = sums[(blockDim.x - 1) / 32]; // error: race
}
void by_size(float *out, const float *in, int n) { across_warps<<<1, std::min(n, 256), 128>>>(out, in); }
