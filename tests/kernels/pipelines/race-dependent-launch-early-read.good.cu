// Two kernels that overlap through programmatic dependent launch: row sums, then a gain per row.
constexpr int kThreads = 128;

__device__ inline void launch_dependents() { asm volatile("griddepcontrol.launch_dependents;"); }
__device__ inline void wait_for_previous_grid() { asm volatile("griddepcontrol.wait;" ::: "memory"); }

__global__ void row_sums(const float* in, float* sums, int cols) { // kernel: complete=true race_free=yes
  launch_dependents();
  const int row = blockIdx.x * kThreads + threadIdx.x, rows = gridDim.x * kThreads;
  float acc = 0;
  for (int c = 0; c < cols; ++c) acc += in[c * rows + row];
  sums[row] = acc;
}

__global__ void apply_gain(const float* sums, const float* gains, float* out) { // kernel: complete=true race_free=yes
  const int row = blockIdx.x * kThreads + threadIdx.x;
  const float gain = gains[row];
  wait_for_previous_grid();
  const float sum = sums[row];
  out[row] = sum * gain;
}

int main() {
  const int blocks = 16, rows = blocks * kThreads, cols = 512;
  float *in, *sums, *gains, *out;
  cudaMalloc(&in, rows * cols * sizeof(float));
  cudaMalloc(&sums, rows * sizeof(float));
  cudaMalloc(&gains, rows * sizeof(float));
  cudaMalloc(&out, rows * sizeof(float));
  cudaLaunchAttribute overlap;
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t config = {};
  config.gridDim = blocks;
  config.blockDim = kThreads;
  config.attrs = &overlap;
  config.numAttrs = 1;
  row_sums<<<blocks, kThreads>>>(in, sums, cols);
  cudaLaunchKernelEx(&config, apply_gain, sums, gains, out);
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
