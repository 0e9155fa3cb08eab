// A check that the size fits 32 bits does not make the indices wrap.
__global__ void shift_points(unsigned count, float *points) { // kernel: race_free=yes
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  points[i * 3] += 1; // store: stride=12
  points[i * 3 + 1] += 2;
  points[i * 3 + 2] += 3;
}

void run(long count, float *points) {
  assert(count <= 4294967295);
  shift_points<<<(unsigned(count) + 255) / 256, 256>>>(count, points);
}

// Nor does a cap on the grid.
__global__ void shift_rows(unsigned rows, float *points) { // kernel: race_free=yes
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= rows) return;
  points[i * 2] += 1; // store: stride=8
  points[i * 2 + 1] += 2;
}

void run_capped(long rows, float *points) { shift_rows<<<min((rows + 255) / 256, 2147483647L), 256>>>(rows, points); }
