// The bytes of `by_columns` and `by_rows` are those that Nsight Compute counted on an H200, divided by the 64 blocks.
__global__ void by_columns(int n, const float *a, const float *b, float *c) {
  // kernel: summary.used_bytes=136192 summary.moved_bytes=1089536 summary.uncosted=0
  // kernel: summary.ranking.0.access=0 summary.ranking.0.requests=1024 summary.ranking.1.requests=8 summary.ranking.2=missing
  unsigned x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += a[x * n + i] * b[i * n + y]; // warning: uncoalesced
  c[x * n + y] = sum; // note: uncoalesced related~"with a block of 8×32, would make this cost 4, and the kernel's accesses 6.6 times cheaper"
}

// What that suggests.
__global__ void by_rows(int n, const float *a, const float *b, float *c) { // kernel: summary.used_bytes=50176 summary.moved_bytes=164864
  unsigned x = blockIdx.x * blockDim.y + threadIdx.y, y = blockIdx.y * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += a[x * n + i] * b[i * n + y];
  c[x * n + y] = sum; // store: cost=4 suggestion=null
}

// Trips count: the milder waste, in the loop, goes first. A gather is left out.
__global__ void weighted(const float *in, const int *where, float *out) {
  // kernel: summary.ranking.0.access=1 summary.ranking.0.excess=400 summary.ranking.1.excess=28 summary.uncosted=1
  float sum = in[threadIdx.x * 32]; // note: uncoalesced
  for (int i = 0; i < 100; i++) sum += in[i * 64 + threadIdx.x * 2]; // warning: uncoalesced
  out[threadIdx.x] = sum + in[where[threadIdx.x]];
}

__global__ void transpose(const float *in, float *out) {
  out[threadIdx.x * 32 + threadIdx.y] = in[threadIdx.y * 32 + threadIdx.x]; // warning: uncoalesced
  // store: suggestion~"only move the waste to `in`"
}

// Other warps would shuffle other values.
__global__ void shuffled(float *out) {
  out[threadIdx.x * 32 + threadIdx.y] = __shfl_down_sync(~0u, threadIdx.x, 1); // warning: uncoalesced; store: suggestion=null
}

void run(float *a, float *b, float *c, int *where) {
  by_columns<<<dim3(4, 16), dim3(32, 8)>>>(128, a, b, c);
  by_rows<<<dim3(4, 16), dim3(8, 32)>>>(128, a, b, c);
  weighted<<<1, 32>>>(a, where, b);
  transpose<<<1, dim3(32, 32)>>>(a, b);
  shuffled<<<1, dim3(32, 32)>>>(a);
}
