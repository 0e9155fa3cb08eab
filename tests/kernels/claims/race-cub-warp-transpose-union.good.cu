// Widens 16-bit samples to floats, a tile per block, with CUB's block load and store.
#include <cub/block/block_load.cuh>
#include <cub/block/block_store.cuh>

constexpr int kThreads = 128;
constexpr int kItems = 4;

__global__ void widen(const short* in, float* out) { // kernel: complete=true race_free=yes
  using Load = cub::BlockLoad<short, kThreads, kItems, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Store = cub::BlockStore<float, kThreads, kItems, cub::BLOCK_STORE_WARP_TRANSPOSE>;
  __shared__ union {
    typename Load::TempStorage load;
    typename Store::TempStorage store;
  } temp;
  const int base = blockIdx.x * kThreads * kItems;
  short raw[kItems];
  float scaled[kItems];
  Load(temp.load).Load(in + base, raw);
  for (int i = 0; i < kItems; ++i) scaled[i] = raw[i] / 32768.0f;
  __syncthreads();
  Store(temp.store).Store(out + base, scaled);
}

void launch(const short* in, float* out, int tiles) {
  widen<<<tiles, kThreads>>>(in, out);
}
