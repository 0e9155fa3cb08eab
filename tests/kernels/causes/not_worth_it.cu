// Waste that no change to the kernel would win back is a note.
// flags: --block 256 --grid 4
__global__ void one_column(float *out, const float *matrix, int n, int column) {
  int row = blockIdx.x * 256 + threadIdx.x;
  if (row < n) out[row] = matrix[row * n + column]; // note: uncoalesced message~"one element of each row" weight=null
}
__global__ void every_column(float *out, const float *matrix, int n) {
  int row = threadIdx.x, column = blockIdx.x;
  if (row < n) out[column * n + row] = matrix[row * n + column]; // warning: uncoalesced
}
__global__ void diagonal(float *matrix, int n) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i < n) matrix[i * n + i] = 1; // note: uncoalesced message~"one element of each row"
}
__global__ void packed_diagonal(float *triangle) {
  int i = blockIdx.x * 256 + threadIdx.x;
  triangle[(i + 1) * (i + 2) / 2 - 1] = 1; // note: uncoalesced message~"one element of each row"
}
__global__ void both_edges(float *field) {
  int row = blockIdx.x * 256 + threadIdx.x;
  field[row * 1026] = 0;        // note: uncoalesced message~"one element of each row"
  field[row * 1026 + 1025] = 0; // note: uncoalesced
}
__global__ void plain_stride(float *out) {
  out[32 * (blockIdx.x * 256 + threadIdx.x)] = 0; // warning: uncoalesced
}

__global__ void long_arithmetic(float *out, const float *in) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float x = in[16 * i]; // note: uncoalesced message~"78% of this kernel's global traffic"
  for (int k = 0; k < 1000; k++) x = sinf(x) + 0.5f * x;
  out[i] = x;
}
__global__ void short_arithmetic(float *out, const float *in) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float x = in[16 * i]; // warning: uncoalesced
  for (int k = 0; k < 10; k++) x = sinf(x) + 0.5f * x;
  out[i] = x;
}

// The first loop has the longer bound, but it stops at a whole word.
__global__ void head_and_body(int *out, const unsigned char *bytes, const int *words, int n) {
  int i = blockIdx.x * 256 + threadIdx.x, sum = 0;
  for (int k = 1; k < n && k % 4; k++) sum += bytes[i * n + k];  // note: uncoalesced
  for (int k = 0; k < n / 16; k++) sum += words[i * n + k]; // warning: uncoalesced
  out[i] = sum;
}

// Every other element: a quarter of the traffic, which hides behind the rest.
__global__ void mild(float *out, const float *a, const float *b) {
  int i = blockIdx.x * 256 + threadIdx.x;
  out[i] = a[2 * i] + b[i]; // note: uncoalesced message~"25% of"
}

__global__ void resampled(float *out, const float *in, unsigned from, unsigned to) {
  unsigned i = blockIdx.x * 256 + threadIdx.x;
  if (i < to) out[i] = in[(unsigned)(1.0f * (from - 1) * i / (to - 1))];
}
