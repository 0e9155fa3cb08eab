// flags: --block 64
#include "settings.h"

#if __CUDA_ARCH__ >= 1000
__global__ void only_defined_for_newer(float *out) { // kernel: target=sm_100a race_free=no
  out[0] = threadIdx.x; // error: race
}
#endif

__global__ void needs_a_feature(float *out) { // kernel: target=sm_90a race_free=yes
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  out[threadIdx.x] = 1;
#endif
}

__global__ void switched_off(float *out) { // kernel: race_free=unknown unknown~EXPERIMENTAL; note: not-analysed
#ifdef EXPERIMENTAL
  out[0] = threadIdx.x;
#endif
}

__global__ void set_by_a_header(float *out) { // kernel: race_free=conditional assumes~"settings.h"
#ifdef ONE_TOTAL
  out[0] = threadIdx.x;
#else
  out[threadIdx.x] = 1;
#endif
}

LIBRARY_GLOBAL void behind_a_macro(float *out) { out[0] = threadIdx.x; } // note: not-analysed
