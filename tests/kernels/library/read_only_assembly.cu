// A load through the read-only cache gives every thread the same, as one written in C does.
__global__ void rows(const unsigned *lengths, float *out) { // kernel: race_free=yes
  __shared__ float staged[64];
  unsigned length;
  asm("ld.global.nc.b32 %0, [%1];" : "=r"(length) : "l"(lengths + blockIdx.x));
  float sum = 0;
  for (unsigned i = 0; i < length; i++) {
    staged[threadIdx.x] = i;
    __syncthreads();
    sum += staged[63 - threadIdx.x];
    __syncthreads();
  }
  out[blockIdx.x * 64 + threadIdx.x] = sum;
}

void launch(unsigned *lengths, float *out) { rows<<<8, 64>>>(lengths, out); }
