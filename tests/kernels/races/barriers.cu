// flags: --block 128 --grid 1
__global__ void tree(float *out, int n) { // kernel: race_free=yes
  __shared__ float sums[128];
  int i = threadIdx.x;
  sums[i] = out[i];
  __syncthreads();
  for (int gap = 64; gap > 0; gap >>= 1) {
    if (i < gap) sums[i] += sums[i + gap];
    __syncthreads();
  }
  for (int gap = n / 2; gap > 0; gap /= 2) {
    if (i < gap) out[i] += out[i + gap];
    __syncthreads();
  }
}

__global__ void scan_in_place(float *out) { // kernel: race_free=no
  __shared__ float sums[128];
  for (int step = 1; step < 128; step *= 2) {
    if (threadIdx.x >= step) sums[threadIdx.x] += sums[threadIdx.x - step]; // error: race witness.element=sums[31]
    __syncthreads();
  }
}

__global__ void double_buffer(float *out, const float *in, int n) { // kernel: race_free=yes
  __shared__ float tiles[2][128];
  int side = 0;
  for (int k = 0; k < n; k++, side ^= 1) {
    tiles[side][threadIdx.x] = in[k * 128 + threadIdx.x];
    __syncthreads();
    out[threadIdx.x] += tiles[side][127 - threadIdx.x];
  }
}

__global__ void swapped_pointers(float *out, int n) { // kernel: race_free=yes
  __shared__ float a[128], b[128];
  float *from = a, *to = b;
  for (int k = 0; k < n; k++) {
    to[threadIdx.x] = from[127 - threadIdx.x];
    __syncthreads();
    float *old = from;
    from = to;
    to = old;
  }
}

__global__ void single_buffer(float *out, const float *in, int n) { // kernel: race_free=no
  __shared__ float tile[128];
  for (int k = 0; k < n; k++) {
    tile[threadIdx.x] = in[k * 128 + threadIdx.x]; // error: race witness.values.k=1
    __syncthreads();
    out[threadIdx.x] += tile[127 - threadIdx.x];
  }
}

__global__ void after_the_last_trip(float *out) { // kernel: race_free=no
  __shared__ float tile[128];
  for (int k = 0; k < 20; k++) {
    __syncthreads();
    tile[threadIdx.x] = k;
  }
  out[threadIdx.x] = tile[127 - threadIdx.x]; // error: race
}

__global__ void within_warps(float *out) { // kernel: race_free=yes
  __shared__ float tile[128];
  tile[threadIdx.x] = 1;
  __syncwarp();
  out[threadIdx.x] = tile[threadIdx.x ^ 31];
}

__global__ void beyond_warps(float *out) { // kernel: race_free=no
  __shared__ float tile[128];
  tile[threadIdx.x] = 1;
  __syncwarp();
  out[threadIdx.x] = tile[threadIdx.x ^ 32]; // error: race
}

__global__ void shuffle_orders_nothing(float *out) { // kernel: race_free=no
  __shared__ float tile[128];
  tile[threadIdx.x] = 1;
  float other = __shfl_xor_sync(~0u, out[threadIdx.x], 1);
  out[threadIdx.x] = other + tile[threadIdx.x ^ 1]; // error: race
}

__global__ void optional_barrier(float *out, bool careful) { // kernel: race_free=unknown
  __shared__ float tile[128];
  tile[threadIdx.x] = 1;
  if (careful) __syncthreads();
  out[threadIdx.x] = tile[127 - threadIdx.x]; // note: needs-assumption
}

// What a null pointer would read is no reason for threads to disagree.
__global__ void optional_limit(float *out, const float *limits, int offset) { // kernel: race_free=yes
  const float *limit = nullptr;
  if (limits) limit = limits + offset;
  float bound = 1;
  if (limit) bound = limit[blockIdx.x];
  if (bound > 0) __syncthreads();
  out[blockIdx.x * 64 + threadIdx.x] = bound;
}
__global__ void optional_limits(float *out, const float *limits, int offset) { // kernel: race_free=unknown
  const float *limit = nullptr;
  if (limits) limit = limits + offset;
  float bound = 1;
  if (limit) bound = limit[threadIdx.x];
  if (bound == 7) __syncthreads();
  out[blockIdx.x * 64 + threadIdx.x] = bound;
}
void run_optional(float *out, const float *limits, int offset) {
  optional_limit<<<4, 64>>>(out, limits, offset);
  optional_limits<<<4, 64>>>(out, limits, offset);
}
