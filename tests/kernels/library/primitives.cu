// flags: --block 64 --grid 2
using namespace nvcuda;

__global__ void matrices(float *out, const half *in) { // kernel: complete=true race_free=yes
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> b;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  wmma::fill_fragment(sum, 0.0f);
  wmma::load_matrix_sync(a, in, 64); // load in: size=16 cost=null
  wmma::load_matrix_sync(b, in, 64);
  wmma::mma_sync(sum, a, b, sum);
  wmma::store_matrix_sync(out + blockIdx.x * 32 + threadIdx.x / 32 * 16, sum, 64, wmma::mem_row_major); // store out: unique=yes
}

__global__ void scan(int *data) { // kernel: complete=true race_free=yes
  using Load = cub::BlockLoad<int, 64, 4, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Scan = cub::BlockScan<int, 64>;
  using Store = cub::BlockStore<int, 64, 4, cub::BLOCK_STORE_WARP_TRANSPOSE>;
  __shared__ union {
    Load::TempStorage load;
    Scan::TempStorage scan;
    Store::TempStorage store;
  } storage;
  int items[4];
  Load(storage.load).Load(data + blockIdx.x * 256, items); // load data: cost=null
  __syncthreads();
  Scan(storage.scan).ExclusiveSum(items, items);
  __syncthreads();
  Store(storage.store).Store(data + blockIdx.x * 256, items); // store data: unique=yes
}

__global__ void storage_reused_too_soon(float *out) { // kernel: race_free=no
  using Reduce = cub::BlockReduce<float, 64>;
  __shared__ Reduce::TempStorage storage;
  float sum = Reduce(storage).Sum(1.0f);                 // expect: race
  float most = Reduce(storage).Reduce(2.0f, cub::Max()); // expect: race
  if (threadIdx.x == 0) out[blockIdx.x] = sum + most;
}
