// Rows of a constant pitch, whose length only the launch or an argument limits.
// flags: --block 32,8

__global__ void by_grid(float *out) { // kernel: race_free=conditional assumes~"gridDim.x <= 32"
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  out[y * 1024 + x] = x;
}

__global__ void by_guard(float *out, int n) { // kernel: race_free=conditional assumes~"n <= 1024"
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  if (x < n) out[y * 1024 + x] = x;
}

__global__ void by_loop(float *out, int n) { // kernel: race_free=conditional assumes~"n <= 128"
  for (int x = threadIdx.x; x < n; x += 32) out[(blockIdx.x * 8 + threadIdx.y) * 128 + x] = x;
}

// No launch keeps these rows apart.
__global__ void too_narrow(float *out) { // kernel: race_free=no
  out[(blockIdx.y * 8 + threadIdx.y) * 32 + blockIdx.x * 32 + threadIdx.x] = blockIdx.x; // error: race
}

// The pitch is never asked to be small.
__global__ void pitched(float *out, int width, long pitch) { // kernel: race_free=conditional assumes~"the strides of"
  int id = blockIdx.x * 32 + threadIdx.x, packs = (width + 3) / 4, column = id % packs * 4;
  if (column < width) out[(blockIdx.y * 8 + threadIdx.y) * pitch + id / packs * width + column] = id; // warning: uncoalesced
}
