// flags: --block 64 --grid 2
__global__ void neighbours(float *out, const float *a, const float *b, const float *c, const float *d, int pitch) {
  int i = blockIdx.x * 64 + threadIdx.x;
  float sum = a[4 * i]; // note: vectorizable message~"4 neighbouring loads" message~"is proved"
  sum += a[4 * i + 1] + a[4 * i + 2] + a[4 * i + 3]; // note: vectorizable count=3 message~"part of a wider one"
  for (int k = 0; k < 2; k++) sum += b[2 * i + k]; // note: vectorizable message~"one of 8 B"
  sum += c[blockIdx.x * pitch + 2 * threadIdx.x];  // note: vectorizable message~"not proved"
  sum += c[blockIdx.x * pitch + 2 * threadIdx.x + 1]; // note: vectorizable
  out[i] = sum + d[2 * i + 1] + d[2 * i + 2];
}
