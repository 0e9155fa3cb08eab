// Transposes two small tiles, one after the other, in a block of one warp.
#include <cub/block/block_exchange.cuh>

__global__ void transpose_two(const int* in, int* out) { // kernel: complete=true race_free=yes
  using Exchange = cub::BlockExchange<int, 32, 4>;
  __shared__ typename Exchange::TempStorage temp;
  const int t = threadIdx.x, base = blockIdx.x * 256;
  int first[4], second[4];
  for (int k = 0; k < 4; ++k) first[k] = in[base + 4 * t + k];
  for (int k = 0; k < 4; ++k) second[k] = in[base + 128 + 4 * t + k];
  Exchange(temp).BlockedToStriped(first, first);
  __syncthreads();
  Exchange(temp).BlockedToStriped(second, second);
  for (int k = 0; k < 4; ++k) out[base + 32 * k + t] = first[k] + second[k];
}

void launch(const int* in, int* out) {
  transpose_two<<<16, 32>>>(in, out);
}
