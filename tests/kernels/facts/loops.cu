// flags: --block 64 --grid 4
__global__ void bumped(float *out, int n) { // kernel: race_free=yes
  float *p = out + blockIdx.x * 64 + threadIdx.x;
  for (int row = 0; row < n; row++)
    for (int k = 0; k < 4; k++, p += 256) *p = 0; // store out: stride=4 unique=yes cost=4/4
  *p = 1;                                         // store out: stride=4 unique=yes
}

__global__ void jumps(float *out, const float *in, int n) { // kernel: race_free=yes
  for (int i = blockIdx.x * 64 + threadIdx.x;; i += 256) {
    if (i >= n) break;
    if (in[i] < 0) continue;
    out[i] = 1; // store: stride=4 unique=yes assumes~"every lane passes"
  }
}

__global__ void tests_last(float *out) { // kernel: race_free=yes
  int k = 0;
  do {
    out[(blockIdx.x * 64 + threadIdx.x) * 2 + k] = k; // store: stride=8 unique=yes
  } while (++k < 2);
}

__global__ void sometimes_bumped(float *out, const float *in, const int *skip, int n) {
  const float *p = in + threadIdx.x;
  for (int k = 0; k < n; k++) {
    if (skip[k]) p += 64;
    out[blockIdx.x * 64 + threadIdx.x] += *p; // load in: stride=4 cost=4/4
  }
}

__global__ void indices_in_registers(float *out) { // kernel: race_free=yes
  int places[4];
  for (int k = 0; k < 4; k++) places[k] = blockIdx.x * 256 + k * 64 + threadIdx.x; // access: count=0
  for (int k = 0; k < 4; k++) out[places[k]] = 0;                                  // store: stride=4 unique=yes count=1
}

__global__ void wraps(float *out, unsigned n) { // kernel: race_free=yes
  unsigned i = blockIdx.x * 64 + threadIdx.x - 1;
  if (i < n) out[i] = 0; // store: stride=4 unique=yes
}

__global__ void narrow_counter(float *out, const float *in) { // kernel: race_free=yes
  int i = blockIdx.x * 64 + threadIdx.x;
  for (short k = 0; k < 8; ++k) out[i] += in[8 * i + k]; // load in: stride=32 unique=yes
}
