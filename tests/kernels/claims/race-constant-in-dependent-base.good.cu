// Writes a pair of outputs per thread, with a stride that a layout class provides.
#include <cuda_runtime.h>

constexpr int kStride = 1;

template <class T> struct PairLayout { static constexpr int kStride = 2; };

template <class T> struct PairWriter : PairLayout<T> {
  T* base;
  __device__ void write(int i, T low, T high) const {
    T* pair = base + i * PairLayout<T>::kStride;
    pair[0] = low;
    pair[1] = high;
  }
};

__global__ void bounds(const float* in, float* out) { // kernel: complete=true race_free=yes
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  PairWriter<float> writer;
  writer.base = out;
  writer.write(i, floorf(in[i]), ceilf(in[i]));
}

void launch(const float* in, float* out) {
  bounds<<<16, 128>>>(in, out);
}
