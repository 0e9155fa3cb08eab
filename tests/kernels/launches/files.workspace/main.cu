#include "kernels.h"

int main() {
  float *out;
  cudaMalloc(&out, 4096);
  declared<<<1, 96>>>(out, 3);
  run_wrapped(out, 192);
}
