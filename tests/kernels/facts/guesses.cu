__global__ void one_axis(float *out) { // kernel: launch=assumed block=256,1,1 race_free=yes
  out[blockIdx.x * blockDim.x + threadIdx.x] = 0;
}

__global__ void flat_number(float *out) { // kernel: block=256,1,1
  out[threadIdx.y * blockDim.x + threadIdx.x] = 0;
}

__global__ void __launch_bounds__(64) bounded(float *out) { out[threadIdx.x] = 0; } // kernel: block=64,1,1

__global__ void tiled(float *out) { // kernel: block=16,16,1
  __shared__ float tile[16][16];
  tile[threadIdx.y][threadIdx.x] = 0;
}

// It would race with 256 threads, so those are a bad guess.
__global__ void one_warp(float *out) { // kernel: block=32,1,1 race_free=conditional
  out[threadIdx.x % 32] = threadIdx.x;
}

__global__ void whatever_the_block(float *out) { // kernel: race_free=no
  out[0] = threadIdx.x;                          // error: race
}

__global__ void chosen(float *out, int n) { out[blockIdx.x * n + threadIdx.x] = 0; } // kernel: launch=source block=64,1,1

void launch(float *out, int blocks, int threads) {
  if (threads == 64) chosen<<<blocks, threads>>>(out, 64);
}
