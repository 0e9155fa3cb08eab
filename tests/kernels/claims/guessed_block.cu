// No launch is in sight, so the kernel's own arrays say how large the block is.
__global__ void warp_sums(float *out, const float *in) { // kernel: race_free=no
  __shared__ float sums[32];
  float sum = in[threadIdx.x];
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum; // expect: race
  if (threadIdx.x < 32) out[threadIdx.x] = threadIdx.x < blockDim.x / 32 ? sums[threadIdx.x] : 0; // expect: race
}

__global__ void warp_barrier_for_a_block(float *data) { // kernel: block=128,1,1 race_free=no
  __shared__ float staged[128];
  staged[threadIdx.x] = data[threadIdx.x]; // expect: race
  __syncwarp();
  data[threadIdx.x] = staged[(threadIdx.x + 1) % blockDim.x]; // expect: race
}

__global__ void written_for_one_warp(float *data) { // kernel: block=32,1,1 race_free=conditional
  __shared__ float staged[256];
  for (int i = threadIdx.x; i < 256; i += 32) staged[i] = data[i];
  __syncwarp();
  data[threadIdx.x] = staged[255 - threadIdx.x];
}

// It overlaps only for elements of 4 bytes, which is a guess.
template <class T> __global__ void by_element_size(T *data) { // kernel: race_free=unknown
  for (int i = 0; i < (sizeof(T) == 4 ? 12 : 8); i++) data[threadIdx.x * 8 + i] = T(threadIdx.x); // warning: uncoalesced
}
