// Each branch gives the tensor its own type, and with it its own bytes.
#include <torch/extension.h>

template <class T> __global__ void fill(T *out, int n) { // kernel: race_free=yes
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = T(0);
}

void run(at::Tensor out, bool is_wide) {
  int n = out.numel();
  if (is_wide)
    fill<<<(n + 255) / 256, 256>>>(out.data_ptr<double>(), n);
  else
    fill<<<(n + 255) / 256, 256>>>(out.data_ptr<float>(), n);
}
