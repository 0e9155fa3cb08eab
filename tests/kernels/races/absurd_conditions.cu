// A condition that no ordinary size meets would make a verdict that says nothing.

// `256 / min(width, 256) >= 256` holds for rows of one element only.
__global__ void packed_rows(float *out, int width, int rows) { // kernel: race_free=unknown
  int lanes = min(width, (int)blockDim.x), each = blockDim.x / lanes;
  int row = blockIdx.x * each + threadIdx.x / lanes;
  if (row >= rows) return;
  for (int i = threadIdx.x % lanes; i < width; i += lanes) out[row * width + i] = i + threadIdx.x;
}
