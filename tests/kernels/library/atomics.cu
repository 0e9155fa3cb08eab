// flags: --block 64 --grid 2
__global__ void grid_wide(int *count, half *sum) { // kernel: complete=true race_free=yes
  atomicAdd(count, 1);                             // atomic count: size=4 stride=0
  atomicCAS(count, 0, threadIdx.x);                // atomic count: size=4
  atomicAdd(sum, __float2half(1));                 // atomic sum: size=2
  cuda::atomic_ref<int, cuda::thread_scope_device>(*count).fetch_max(3, cuda::memory_order_relaxed); // atomic count: size=4
}

__global__ void too_narrow(int *count) { // kernel: race_free=no
  atomicAdd_block(count, 1);             // expect: race
}
