// Every launch is analysed, so the one bad step among many is found.
__global__ void fill(float *out, int step) { // kernel: count=12; some kernel: race_free=no; some kernel: race_free=yes
  out[threadIdx.x / step] = threadIdx.x;     // error: race
}

void launch_many(float *out) {
  fill<<<1, 1>>>(out, 1);
  fill<<<1, 2>>>(out, 1);
  fill<<<1, 3>>>(out, 1);
  fill<<<1, 4>>>(out, 1);
  fill<<<1, 5>>>(out, 1);
  fill<<<1, 6>>>(out, 1);
  fill<<<1, 7>>>(out, 1);
  fill<<<1, 8>>>(out, 1);
  fill<<<1, 9>>>(out, 1);
  fill<<<1, 10>>>(out, 2);
  fill<<<1, 11>>>(out, 1);
  fill<<<1, 12>>>(out, 1);
}
