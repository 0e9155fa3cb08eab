// PyTorch's stable interface, in a project that declares the toolkit's classes ahead of their headers.
struct __half;
#include <cuda_fp16.h>
#include <torch/csrc/stable/tensor.h>

using Rows = torch::headeronly::HeaderOnlyGenericPackedTensorAccessor<float, 2>;

__global__ void clear(Rows rows) { // kernel: complete=true
  rows[blockIdx.x][threadIdx.x] = 0;
}

__global__ void copy(const __half *in, __half *out) { // kernel: complete=true race_free=yes
  out[threadIdx.x] = in[threadIdx.x]; // load in: size=2 stride=2
}

void run(const torch::stable::Tensor &in, torch::stable::Tensor &out) {
  STD_TORCH_CHECK(in.numel() == 64, "one row");
  copy<<<1, in.numel()>>>((const __half *)in.data_ptr(), (__half *)out.data_ptr());
}
