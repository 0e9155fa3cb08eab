// The product wraps before it is divided, though the index itself would fit.
__global__ void quarters(float4 *x, int pitch) {
  int first = blockIdx.x * pitch / 4; // error: index-overflow message~"gets 0 for 4294967296"
  x[first + (int)threadIdx.x] = make_float4(0, 0, 0, 0);
}

void run(float4 *x) { quarters<<<5000, 32>>>(x, 1 << 20); }
