// Where the limit on work cuts launches, no instance is proved, and a finding says so.
#define FOUR(x) x x x x
__global__ void fill(int *out, int *order, int mode) { // kernel: race_free=unknown; note: not-analysed message~"of its 12 launches"
  // some kernel: block=1,1,1 unknown~"past the limit"
  __shared__ int row[64];
  FOUR(FOUR(FOUR(row[threadIdx.x] += 1;))) // error: uninitialized
  if (mode && order[threadIdx.x]) __syncthreads(); // note: needs-assumption
  out[threadIdx.x] = row[threadIdx.x];
}

void launch_many(int *out, int *order) {
  fill<<<1, 1>>>(out, order, 0);
  fill<<<1, 2>>>(out, order, 1);
  fill<<<1, 3>>>(out, order, 1);
  fill<<<1, 4>>>(out, order, 1);
  fill<<<1, 5>>>(out, order, 1);
  fill<<<1, 6>>>(out, order, 1);
  fill<<<1, 7>>>(out, order, 1);
  fill<<<1, 8>>>(out, order, 1);
  fill<<<1, 9>>>(out, order, 1);
  fill<<<1, 10>>>(out, order, 1);
  fill<<<1, 11>>>(out, order, 1);
  fill<<<1, 12>>>(out, order, 1);
}
