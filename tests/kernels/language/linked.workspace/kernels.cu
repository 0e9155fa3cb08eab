// flags: --block 64 --grid 1
#include "helpers.cuh"

__global__ void follows_function(float *out) { // kernel: complete=true race_free=yes
  out[grid::place(threadIdx.x)] = 1; // store: stride=4
}

__global__ void follows_method(float *out) { // kernel: complete=true race_free=yes
  out[Row{32}.at(threadIdx.x)] = 1; // store: stride=4
}

// Both files mean one array.
__global__ void shares_variable(float *out) { // kernel: race_free=no
  table[threadIdx.x] = threadIdx.x; // expect: race
  out[threadIdx.x] = next_entry();
}

__global__ void defined_twice(float *out) { // kernel: complete=false
  out[ambiguous(threadIdx.x)] = 1; // note: not-analysed
}
