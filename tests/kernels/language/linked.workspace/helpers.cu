#include "helpers.cuh"

__device__ float table[128];

__device__ int place(int i) { return 0; }

namespace grid {
__device__ int place(float i) { return 0; }
__device__ int place(int i) { return i + 32; }
} // namespace grid

__device__ int Row::at(int i) const { return first + i; }

__device__ float next_entry() { return table[threadIdx.x + 1]; } // expect: race
