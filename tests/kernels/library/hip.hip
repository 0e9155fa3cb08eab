__global__ void widths(double4 *out, const float3 *in) { // kernel: complete=true block=256,1,1
  float3 value = in[hipThreadIdx_x] * 2.0f;              // load in: size=12 stride=12
  out[threadIdx.x] = make_double4(value.x, value.y, __shfl_down(value.z, 32), warpSize); // store out: size=32 alignment=32
}

void run() {
  double4 *out;
  float3 *in;
  hipMalloc(&out, 256 * sizeof(double4));
  hipMalloc(&in, 256 * sizeof(float3));
  hipLaunchKernelGGL(HIP_KERNEL_NAME(widths), 1, 256, 0, 0, out, in);
}

__global__ void __launch_bounds__(64) counted_lanes(float *out) { // kernel: complete=true
  out[blockIdx.x * 64 + __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0))] = 0; // store: stride=4
}
