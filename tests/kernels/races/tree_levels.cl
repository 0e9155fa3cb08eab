// A block of one or two sub-groups would cure the race, but the loop over the levels was not written for those.
kernel void lacks_barrier(global const float *in, global float *out, local float *sums) { // kernel: race_free=no
  float sum = sub_group_reduce_add(in[get_global_id(0)]);
  if (get_sub_group_local_id() == 0) sums[get_sub_group_id()] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_local_size(0) / get_max_sub_group_size() / 2; i > 0; i /= 2) {
    if (get_local_id(0) < i) sums[get_local_id(0)] += sums[get_local_id(0) + i]; // error: race
  }
  if (get_local_id(0) == 0) out[get_group_id(0)] = sums[0];
}

kernel void has_barrier(global const float *in, global float *out, local float *sums) { // kernel: race_free=conditional
  float sum = sub_group_reduce_add(in[get_global_id(0)]);
  if (get_sub_group_local_id() == 0) sums[get_sub_group_id()] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_local_size(0) / get_max_sub_group_size() / 2; i > 0; i /= 2) {
    if (get_local_id(0) < i) sums[get_local_id(0)] += sums[get_local_id(0) + i];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (get_local_id(0) == 0) out[get_group_id(0)] = sums[0];
}
