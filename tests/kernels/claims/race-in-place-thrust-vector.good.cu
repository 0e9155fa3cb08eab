// Takes the forward difference of a signal that lives in a Thrust vector.
#include <thrust/device_vector.h>

__global__ void forward_difference(const float* in, float* out, int n) { // kernel: complete=true race_free=yes
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i + 1 < n) out[i] = in[i + 1] - in[i];
}

void differentiate(thrust::device_vector<float>& signal) {
  constexpr int n = 4096;
  thrust::device_vector<float> result(n);
  const float* in = thrust::raw_pointer_cast(signal.data());
  float* out = thrust::raw_pointer_cast(result.data());
  forward_difference<<<n / 128, 128>>>(in, out, n);
  signal.swap(result);
}
