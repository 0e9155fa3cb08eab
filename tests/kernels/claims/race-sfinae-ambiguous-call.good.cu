// Accumulates counts into bins, atomically where the type can be widened for it.
#include <type_traits>

__device__ inline long long widened(long long value) { return value; }
__device__ inline double widened(double value) { return value; }
__device__ inline long long widened(int value) { return value; }

template <class T, class = void> struct can_widen : std::false_type {};
template <class T> struct can_widen<T, std::void_t<decltype(widened(T{}))>> : std::true_type {};

template <class T> __device__ void accumulate(T* place, T value) {
  if constexpr (can_widen<T>::value) atomicAdd(place, value);
  else *place += value;
}

__global__ void fold(const int* in, int* bins) { // kernel: complete=true race_free=yes
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  accumulate(&bins[i % 32], in[i]);
}

void launch(const int* in, int* bins) {
  fold<<<16, 128>>>(in, bins);
}
