// Writes a pair of outputs per thread, at a step that is given in elements or in bytes.
#include <cuda_runtime.h>

struct Step {
  int elements;
  __device__ explicit Step(int count) : elements(count) {}
  __device__ Step(size_t bytes) : elements(bytes / sizeof(float)) {}
};

__global__ void bounds(const float* in, float* out) { // kernel: complete=true race_free=yes
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const Step step(4);
  out[i * step.elements] = floorf(in[i]); // warning: uncoalesced
  out[i * step.elements + 1] = ceilf(in[i]); // warning: uncoalesced
}

void launch(const float* in, float* out) {
  bounds<<<16, 128>>>(in, out);
}
