// flags: --block 64 --grid 4
__global__ void shuffled(float *a, float *b, const float *c, const int *rows) { // kernel: race_free=yes
  int i = blockIdx.x * 64 + threadIdx.x, lane = threadIdx.x % 32;
  a[__shfl_xor_sync(~0u, i, 1)] = c[__shfl_down_sync(~0u, i, 1)];
  // store: stride=varies cost=4/4 unique=yes; load: stride=varies unique=no
  b[i] = c[__shfl_sync(~0u, rows[i], 0) * 32 + lane]; // load c: stride=4 cost=4/4
  b[i] += c[__shfl_up_sync(~0u, i, 1, 8)];            // load c: unique=no cost=4/4
}

__global__ void compacted(float *out) { // kernel: race_free=yes
  int lane = threadIdx.x % 32, first = blockIdx.x * 64 + threadIdx.x - lane;
  unsigned odd = __ballot_sync(~0u, lane % 2);
  if (lane % 2) out[first + __popc(odd & ((1u << lane) - 1))] = 0; // store: cost=2/2 unique=yes
}

__global__ void counted(float *out, const float *in) {
  int count = __reduce_add_sync(~0u, threadIdx.x % 2);
  out[blockIdx.x * 64 + threadIdx.x] = in[count * 2 + threadIdx.x]; // load: stride=4 cost=4/4
}
