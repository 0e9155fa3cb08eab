// Lanes that are neighbours can still be wasteful, and the warning must not blame their distance.
__global__ void narrow_rows(float *image) {
  image[threadIdx.y * 1024 + threadIdx.x] = 0; // warning: uncoalesced message~"several rows, and only 16 B of each"
}

struct Corners { float values[8]; };

__global__ void whole_records(Corners *out) {
  __shared__ Corners staged[64];
  staged[threadIdx.x] = out[0]; // warning: bank-conflict message~"lanes are 32 B apart"
}

void run(float *image, Corners *out) {
  narrow_rows<<<1, dim3(4, 64)>>>(image);
  whole_records<<<1, 64>>>(out);
}
