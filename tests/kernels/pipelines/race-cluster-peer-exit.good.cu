// Split-K column sums: four blocks of a cluster each sum a quarter of the rows, then combine through shared memory.
#include <cooperative_groups.h>
#include <cstdlib>

namespace cg = cooperative_groups;
constexpr int kCluster = 4, kThreads = 128, kShare = kThreads / kCluster;

__global__ void __cluster_dims__(kCluster, 1, 1) column_sums(const float* in, float* out, int rows) { // kernel: complete=true race_free=yes
  __shared__ float partial[kThreads];
  cg::cluster_group cluster = cg::this_cluster();
  const int rank = cluster.block_rank(), matrix = blockIdx.x / kCluster;
  float acc = 0;
  for (int r = rank; r < rows; r += kCluster) acc += in[(matrix * rows + r) * kThreads + threadIdx.x];
  partial[threadIdx.x] = acc;
  cluster.sync();
  if (threadIdx.x < kShare) {
    const int column = rank * kShare + threadIdx.x;
    float total = 0;
    for (int peer = 0; peer < kCluster; ++peer) {
      const float* theirs = cluster.map_shared_rank(partial, peer);
      total += theirs[column];
    }
    out[matrix * kThreads + column] = total;
  }
  cluster.sync();
}

int main(int argc, char** argv) {
  const int matrices = 64, rows = argc > 1 ? atoi(argv[1]) : 12;
  float *in, *out;
  cudaMalloc(&in, matrices * rows * kThreads * sizeof(float));
  cudaMalloc(&out, matrices * kThreads * sizeof(float));
  column_sums<<<matrices * kCluster, kThreads>>>(in, out, rows);
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
