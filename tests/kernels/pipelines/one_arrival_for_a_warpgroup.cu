// flags: --block 160 --grid 1
// One thread frees the stage for four warps. Its product shows that the others have seen the stage's phase.
__device__ void wait(unsigned barrier, int parity) {
  asm volatile("{ .reg .pred p; L: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra L; }" ::"r"(barrier), "r"(parity));
}

template <bool Multiplies> __device__ void consume(const char *in, int tiles) {
  __shared__ alignas(1024) char tile[8192];
  __shared__ unsigned long long barriers[2];
  unsigned at = __cvta_generic_to_shared(tile), full = __cvta_generic_to_shared(barriers), empty = full + 8;
  if (threadIdx.x == 0) asm volatile("mbarrier.init.shared.b64 [%0], 1; mbarrier.init.shared.b64 [%1], 1;" ::"r"(full), "r"(empty));
  __syncthreads();
  unsigned long long descriptor = (at & 0x3ffff) >> 4 | 64ull << 32 | 1ull << 62;
  float a = 0, b = 0, c = 0, d = 0;
  for (int t = 0; t < tiles; t++) {
    if (threadIdx.x == 128) {
      wait(empty, t % 2 ^ 1);
      asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], 8192;" ::"r"(full));
      asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 8192, [%2];" ::"r"(at), "l"(in), "r"(full));
    } else if (threadIdx.x < 128) {
      wait(full, t % 2);
      if (Multiplies)
        asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0,%1,%2,%3}, %4, %4, 1, 1, 1, 0, 0;" : "+f"(a), "+f"(b), "+f"(c), "+f"(d) : "l"(descriptor));
      if (Multiplies) asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;");
      if (threadIdx.x == 0) asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(empty));
    }
  }
}

__global__ void with_product(const char *in, int tiles) { consume<true>(in, tiles); } // kernel: race_free=yes
__global__ void without(const char *in, int tiles) { consume<false>(in, tiles); } // kernel: race_free=unknown
