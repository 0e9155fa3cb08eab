// Sums an array in one launch: the block that takes the last ticket adds up the partial sums.
constexpr int kThreads = 256;

__device__ float block_sum(float x, float* scratch) {
  for (int d = 16; d > 0; d /= 2) x += __shfl_xor_sync(0xffffffff, x, d);
  if (threadIdx.x % 32 == 0) scratch[threadIdx.x / 32] = x;
  __syncthreads();
  float total = 0;
  for (int w = 0; w < kThreads / 32; ++w) total += scratch[w];
  return total;
}

__global__ void sum(const float* in, float* partial, unsigned* tickets, float* out, int n) { // kernel: complete=true race_free=conditional assumes~"the counter in `tickets` starts at 0"
  __shared__ float scratch[kThreads / 32];
  __shared__ bool last;
  float acc = 0;
  for (int i = blockIdx.x * kThreads + threadIdx.x; i < n; i += gridDim.x * kThreads) acc += in[i];
  acc = block_sum(acc, scratch);
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = acc;
    __threadfence();
    last = atomicInc(tickets, gridDim.x - 1) == gridDim.x - 1;
    if (last) __threadfence();
  }
  __syncthreads();
  if (!last) return;
  acc = 0;
  for (int b = threadIdx.x; b < gridDim.x; b += kThreads) acc += partial[b];
  acc = block_sum(acc, scratch);
  if (threadIdx.x == 0) *out = acc;
}

int main() {
  const int n = 300000, blocks = 128;
  float *in, *partial, *out;
  unsigned* tickets;
  cudaMalloc(&in, n * sizeof(float));
  cudaMalloc(&partial, blocks * sizeof(float));
  cudaMalloc(&out, sizeof(float));
  cudaMalloc(&tickets, sizeof(unsigned));
  cudaMemset(tickets, 0, sizeof(unsigned));
  sum<<<blocks, kThreads>>>(in, partial, tickets, out, n);
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
