// A thread's tile of the result, stored by unrolled loops: far too many pairs to prove one by one.
// flags: --rule uncoalesced=off
#define EACH_OF_TILE _Pragma("unroll") for (int m = 0; m < 8; m++) _Pragma("unroll") for (int k = 0; k < 8; k++)

__global__ void guarded(float *c, int rows, int n) { // kernel: race_free=yes
  int row = blockIdx.y * 128 + threadIdx.y * 8, column = blockIdx.x * 128 + threadIdx.x * 8;
  float sums[8][8] = {};
  EACH_OF_TILE sums[m][k] = row * m + k;
  EACH_OF_TILE if (row + m < rows && column + k < n) c[(row + m) * n + column + k] = sums[m][k];
}

// The guard is that of the loads, which keeps no store within its row.
__global__ void guarded_elsewhere(float *c, int rows, int n) { // kernel: race_free=conditional assumes~"n % 128 == 0"
  int row = blockIdx.y * 128 + threadIdx.y * 8, column = blockIdx.x * 128 + threadIdx.x * 8;
  if (blockIdx.x * 128 + (threadIdx.y * 16 + threadIdx.x) % 32 * 4 >= n) return;
  float sums[8][8] = {};
  EACH_OF_TILE sums[m][k] = row * m + k;
  EACH_OF_TILE if (k % 2 == 0) *(float2 *)&c[(row + m) * n + column + k] = make_float2(sums[m][k], sums[m][k + 1]);
}

// Only the last column of one tile meets the first of the next.
__global__ void overlapping(float *c) { // kernel: race_free=no
  int row = blockIdx.y * 128 + threadIdx.y * 8, column = blockIdx.x * 128 + threadIdx.x * 7;
  float sums[8][8] = {};
  EACH_OF_TILE sums[m][k] = row * m + k;
  EACH_OF_TILE c[(row + m) * 4096 + column + k] = sums[m][k]; // error: race
}

void run(float *c, int rows, int n) {
  dim3 grid((n + 127) / 128, (rows + 127) / 128), block(16, 16);
  guarded<<<grid, block>>>(c, rows, n);
  guarded_elsewhere<<<grid, block>>>(c, rows, n);
  overlapping<<<dim3(32, 32), block>>>(c);
}
