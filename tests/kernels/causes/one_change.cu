// What one change would cure is one finding.
// flags: --block 128 --grid 1
__global__ void four_stores(float *out, const float4 *in) {
  __shared__ float tile[4][1024], other[1024];
  int t = threadIdx.x;
  float4 v = in[t];
  tile[0][8 * t] = v.x; // warning: bank-conflict same_cause.0.line=8 same_cause.2.line=10 same_cause.3=missing related~"same cause"
  tile[1][8 * t] = v.y; // expect: bank-conflict
  tile[2][8 * t] = v.z; // expect: bank-conflict
  tile[3][8 * t] = v.w; // expect: bank-conflict
  other[8 * t] = v.x;   // warning: bank-conflict same_cause.0=missing
}

__global__ void two_barriers_missing(float *out) {
  __shared__ float a[128], b[128], c[128];
  int t = threadIdx.x;
  a[t] = t;
  b[t] = t;
  float x = a[127 - t]; // error: race same_cause.0.line=20 same_cause.1=missing
  float y = b[127 - t]; // error: race
  c[t] = x + y;
  out[t] = c[127 - t]; // error: race same_cause.0=missing
}

__global__ void vectors(float *out, const float *in, int n, int m) {
  float4 v = *(const float4 *)(in + threadIdx.x / 32 * n + threadIdx.x % 32 * 4); // note: needs-assumption message~"assert `n % 4 == 0 && m % 2 == 0`, or else thread" same_cause.0.line=27
  if (threadIdx.x < 32) *(float2 *)(out + m + 2 * threadIdx.x) = {v.x, v.y}; // expect: needs-assumption
}

__device__ float at(const float *p, int row, int column) { return p[row * 1024 + column]; }
__device__ void spread(float *p, float v) { p[32 * threadIdx.x] = v; } // warning: uncoalesced

__global__ void through_helpers(float *out, const float *in) {
  float sum = at(in, 0, threadIdx.x);
  sum += at(in, threadIdx.x, 512); // warning: uncoalesced related.0.line=30 related.0.message="the access"
  spread(out, sum);
}

__global__ void short_table(float *out, int n) {
  __shared__ float table[1024];
  for (int i = threadIdx.x; i < n; i += 128) table[i] = i; // note: needs-assumption message~"assert `n <= 1024`, or else"
}
