// samples.h: small kernels with one known fault each, for tests of all that surrounds the analysis.
#pragma once

// A warning: the load on line 3, at column 12, costs 8 sectors.
#define STRIDED_KERNEL                                                                                                 \
  "__global__ void strided(float *out, const float *in) {\n"                                                           \
  "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"                                                                 \
  "  out[i] = in[i * 2];\n"                                                                                            \
  "}\n"
#define STRIDED_LAUNCH "void run(float *a, float *b) { strided<<<4, 64>>>(a, b); }\n"
#define STRIDED STRIDED_KERNEL STRIDED_LAUNCH

// An error: each thread reads on line 4 what its neighbour writes on line 3.
#define RACY                                                                                                           \
  "__global__ void racy(float *out) {\n"                                                                               \
  "  __shared__ float s[64];\n"                                                                                        \
  "  s[threadIdx.x] = threadIdx.x;\n"                                                                                  \
  "  out[threadIdx.x] = s[threadIdx.x ^ 1];\n"                                                                         \
  "}\n"                                                                                                                \
  "void run_racy(float *a) { racy<<<1, 64>>>(a); }\n"

// A warning: the load on line 6 is a 32-way bank conflict.
#define CONFLICTED                                                                                                     \
  "__global__ void flip(float *out) {\n"                                                                               \
  "  __shared__ float tile[32][32];\n"                                                                                 \
  "  int x = threadIdx.x, y = threadIdx.y;\n"                                                                          \
  "  tile[y][x] = x;\n"                                                                                                \
  "  __syncthreads();\n"                                                                                               \
  "  out[y * 32 + x] = tile[x][y];\n"                                                                                  \
  "}\n"                                                                                                                \
  "void run(float *a) { flip<<<1, dim3(32, 32)>>>(a); }\n"

// Proved. Without the barrier on line 4 it is not, and yet has no witness, since line 5's index is not modelled.
#define ORDERED                                                                                                        \
  "__global__ void ordered(float *out, const float *in) {\n"                                                           \
  "  __shared__ float s[64];\n"                                                                                        \
  "  s[threadIdx.x] = in[threadIdx.x];\n"                                                                              \
  "  __syncthreads();\n"                                                                                               \
  "  out[threadIdx.x] = s[clock() & 63];\n"                                                                            \
  "}\n"                                                                                                                \
  "void run_ordered(float *a, float *b) { ordered<<<1, 64>>>(a, b); }\n"
