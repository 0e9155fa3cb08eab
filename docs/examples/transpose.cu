// Two ways to transpose a square matrix, each with one slow access.
constexpr int TILE = 32;

__global__ void transpose_direct(float *out, const float *in, int n) {
  int x = blockIdx.x * TILE + threadIdx.x;
  int y = blockIdx.y * TILE + threadIdx.y;
  if (x < n && y < n) out[x * n + y] = in[y * n + x];
}

__global__ void transpose_tiled(float *out, const float *in, int n) {
  __shared__ float tile[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
  tile[ty][tx] = in[(top + ty) * n + left + tx];
  __syncthreads();
  out[(left + ty) * n + top + tx] = tile[tx][ty];
}

void transpose_both(float *out, const float *in) {
  const int n = 1024;
  dim3 block(TILE, TILE), grid(n / TILE, n / TILE);
  transpose_direct<<<grid, block>>>(out, in, n);
  transpose_tiled<<<grid, block>>>(out, in, n);
}
