// Code that is not followed may touch any element, so a buffer is not called unique.
__global__ void handed_on(float *out) { // kernel: race_free=unknown; buffer out: unique=unknown
  out[threadIdx.x] = 1;                 // store: unique=conditional assumes~"not analysed"
  finish(out);                          // note: not-analysed
}

void launch(float *out) { handed_on<<<1, 64>>>(out); }
