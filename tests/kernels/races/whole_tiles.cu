// Without a guard, the last tile of a row runs into the next row unless the tiles fill it exactly.
__global__ void clear(float *c, int n) { // kernel: race_free=conditional assumes~"n % 64 == 0"
  int row = blockIdx.y * 16 + threadIdx.y, column = blockIdx.x * 64 + threadIdx.x;
  c[row * n + column] = row;
  c[row * n + column + 32] = row;
}

void run(float *c, int m, int n) { clear<<<dim3((n + 63) / 64, m / 16), dim3(32, 16)>>>(c, n); }
