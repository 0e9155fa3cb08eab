// Nothing launches these, so only a proof for every block makes them `yes`.
__global__ void by_number(float *x, int n) { // kernel: launch=assumed race_free=yes assumes~"any block"
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) x[i] *= 2;
}

__global__ void by_rows(float *x, int width, int height) { // kernel: race_free=yes
  int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column < width && row < height) x[row * width + column] += 1;
}

__global__ void mirrored(float *x) { // kernel: race_free=yes
  extern __shared__ float tile[];
  tile[threadIdx.x] = x[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  x[blockIdx.x * blockDim.x + threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

// Each of these races under some block.
__global__ void fixed_pitch(float *x) { // kernel: race_free=conditional
  x[blockIdx.x * 256 + threadIdx.x] += 1;
}

__global__ void fixed_rows(float *x) { // kernel: race_free=conditional
  x[threadIdx.y * 32 + threadIdx.x] += 1;
}

__global__ void only_when_odd(float *x) { // kernel: race_free=conditional
  x[blockDim.x % 2 ? 0 : threadIdx.x] += 1;
}

__global__ void only_at_the_limit(float *x) { // kernel: race_free=conditional
  x[threadIdx.x % 1023] += 1;
}

__global__ void without_ids(float *x) { // kernel: race_free=conditional
  x[0] += 1;
}

__global__ void row_is_a_warp(float *x) { // kernel: race_free=conditional
  __shared__ float rows[32][33];
  if (threadIdx.x == 0) rows[threadIdx.y][0] = 1;
  __syncwarp();
  x[threadIdx.y * blockDim.x + threadIdx.x] = rows[threadIdx.y][0];
}

__global__ void __launch_bounds__(256) bounded(float *x) { // kernel: race_free=yes
  x[blockIdx.x * 256 + threadIdx.x] += 1;
}

// The host gives the block rows that the kernel does not tell apart.
__global__ void ignores_rows(float *x) { // kernel: race_free=conditional
  x[threadIdx.x] += 1;
}

void run(float *x, int rows) { ignores_rows<<<1, dim3(32, min(rows, 4))>>>(x); }

__global__ void small_tile(float *x) { // kernel: block=64,1,1 race_free=conditional
  __shared__ float tile[64];
  tile[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = tile[0];
}

// A block that is only handed on says nothing of the axis that the kernel never reads; a formula does.
__global__ void handed_on(float *out, int width) { // kernel: race_free=yes
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x < width) out[x] += 1;
}
__global__ void with_rows(float *out, int width) { // kernel: race_free=conditional
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x < width) out[x] += 1;
}
void run_handed_on(float *out, int width, int blocks, dim3 block) {
  handed_on<<<blocks, block>>>(out, width);
  with_rows<<<blocks, dim3(block.x, 256 / block.x)>>>(out, width);
}
