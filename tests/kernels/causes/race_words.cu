// A race is told in the names that its lines use.
// flags: --block 64 --grid 1
__global__ void aliased(float *out) {
  __shared__ float memory[128];
  float *sums = memory + 64;
  sums[threadIdx.x] = 1;
  out[threadIdx.x] = sums[threadIdx.x ^ 1]; // error: race message="thread 0 reads `sums[threadIdx.x ^ 1]`, which is memory[65], here while thread 1 writes it as `sums[threadIdx.x]` at line 6"
}

__global__ void two_trips(float *out) {
  for (int m = 0; m < 100; m++) out[threadIdx.x + m] = threadIdx.x; // error: race message~" for the second access)"
}
