// flags: --block 64 --grid 1
// Whichever buffer the flag picks, all threads add to its first element.
__global__ void either(float *even, float *odd, int phase) { // kernel: race_free=no
  float *sum = phase ? odd : even;
  sum[0] += threadIdx.x; // error: race
}

// Only one choice races.
__global__ void only_one(float *all, float *each, int is_split) { // kernel: race_free=conditional
  float *sum = is_split ? each + threadIdx.x : all;
  sum[0] += threadIdx.x;
}
