#include <cstdint>

__global__ void known(float *x, int n) {
  x[(int)blockIdx.x * n + (int)threadIdx.x] = 0; // error: index-overflow witness.threads.0.block=32768,0,0 message~2147483648
}
__global__ void just_fits(float *x, int n) { x[(int)blockIdx.x * n + (int)threadIdx.x] = 0; }
__global__ void fits_unsigned(float *x, int n) { x[blockIdx.x * n + threadIdx.x] = 0; }
__global__ void guarded(float *x, int n) {
  int row = blockIdx.x;
  if (row < 1000) x[row * n + (int)threadIdx.x] = 0;
}
__global__ void in_last_trip(float *x, int rows) {
  for (int row = 0; row < rows; row++) x[row * 65536 + (int)threadIdx.x] = 0; // error: index-overflow witness.values.row=32768
}
void run(float *x) {
  known<<<32769, 256>>>(x, 65536);
  just_fits<<<32768, 256>>>(x, 65536);
  fits_unsigned<<<40000, 256>>>(x, 65536);
  guarded<<<40000, 256>>>(x, 65536);
  in_last_trip<<<1, 256>>>(x, 32769);
}

__global__ void plain(float *x, float *mean, int n) {
  int row = blockIdx.x * 4 + threadIdx.y;
  for (int i = threadIdx.x; i < n; i += 32) x[row * n + i] -= mean[row];
  // store x: reach=2147483648; load mean: reach=null
}
__global__ void stored_late(float *x, int n) {
  int row = blockIdx.x;
  size_t at = row * n; // warning: index-overflow message~"widened only after"
  for (int i = threadIdx.x; i < n; i += blockDim.x) x[at + i] = 0;
}
__global__ void cast_late(float *x, int n) {
  int row = blockIdx.x;
  for (int i = threadIdx.x; i < n; i += blockDim.x) x[(int64_t)(row * n) + i] = 0; // warning: index-overflow
}
__global__ void cast_in_time(float *x, int n) {
  int row = blockIdx.x;
  for (int i = threadIdx.x; i < n; i += blockDim.x) x[(int64_t)row * n + i] = 0; // store: reach=null
}
__global__ void wide_count(float *x, size_t n) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x; // note: index-overflow
  if (i < n) x[i] = 0;
}
__global__ void narrow_count(float *x, int n) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = 0;
}
__global__ void grid_loop(float *x, size_t n) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) x[i] = 0;
}
__global__ void narrowed(float *x, int64_t n) {
  int at = blockIdx.x * n; // warning: index-overflow message~narrowed
  for (int i = threadIdx.x; i < n; i += blockDim.x) x[at + i] = 0;
}
__global__ void partial_sums(float *sums) {
  size_t at = blockIdx.y * gridDim.x + blockIdx.x;
  if (threadIdx.x == 0) sums[at] = 0;
}
