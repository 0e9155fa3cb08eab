// flags: --block 32 --grid 4
__global__ void always(float4 *out, const float *in) {
  out[blockIdx.x * 32 + threadIdx.x] = *(const float4 *)(in + 4 * threadIdx.x + 2); // error: misaligned; load: alignment=8
}

__global__ void by_pitch(float4 *out, const float *in, int pitch) {
  out[blockIdx.x * 32 + threadIdx.x] = ((const float4 *)(in + blockIdx.x * pitch))[threadIdx.x];
  // note: needs-assumption; load: alignment=4
}

__global__ void asserted(float4 *out, const float *in, int pitch) {
  assert(pitch % 4 == 0);
  out[blockIdx.x * 32 + threadIdx.x] = ((const float4 *)(in + blockIdx.x * pitch))[threadIdx.x]; // load: alignment=16
}

// A size that is merely small may still be a round one.
__global__ void small_pitch(float4 *out, const float *in, int pitch) {
  assert(pitch < 128);
  if (threadIdx.x < pitch) out[blockIdx.x * 32 + threadIdx.x] = ((const float4 *)(in + blockIdx.x * pitch))[threadIdx.x];
  // note: needs-assumption
}
