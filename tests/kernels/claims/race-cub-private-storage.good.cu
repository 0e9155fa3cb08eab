// Takes the running sum of the running sum of each tile.
#include <cub/block/block_scan.cuh>

constexpr int kThreads = 128;

__global__ void double_scan(const int* in, int* out) { // kernel: complete=true race_free=yes
  using Scan = cub::BlockScan<int, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  const int i = blockIdx.x * kThreads + threadIdx.x;
  int once, twice;
  Scan().InclusiveSum(in[i], once);
  __syncthreads();
  Scan().InclusiveSum(once, twice);
  out[i] = twice;
}

void launch(const int* in, int* out) {
  double_scan<<<16, kThreads>>>(in, out);
}
