// Faults that only a particular argument brings about are notes.

// A fourth block would share the third one's task.
__global__ void by_task(float *q, float *k, float *v) { // kernel: race_free=unknown
  float *out = blockIdx.x == 0 ? q : blockIdx.x == 1 ? k : v;
  out[threadIdx.x] = blockIdx.x; // note: needs-assumption
}

__global__ void by_task_with_spare_block(float *q, float *k, float *v) {
  float *out = blockIdx.x == 0 ? q : blockIdx.x == 1 ? k : v;
  out[threadIdx.x] = blockIdx.x; // error: race
}

// The launch only says that the width is 8 more than a multiple of 16, not that it is 8.
__global__ void rotate(float *out, unsigned width) {
  if (threadIdx.x < width) out[threadIdx.x] = __shfl_xor_sync(0xffffffff, out[threadIdx.x], 1);
}

void launch(float *q, float *k, float *v, int tasks, unsigned width) {
  by_task<<<tasks, 32>>>(q, k, v);
  by_task_with_spare_block<<<4, 32>>>(q, k, v);
  if ((width >> 1) % 8 != 0 && (width >> 1) % 4 == 0) rotate<<<1, 32>>>(q, width);
}

__global__ void first_block_resets(int *counters) { // kernel: race_free=unknown
  counters[threadIdx.x] += 1; // note: needs-assumption
  if (blockIdx.x == 0) counters[threadIdx.x + 4096] = 0;
}

// Nothing says that more than one thread runs this.
__global__ void bookkeeping(int *counters) { // kernel: block=1,1,1 race_free=conditional
  counters[0] += counters[1]; // note: needs-assumption message~"unless the block is 1×1×1"
  if (threadIdx.x == 0) counters[2] = 0;
}
