// Atomics, asynchronous copies, ldmatrix and constant loads, one to a kernel; the table beside this file holds what
// each cost on a GPU.
#include <cuda_runtime.h>

__constant__ float table[1024];

__global__ void global_atomic_t(int *data, int *sink) {
  unsigned t = threadIdx.x;
  sink[t] = atomicExch(&data[t], t);
}

__global__ void shared_atomic_t(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int tile[1024];
  sink[t] = atomicExch(&tile[t], t);
}

__global__ void constant_t(int *data, int *sink) {
  unsigned t = threadIdx.x;
  sink[t] = table[(t) + (t >> 8)];
}

__global__ void global_atomic_same(int *data, int *sink) {
  unsigned t = threadIdx.x;
  sink[t] = atomicExch(&data[0], t);
}

__global__ void shared_atomic_same(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int tile[1024];
  sink[t] = atomicExch(&tile[0], t);
}

__global__ void global_atomic_pairs(int *data, int *sink) {
  unsigned t = threadIdx.x;
  sink[t] = atomicExch(&data[t / 2], t);
}

__global__ void shared_atomic_pairs(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int tile[1024];
  sink[t] = atomicExch(&tile[t / 2], t);
}

__global__ void constant_pairs(int *data, int *sink) {
  unsigned t = threadIdx.x;
  sink[t] = table[(t / 2) + (t >> 8)];
}

__global__ void global_atomic_by2(int *data, int *sink) {
  unsigned t = threadIdx.x;
  sink[t] = atomicExch(&data[t * 2], t);
}

__global__ void shared_atomic_by2(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int tile[1024];
  sink[t] = atomicExch(&tile[t * 2], t);
}

__global__ void constant_by2(int *data, int *sink) {
  unsigned t = threadIdx.x;
  sink[t] = table[(t * 2) + (t >> 8)];
}

__global__ void global_atomic_by8(int *data, int *sink) {
  unsigned t = threadIdx.x;
  sink[t] = atomicExch(&data[t * 8], t);
}

__global__ void shared_atomic_by8(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int tile[1024];
  sink[t] = atomicExch(&tile[t * 8], t);
}

__global__ void constant_by8(int *data, int *sink) {
  unsigned t = threadIdx.x;
  sink[t] = table[(t * 8) + (t >> 8)];
}

__global__ void global_atomic_by32(int *data, int *sink) {
  unsigned t = threadIdx.x;
  sink[t] = atomicExch(&data[t * 32], t);
}

__global__ void shared_atomic_by32(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int tile[1024];
  sink[t] = atomicExch(&tile[t * 32], t);
}

__global__ void constant_by32(int *data, int *sink) {
  unsigned t = threadIdx.x;
  sink[t] = table[(t * 32) + (t >> 8)];
}

__global__ void global_atomic_mod4(int *data, int *sink) {
  unsigned t = threadIdx.x;
  sink[t] = atomicExch(&data[t % 4], t);
}

__global__ void shared_atomic_mod4(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int tile[1024];
  sink[t] = atomicExch(&tile[t % 4], t);
}

__global__ void constant_mod4(int *data, int *sink) {
  unsigned t = threadIdx.x;
  sink[t] = table[(t % 4) + (t >> 8)];
}

__global__ void global_atomic_mod4by32(int *data, int *sink) {
  unsigned t = threadIdx.x;
  sink[t] = atomicExch(&data[t % 4 * 32], t);
}

__global__ void shared_atomic_mod4by32(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int tile[1024];
  sink[t] = atomicExch(&tile[t % 4 * 32], t);
}

__global__ void constant_mod4by32(int *data, int *sink) {
  unsigned t = threadIdx.x;
  sink[t] = table[(t % 4 * 32) + (t >> 8)];
}

__global__ void ldmatrix_x4_t(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int4 tile[512];
  int a = 0, b = 0, c = 0, d = 0;
  unsigned row = __cvta_generic_to_shared(&tile[t]);
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : "+r"(a), "+r"(b), "+r"(c), "+r"(d) : "r"(row));
  sink[t] = a + b + c + d;
}

__global__ void ldmatrix_x1_t(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int4 tile[512];
  int a = 0, b = 0, c = 0, d = 0;
  unsigned row = __cvta_generic_to_shared(&tile[t]);
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%4];" : "+r"(a), "+r"(b), "+r"(c), "+r"(d) : "r"(row));
  sink[t] = a + b + c + d;
}

__global__ void ldmatrix_x4_same(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int4 tile[512];
  int a = 0, b = 0, c = 0, d = 0;
  unsigned row = __cvta_generic_to_shared(&tile[0]);
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : "+r"(a), "+r"(b), "+r"(c), "+r"(d) : "r"(row));
  sink[t] = a + b + c + d;
}

__global__ void ldmatrix_x4_pairs(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int4 tile[512];
  int a = 0, b = 0, c = 0, d = 0;
  unsigned row = __cvta_generic_to_shared(&tile[t / 2]);
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : "+r"(a), "+r"(b), "+r"(c), "+r"(d) : "r"(row));
  sink[t] = a + b + c + d;
}

__global__ void ldmatrix_x4_by2(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int4 tile[512];
  int a = 0, b = 0, c = 0, d = 0;
  unsigned row = __cvta_generic_to_shared(&tile[t * 2]);
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : "+r"(a), "+r"(b), "+r"(c), "+r"(d) : "r"(row));
  sink[t] = a + b + c + d;
}

__global__ void ldmatrix_x4_by4(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int4 tile[512];
  int a = 0, b = 0, c = 0, d = 0;
  unsigned row = __cvta_generic_to_shared(&tile[t * 4]);
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : "+r"(a), "+r"(b), "+r"(c), "+r"(d) : "r"(row));
  sink[t] = a + b + c + d;
}

__global__ void ldmatrix_x4_by8(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int4 tile[512];
  int a = 0, b = 0, c = 0, d = 0;
  unsigned row = __cvta_generic_to_shared(&tile[t * 8]);
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : "+r"(a), "+r"(b), "+r"(c), "+r"(d) : "r"(row));
  sink[t] = a + b + c + d;
}

__global__ void ldmatrix_x1_by8(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int4 tile[512];
  int a = 0, b = 0, c = 0, d = 0;
  unsigned row = __cvta_generic_to_shared(&tile[t * 8]);
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%4];" : "+r"(a), "+r"(b), "+r"(c), "+r"(d) : "r"(row));
  sink[t] = a + b + c + d;
}

__global__ void ldmatrix_x4_by9(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int4 tile[512];
  int a = 0, b = 0, c = 0, d = 0;
  unsigned row = __cvta_generic_to_shared(&tile[t * 9]);
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : "+r"(a), "+r"(b), "+r"(c), "+r"(d) : "r"(row));
  sink[t] = a + b + c + d;
}

__global__ void copy_16_t(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int4 tile[512];
  unsigned to = __cvta_generic_to_shared(&tile[t]);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"((int4 *)data + t));
  asm volatile("cp.async.wait_all;");
}

__global__ void copy_4_t(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int tile[512];
  unsigned to = __cvta_generic_to_shared(&tile[t]);
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(to), "l"((int *)data + t));
  asm volatile("cp.async.wait_all;");
}

__global__ void copy_16_by2(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int4 tile[512];
  unsigned to = __cvta_generic_to_shared(&tile[t * 2]);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"((int4 *)data + t));
  asm volatile("cp.async.wait_all;");
}

__global__ void copy_4_by2(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int tile[512];
  unsigned to = __cvta_generic_to_shared(&tile[t * 2]);
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(to), "l"((int *)data + t));
  asm volatile("cp.async.wait_all;");
}

__global__ void copy_16_by4(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int4 tile[512];
  unsigned to = __cvta_generic_to_shared(&tile[t * 4]);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"((int4 *)data + t));
  asm volatile("cp.async.wait_all;");
}

__global__ void copy_4_by4(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int tile[512];
  unsigned to = __cvta_generic_to_shared(&tile[t * 4]);
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(to), "l"((int *)data + t));
  asm volatile("cp.async.wait_all;");
}

__global__ void copy_16_by8(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int4 tile[512];
  unsigned to = __cvta_generic_to_shared(&tile[t * 8]);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"((int4 *)data + t));
  asm volatile("cp.async.wait_all;");
}

__global__ void copy_4_by8(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int tile[512];
  unsigned to = __cvta_generic_to_shared(&tile[t * 8]);
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(to), "l"((int *)data + t));
  asm volatile("cp.async.wait_all;");
}

__global__ void copy_16_by9(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int4 tile[512];
  unsigned to = __cvta_generic_to_shared(&tile[t * 9]);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"((int4 *)data + t));
  asm volatile("cp.async.wait_all;");
}

__global__ void copy_4_by9(int *data, int *sink) {
  unsigned t = threadIdx.x;
  __shared__ __align__(256) int tile[512];
  unsigned to = __cvta_generic_to_shared(&tile[t * 9]);
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(to), "l"((int *)data + t));
  asm volatile("cp.async.wait_all;");
}

int main() {
  int *data, *sink;
  cudaMalloc(&data, 65536);
  cudaMalloc(&sink, 65536);
  global_atomic_t<<<1, 32>>>(data, sink);
  shared_atomic_t<<<1, 32>>>(data, sink);
  constant_t<<<1, 32>>>(data, sink);
  global_atomic_same<<<1, 32>>>(data, sink);
  shared_atomic_same<<<1, 32>>>(data, sink);
  global_atomic_pairs<<<1, 32>>>(data, sink);
  shared_atomic_pairs<<<1, 32>>>(data, sink);
  constant_pairs<<<1, 32>>>(data, sink);
  global_atomic_by2<<<1, 32>>>(data, sink);
  shared_atomic_by2<<<1, 32>>>(data, sink);
  constant_by2<<<1, 32>>>(data, sink);
  global_atomic_by8<<<1, 32>>>(data, sink);
  shared_atomic_by8<<<1, 32>>>(data, sink);
  constant_by8<<<1, 32>>>(data, sink);
  global_atomic_by32<<<1, 32>>>(data, sink);
  shared_atomic_by32<<<1, 32>>>(data, sink);
  constant_by32<<<1, 32>>>(data, sink);
  global_atomic_mod4<<<1, 32>>>(data, sink);
  shared_atomic_mod4<<<1, 32>>>(data, sink);
  constant_mod4<<<1, 32>>>(data, sink);
  global_atomic_mod4by32<<<1, 32>>>(data, sink);
  shared_atomic_mod4by32<<<1, 32>>>(data, sink);
  constant_mod4by32<<<1, 32>>>(data, sink);
  ldmatrix_x4_t<<<1, 32>>>(data, sink);
  ldmatrix_x1_t<<<1, 32>>>(data, sink);
  ldmatrix_x4_same<<<1, 32>>>(data, sink);
  ldmatrix_x4_pairs<<<1, 32>>>(data, sink);
  ldmatrix_x4_by2<<<1, 32>>>(data, sink);
  ldmatrix_x4_by4<<<1, 32>>>(data, sink);
  ldmatrix_x4_by8<<<1, 32>>>(data, sink);
  ldmatrix_x1_by8<<<1, 32>>>(data, sink);
  ldmatrix_x4_by9<<<1, 32>>>(data, sink);
  copy_16_t<<<1, 32>>>(data, sink);
  copy_4_t<<<1, 32>>>(data, sink);
  copy_16_by2<<<1, 32>>>(data, sink);
  copy_4_by2<<<1, 32>>>(data, sink);
  copy_16_by4<<<1, 32>>>(data, sink);
  copy_4_by4<<<1, 32>>>(data, sink);
  copy_16_by8<<<1, 32>>>(data, sink);
  copy_4_by8<<<1, 32>>>(data, sink);
  copy_16_by9<<<1, 32>>>(data, sink);
  copy_4_by9<<<1, 32>>>(data, sink);
  return cudaDeviceSynchronize() != cudaSuccess;
}
