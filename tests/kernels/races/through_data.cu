__global__ void counts(int *bins, const int *keys, int n) { // kernel: race_free=no
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) bins[keys[i]]++; // error: race message~"keys["
}
__global__ void weighs(float *bins, const unsigned char *pixels, const float *weights) { // kernel: race_free=no
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  bins[pixels[i]] += weights[i]; // error: race
}
__global__ void counts_floats(int *bins, const float *x) { // kernel: race_free=no
  bins[(int)(x[blockIdx.x * blockDim.x + threadIdx.x] * 1000)] += 1; // error: race
}
__global__ void counts_flags(int *total, const int *flags) { // kernel: race_free=no
  if (flags[blockIdx.x * blockDim.x + threadIdx.x]) *total += 1; // error: race
}
__global__ void relaxes(float *x, const int *neighbours, int n) { // kernel: race_free=no
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = x[neighbours[i]] / 2; // error: race message~"neighbours["
}
__global__ void scatters(float *out, const int *order, const float *in) { // kernel: race_free=conditional
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[order[i]] += in[i];
}
__global__ void one_colour(float *x, const int *neighbours, const int *colours, int colour) { // kernel: race_free=unknown
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (colours[i] == colour) x[i] = x[neighbours[i]] / 2;
}
__global__ void appends(float *x, const int *sources, int used) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[used + i] = x[sources[i]];
}
__global__ void own_bins(int *bins, const unsigned char *pixels) { // kernel: race_free=yes
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  bins[i * 256 + pixels[i]]++;
}
void run(int *a, const int *b, const int *c, float *x, const float *y, const unsigned char *bytes, int n) {
  counts<<<(n + 63) / 64, 64>>>(a, b, n);
  weighs<<<4, 64>>>(x, bytes, y);
  counts_floats<<<4, 64>>>(a, y);
  counts_flags<<<4, 64>>>(a, b);
  relaxes<<<(n + 63) / 64, 64>>>(x, b, n);
  scatters<<<4, 64>>>(x, b, y);
  one_colour<<<4, 64>>>(x, b, c, n);
  appends<<<4, 64>>>(x, b, n);
  own_bins<<<4, 64>>>(a, bytes);
}

__global__ void sorts(int *keys) { // kernel: race_free=no
  __shared__ int row[128];
  int t = threadIdx.x;
  row[t] = keys[t];
  row[t + 64] = keys[t + 64];
  __syncthreads();
  int low = row[t], high = row[t + 64];
  if (low > high) row[t] = high;
  keys[t] = row[t ^ 1]; // error: race
}
void sort(int *keys) { sorts<<<1, 64>>>(keys); }
