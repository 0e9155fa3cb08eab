#define UNROLL #pragma unroll
#define UNROLL_BY(count) #pragma unroll count
#define NAME_OF(pragma) #pragma

__global__ void fill(float *out) { // kernel: complete=true race_free=yes
  UNROLL
  for (int i = 0; i < 4; i++) out[i * 32 + threadIdx.x] = 0; // store: stride=4
  UNROLL_BY(2)
  for (int i = 4; i < 8; i++) out[i * 32 + threadIdx.x] = sizeof(NAME_OF(word)); // store: stride=4
}

void launch(float *out) { fill<<<1, 32>>>(out); }
