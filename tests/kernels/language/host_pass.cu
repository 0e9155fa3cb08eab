// A compiler reads a file once for the host and once for the device, and only the second sees __CUDA_ARCH__.
#ifdef __CUDA_ARCH__
#define THREADS 32
#else
#define THREADS 64
#endif

__host__ __device__ int side() {
#ifdef __CUDA_ARCH__
  return 1;
#else
  return 96;
#endif
}

__global__ void by_macro(float *out) { // kernel: block=64,1,1
  out[threadIdx.x * (THREADS / 32)] = 0; // store out: stride=4
}

__global__ void by_function(float *out) { // kernel: block=96,1,1 race_free=yes
  out[threadIdx.x * side()] = 0;          // store out: stride=4
}

template <int Step> __global__ void host_only_launch(float *out) { // kernel: block=128,1,1 instance="host_only_launch<1>"
  out[threadIdx.x * Step] = 0;
}

void run(float *out) {
  by_macro<<<1, THREADS>>>(out);
  by_function<<<1, side()>>>(out);
#ifndef __CUDA_ARCH__
  host_only_launch<1><<<1, 128>>>(out);
#endif
}
