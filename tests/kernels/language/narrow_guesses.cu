// A template whose traits exist only for narrow types is guessed with one of those.
#include <cuda_fp8.h>

template <class T> struct Packing;
template <> struct Packing<__half> { using Pair = __half2; };
template <class T> struct Limits {};
template <> struct Limits<__nv_fp8_e4m3> { static constexpr float most = 448; };

template <class T> __global__ void pairs(T *data) { // kernel: complete=true assumes~"T is __half"
  using Pair = typename Packing<T>::Pair;
  ((Pair *)data)[threadIdx.x] = Pair(); // store: stride=4
}

template <class T> __global__ void saturate(T *data) { // kernel: complete=true assumes~"T is __nv_fp8_e4m3"
  data[threadIdx.x] = T(Limits<T>::most); // store: stride=1
}
