// No run from the start gets to these races: the way there is too long, or depends on data.
__device__ float settle(float *cell, const float *in, int rounds) {
  for (int round = 0; round < rounds; round++) {
    if (threadIdx.x == 0) *cell = *cell * 0.5f + in[round];
    __syncthreads();
    float value = *cell;
    __syncthreads();
    if (value < 0.001f) return value;
  }
  return 1;
}

__global__ void after_a_search(float *out, const float *in, const int *modes, int rounds) { // kernel: race_free=no
  __shared__ float cell, total;
  if (threadIdx.x == 0) cell = 1;
  __syncthreads();
  float found = settle(&cell, in, rounds);
  if (modes[blockIdx.x] != 12345) return;
  if (threadIdx.x == 0) total = found;
  out[blockIdx.x * 256 + threadIdx.x] = total; // error: race
}

__global__ void with_its_barrier(float *out, const float *in, const int *modes, int rounds) {
  __shared__ float cell, total;
  if (threadIdx.x == 0) cell = 1;
  __syncthreads();
  float found = settle(&cell, in, rounds);
  if (modes[blockIdx.x] != 12345) return;
  if (threadIdx.x == 0) total = found;
  __syncthreads();
  out[blockIdx.x * 256 + threadIdx.x] = total;
}

// The two tests need not hold together, so neither is taken to.
__global__ void under_two_tests(float *out, const int *modes) { // kernel: race_free=unknown
  __shared__ float total;
  if (modes[0] == 12345 && threadIdx.x == 0) total = 1;
  if (modes[1] == 54321) out[blockIdx.x * 256 + threadIdx.x] = total;
}

__global__ void after_the_last_trip(float *out, const float *in, int rows, int batches) { // kernel: race_free=no
  __shared__ float parts[256], sums[32];
  if (threadIdx.x < 32) sums[threadIdx.x] = 0;
  for (int row = blockIdx.x; row < rows * batches; row += gridDim.x * 16) {
    __syncthreads();
    parts[threadIdx.x] = in[row * 256 + threadIdx.x];
    __syncthreads();
    if (threadIdx.x < 32) sums[threadIdx.x] += parts[threadIdx.x + 32];
  }
  out[blockIdx.x * 256 + threadIdx.x] = sums[threadIdx.x % 32]; // error: race
}

// The second matrix exists only if the total is a multiple of the others' product.
__global__ void second_matrix(float *out, const float *in, int total, int rows, int columns) { // kernel: race_free=no
  __shared__ float tile[256];
  for (int matrix = 0; matrix < total / (rows * columns); matrix++) {
    tile[threadIdx.x] = in[matrix * 256 + threadIdx.x]; // error: race
    __syncthreads();
    out[matrix * 256 + threadIdx.x] = tile[255 - threadIdx.x];
  }
}

void run(float *out, const float *in, const int *modes, int n, int a, int b, int c) {
  after_a_search<<<n, 256>>>(out, in, modes, a);
  with_its_barrier<<<n, 256>>>(out, in, modes, a);
  under_two_tests<<<n, 256>>>(out, modes);
  after_the_last_trip<<<n, 256>>>(out, in, a, b);
  second_matrix<<<1, 256>>>(out, in, a, b, c);
}

// One trip covers 16,384 elements, which is more than any size that a run would pick.
__global__ void second_chunk(float *out, const float *in, int n) { // kernel: race_free=no
  __shared__ float tile[256];
  for (int start = 0; start < n; start += 16384) {
    tile[threadIdx.x] = in[start + threadIdx.x]; // error: race
    __syncthreads();
    out[start + threadIdx.x] = tile[255 - threadIdx.x];
  }
}

__global__ void loss_then_gradient(float *logits, float *losses, const int *targets, int classes) { // kernel: race_free=no
  float *row = logits + blockIdx.x * classes;
  if (threadIdx.x == 0) losses[blockIdx.x] = row[targets[gridDim.x * classes + blockIdx.x]];
  for (int i = threadIdx.x; i < classes; i += 256) row[i] = i; // expect: race
}

void run_more(float *out, float *in, const int *targets, int rows, int n) {
  second_chunk<<<1, 256>>>(out, in, n);
  loss_then_gradient<<<rows, 256>>>(out, in, targets, n);
}
