__global__ void tail(float *out, const float *in, int n) {
  __shared__ float part[64];
  int i = blockIdx.x * 64 + threadIdx.x;
  if (i < n) part[threadIdx.x] = in[i];
  __syncthreads();
  if (i < n) out[i] = part[63 - threadIdx.x] + part[threadIdx.x ^ 32]; // error: uninitialized witness.values.n=96
}
__global__ void discarded(float *out, const float *in, int n) {
  __shared__ float part[64];
  int i = blockIdx.x * 64 + threadIdx.x;
  if (i < n) part[threadIdx.x] = in[i];
  __syncthreads();
  float twice = 2 * part[threadIdx.x];
  if (i < n) out[i] = twice;
}
// The upper lanes' sums never reach lane 0.
__global__ void idle_lanes(float *out, const float *in) {
  __shared__ float sums[32];
  if (threadIdx.x < 2) sums[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  float sum = sums[threadIdx.x % 32];
  sum += __shfl_down_sync(~0u, sum, 1);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}
__global__ void callers_keep_it_short(float *out, const float *in, int n) {
  __shared__ float row[256];
  row[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < n; i++) sum += row[i];
  out[blockIdx.x * 64 + threadIdx.x] = sum;
}
__global__ void never_cleared(int *out, const int *in) {
  __shared__ int count;
  atomicAdd(&count, in[threadIdx.x]); // error: uninitialized witness.element=count
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = count;
}
__global__ void written_if_data_says(float *out, const int *in) {
  __shared__ int winner;
  if (in[threadIdx.x] == 1000) atomicExch(&winner, threadIdx.x);
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = winner;
}
__global__ void as_index(float *out, const float *in) {
  int from;
  if (threadIdx.x < 32) from = threadIdx.x;
  out[blockIdx.x * 64 + threadIdx.x] = in[from]; // error: uninitialized message~"an index of `in`" witness.threads.0.thread=32,0,0
}
__global__ void as_branch(float *out) {
  bool is_edge;
  if (threadIdx.x == 0) is_edge = true;
  if (is_edge) out[blockIdx.x * 64 + threadIdx.x] = 0; // error: uninitialized message~decides
}
void run(float *out, const float *in, int *counts, int n) {
  tail<<<(n + 63) / 64, 64>>>(out, in, n);
  discarded<<<(n + 63) / 64, 64>>>(out, in, n);
  idle_lanes<<<4, 64>>>(out, in);
  callers_keep_it_short<<<4, 64>>>(out, in, n);
  never_cleared<<<4, 64>>>(counts, (const int *)in);
  written_if_data_says<<<4, 64>>>(out, counts);
  as_index<<<4, 64>>>(out, in);
  as_branch<<<4, 64>>>(out);
}

__global__ void sum_not_cleared(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum;
  for (int k = 0; k < n; k++) sum += in[k]; // error: uninitialized witness.element=sum
  out[i] = sum;
}
__global__ void array_not_cleared(float *out, const float *in) {
  float sums[4];
  out[blockIdx.x * blockDim.x + threadIdx.x] = sums[2] + in[0]; // error: uninitialized
}
__global__ void set_by_each_mode(float *out, int mode) {
  float value;
  if (mode == 3) value = 1;
  if (mode == 4) value = 2;
  out[blockIdx.x * blockDim.x + threadIdx.x] = value;
}
__global__ void set_in_earlier_trip(float *out, const float *in, int n) {
  float last, sum = 0;
  for (int k = 0; k < n; k++) {
    if (k > 0) sum += last;
    last = in[k];
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}
__global__ void set_by_library(float *out, float angle) {
  float sine, cosine;
  sincosf(angle, &sine, &cosine);
  out[blockIdx.x * blockDim.x + threadIdx.x] = sine * cosine;
}
// Its block may be one warp.
__global__ void block_is_guessed(float *out) {
  float value;
  if (threadIdx.x < 32) value = 1;
  out[blockIdx.x * blockDim.x + threadIdx.x] = value;
}
