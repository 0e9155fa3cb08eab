// One row of threads would cure the race, but a kernel that never asks for its block was written for its launch bounds.
__global__ void __launch_bounds__(128) lacks_barrier(const float *in, float *out) { // kernel: block=32,4,1 race_free=no
  extern __shared__ float rows[];
  rows[threadIdx.y * 32 + threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x];
  __syncwarp();
  out[threadIdx.y * 32 + threadIdx.x] = rows[(3 - threadIdx.y) * 32 + threadIdx.x]; // error: race
}

__global__ void __launch_bounds__(128) has_barrier(const float *in, float *out) { // kernel: race_free=conditional
  extern __shared__ float rows[];
  rows[threadIdx.y * 32 + threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  out[threadIdx.y * 32 + threadIdx.x] = rows[(3 - threadIdx.y) * 32 + threadIdx.x];
}
