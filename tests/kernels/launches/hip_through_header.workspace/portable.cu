#include "portable.h"
__global__ void narrow(float *out) { out[threadIdx.x * warpSize] = 0; } // warning: uncoalesced message~"lanes are 128 B"
