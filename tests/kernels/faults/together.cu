// flags: --block 64 --grid 2
__global__ void half_wait(float *out) { // kernel: race_free=unknown
  if (blockIdx.x == 0) __syncthreads();
  if (threadIdx.x < 32) __syncthreads(); // warning: divergent-barrier witness.threads.1.thread=32,0,0
}

__global__ void uneven_trips(float *out) {
  for (int i = threadIdx.x; i < 100; i += 64) __syncthreads(); // warning: divergent-barrier
}

__global__ void even_trips(float *out, int n) { // kernel: race_free=yes
  for (int i = threadIdx.x; i < 64 * n; i += 64) __syncthreads();
}

__global__ void names_too_many(int *out) {
  int i = blockIdx.x * 64 + threadIdx.x;
  if (threadIdx.x % 32 < 16) out[i] = __shfl_xor_sync(0xffffffff, i, 1); // error: shuffle-mask
}

__global__ void names_those_present(int *out) {
  int i = blockIdx.x * 64 + threadIdx.x;
  unsigned present = __ballot_sync(0xffffffff, threadIdx.x % 32 < 16);
  if (threadIdx.x % 32 < 16) out[i] = __shfl_xor_sync(present, i, 1);
}

__global__ void names_those_gone(int *out) {
  int i = blockIdx.x * 64 + threadIdx.x;
  if (threadIdx.x % 32 >= 16) return;
  out[i] = __shfl_xor_sync(0xffffffff, i, 1);
}
