// Whether each guard is needed.
__global__ void rounded_up(float *out, const int *flags, int n, int mode) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 1; // store: index.guards.0.condition="i < n" index.guards.0.need=tail
  if (i >= n) return;
  if (threadIdx.x < 256) out[i] = 2; // store: index.guards.1.need=always-true
  if (i < n + 1) out[i] = 3;         // store: index.guards.1.need=always-true
  if (i % 2 == 0) out[i] = 4;        // store: index.guards.1.need=needed
  if (i > 0) out[i] = 5;             // store: index.guards.1.need=edges
  if (n > 0 && mode) out[i] = 6;     // store: index.guards.1.need=uniform index.guards.2.condition="mode != 0"
  if (flags[i] > 0) out[i] = 7;      // store: index.guards.1.need=data
}

__global__ void exact(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 1; // store: index.guards.0.need=always-true
}

// Nothing says how many blocks there are.
__global__ void __launch_bounds__(128) never_launched(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 1; // store: index.guards.0.need=tail-if-grid-fits
}

// Twice the blocks that the data needs: half of them fail the guard.
__global__ void too_many(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 1; // store: index.guards.0.need=needed
}

// A loop's own test is no guard.
__global__ void by_tiles(float *out, int n) {
  for (int start = 0; start < n; start += 128) {
    if (start + (int)threadIdx.x < n) out[start + threadIdx.x] = 1; // store: index.guards.0.need=tail index.guards.1=missing
  }
}

void run(float *out, int *flags, int n, int mode) {
  rounded_up<<<(n + 255) / 256, 256>>>(out, flags, n, mode);
  exact<<<n / 256, 256>>>(out, n);
  too_many<<<(n + 127) / 128, 256>>>(out, n);
  by_tiles<<<1, 128>>>(out, n);
}

// Only an inner block fails it, and the remainder of a signed number is written as the user wrote it.
__global__ void triangle(float *out, int shift) {
  int at = blockIdx.x - shift;
  if (blockIdx.x >= blockIdx.y && at % 3 == 1) out[(blockIdx.y * 8 + blockIdx.x) * 32 + threadIdx.x] = 1;
  // store: index.guards.0.need=needed index.guards.1.condition~"at % 3"
}
void run_triangle(float *out, int shift) { triangle<<<dim3(8, 8), 32>>>(out, shift); }
