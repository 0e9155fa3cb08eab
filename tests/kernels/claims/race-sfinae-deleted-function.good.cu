// Accumulates samples into bins, atomically where the type has an atomic helper.
#include <cuda_runtime.h>

__device__ inline void add_atomically(float* place, float value) { atomicAdd(place, value); }
__device__ inline void add_atomically(double* place, double value) { atomicAdd(place, value); }

template <class T>
__device__ auto accumulate(T* place, T value, int) -> decltype(add_atomically(place, value)) {
  atomicAdd(place, value);
}
template <class T>
__device__ void accumulate(T* place, T value, long) {
  *place += value;
}

__global__ void fold(const double* in, double* bins) { // kernel: complete=true race_free=yes
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  accumulate(&bins[i % 32], in[i], 0);
}

void launch(const double* in, double* bins) {
  fold<<<16, 128>>>(in, bins);
}
