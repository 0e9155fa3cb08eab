// flags: --block 32 --grid 1
#include <cuda_bf16.h>
extern "C" __device__ unsigned __nvvm_get_smem_pointer(void *pointer);

__global__ void pack(const float *in, __nv_bfloat162 *out) { // kernel: complete=true race_free=yes
  __shared__ float staged[32];
  asm volatile("st.shared.f32 [%0], %1;" ::"r"(__nvvm_get_smem_pointer(&staged[threadIdx.x])), "f"(in[threadIdx.x]));
  out[threadIdx.x] = __float22bfloat162_rn({staged[threadIdx.x], 1});
}
