// flags: --rule uninitialized=off --block 32,8 --grid 1
__global__ void tiles(float *out) {
  __shared__ float plain[32][32], padded[32][33], swizzled[32][32];
  int x = threadIdx.x, y = threadIdx.y;
  plain[x][y] = 0;        // store: stride=128 cost=32/1 unique=yes; warning: bank-conflict message~"32-way"
  padded[x][y] = 0;       // store: stride=132 cost=1/1 unique=yes
  swizzled[x][y ^ x] = 0; // store: stride=varies cost=1/1 unique=yes
  __syncthreads();
  out[y * 32 + x] = plain[0][y]; // load: stride=0 cost=1/1 unique=no
}

__global__ void wide(float4 *out) {
  __shared__ float4 quads[256];
  int i = threadIdx.y * 32 + threadIdx.x;
  quads[i] = out[i]; // store: cost=4/4
  __syncthreads();
  out[i] = quads[i / 2]; // load: cost=2/2
}

__global__ void fused(float *out) {
  __shared__ float rows[2048], odd[2048];
  float sum = 0;
  for (int k = 0; k < 4; k++) sum += rows[threadIdx.x * 4 + k];        // load: cost=4/4 assumes~"fuses"
  sum += rows[threadIdx.x * 2] + rows[threadIdx.x * 2 + 1];           // load: cost=2/2 count=2
  for (int k = 0; k < 4; k++) sum += odd[threadIdx.x * 4 + k + 1];     // load: cost=4/1; warning: bank-conflict
#pragma unroll 1
  for (int k = 0; k < 4; k++) sum += rows[threadIdx.x * 4 + k];        // load: cost=4/1; warning: bank-conflict
  out[threadIdx.y * 32 + threadIdx.x] = sum;
}

__global__ void run_time_pitch(float *out, int pitch) {
  extern __shared__ float tile[];
  out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x * pitch]; // load: stride=4*pitch cost=32/1
}

__global__ void two_runs_of_four(float *out) {
  __shared__ __align__(16) float row[256];
  float sum = 0;
  for (int i = 0; i < 8; i++) sum += row[threadIdx.x % 32 * 4 + i / 4 * 128 + i % 4]; // load: cost=4/4 assumes~"fuses"
}
