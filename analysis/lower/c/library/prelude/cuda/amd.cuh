
// What HIP adds to CUDA, and the built-in functions of AMD's compiler.

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(name) name
#define HIP_DYNAMIC_SHARED(T, name) extern __shared__ T name[];
// clang-format off
#define hipLaunchKernelGGL(kernel, grid, block, bytes, stream, ...) kernel<<<(grid), (block), (bytes)>>>(__VA_ARGS__)
// clang-format on

#ifdef __HIPCC__
#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z
#endif

#pragma lanewise when __builtin_amdgcn_*
// It waits for no access by itself, and whether a fence or s_waitcnt does is not followed.
void __builtin_amdgcn_s_barrier() { __lanewise_sync_block(LANEWISE_PERHAPS); }
void __builtin_amdgcn_wave_barrier() { __syncwarp(__lanewise_active_mask()); }
void __builtin_amdgcn_fence(...) { __lanewise_fence(); }
unsigned __builtin_amdgcn_wavefrontsize() { return warpSize; }
unsigned __builtin_amdgcn_workitem_id_x() { return threadIdx.x; }
unsigned __builtin_amdgcn_workgroup_id_x() { return blockIdx.x; }
int __builtin_amdgcn_readlane(int value, int lane) {
  return __lanewise_shuffle_index(__lanewise_active_mask(), value, lane, warpSize);
}
int __builtin_amdgcn_readfirstlane(int value) {
  return __builtin_amdgcn_readlane(value, __lanewise_leading_zeros(__lanewise_reverse_bits(__lanewise_active_mask())));
}
unsigned __builtin_amdgcn_mbcnt_lo(unsigned lanes, unsigned start) {
  return start + (lanes == ~0u ? __lanewise_min(__lanewise_lane_id(), 32u)
                               : __lanewise_popcount((unsigned long)lanes & (1UL << __lanewise_lane_id()) - 1));
}
unsigned __builtin_amdgcn_mbcnt_hi(unsigned lanes, unsigned start) {
  return start + (lanes == ~0u ? __lanewise_max(__lanewise_lane_id(), 32u) - 32
                               : __lanewise_popcount((unsigned long)lanes << 32 & (1UL << __lanewise_lane_id()) - 1));
}
int __builtin_amdgcn_ds_bpermute(int byte, int value) { return __builtin_amdgcn_readlane(value, byte / 4); }
#pragma lanewise end

#pragma lanewise each __builtin_amdgcn_s_waitcnt __builtin_amdgcn_s_sleep __builtin_amdgcn_s_setprio \
    __builtin_amdgcn_sched_* __builtin_amdgcn_iglp_opt
void LANEWISE_NAME(...) {}
#pragma lanewise end

#pragma lanewise each __builtin_amdgcn_perm __builtin_amdgcn_sdot* __builtin_amdgcn_udot* __builtin_amdgcn_sudot* \
    __builtin_amdgcn_alignbit __builtin_amdgcn_ubfe __builtin_amdgcn_sbfe __bitextract_u32
int LANEWISE_NAME(int, int, int, int = 0, int = 0, int = 0);
#pragma lanewise end

#pragma lanewise each __builtin_amdgcn_cvt_pk_fp8_f32 __builtin_amdgcn_cvt_pk_bf8_f32
int LANEWISE_NAME(float, float, int, bool);
#pragma lanewise end

#pragma lanewise each __builtin_amdgcn_rcpf __builtin_amdgcn_rsqf __builtin_amdgcn_exp2f __builtin_amdgcn_logf
float LANEWISE_NAME(float);
#pragma lanewise end

#pragma lanewise each __builtin_amdgcn_mov_dpp __builtin_amdgcn_update_dpp __builtin_amdgcn_ds_swizzle \
    __builtin_amdgcn_ds_permute __builtin_amdgcn_permlane16 __builtin_amdgcn_permlanex16
int LANEWISE_NAME(...) { return __lanewise_thread_result<int>(); }
#pragma lanewise end

#pragma lanewise each __builtin_amdgcn_mfma_* __builtin_amdgcn_wmma_f*
template <class A, class B, class Sum> Sum LANEWISE_NAME(A, B, Sum, ...) { return __lanewise_thread_result<Sum>(); }
#pragma lanewise end
