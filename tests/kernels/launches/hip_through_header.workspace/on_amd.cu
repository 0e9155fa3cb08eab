#include "amd.h"
__global__ void wide(float *out) { out[threadIdx.x * warpSize] = 0; } // warning: uncoalesced message~"lanes are 256 B"
