// Writes scaled copies of a vector, through two staging buffers and bulk stores.
#include <cstdint>
#include <cstdlib>

constexpr int kThreads = 256, kPerThread = 8, kTile = kThreads * kPerThread;

__device__ inline uint32_t smem_addr(const void* p) { return static_cast<uint32_t>(__cvta_generic_to_shared(p)); }
__device__ inline void bulk_store(void* dst, const void* src, int bytes) {
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;"
               ::"l"(dst), "r"(smem_addr(src)), "r"(bytes) : "memory");
}
__device__ inline void bulk_commit() { asm volatile("cp.async.bulk.commit_group;" ::: "memory"); }
template <int N>
__device__ inline void bulk_wait_read() { asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(N) : "memory"); }
__device__ inline void fence_proxy_async() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

__global__ void outer_product(const float* in, float* out, int copies) { // kernel: complete=true race_free=yes
  __shared__ __align__(128) float staging[2][kTile];
  float v[kPerThread];
  for (int i = 0; i < kPerThread; ++i) v[i] = in[blockIdx.x * kTile + i * kThreads + threadIdx.x];
  for (int c = 0; c < copies; ++c) {
    float* buffer = staging[c & 1];
    if (threadIdx.x == 0) bulk_wait_read<1>();
    __syncthreads();
    for (int i = 0; i < kPerThread; ++i) buffer[i * kThreads + threadIdx.x] = v[i] * (c + 1);
    fence_proxy_async();
    __syncthreads();
    if (threadIdx.x == 0) {
      bulk_store(out + (c * gridDim.x + blockIdx.x) * kTile, buffer, kTile * sizeof(float));
      bulk_commit();
    }
  }
  if (threadIdx.x == 0) bulk_wait_read<0>();
}

int main(int argc, char** argv) {
  const int blocks = 128, copies = argc > 1 ? atoi(argv[1]) : 12;
  float *in, *out;
  cudaMalloc(&in, blocks * kTile * sizeof(float));
  cudaMalloc(&out, copies * blocks * kTile * sizeof(float));
  outer_product<<<blocks, kThreads>>>(in, out, copies);
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
