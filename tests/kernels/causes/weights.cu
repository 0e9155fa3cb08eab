// A cost is a warning if its cause wastes a tenth of the kernel's traffic, and a note below that.
// flags: --block 256 --grid 4
__global__ void prologue(float *out, const float *scale, const float *in) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float sum = scale[32 * i]; // note: uncoalesced message~"3% of this kernel's global traffic is wasted here"
  for (int k = 0; k < 100; k++) sum += in[k * 4096 + 2 * i]; // warning: uncoalesced message~"48% of this kernel's global traffic" weight=0.4785
  out[i] = sum;
}

// A gather has no cost, but it is traffic all the same.
__global__ void beside_a_gather(float *out, const float *scale, const float *in, const int *from) {
  int i = blockIdx.x * 256 + threadIdx.x, at = from[i];
  float sum = scale[32 * i]; // note: uncoalesced
  for (int k = 0; k < 100; k++) sum += in[at + 4096 * k];
  out[i] = sum;
}

// Each sector is fetched once, and a request looks up 16 lines, as many as its ideal has sectors.
__global__ void next_trips(float *out, const float4 *in) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < 4; k++) {
    float4 v = in[4 * i + k]; // note: uncoalesced message~"the warp's next accesses use the rest" weight=null
    sum += v.x + v.y + v.z + v.w;
  }
  out[i] = sum;
}

__global__ void own_row(float *out, const float *in, int n) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; k++) sum += in[i * n + k]; // warning: uncoalesced message~"(assuming that n is large)"
  out[i] = sum;
}

// No buffer wastes a tenth, but the one index does.
__global__ void many_buffers(float *out, float *a, float *b, float *c, const float *in) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < 60; k++) sum += in[k * 1024 + i];
  a[8 * i] = sum; // warning: uncoalesced same_cause.0.line=42 same_cause.1.line=43
  b[8 * i] = sum; // warning: uncoalesced
  c[8 * i] = sum; // warning: uncoalesced
}

// No guess at the sizes passes the test before the costliest access.
__global__ void window(float *out, int width) {
  __shared__ float line[4096];
  line[threadIdx.x] = 1;
  __syncthreads();
  float sum = 0;
  if (threadIdx.x >= width && threadIdx.x < 256 - width)
    for (int k = 0; k < width; k++) sum += line[(16 * threadIdx.x + k) % 4096]; // warning: bank-conflict
  out[blockIdx.x * 256 + threadIdx.x] = sum;
}

// Twice the ideal has to waste a fifth.
__global__ void mild(float *out, const float *a, const float *b) {
  int i = blockIdx.x * 256 + threadIdx.x;
  out[i] = a[2 * i] + b[i] + b[i + 1024] + b[i + 2048]; // note: uncoalesced weight=0.1667
}

// The lanes are neighbours, and every other one is idle.
__global__ void idle_lanes(float *out) {
  if (threadIdx.x % 2) out[blockIdx.x * 256 + threadIdx.x] = 0; // note: uncoalesced weight=null
}
