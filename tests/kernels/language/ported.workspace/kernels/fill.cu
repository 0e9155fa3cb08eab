// Of two headers that are equally near, one that is a deeper copy of the other gives way.
#include "steps.h"

__global__ void fill(float *out) {
  out[threadIdx.x * STEP] = 0; // store: stride=4
}
