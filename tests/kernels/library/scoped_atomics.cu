// flags: --block 64 --grid 2
__global__ void across_the_device(int *count, int *out) { // kernel: complete=true race_free=yes
  __nv_atomic_fetch_add(count, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE); // atomic: size=4
  __hip_atomic_fetch_max(count, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
  out[blockIdx.x * 64 + threadIdx.x] = __nv_atomic_load_n(count, __NV_ATOMIC_RELAXED);
}

__global__ void within_a_block(int *count) {
  __hip_atomic_fetch_add(count, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP); // error: race
}

__global__ void within_a_cluster(int *count) { // kernel: complete=false
  __nv_atomic_fetch_add(count, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_CLUSTER); // note: not-analysed
}

__global__ void by_clang(int *count, int *local) {
  __scoped_atomic_fetch_add(count, 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  __scoped_atomic_fetch_add(local, 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP); // error: race
}
