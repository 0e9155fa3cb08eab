// flags: --rule uncoalesced=off
template <int STEP> __global__ void classic(float *out) { // kernel: instance="classic<2>" block=128,1,1 grid=1,1,1
  out[hipThreadIdx_x * STEP] = 0;                         // store out: stride=8
}

// The status is a constant, but the allocation behind it must still happen.
__global__ void allocated(float *out) { // kernel: complete=true block=64,1,1
  out[threadIdx.x] = 0;                 // store out: stride=4
}

int main() {
  float *out{};
  const hipError_t status = hipMalloc(&out, 1024);
  if (status != hipSuccess) return 1;
  hipLaunchKernelGGL(classic<2>, dim3(1), dim3(128), 0, 0, out);
  allocated<<<1, 64>>>(out);
}
