// A launch that only follows a call which never returns is no launch.
#include <exception>

__global__ void stage(float *out) { // kernel: count=1 block=128,1,1
  __shared__ float tile[128];
  tile[threadIdx.x] = 1;
  out[threadIdx.x] = tile[threadIdx.x];
}

void run(float *out, int threads) {
  if (threads > 128) std::terminate();
  switch (threads) {
  case 128: stage<<<1, 128>>>(out); break;
  case 256: stage<<<1, 256>>>(out); break;
  }
}
