// flags: --block 64
__global__ void barrier_under_tail_guard(float *out, int n) { // kernel: race_free=conditional assumes~"n % 64 == 0"
  if (blockIdx.x * 64 + threadIdx.x < n) __syncthreads();    // note: needs-assumption message~"assert `n % 64 == 0`"
}

__global__ void seems_null(float *out, float *spare, int spill) { // kernel: complete=true
  (spill ? spare : out)[threadIdx.x] = 0;
  if (spill) spare[64 + threadIdx.x] = 1; // store spare: stride=4
}

void launch(float *out, int n, int spill) {
  barrier_under_tail_guard<<<(n + 63) / 64, 64>>>(out, n);
  seems_null<<<1, 64>>>(out, nullptr, spill);
}
