// flags: --block 32 --grid 1 --rule uncoalesced=off
#include "a header that is missing.h"

__global__ void undeclared_constant(float *out) { // kernel: complete=true
  out[threadIdx.x * PITCH] = 0;                   // store out: stride=4*PITCH
}

__global__ void unused_unknown_type(float *out, Stream stream) { // kernel: complete=true
  out[threadIdx.x] = 0;
}

__global__ void undeclared_function(float *out) { // kernel: complete=false unknown~"`mystery` is not declared"
  out[threadIdx.x] = mystery(1);                  // note: not-analysed; store out: stride=4
}

__global__ void undeclared_type(Cell *cells) { // kernel: complete=false unknown~"`Cell` is not declared"
  cells[threadIdx.x].mass = 0;                 // note: not-analysed
}

__device__ int broken(int x) { return x +* / 1; } // note: not-analysed

__global__ void calls_broken(int *out) { // kernel: complete=false unknown~broken
  out[threadIdx.x] = broken(1);
}

__global__ void is_broken(int *out) {
  out[threadIdx.x] = = 1; // note: not-analysed
}

template <int N> struct Endless { static const int value = Endless<N + 1>::value; };

__global__ void endless_template(int *out) { // kernel: count=1
  out[threadIdx.x] = Endless<0>::value; // store out: stride=4
}

struct Guard {
  int *flag;
  __device__ ~Guard() { *flag = 0; }
};

__global__ void destructor(int *flag) { // kernel: complete=true
  Guard guard{flag};                    // store flag: size=4
}

struct Mixed { int before; Handle handle; int after; };

__global__ void private_struct(int *out, Mixed mixed) { // kernel: complete=true
  out[threadIdx.x] = mixed.after;
}

__global__ void struct_in_memory(int *out, Mixed *mixed) { // kernel: complete=false unknown~"only partly known"
  out[threadIdx.x] = mixed->before;                        // load mixed: size=4
  out[threadIdx.x] = mixed->after;                         // note: not-analysed
}
