// Calls that wait for other threads, and what they order.
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <mma.h>
namespace cg = cooperative_groups;
using namespace nvcuda;

typedef wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> Left;
typedef wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> Right;
typedef wmma::fragment<wmma::accumulator, 16, 16, 16, float> Sum;

__global__ void lanes_write_then_matrix_loads(const int4 *in) { // kernel: race_free=no
  __shared__ int4 tile[32];
  Left left;
  tile[threadIdx.x] = in[threadIdx.x];
  wmma::load_matrix_sync(left, (half *)tile, 16); // error: race
}

__global__ void tile_refilled_after_product(float *out, const int4 *in, int steps) { // kernel: complete=true race_free=yes
  __shared__ int4 tile[32];
  Left left;
  Right right;
  Sum sum;
  wmma::load_matrix_sync(sum, out, 16, wmma::mem_row_major);
  for (int step = 0; step < steps; step++) {
    tile[threadIdx.x] = in[32 * step + threadIdx.x];
    __syncwarp();
    wmma::load_matrix_sync(left, (half *)tile, 16);
    wmma::load_matrix_sync(right, (half *)tile, 16);
    wmma::mma_sync(sum, left, right, sum);
  }
  wmma::store_matrix_sync(out, sum, 16, wmma::mem_row_major);
}

// It may well work, but nothing promises that.
__global__ void product_is_no_barrier(float *out) { // kernel: complete=true race_free=unknown
  __shared__ float row[32];
  Left left;
  Right right;
  Sum sum;
  row[threadIdx.x] = threadIdx.x;
  wmma::mma_sync(sum, left, right, sum);
  out[threadIdx.x] = row[31 - threadIdx.x];
}

__global__ void half_a_warp_multiplies(float *out) {
  Left left;
  Right right;
  Sum sum;
  if (threadIdx.x < 16) wmma::mma_sync(sum, left, right, sum); // error: shuffle-mask
  out[threadIdx.x] = sum.x[0];
}

__global__ void barrier_used_before_init(float *out) { // kernel: race_free=no
  __shared__ cuda::barrier<cuda::thread_scope_block> ready;
  if (threadIdx.x == 0) init(&ready, blockDim.x);
  ready.arrive_and_wait(); // error: race
}

__global__ void scan_in_branch(int *out) {
  auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  int sum = 0;
  if (threadIdx.x < 16) sum = cg::inclusive_scan(tile, 1);
  if (threadIdx.x < 20) sum = cg::exclusive_scan(tile, sum); // error: shuffle-mask
  out[threadIdx.x] = sum;
}

__global__ void match_in_branch(unsigned *out) {
  unsigned peers = 0;
  if (threadIdx.x < 8) asm("match.any.sync.b32 %0, %1, 0xffff;" : "=r"(peers) : "r"(out[32])); // error: shuffle-mask
  out[threadIdx.x] = peers;
}

__global__ void exit_is_no_trap(int *out) { // kernel: complete=true race_free=yes
  if (threadIdx.x > 0) asm volatile("exit;");
  out[0] = threadIdx.x;
}

__global__ void offset_is_an_expression(int *out) { // kernel: race_free=unknown
  asm volatile("st.global.u32 [%0+2*2], %1;" ::"l"(out + threadIdx.x), "r"(1));
}

// The result names one of the two cells, and reads it only when it is used.
__global__ void least_is_a_reference(int *out) { // kernel: race_free=no
  __shared__ int cells[33];
  cells[threadIdx.x] = threadIdx.x;
  __syncthreads();
  const int &least = std::min(cells[31 - threadIdx.x], cells[31 - threadIdx.x]);
  __syncthreads();
  cells[threadIdx.x] = 0;
  out[threadIdx.x] = least; // error: race
}

void launch(float *f, int *i, unsigned *u, const int4 *in, int steps) {
  lanes_write_then_matrix_loads<<<1, 32>>>(in);
  tile_refilled_after_product<<<1, 32>>>(f, in, steps);
  product_is_no_barrier<<<1, 32>>>(f);
  half_a_warp_multiplies<<<1, 32>>>(f);
  barrier_used_before_init<<<1, 64>>>(f);
  scan_in_branch<<<1, 32>>>(i);
  match_in_branch<<<1, 32>>>(u);
  exit_is_no_trap<<<1, 32>>>(i);
  offset_is_an_expression<<<1, 32>>>(i);
  least_is_a_reference<<<1, 32>>>(i);
}
