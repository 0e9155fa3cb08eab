// flags: --block 64 --grid 1
__global__ void own_rows(char *out, const char *in, int n) { // kernel: complete=true race_free=yes
  memcpy(out + threadIdx.x * n, in, n); // store: cost=null
}

__global__ void one_row(char *out, int n) { // kernel: complete=true race_free=no
  memset(out, threadIdx.x, n); // error: race
}

// What is copied over an index leaves it unknown.
__global__ void overwritten_index(float *out, const char *in, int n) { // kernel: complete=true race_free=unknown
  int i = threadIdx.x;
  memcpy(&i, in + 4 * threadIdx.x, n);
  out[i] = threadIdx.x; // store: stride=null
}

__global__ void macro_sized_reduction(float *out) { // kernel: complete=true
  typedef cub::BlockReduce<float, THREADS_FROM_THE_BUILD> Reduce;
  __shared__ typename Reduce::TempStorage storage;
  float sum = Reduce(storage).Sum(1.0f);
  if (threadIdx.x == 0) *out = sum;
}
