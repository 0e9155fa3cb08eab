// What CUB's primitives do to their storage, and whom they wait for.
#include <cub/cub.cuh>

template <cub::BlockReduceAlgorithm Algorithm, int Threads> __device__ float sum_twice(float value) {
  using Reduce = cub::BlockReduce<float, Threads, Algorithm>;
  __shared__ typename Reduce::TempStorage storage;
  float first = Reduce(storage).Sum(value);
  __syncthreads();
  return Reduce(storage).Sum(first + value);
}

__global__ void __launch_bounds__(128) reductions(float *out) { // kernel: complete=true race_free=yes
  out[threadIdx.x] = sum_twice<cub::BLOCK_REDUCE_RAKING, 128>(1) + sum_twice<cub::BLOCK_REDUCE_WARP_REDUCTIONS, 128>(1) +
                     sum_twice<cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, 128>(1);
}

__global__ void raking_reused(float *out) { // kernel: race_free=no
  using Reduce = cub::BlockReduce<float, 128, cub::BLOCK_REDUCE_RAKING>;
  __shared__ Reduce::TempStorage storage;
  float first = Reduce(storage).Sum(1.0f);
  out[threadIdx.x] = Reduce(storage).Sum(first); // error: race
}

// Nobody reads another warp's slot, as there is none.
__global__ void one_warp_reduced_twice(float *out) { // kernel: complete=true race_free=yes
  using Reduce = cub::BlockReduce<float, 32>;
  __shared__ Reduce::TempStorage storage;
  out[threadIdx.x] = Reduce(storage).Sum(Reduce(storage).Sum(1.0f));
}

__global__ void one_warp_still_has_its_barrier(float *out) { // kernel: complete=true race_free=yes
  __shared__ float row[32];
  row[threadIdx.x] = 1;
  float sum = cub::BlockReduce<float, 32>().Sum(1.0f);
  out[threadIdx.x] = sum + row[31 - threadIdx.x];
}

__global__ void one_warp_scans_by_shuffles(int *out) { // kernel: race_free=no
  __shared__ int row[32];
  int sum;
  row[threadIdx.x] = threadIdx.x;
  cub::BlockScan<int, 32>().InclusiveSum(1, sum);
  out[threadIdx.x] = sum + row[31 - threadIdx.x]; // error: race
}

// After its last barrier, a raking scan reads only the slot that the same thread writes next.
__global__ void raking_scans(int *out) { // kernel: complete=true race_free=yes
  using Scan = cub::BlockScan<int, 128>;
  __shared__ Scan::TempStorage storage;
  int items[2] = {1, 2}, total;
  Scan(storage).ExclusiveSum(items, items, total);
  Scan(storage).ExclusiveScan(items, items, 0, cub::Max());
  Scan(storage).InclusiveScan(items[0], items[1], cub::Min(), total);
  out[threadIdx.x] = items[1] + total;
}

__global__ void scan_under_other_data(int *out) { // kernel: race_free=no
  using Scan = cub::BlockScan<int, 128>;
  __shared__ union {
    Scan::TempStorage scan;
    int row[128];
  } both;
  int sum;
  Scan(both.scan).InclusiveSum(1, sum);
  both.row[threadIdx.x] = sum; // error: race
}

__global__ void scan_reads_its_input(int *out) { // kernel: race_free=no
  __shared__ int rows[128][2];
  int sums[2];
  rows[127 - threadIdx.x][0] = threadIdx.x; // expect: bank-conflict
  cub::BlockScan<int, 128>().InclusiveSum(rows[threadIdx.x], sums); // error: race
  out[threadIdx.x] = sums[1];
}

struct Counting {
  int *calls;
  __device__ int operator()(int a, int b) const { *calls = threadIdx.x; return a + b; }
};

__global__ void operator_runs(int *out, int *calls) { // kernel: complete=true race_free=no
  out[threadIdx.x] = cub::BlockReduce<int, 128>().Reduce(1, Counting{calls}); // expect: race
}

template <cub::BlockLoadAlgorithm In, cub::BlockStoreAlgorithm Out, int Items>
__device__ void copy_tile(float *to, const float *from, int valid) {
  using Load = cub::BlockLoad<float, 128, Items, In>;
  using Store = cub::BlockStore<float, 128, Items, Out>;
  __shared__ union {
    typename Load::TempStorage load;
    typename Store::TempStorage store;
  } both;
  float items[Items];
  Load(both.load).Load(from, items, valid, 0.0f);
  __syncthreads();
  Store(both.store).Store(to, items, valid);
}

__global__ void tiles(float *a, float *b, float *c, float *d, const float *in, int valid) { // kernel: complete=true race_free=yes
  copy_tile<cub::BLOCK_LOAD_DIRECT, cub::BLOCK_STORE_STRIPED, 4>(a, in, valid);
  copy_tile<cub::BLOCK_LOAD_TRANSPOSE, cub::BLOCK_STORE_TRANSPOSE, 8>(b, in, valid);
  copy_tile<cub::BLOCK_LOAD_WARP_TRANSPOSE, cub::BLOCK_STORE_WARP_TRANSPOSE, 16>(c, in, valid);
  copy_tile<cub::BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED, cub::BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED, 4>(d, in, valid);
}

// The exchange writes back the slots that each thread has just read.
__global__ void there_and_back(int *out) { // kernel: complete=true race_free=yes
  using Exchange = cub::BlockExchange<int, 128, 4>;
  __shared__ Exchange::TempStorage storage;
  int items[4] = {};
  Exchange(storage).StripedToBlocked(items);
  Exchange(storage).BlockedToStriped(items);
  out[threadIdx.x] = items[0];
}

__global__ void sorted_twice(int *out) { // kernel: race_free=no
  using Sort = cub::BlockRadixSort<int, 128, 4>;
  __shared__ Sort::TempStorage storage;
  int keys[4] = {};
  Sort(storage).Sort(keys);
  Sort(storage).SortDescending(keys); // error: race
  out[threadIdx.x] = keys[0];
}

__global__ void half_a_warp_reduces(float *out) {
  __shared__ cub::WarpReduce<float>::TempStorage whole[4];
  __shared__ cub::WarpReduce<float, 16>::TempStorage halves[8];
  float sum = 0;
  if (threadIdx.x % 32 < 16) sum = cub::WarpReduce<float, 16>(halves[threadIdx.x / 16]).Sum(1);
  if (threadIdx.x % 32 < 16) sum = cub::WarpReduce<float>(whole[threadIdx.x / 32]).Sum(sum); // error: shuffle-mask
  out[threadIdx.x] = sum;
}

// A size that is no power of two works through the storage, so warps cannot share it.
__global__ void odd_groups_share_storage(float *out) { // kernel: race_free=no
  __shared__ cub::WarpReduce<float, 7>::TempStorage storage;
  if (threadIdx.x % 32 < 7) out[threadIdx.x] = cub::WarpReduce<float, 7>(storage).Sum(1); // expect: race
}

void launch(float *f, int *i, float *a, float *b, float *c, float *d, int *calls, int valid) {
  reductions<<<1, 128>>>(f);
  raking_reused<<<1, 128>>>(f);
  one_warp_reduced_twice<<<1, 32>>>(f);
  one_warp_still_has_its_barrier<<<1, 32>>>(f);
  one_warp_scans_by_shuffles<<<1, 32>>>(i);
  raking_scans<<<1, 128>>>(i);
  scan_under_other_data<<<1, 128>>>(i);
  scan_reads_its_input<<<1, 128>>>(i);
  operator_runs<<<1, 128>>>(i, calls);
  tiles<<<1, 128>>>(a, b, c, d, f, valid);
  there_and_back<<<1, 128>>>(i);
  sorted_twice<<<1, 128>>>(i);
  half_a_warp_reduces<<<1, 128>>>(f);
  odd_groups_share_storage<<<1, 128>>>(f);
}
