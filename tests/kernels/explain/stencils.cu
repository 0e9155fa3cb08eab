// flags: --rule uninitialized=off
// Halos, and loads that only look like them.
__global__ void blur(const float *in, float *out, int w, int h) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  if (x >= w || y < 1 || y >= h - 1) return;
  float sum = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -2; dx <= 2; dx++) sum += in[(y + dy) * w + min(max(x + dx, 0), w - 1)];
  // load: index.idioms~"a stencil of 5×3: its halo is 2 on each side along x, 1 on each side along y"
  // load: index.steps.0.amount=1 index.steps.0.clamped=true index.low=0 index.high="w*h - 1"
  out[y * w + x] = sum;
}

__global__ void through_a_tile(const float *in, float *out) {
  __shared__ float tile[10][34];
  int x = threadIdx.x + 1, y = threadIdx.y + 1;
  tile[y][x] = in[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  out[threadIdx.y * 32 + threadIdx.x] = tile[y - 1][x] + tile[y + 1][x] + tile[y][x - 1] + tile[y][x] + tile[y][x + 1];
  // load: count=5 index.idioms~"a stencil of 3×3"
}

__global__ void flat(const float *in, float *out, int w, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n - w || i % w == 0 || i < w) return;
  out[i] = in[i - 1] + in[i] + in[i - w] + in[i + w]; // load: index.idioms~"its halo is 1 along x, 1 on each side across rows"
}

__global__ void two_each(const float *in, float *out) {
  out[threadIdx.x] = in[threadIdx.x] + in[threadIdx.x + 256] + in[threadIdx.x + 8]; // load: index.idioms=
}

void run(float *a, float *b, int w, int h) {
  blur<<<dim3((w + 31) / 32, (h + 7) / 8), dim3(32, 8)>>>(a, b, w, h);
  through_a_tile<<<1, dim3(32, 8)>>>(a, b);
  flat<<<(w * h + 255) / 256, 256>>>(a, b, w, w * h);
  two_each<<<1, 256>>>(a, b);
}

// A column of a tile is 4 steps along y and 1 along x from the next, which makes them no neighbours.
__global__ void columns(float *out) {
  __shared__ float tile[8 * 33];
  const float *column = tile + threadIdx.y * 8 + threadIdx.x;
  out[threadIdx.y * 8 + threadIdx.x] = column[0] + column[33] + column[66]; // load column[33]: index.idioms=
}
void run_columns(float *a) { columns<<<1, dim3(8, 4)>>>(a); }
