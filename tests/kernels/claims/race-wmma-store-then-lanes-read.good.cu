// Multiplies two 16x16 tiles in one warp and applies a ReLU to the product.
#include <cuda_fp16.h>
#include <mma.h>
using namespace nvcuda;

__global__ void product_relu(const half* a, const half* b, float* out) { // kernel: complete=true race_free=yes
  __shared__ __align__(32) float product[16 * 16];
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> fa;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> fb;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  wmma::fill_fragment(sum, 0.0f);
  wmma::load_matrix_sync(fa, a, 16);
  wmma::load_matrix_sync(fb, b, 16);
  wmma::mma_sync(sum, fa, fb, sum);
  wmma::store_matrix_sync(product, sum, 16, wmma::mem_row_major);
  __syncwarp();
  for (int i = threadIdx.x; i < 16 * 16; i += 32) out[i] = fmaxf(product[i], 0.0f);
}

void launch(const half* a, const half* b, float* out) {
  product_relu<<<1, 32>>>(a, b, out);
}
