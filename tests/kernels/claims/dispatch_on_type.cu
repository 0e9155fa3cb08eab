// Asking for a tensor's type twice gives one answer, so the block and the element's width go together.
#include <torch/extension.h>

template <int Threads> __global__ void reverse(float *out) { // kernel: race_free=yes
  __shared__ float row[Threads];
  row[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = row[Threads - 1 - threadIdx.x];
}

void run(at::Tensor out, at::Tensor model) {
  int threads = model.scalar_type() == torch::kFloat32 ? 128 : 256;
  if (model.dtype() == at::ScalarType::Float)
    reverse<128><<<1, threads>>>(out.data_ptr<float>());
  else
    reverse<256><<<1, threads>>>(out.data_ptr<float>());
}
