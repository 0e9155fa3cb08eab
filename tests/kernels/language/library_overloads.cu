// flags: --block 32 --grid 1 --rule uncoalesced=off
// The toolkit's types and the results of its functions pick the overload that they pick under nvcc.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__device__ int kind(float) { return 1; }
__device__ int kind(half) { return 2; }
__device__ int kind(__nv_bfloat16) { return 3; }
__device__ int kind(float4) { return 4; }
__device__ int kind(int) { return 5; }
__device__ int kind(unsigned) { return 6; }
__device__ int kind(half2) { return 7; }
__device__ int kind(double) { return 8; }

__global__ void kinds(char (*out)[256], const half *h, const __nv_bfloat16 *b, const half2 *pairs) {
  // kernel: complete=true
  out[0][threadIdx.x * kind(*h)] = 0;                        // store out: stride=2
  out[1][threadIdx.x * kind(*b)] = 0;                        // store out: stride=3
  out[2][threadIdx.x * kind(make_float4(0, 0, 0, 0))] = 0;   // store out: stride=4
  out[3][threadIdx.x * kind(threadIdx.x)] = 0;               // store out: stride=6
  out[4][threadIdx.x * kind(warpSize)] = 0;                  // store out: stride=5
  out[5][threadIdx.x * kind(pairs[0] + pairs[1])] = 0;       // store out: stride=7
  out[6][threadIdx.x * kind(h[0] * h[1])] = 0;               // store out: stride=2
  out[7][threadIdx.x * kind(min(1u, 2))] = 0;                // store out: stride=6
  out[8][threadIdx.x * kind(sqrt(1.f))] = 0;                 // store out: stride=1
  out[9][threadIdx.x * kind(max(1.f, 2.0))] = 0;             // store out: stride=8
  out[10][threadIdx.x * kind(__shfl_sync(~0u, 1.f, 0))] = 0; // store out: stride=1
}
