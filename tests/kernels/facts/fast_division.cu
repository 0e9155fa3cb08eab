// flags: --block 128
__device__ unsigned quotient(unsigned n, uint3 by) { return (__umulhi(n, by.x) + n) >> by.y; }
__device__ unsigned rest(unsigned n, uint3 by) { return n - quotient(n, by) * by.z; }

__global__ void by_argument(float *out, uint3 width) { // kernel: race_free=yes
  unsigned i = blockIdx.x * 128 + threadIdx.x;
  out[quotient(i, width) * width.z + rest(i, width)] = 0; // store: stride=4 unique=yes
}

__global__ void by_constant(float *out) { // kernel: race_free=yes
  unsigned i = blockIdx.x * 128 + threadIdx.x;
  uint3 width = {1431655766, 7, 96};
  out[quotient(i, width) * 128 + rest(i, width)] = 0; // store: stride=4 unique=yes
}
