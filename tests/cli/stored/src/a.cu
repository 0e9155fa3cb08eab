#include "gather.cuh"

__global__ void first(float *out, const float *in) { out[threadIdx.x] = gather(in); }

__global__ void racy(float *out) {
  __shared__ float s[WIDTH];
  s[threadIdx.x] = threadIdx.x;
  out[threadIdx.x] = s[threadIdx.x ^ 1];
}

__global__ void configured(float *out, int pitch) { out[threadIdx.y * pitch + threadIdx.x] = threadIdx.x; }

// lanewise: block 16,2
// lanewise: grid 1
__global__ void commented(float *out, const float *in, int pitch) {
  /* lanewise: assume pitch == 16 */
  out[threadIdx.y * pitch + threadIdx.x] = in[threadIdx.x * 32]; // lanewise: ignore[uncoalesced] a column
}

void run(float *out, float *in) {
  first<<<1, WIDTH>>>(out, in);
  racy<<<1, WIDTH>>>(out);
}
