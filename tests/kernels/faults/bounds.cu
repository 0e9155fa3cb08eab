__global__ void off_by_one(float *out) {
  __shared__ float tile[4][32];
  out[threadIdx.x] = tile[threadIdx.x / 32][threadIdx.x % 32 + 1]; // error: out-of-bounds witness.threads.0.thread=127,0,0 witness.element=tile[4][0]
}

__global__ void private_array(float *out) {
  float sums[4];
  for (int k = 0; k <= 4; k++) sums[k] = k; // error: out-of-bounds witness.values.k=4
  out[threadIdx.x] = sums[0];
}

__global__ void no_tail_guard(float *out) { out[blockIdx.x * 128 + threadIdx.x] = 0; } // error: out-of-bounds witness.threads.0.block=7,0,0

__global__ void tail_guard(float *out, int n) {
  if (blockIdx.x * 128 + threadIdx.x < n) out[blockIdx.x * 128 + threadIdx.x] = 0;
}

__global__ void caller_knows(float *out, int n) {
  __shared__ float tile[64];
  if (threadIdx.x < n) tile[threadIdx.x] = 0; // note: needs-assumption
}

__global__ void loaded_index(float *out, const int *in) {
  __shared__ float table[4];
  out[threadIdx.x] = table[in[threadIdx.x]];
}

void launch(float *out, int *in, int n) {
  float *exact;
  cudaMalloc(&exact, 1000 * sizeof(float));
  off_by_one<<<1, 128>>>(out);
  private_array<<<1, 128>>>(out);
  no_tail_guard<<<8, 128>>>(exact);
  tail_guard<<<8, 128>>>(exact, 1000);
  caller_knows<<<1, 128>>>(out, n);
  loaded_index<<<1, 128>>>(out, in);
}
