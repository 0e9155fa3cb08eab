// flags: --block 32 --grid 1
__constant__ float weights[64];

__global__ void constant_memory(float *out, int k) {
  out[threadIdx.x] = weights[k & 63];       // load: space=constant cost=1/1
  out[threadIdx.x] += weights[threadIdx.x]; // load weights: space=constant cost=32/1
}

__global__ void local_memory(float *out, const int *picks) {
  float kept[8], spilled[8];
  for (int k = 0; k < 8; k++) kept[k] = k;    // access: count=0
  for (int k = 0; k < 8; k++) spilled[k] = k; // store: space=local cost=4/4
  out[threadIdx.x] = kept[3] + spilled[threadIdx.x % 8]; // load: space=local unique=yes cost=32/4 count=1
}
