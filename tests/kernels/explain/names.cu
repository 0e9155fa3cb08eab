// Formulas in the user's names, with their steps, bounds, residues and uniformity.
__global__ void product(int m, int n, int k, const float *a, const float *b, float *c) {
  const int row = blockIdx.y * 16 + threadIdx.y;
  const int col = blockIdx.x * 32 + threadIdx.x;
  if (row >= m || col >= n) return;
  float sum = 0;
  for (int i = 0; i < k; i++) {
    sum += a[row * k + i];
    // load: index.formula="k*row + i" index.low=0 index.high="m*k - 1" index.uniform=warp
    // load: index.steps.0.along=threadIdx.y index.steps.0.amount=k index.steps.2.along=i index.steps.2.amount=1
    // load: index.names.0.name=row index.names.0.formula="16*blockIdx.y + threadIdx.y" index.names.0.high="m - 1"
    // load: index.idioms.0.kind=merge index.idioms.0.text~"`row` and `i` (below k)"
    sum *= b[i * n + col]; // load: index.uniform=thread index.steps.0.amount=1 index.steps.1.amount=32
  }
  c[row * n + col] = sum; // store: index.high="n*m - 1" index.unit=4
}

__global__ void split(const float *in, float *out, int pitch) {
  int tid = threadIdx.x;
  out[tid * 4 + 1] = in[tid / 8 * pitch + tid % 8]; // warning: uncoalesced
  // load: index.idioms.0.kind=split index.idioms.0.text~"`tid / 8` and `tid % 8` split `tid` into a tile of 32×8"
  // load: index.steps.0.amount=1 index.steps.0.period=8 index.steps.0.jump="pitch - 7"
  // store: index.modulus=4 index.residue=1 index.low=1 index.high=1021
}

// A variable that is set twice stands for neither value.
__global__ void reassigned(float *out, int skip) {
  int at = threadIdx.x;
  at += 32;
  out[at] = 0; // store: index.formula="threadIdx.x + 32" index.names=
}

// Rows may overlap unless something keeps the column below the pitch.
__global__ void unguarded(const float *in, float *out, int pitch) {
  out[threadIdx.y * 32 + threadIdx.x] = in[threadIdx.y * pitch + threadIdx.x]; // load: index.idioms=
}

__global__ void reduce(float *out) {
  __shared__ float part[256];
  int tid = threadIdx.x;
  part[tid] = tid;
  for (int gap = 128; gap > 0; gap /= 2) {
    __syncthreads();
    if (tid < gap) part[tid] += part[tid + gap];
    // load part[tid + gap]: index.low=1 index.high=255 index.idioms.0.kind=unrolled index.idioms.1=missing
  }
  if (tid == 0) *out = part[0];
}

void run(float *a, float *b, float *c, int m, int n, int k) {
  product<<<dim3((n + 31) / 32, (m + 15) / 16), dim3(32, 16)>>>(m, n, k, a, b, c);
  split<<<1, 256>>>(a, b, n);
  reassigned<<<1, 32>>>(a, n);
  unguarded<<<1, dim3(32, 4)>>>(a, b, n);
  reduce<<<1, 256>>>(a);
}

__global__ void wrapped(const float *in, float *out, unsigned shift) {
  unsigned at = threadIdx.x;
  if (at > 0) out[at] = in[(at - 1) / 2]; // load: index.formula="unsigned(at - 1) / 2"
}
