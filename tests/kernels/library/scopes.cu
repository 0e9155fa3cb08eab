// Each atomic is atomic among the threads of its scope, and no others.
#include <cuda/atomic>

__global__ void built_in_block(int *count) { // kernel: complete=true race_free=yes
  __nv_atomic_fetch_add(count + blockIdx.x, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK);
}

__global__ void built_in_thread(int *count) { // kernel: race_free=no
  __nv_atomic_fetch_add(count + blockIdx.x, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_THREAD); // error: race
}

__global__ void wavefronts(int *count) { // kernel: complete=true race_free=yes
  __hip_atomic_fetch_add(count + blockIdx.x * 2 + threadIdx.x / 32, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WAVEFRONT);
}

__global__ void wavefronts_meet(int *count) { // kernel: race_free=no
  __hip_atomic_fetch_add(count + blockIdx.x, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WAVEFRONT); // error: race
}

__global__ void chosen_at_run_time(int *count, int scope) { // kernel: complete=false
  __hip_atomic_fetch_add(count, 1, __ATOMIC_RELAXED, scope); // note: not-analysed
}

// Without clusters, each block is one.
__global__ void no_clusters(int *count) { // kernel: race_free=no
  __nv_atomic_fetch_add(count, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_CLUSTER); // error: race
}

__global__ void __cluster_dims__(4) declared_clusters(int *count) { // kernel: complete=false
  __nv_atomic_fetch_add(count, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_CLUSTER); // note: not-analysed
}

__global__ void launched_clusters(int *count) { // kernel: complete=false
  __nv_atomic_fetch_add(count, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_CLUSTER); // note: not-analysed
}

__global__ void vectors(float *sums) { // kernel: complete=true race_free=yes
  atomicAdd((float2 *)sums, make_float2(1, 2)); // atomic: size=8
  asm volatile("red.global.add.v4.f32 [%0], {%1, %1, %1, %1};" ::"l"(sums + 4), "f"(1.0f)); // atomic: size=16
  asm volatile("st.relaxed.gpu.global.v2.u32 [%0], {%1, %1};" ::"l"(sums + 8), "r"(threadIdx.x)); // atomic: size=8
}

__global__ void crooked_vector(float *sums) {
  asm volatile("red.global.add.v4.f32 [%0], {%1, %1, %1, %1};" ::"l"(sums + 2), "f"(1.0f)); // error: misaligned
}

void launch(int *count, float *sums, int scope, cudaLaunchAttribute *attribute) {
  built_in_block<<<4, 64>>>(count);
  built_in_thread<<<4, 64>>>(count);
  wavefronts<<<4, 64>>>(count);
  wavefronts_meet<<<4, 64>>>(count);
  chosen_at_run_time<<<4, 64>>>(count, scope);
  no_clusters<<<4, 64>>>(count);
  declared_clusters<<<4, 64>>>(count);
  cudaLaunchConfig_t config = {};
  config.gridDim = 4;
  config.blockDim = 64;
  config.attrs = attribute;
  config.numAttrs = 1;
  auto kernel = launched_clusters;
  cudaLaunchKernelEx(&config, kernel, count);
  vectors<<<4, 64>>>(sums);
  crooked_vector<<<4, 64>>>(sums);
}
