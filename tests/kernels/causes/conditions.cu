// A note on a fault that only some arguments cause starts with what to assert.
__global__ void rows(float *out, int n) {
  for (int i = 0; i < n; i++) out[(blockIdx.x * 32 + threadIdx.x) * n + i] = 0; // note: needs-assumption message~"assert `n <= 512`, or else"; warning: uncoalesced
}
void run(int n) {
  float *out;
  cudaMalloc(&out, 64 * 512 * sizeof(float));
  rows<<<2, 32>>>(out, n);
}
