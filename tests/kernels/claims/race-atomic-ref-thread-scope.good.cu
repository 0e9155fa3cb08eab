// Counts the positive samples of each block.
#include <cuda/atomic>

__global__ void count_positive(const float* in, int* counts) { // kernel: complete=true race_free=yes
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  cuda::atomic_ref<int, cuda::thread_scope_block> counter(count);
  const int positive = in[blockIdx.x * blockDim.x + threadIdx.x] > 0.0f;
  counter.fetch_add(positive, cuda::memory_order_relaxed);
  __syncthreads();
  if (threadIdx.x == 0) counts[blockIdx.x] = count;
}

void launch(const float* in, int* counts) {
  count_positive<<<32, 256>>>(in, counts);
}
