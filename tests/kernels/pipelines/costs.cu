// flags: --block 128 --grid 1
__global__ void streams(char *out, float *sums) {
  __shared__ alignas(1024) char tile[8192];
  __shared__ unsigned long long barriers[8];
  unsigned at = __cvta_generic_to_shared(tile), own = __cvta_generic_to_shared(barriers + threadIdx.x);
  if (threadIdx.x < 8) asm volatile("mbarrier.init.shared.b64 [%0], 128;" ::"r"(own)); // store: cost=8/8
  __syncthreads();
  asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"((unsigned)__cvta_generic_to_shared(barriers))); // atomic: cost=1/1
  if (threadIdx.x == 0) {
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 4096;" ::"l"(out + 16), "r"(at + 16));
    // load: cost=32/32; store: cost=129/128
    asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;");
  }
  unsigned long long descriptor = at >> 4 | 64ull << 32 | 1ull << 62;
  float a = 0, b = 0, c = 0, d = 0;
  asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0,%1,%2,%3}, %4, %4, 1, 1, 1, 0, 0;" : "+f"(a), "+f"(b), "+f"(c), "+f"(d) : "l"(descriptor));
  // some load: cost=4/4; some load: cost=1/1
  asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;");
  sums[threadIdx.x] = a + b + c + d;
}
