// Checks can rule out a launch, or the block that would be guessed.
template <int ROWS> __global__ void clear_rows(float *out, int rows) { // kernel: count=1 instance="clear_rows<2>" race_free=yes
  for (int row = 0; row < ROWS; row++) out[row * 32 + threadIdx.x] = rows - row;
}

void run(float *out, int rows) {
  if (rows > 3) return;
  if (rows >= 2) clear_rows<2><<<1, 32>>>(out, rows);
  if (rows >= 5) clear_rows<5><<<1, 32>>>(out, rows);
}

__global__ void long_row(float *out, int length) { // kernel: block=1024,1,1 race_free=yes
  assert(length > 512 && length <= blockDim.x);
  if (threadIdx.x < length) out[blockIdx.x * length + threadIdx.x] = threadIdx.x;
}
