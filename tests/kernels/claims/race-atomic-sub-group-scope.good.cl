// Sums the weights of each work-group.
// flags: --block 256 --grid 8
#pragma OPENCL EXTENSION cl_khr_subgroups : enable

__attribute__((reqd_work_group_size(256, 1, 1)))
__kernel void sum_weights(__global const int* weights, __global int* sums) { // kernel: complete=true race_free=yes
  __local atomic_int sum;
  if (get_local_id(0) == 0) atomic_init(&sum, 0);
  work_group_barrier(CLK_LOCAL_MEM_FENCE);

  const int weight = weights[get_global_id(0)];
  atomic_fetch_add_explicit(&sum, weight, memory_order_relaxed, memory_scope_work_group);
  work_group_barrier(CLK_LOCAL_MEM_FENCE);

  if (get_local_id(0) == 0)
    sums[get_group_id(0)] = atomic_load_explicit(&sum, memory_order_relaxed, memory_scope_work_group);
}
