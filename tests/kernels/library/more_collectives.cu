// flags: --block 128 --grid 1
#include <cub/cub.cuh>

struct Differs {
  __device__ bool operator()(int a, int b) const { return a != b; }
};
struct Less {
  __device__ bool operator()(int a, int b) const { return a < b; }
};

__global__ void ordered(int *data) { // kernel: complete=true race_free=yes
  using Sort = cub::BlockMergeSort<int, 128, 1>;
  using Flags = cub::BlockDiscontinuity<int, 128>;
  using Difference = cub::BlockAdjacentDifference<int, 128>;
  using Shuffle = cub::BlockShuffle<int, 128>;
  __shared__ union {
    Sort::TempStorage sort;
    Flags::TempStorage flags;
    Difference::TempStorage difference;
    Shuffle::TempStorage shuffle;
  } storage;
  int keys[1] = {data[threadIdx.x]}, heads[1], steps[1], next = 0;
  Sort(storage.sort).Sort(keys, Less());
  __syncthreads();
  Flags(storage.flags).FlagHeads(heads, keys, Differs());
  __syncthreads();
  Difference(storage.difference).SubtractLeft(keys, steps, Differs());
  __syncthreads();
  Shuffle(storage.shuffle).Offset(keys[0], next);
  data[threadIdx.x] = heads[0] + steps[0] + next;
}

__global__ void reused(int *data) { // kernel: race_free=no
  using Flags = cub::BlockDiscontinuity<int, 128>;
  __shared__ Flags::TempStorage storage;
  int keys[1] = {data[threadIdx.x]}, heads[1], again[1];
  Flags(storage).FlagHeads(heads, keys, Differs());  // expect: race
  Flags(storage).FlagHeads(again, heads, Differs()); // expect: race
  data[threadIdx.x] = again[0];
}

__global__ void by_warp(int *data) { // kernel: complete=true race_free=yes
  using Load = cub::WarpLoad<int, 1, cub::WARP_LOAD_TRANSPOSE>;
  using Store = cub::WarpStore<int, 1, cub::WARP_STORE_TRANSPOSE>;
  __shared__ Load::TempStorage loads[4];
  __shared__ Store::TempStorage stores[4];
  int warp = threadIdx.x / 32, items[1];
  Load(loads[warp]).Load(data + warp * 32, items);
  Store(stores[warp]).Store(data + 128 + warp * 32, items);
}

__global__ void warps_share(int *data) { // kernel: race_free=no
  using Exchange = cub::WarpExchange<int, 1>;
  __shared__ Exchange::TempStorage storage;
  int items[1] = {data[threadIdx.x]};
  Exchange(storage).BlockedToStriped(items, items); // expect: race
  data[threadIdx.x] = items[0];
}

__global__ void multicast(float *p) { // kernel: complete=true race_free=yes
  float sum;
  asm volatile("multimem.ld_reduce.relaxed.sys.global.add.f32 %0, [%1];" : "=f"(sum) : "l"(p + threadIdx.x)); // access: stride=4
  asm volatile("multimem.st.relaxed.sys.global.f32 [%0], %1;" ::"l"(p + threadIdx.x), "f"(sum)); // access: stride=4
}

template <bool Waits> __device__ void decode_twice(int *data) {
  using Decode = cub::BlockRunLengthDecode<int, 128, 1, 1>;
  __shared__ Decode::TempStorage storage;
  int values[1] = {data[threadIdx.x]}, lengths[1] = {1}, items[1], total;
  Decode(storage, values, lengths, total).RunLengthDecode(items); // expect: race
  if (Waits) __syncthreads();
  Decode(storage, items, lengths).RunLengthDecode(values); // expect: race
  data[threadIdx.x] = values[0] + total;
}
__global__ void decodes(int *data) { decode_twice<true>(data); } // kernel: complete=true race_free=yes
__global__ void decodes_hastily(int *data) { decode_twice<false>(data); } // kernel: race_free=no
