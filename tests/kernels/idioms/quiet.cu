// Idioms that look wasteful or racy one access at a time. None may raise a warning.
// flags: --block 256
struct Particle {
  float x, y, z, vx, vy, vz, mass, charge, age, spin;
};

__global__ void one_lane_per_warp(float *out, const float *in) { // kernel: race_free=yes
  __shared__ float partial[8];
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = in[blockIdx.x]; // store: unique=yes cost=1/1
  __syncthreads();
  out[blockIdx.x * 256 + threadIdx.x] = partial[0]; // load: stride=0 unique=no cost=1/1
}

__global__ void triples(float *out, const float *p, const float *q) { // kernel: race_free=yes
  int i = blockIdx.x * 256 + threadIdx.x;
  float sum = p[3 * i] + p[3 * i + 1] + p[3 * i + 2]; // load: cost=12/4 count=3
  for (int k = 0; k < 8; k++) sum += q[8 * i + k];    // load: cost=32/4
  out[i] = sum;
}

__global__ void all_fields(float *out, const Particle *all) {
  const Particle &p = all[blockIdx.x * 256 + threadIdx.x];
  out[blockIdx.x * 256 + threadIdx.x] = p.x + p.y + p.z + p.vx + p.vy + p.vz + p.mass + p.charge + p.age + p.spin;
  // load: stride=40 count=10
}

__global__ void flag(bool *done) { // kernel: race_free=yes
  *done = true;                    // note: same-value-write; store: unique=no
}

__global__ void increment(float *y, int n, int incy) { // kernel: race_free=conditional assumes~"incy >= 1"
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i < n) y[i * incy] = i; // store: stride=4*incy
}

__global__ void scatter(float *out, const int *to) { // kernel: race_free=conditional
  int i = blockIdx.x * 256 + threadIdx.x;
  out[to[i]] = i; // store: stride=null cost=null unique=conditional unknown~"comes from `to`"
}

__global__ void early_return(float *out, int n) { // kernel: race_free=yes
  __shared__ float tile[256];
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i >= n) return;
  tile[threadIdx.x] = i;
  __syncthreads();
  out[i] = tile[0];
}

__global__ void last_block(float *partial, unsigned *ticket, float *total) { // kernel: race_free=conditional assumes~"starts at 0"
  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = blockIdx.x;
    __threadfence();
    is_last = atomicInc(ticket, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (is_last && threadIdx.x < gridDim.x) total[threadIdx.x] = partial[threadIdx.x];
}

__global__ void lock(int *mutex, float *sum) { // kernel: race_free=unknown
  if (threadIdx.x) return;
  while (atomicCAS(mutex, 0, 1) != 0) {}
  *sum += blockIdx.x;
  __threadfence();
  atomicExch(mutex, 0);
}

__global__ void retry(int *most, const int *in) { // kernel: race_free=yes
  int seen = *most, expected;
  do {
    expected = seen;
    seen = atomicCAS(most, expected, max(expected, in[blockIdx.x * 256 + threadIdx.x]));
  } while (seen != expected);
}

struct Packed {
  short scale, values[16];
};

__global__ void records(float *out, const char *bytes) {
  const Packed *all = (const Packed *)bytes + blockIdx.x * 1024;
  float sum = 0;
  for (int k = 0; k < 8; k++) sum += all[threadIdx.x / 2].values[2 * k + threadIdx.x % 2];
  out[blockIdx.x * 256 + threadIdx.x] = all[threadIdx.x / 2].scale * sum; // load: cost=16/2
}

__global__ void run_time_distance(float *out, const float *in, int bits) {
  int i = blockIdx.x * 256 + threadIdx.x;
  out[i] = in[(i >> bits << bits) * 4 + i % (1 << bits)]; // load: space=global
}

__global__ void polls(int *arrived, volatile int *flag) { // kernel: race_free=unknown
  if (threadIdx.x) return;
  atomicAdd(arrived, 1);
  if (blockIdx.x == 0) *flag = 1;
  while (__ldcg(arrived) != gridDim.x) __threadfence();
  while (!*flag) {}
}

// Rows of 33 are enough if the callers keep `n` small.
__global__ void own_rows(float *out, int n) { // kernel: race_free=unknown
  extern __shared__ float rows[][33];
  for (int k = 0; k < n; k++) rows[threadIdx.x][k] = threadIdx.x;
}
