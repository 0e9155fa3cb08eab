// Reverses 64 values, and forgets the barrier. docs/architecture.md follows it through every stage.
__global__ void reverse(float *data) {
  __shared__ float tile[64];
  int t = threadIdx.x;
  tile[t] = data[t];
  data[t] = tile[63 - t];
}

void run(float *data) { reverse<<<1, 64>>>(data); }
