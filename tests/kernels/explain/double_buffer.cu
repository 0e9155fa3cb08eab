// flags: --block 64 --grid 1
__global__ void flipped(const float *in, float *out, int n) {
  __shared__ float tile[2][64];
  int now = 0;
  float sum = 0;
  for (int start = 0; start < n; start += 64) {
    tile[now ^ 1][threadIdx.x] = in[start + threadIdx.x]; // store: index.idioms~"stage 1, 0, … of a double buffer, 256 B apart"
    sum += tile[now][63 - threadIdx.x];                   // load: index.idioms~"the stores run 1 trip ahead of the loads"
    __syncthreads();
    now ^= 1;
  }
  out[threadIdx.x] = sum;
}

// A table that is only read in turn has no stages.
__global__ void alternating(const float *in, float *out, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++) sum += in[i % 2 * 64 + threadIdx.x]; // load: index.idioms.0.kind=merge index.idioms.1=missing
  out[threadIdx.x] = sum;
}
