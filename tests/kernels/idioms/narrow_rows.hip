// Rows of 64 B fill half a cache line, but their lanes are neighbours already.
// flags: --block 16,16 --grid 1
__global__ void tile(float *out, const float *in) {
  out[threadIdx.y * 1024 + threadIdx.x] = in[threadIdx.y * 1024]; // store: stride=4 cost=4/2; load: stride=0 cost=4/2
}
