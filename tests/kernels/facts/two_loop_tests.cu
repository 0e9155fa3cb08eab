// flags: --block 256
// A loop with two tests ends at the lesser bound, and the next one goes on from there.
__global__ void window(float *out, const float *in, int lead, int rows) {
  float sum = 0;
  int row = 0;
  for (; row < lead && row < rows; row++) sum += in[row * 256 + threadIdx.x];
  for (; row < rows; row++) sum += in[row * 256 + threadIdx.x]; // load: cost=4
  out[threadIdx.x] = sum;
}

__global__ void exact(float *out) {
  int i = 0;
  while (i < threadIdx.x + 32 && i < 4096) i++;
  out[i] = 1; // store: stride=4 cost=4
}
