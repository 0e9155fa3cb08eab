// Indices that are one-to-one for a reason other than their digits.
// flags: --block 256
#define FLAT_INDEX int i = blockIdx.x * 256 + threadIdx.x

__global__ void roll(float *out, int n, int shift) { // kernel: race_free=yes
  FLAT_INDEX;
  if (i < n && shift >= 0) out[(i + shift) % n] = i;
}

__global__ void roll_both_axes(float *out, int height, int width, int shift) { // kernel: race_free=yes
  FLAT_INDEX;
  if (i >= height * width || shift < 0) return;
  out[(i / width + shift) % height * width + (i % width + shift) % width] = i;
}

// One thread too many wraps onto the first.
__global__ void roll_too_far(float *out, int n) { // kernel: race_free=unknown
  FLAT_INDEX;
  if (i <= n) out[(i + 3) % n] = i;
}

__global__ void exchange(float *keys, int distance) { // kernel: race_free=yes
  unsigned i = blockIdx.x * 256 + threadIdx.x, partner = i ^ distance;
  if (partner <= i) return;
  float mine = keys[i];
  keys[i] = keys[partner];
  keys[partner] = mine;
}
