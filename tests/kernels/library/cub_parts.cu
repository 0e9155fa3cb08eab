// A collective of the project's own, made of CUB's parts.
// flags: --block 128 --grid 1
#include <cub/cub.cuh>

using Grid = cub::BlockRakingLayout<float, 128>;
struct Storage : cub::Uninitialized<Grid::TempStorage> {};

template <bool Waits> __device__ void sum(const float *in, float *out) {
  __shared__ Storage storage;
  int thread = cub::RowMajorTid(128, 1, 1);
  *Grid::PlacementPtr(storage.Alias(), thread) = in[thread]; // expect: race
  if (Waits) __syncthreads();
  if (thread >= Grid::RAKING_THREADS) return;
  float total = 0;
  for (int i = 0; i < Grid::SEGMENT_LENGTH; i++) total += Grid::RakingPtr(storage.Alias(), thread)[i]; // expect: race
  for (int step = 0; step < cub::Log2<32>::VALUE; step++)
    total += cub::ShuffleDown<32>(total, 1 << step, 31, cub::WarpMask<32>(0));
  if (thread == 0) *out = total;
}

__global__ void waits(const float *in, float *out) { sum<true>(in, out); } // kernel: race_free=yes
__global__ void hurries(const float *in, float *out) { sum<false>(in, out); } // kernel: race_free=no

__global__ void bounded(int *out) { // kernel: race_free=no
  if (threadIdx.x < 32) out[cub::ShuffleUp<32>((int)threadIdx.x, 1, 4, ~0u)] = threadIdx.x; // expect: race
}
