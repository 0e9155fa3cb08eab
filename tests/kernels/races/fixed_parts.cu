// Parts of shared memory at fixed offsets are apart if the sizes that index them fit.
__global__ void grouped(const float *in, float *out, int experts, int groups) { // kernel: race_free=conditional assumes~"experts <= 256"
  extern __shared__ char raw[];
  float *plain = (float *)raw, *biased = (float *)(raw + 1024);
  const int each = experts / groups, expert = threadIdx.x / 32 * each + threadIdx.x % 32;
  if (threadIdx.x % 32 < each && expert < experts) {
    plain[expert] = in[expert];
    biased[expert] = in[expert] + 1;
  }
  __syncthreads();
  out[threadIdx.x] = plain[0] + biased[0];
}

void launch(float *in, float *out, int experts, int groups) { grouped<<<1, 256, 2048>>>(in, out, experts, groups); }
