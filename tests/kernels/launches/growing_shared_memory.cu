#include <numeric>

__global__ void cache_row(float *x, int width) {
  extern __shared__ float row[];
  for (int i = threadIdx.x; i < width; i += blockDim.x) row[i] = x[blockIdx.x * width + i];
}

void unbounded(float *x, int rows, int width) {
  cache_row<<<rows, 256, width * sizeof(float)>>>(x, width); // warning: bad-launch witness.values.width=16384
}

void checked_with_a_message(float *x, int width) {
  TVM_FFI_ICHECK(width * 4 <= 48 * 1024) << "a row of " << width << " is too long";
  cache_row<<<3, 256, width * sizeof(float)>>>(x, width);
}

__global__ void fill(float *x, int n) { // kernel: race_free=yes
  x[blockIdx.x * n + threadIdx.x] = threadIdx.x;
}

void checked_pitch(float *x, int n) {
  TVM_FFI_ICHECK_GE(n, 64);
  fill<<<8, 64>>>(x, n);
}

void bounded(float *x, int rows, int width) {
  if (width <= 8192) cache_row<<<rows, 128, width * sizeof(float)>>>(x, width);
}

void sized_by_its_caller(float *x, int rows, int width, int bytes) { cache_row<<<rows, 64, bytes>>>(x, width); }

// The row starts after one float for each warp, which is off 16 bytes unless there are four, eight or more warps.
template <int Width> __global__ void after_warps(float *x, int n) { // kernel: count=2
  extern __shared__ float scratch[];
  int thread = threadIdx.y * 32 + threadIdx.x;
  if (Width == 4 && thread * 4 < n) ((float4 *)(scratch + blockDim.y))[thread] = ((float4 *)x)[thread]; // error: misaligned
}

__global__ void after_padding(float *x, int n) {
  extern __shared__ float scratch[];
  int thread = threadIdx.y * 32 + threadIdx.x;
  if (thread * 4 < n) ((float4 *)(scratch + (blockDim.y + 3) / 4 * 4))[thread] = ((float4 *)x)[thread];
}

void by_width(float *x, int n) {
  int width = std::gcd(4, n), warps = (min(1024, n / width) + 31) / 32;
  switch (width) {
  case 8: after_warps<8><<<1, dim3(32, warps), 32768>>>(x, n); break;
  case 4: after_warps<4><<<1, dim3(32, warps), 32768>>>(x, n); break;
  case 1: after_warps<1><<<1, dim3(32, warps), 32768>>>(x, n); break;
  }
  if (width == 4) after_padding<<<1, dim3(32, warps), 32768>>>(x, n);
}
