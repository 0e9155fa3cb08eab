// flags: --block 128 --grid 2
__global__ void waves(float *out, const float *in) { // kernel: race_free=yes
  __shared__ float tile[256];
  int i = blockIdx.x * 128 + threadIdx.x;
  tile[threadIdx.x] = in[i]; // load: cost=2/2; store: cost=2/2
  // The lanes of a wave run in step, so a neighbour's element is there without a barrier.
  out[i] = tile[threadIdx.x ^ 1];
}

__global__ void across_waves(float *out) { // kernel: race_free=no
  __shared__ float tile[128];
  tile[threadIdx.x] = threadIdx.x;
  out[blockIdx.x * 128 + threadIdx.x] = tile[threadIdx.x ^ 64]; // error: race
}

__global__ void shuffled(float *out) { // kernel: race_free=yes
  out[__shfl_xor(blockIdx.x * 128 + threadIdx.x, 32)] = 0; // store: stride=varies unique=yes cost=2/2
}

__global__ void tolerated(float4 *out, const float *in) {
  int i = blockIdx.x * 128 + threadIdx.x;
  out[i] = *(const float4 *)(in + 4 * i + 1); // warning: misaligned
}
