// flags: --max-elements 3000000000 --block 128
#include <cassert>

__global__ void rows(float *x, const float *mean, const float *gain, int n) {
  __shared__ float tile[128];
  int row = blockIdx.x;
  tile[threadIdx.x] = mean[row];
  for (int i = threadIdx.x; i < n; i += 128) x[row * n + i] = gain[i] * tile[threadIdx.x]; // error: index-overflow message~3000000000
}
__global__ void wide_rows(float *x, int n) {
  for (int i = threadIdx.x; i < n; i += 128) x[(size_t)blockIdx.x * n + i] = 0;
}
__global__ void unsigned_is_enough(float *x, unsigned n) {
  for (unsigned i = threadIdx.x; i < n; i += 128) x[blockIdx.x * n + i] = 0;
}
__global__ void vectors_are_enough(float *x, int n) {
  int i = blockIdx.x * 128 + threadIdx.x;
  if (i < n) reinterpret_cast<float4 *>(x)[i] = make_float4(0, 0, 0, 0);
}
__global__ void gathered(float *out, const float *table, const int *chosen, int n) {
  for (int i = threadIdx.x; i < n; i += 128)
    out[(size_t)blockIdx.x * n + i] = table[chosen[blockIdx.x] * n + i]; // error: index-overflow message~chosen
}
__global__ void asserted(float *x, int count, int n) {
  assert(count <= 4096 && n <= 4096);
  for (int row = 0; row < count; row++)
    for (int i = threadIdx.x; i < n; i += 128) x[row * n + i] = 0;
}
