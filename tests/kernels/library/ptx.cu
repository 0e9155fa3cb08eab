// flags: --block 32 --grid 1
__global__ void vector_load(float *out, const float *in) { // kernel: complete=true
  unsigned lane;
  float a, b, c, d;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  asm("ld.global.nc.v4.f32 {%0, %1, %2, %3}, [%4+16];" : "=f"(a), "=f"(b), "=f"(c), "=f"(d) : "l"(in + 4 * lane)); // load in: size=16 stride=16 alignment=16
  asm("st.global.f32 [%0], %1;" ::"l"(out + lane), "f"(a + b + c + d)); // store out: size=4 stride=4 unique=yes
}

__global__ void predicated(int *out) { // kernel: complete=true race_free=yes
  asm("{ .reg .pred p; setp.eq.u32 p, %1, 0; @p st.global.u32 [%0], %1; }" ::"l"(out), "r"(threadIdx.x)); // store out: unique=yes
}

__global__ void staged(unsigned *out, const int4 *in) { // kernel: complete=true race_free=yes
  __shared__ int4 tile[32 * 8];
  unsigned row = __cvta_generic_to_shared(tile + threadIdx.x), column, a, b, c, d;
  asm("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(row), "l"(in + threadIdx.x)); // load in: size=16; store tile: stride=16
  asm("cp.async.commit_group; cp.async.wait_group 0; bar.sync 0;" ::: "memory");
  asm("{ .reg .u64 t; cvta.to.shared.u64 t, %1; cvt.u32.u64 %0, t; }" : "=r"(column) : "l"(tile + 8 * threadIdx.x));
  asm("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "r"(column)); // load tile: stride=128 cost=32/4; warning: bank-conflict
  asm("lop3.b32 %0, %1, %2, %3, 0xEA;" : "=r"(a) : "r"(b), "r"(c), "r"(d));
  out[threadIdx.x] = a;
}

__global__ void bulk_prefetch(const void *map) { // kernel: complete=true
  asm("cp.async.bulk.prefetch.tensor.1d.L2.global [%0, {0}];" ::"l"(map)); // access: count=0
}
