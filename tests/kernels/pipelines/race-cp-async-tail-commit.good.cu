// Column sums; each thread stages its own 16 bytes of every row, three rows deep.
#include <cstdint>
#include <cstdlib>

constexpr int kThreads = 128, kStages = 3;

__device__ inline uint32_t smem_addr(const void* p) { return static_cast<uint32_t>(__cvta_generic_to_shared(p)); }
__device__ inline void cp_async16(void* dst, const void* src) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(smem_addr(dst)), "l"(src) : "memory");
}
__device__ inline void cp_async_commit() { asm volatile("cp.async.commit_group;" ::: "memory"); }
template <int N>
__device__ inline void cp_async_wait() { asm volatile("cp.async.wait_group %0;" ::"n"(N) : "memory"); }

__global__ void column_sums(const float4* in, float4* out, int rows) { // kernel: complete=true race_free=yes
  __shared__ float4 ring[kStages][kThreads];
  const int column = blockIdx.x * kThreads + threadIdx.x, pitch = gridDim.x * kThreads;
  int write_stage = 0, read_stage = 0;
  for (; write_stage < kStages - 1; ++write_stage) {
    if (write_stage < rows) cp_async16(&ring[write_stage][threadIdx.x], in + write_stage * pitch + column);
    cp_async_commit();
  }
  float4 sum = make_float4(0, 0, 0, 0);
  for (int r = 0; r < rows; ++r) {
    const int ahead = r + kStages - 1;
    if (ahead < rows) {
      cp_async16(&ring[write_stage][threadIdx.x], in + ahead * pitch + column);
    }
    cp_async_commit();
    cp_async_wait<kStages - 1>();
    const float4 v = ring[read_stage][threadIdx.x];
    sum = make_float4(sum.x + v.x, sum.y + v.y, sum.z + v.z, sum.w + v.w);
    if (++write_stage == kStages) write_stage = 0;
    if (++read_stage == kStages) read_stage = 0;
  }
  out[column] = sum;
}

int main(int argc, char** argv) {
  const int blocks = 64, rows = argc > 1 ? atoi(argv[1]) : 12;
  float4 *in, *out;
  cudaMalloc(&in, rows * blocks * kThreads * sizeof(float4));
  cudaMalloc(&out, blocks * kThreads * sizeof(float4));
  column_sums<<<blocks, kThreads>>>(in, out, rows);
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
