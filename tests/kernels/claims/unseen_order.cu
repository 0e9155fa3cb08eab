// What is not in sight may be just what makes these right.
__global__ void across_blocks(float *data) { // kernel: race_free=unknown
  if (threadIdx.x == 0) data[blockIdx.x] = 1;
  wait_for_all_blocks(); // note: not-analysed
  if (threadIdx.x == 1) data[8 + blockIdx.x] = data[1 - blockIdx.x];
}

__global__ void across_branches(float *out) { // kernel: race_free=unknown
  __shared__ float staged[32];
  if (threadIdx.x >= 32) {
    wait_until_ready(); // note: not-analysed
    out[threadIdx.x] = staged[threadIdx.x - 32];
  } else {
    staged[threadIdx.x] = 1;
    signal_ready();
  }
}

__global__ void by_a_constant(float *out) { out[threadIdx.x * (WIDTH == 8)] = threadIdx.x; }

void run(float *data) {
  across_blocks<<<2, 64>>>(data);
  across_branches<<<1, 64>>>(data);
  by_a_constant<<<1, 64>>>(data);
}
