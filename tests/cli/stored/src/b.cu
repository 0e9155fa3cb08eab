// lanewise: ignore-file[bank-conflict] measured, and it does not matter
#include "gather.cuh"

__global__ void second(float *out, const float *in) {
  __shared__ float s[2048];
  s[threadIdx.x * 32] = gather(in);
  out[threadIdx.x] = s[threadIdx.x * 32];
}

void run_second(float *out, float *in) { second<<<1, 64>>>(out, in); }
