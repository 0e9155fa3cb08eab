#include <torch/extension.h>

__global__ void no_guard(float *x) { x[blockIdx.x * 256 + threadIdx.x] = 0; } // error: out-of-bounds message~"length(x)"
__global__ void whole_blocks(float *x) { x[blockIdx.x * 256 + threadIdx.x] = 0; }
__global__ void checked_first(float *x) { x[blockIdx.x * 256 + threadIdx.x] = 0; }
__global__ void one_too_many(float *x, int n) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i <= n) x[i] = 0; // error: out-of-bounds
}
__global__ void last_vector(float *x, int n) {
  int i = (blockIdx.x * 256 + threadIdx.x) * 4;
  if (i < n) *(float4 *)(x + i) = make_float4(0, 0, 0, 0); // error: out-of-bounds
}
__global__ void other_size(float *x, int n, int used) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i < used) x[i] = n;
}
void allocated(int n, int used) {
  float *x;
  cudaMalloc(&x, n * sizeof(float));
  no_guard<<<(n + 255) / 256, 256>>>(x);
  whole_blocks<<<n / 256, 256>>>(x);
  one_too_many<<<(n + 255) / 256, 256>>>(x, n);
  last_vector<<<(n + 1023) / 1024, 256>>>(x, n);
  other_size<<<(used + 255) / 256, 256>>>(x, n, used);
  if (n % 256 == 0) checked_first<<<(n + 255) / 256, 256>>>(x);
}

__global__ void twice(float *out, const float *in, long n) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float value = i < n ? in[i] : 0; // load: in_bounds=yes
  out[i] = 2 * value;              // error: out-of-bounds
}
__global__ void twice_checked(float *x) { x[blockIdx.x * 256 + threadIdx.x] *= 2; }
void of_tensor(torch::Tensor in) {
  auto out = torch::empty_like(in);
  twice<<<(in.numel() + 255) / 256, 256>>>(out.data_ptr<float>(), in.data_ptr<float>(), in.numel());
  TORCH_CHECK(in.numel() % 256 == 0, "whole blocks");
  twice_checked<<<(in.numel() + 255) / 256, 256>>>(in.data_ptr<float>());
}

// The branch around the launch settles how much shared memory it gets.
__global__ void cached_row(float *out, unsigned n) {
  extern __shared__ float row[];
  for (unsigned i = threadIdx.x; i < n; i += 512) row[i] = i;
  __syncthreads();
  for (unsigned trip = 0; trip < (n + 511) / 512; trip++) {
    float value = row[trip * 512 + threadIdx.x]; // error: out-of-bounds
    if (trip * 512 + threadIdx.x < n) out[trip * 512 + threadIdx.x] = value;
  }
}
void if_it_fits(float *out, unsigned n, unsigned batch) {
  bool fits = n <= (batch < 16 ? 4096 : 2048);
  unsigned bytes = 16 + (fits ? n * 4 : 0);
  if (fits) cached_row<<<1, 512, bytes>>>(out, n);
}

// The guessed block has more warps than the host gives a short row, so such a row says nothing of the size.
__global__ void row_after_sums(unsigned n) { // kernel: block=32,32,1
  extern __shared__ float parts[];
  for (unsigned i = threadIdx.y * 32 + threadIdx.x; i < n; i += blockDim.y * 32) parts[blockDim.y + i] = i;
}
void by_warps(unsigned n) {
  unsigned warps = (min(n / 4, 1024u) + 31) / 32;
  if (n <= 8192) row_after_sums<<<1, dim3(32, warps), (warps + n) * 4>>>(n);
}
