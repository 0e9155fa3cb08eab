#include <torch/extension.h>

__global__ void scale(float *x) { x[blockIdx.y * 32 + threadIdx.x] *= 2; }

void by_sizes(torch::Tensor x) {
  scale<<<dim3(1, x.sizes()[0]), 32>>>(x.data_ptr<float>()); // warning: bad-launch
}
