// What no pair's proof decides is replayed, and that must prove no more than holds.
__attribute__((reqd_work_group_size(128, 1, 1)))
kernel void narrow_atomics(int n) { // kernel: race_free=unknown
  local atomic_int count;
  if (n == 12345) atomic_fetch_add_explicit(&count, 1, memory_order_relaxed, memory_scope_sub_group);
}

__attribute__((reqd_work_group_size(128, 1, 1)))
kernel void late_collision(int n) { // kernel: race_free=unknown
  local int slots[128];
  int t = get_local_id(0);
  for (int i = 0; i < n; i++) {
    slots[(t + i / 3000000 * (t & 1)) & 127] = t;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
