// flags: --block 32 --grid 1
#include <cub/cub.cuh>

template <class T, T... Values> struct List {
  static constexpr T sum = (Values + ...);
};

__global__ void made_sequence(float *out) { // kernel: complete=true
  out[threadIdx.x * __make_integer_seq<List, int, 2>::sum] = 0; // store: stride=4
}

__global__ void volatile_input(volatile int *counts) { // kernel: complete=true
  typedef cub::BlockLoad<int, 32, 1> Load;
  __shared__ Load::TempStorage storage;
  int items[1];
  Load(storage).Load(counts, items);
}
