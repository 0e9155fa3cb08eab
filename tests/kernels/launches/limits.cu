#include <algorithm>
#include <cassert>

__global__ void any(int n) {}
__global__ void __launch_bounds__(128) bounded() {}
__global__ void asserts_block(float *x) {
  assert(blockDim.x == 256);
  x[threadIdx.x] = 0;
}
__global__ void asserts_size(float *x, int n) {
  assert(n <= 1024);
  x[threadIdx.x] = 0;
}
__global__ void plain_shared() {}
__global__ void opted_in() {}

void known(float *x) {
  any<<<1, dim3(64, 32)>>>(1);     // error: bad-launch witness.values.threads=2048
  any<<<1, dim3(1, 1, 128)>>>(2);  // error: bad-launch message~"along z"
  any<<<dim3(1, 65536), 32>>>(3);  // error: bad-launch witness.threads.0.block=0,65535,0
  any<<<dim3(100000, 65535), dim3(4, 4, 64)>>>(4);
  bounded<<<1, 256>>>();           // error: bad-launch message~"launch bounds"
  bounded<<<1, 128>>>();
  asserts_block<<<1, 256>>>(x);
  asserts_block<<<1, 128>>>(x);    // error: bad-launch message~"fails the check"
  plain_shared<<<1, 32, 49152>>>();
  plain_shared<<<1, 32, 49153>>>(); // error: bad-launch message~cudaFuncSetAttribute
  opted_in<<<1, 32, 100000>>>();
  opted_in<<<1, 32, 300000>>>();   // error: bad-launch message~232448
}
void set_up() { cudaFuncSetAttribute(opted_in, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000); }

void size_sets_block(int n) { any<<<1, n>>>(n); } // warning: bad-launch witness.values.n=2048
void size_sets_grid(int n) { any<<<dim3(2, n), 32>>>(n); } // warning: bad-launch witness.values.n=65536
void product(int n, int heads) { any<<<dim3(8, n * heads), 32>>>(n); } // warning: bad-launch message~"each size at 256"
__global__ void ignores(int) {}
void unnamed(int n) { ignores<<<dim3(1, n), 32>>>(n); } // warning: bad-launch message~"bounds the size: at"
void size_sets_x(int n) { any<<<n, 32>>>(n); }
void tiles(int n) { any<<<dim3(3, (n + 31) / 32), 32>>>(n); }
void capped(int n) { any<<<dim3(4, std::min(n, 65535)), std::min(n, 1024)>>>(n); }
void capped_by_device(int n, const cudaDeviceProp *device) { any<<<dim3(5, std::min(n, device->maxGridSize[1])), 32>>>(n); }
void checked(int n) {
  if (n <= 1024) any<<<6, n>>>(n);
}
void asserted(float *x, int n) { asserts_size<<<1, n>>>(x, n); }
void callers_shape(dim3 grid, int threads) { any<<<grid, threads>>>(7); }

__global__ void __cluster_dims__(2, 1, 1) paired() {}
__global__ void __cluster_dims__(8, 4, 1) crowded() {}
void clusters() {
  paired<<<4, 32>>>();
  paired<<<5, 64>>>();            // error: bad-launch message~"clusters of 2"
  crowded<<<dim3(8, 4), 32>>>(); // error: bad-launch witness.values.blocks=32
}
