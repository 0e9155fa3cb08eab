// A report that leaves launches out says how many.
__global__ void fill(float *out, int step) { // kernel: assumes~"not analysed: 2 of 10"
  out[threadIdx.x * step] = 0;
}

void launch_many(float *out) {
  fill<<<1, 1>>>(out, 1);
  fill<<<1, 1>>>(out, 2);
  fill<<<1, 1>>>(out, 3);
  fill<<<1, 1>>>(out, 4);
  fill<<<1, 1>>>(out, 5);
  fill<<<1, 1>>>(out, 6);
  fill<<<1, 1>>>(out, 7);
  fill<<<1, 1>>>(out, 8);
  fill<<<1, 1>>>(out, 9);
  fill<<<1, 1>>>(out, 10);
}
