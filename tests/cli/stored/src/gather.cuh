__device__ float gather(const float *in) { return in[threadIdx.x * STEP]; }
