// flags: --block 128 --grid 8
__global__ void constant(float *a, const double *b, const char *c) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  a[i] = 0;            // store: stride=4 alignment=4 unique=yes cost=4/4
  float x = b[1023 - i]; // load: stride=-8 alignment=8 cost=8/8
  x += c[i + 1];       // load: stride=1 alignment=1 cost=2/1
  x += b[blockIdx.x];  // load: stride=0 unique=no cost=1/1
  a[2048 + 16 * i] = x; // store: stride=64 alignment=64 cost=32/4; warning: uncoalesced message~"64 B apart"
}

__global__ void symbolic(float *out, const float *in, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  for (int col = 0; col < cols; col++)
    out[col * rows + row] = in[row * cols + col]; // warning: uncoalesced message~"4*cols" message~"the loop over `col`"
  // store: stride=4 unique=yes; load: stride=4*cols cost=32/4 unique=yes assumes~"cols"
}

__global__ void split(float *out, const float *in, int width, int pitch) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i / width * width + i % width];   // load: stride=4 unique=yes
  out[i] += in[i / width * pitch + i % width];  // load in: stride=4 assumes~"multiples of 32"
  out[i] += in[i / 4];                          // load in: stride=varies cost=1/1 unique=no
  out[i] += in[i ^ 1];                          // load in: stride=varies cost=4/4 unique=yes
  out[i] += in[min(i, 1000)];                   // load in: stride=varies unique=no
}

__global__ void guarded(float *out) {
  if (threadIdx.x % 8 == 0) out[blockIdx.x * 256 + threadIdx.x * 2] = 0; // warning: uncoalesced
  // store: alignment=64 cost=4/1 unique=yes
}

struct Triple {
  float x, y, z;
};

__global__ void pieces(Triple *to, const Triple *from, float4 *wide) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  to[i] = from[i];                     // access: size=12 stride=12 cost=12/4 cost.requests=3
  wide[i] = make_float4(0, 0, 0, 0);   // store: size=16 alignment=16 cost=16/16 cost.requests=1
}
