// flags: --block 64 --grid 1
template <bool Fenced> __device__ void stage(const float *in, float *out) {
  __shared__ alignas(16) float tile[2][4], scales[2];
  __shared__ unsigned long long full;
  unsigned barrier = __cvta_generic_to_shared(&full), warp = threadIdx.x / 32;
  if (threadIdx.x == 0) asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(barrier));
  __syncthreads();
  if (threadIdx.x == 0) asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], 32;" ::"r"(barrier));
  if (threadIdx.x % 32 == 0) {
    scales[warp] = in[8 + warp]; // expect: race
    if (Fenced) __threadfence_block();
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 16, [%2];" ::"r"((unsigned)__cvta_generic_to_shared(tile[warp])), "l"(in + 4 * warp), "r"(barrier));
  }
  asm volatile("{ .reg .pred p; L: mbarrier.try_wait.parity.shared.b64 p, [%0], 0; @!p bra L; }" ::"r"(barrier));
  out[threadIdx.x] = tile[1][0] * scales[1]; // expect: race
}

__global__ void fenced(const float *in, float *out) { stage<true>(in, out); } // kernel: race_free=unknown
__global__ void bare(const float *in, float *out) { stage<false>(in, out); } // kernel: race_free=no
