// Lanes run in step, but a row is a wave only if the block is 64 wide.
__global__ void row_is_a_wave(float *x) { // kernel: race_free=conditional
  __shared__ float firsts[1024];
  if (threadIdx.x == 0) firsts[threadIdx.y] = x[0];
  if (threadIdx.x == 1) x[1 + threadIdx.y] = firsts[threadIdx.y];
}
