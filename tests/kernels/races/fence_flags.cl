// flags: --block 64 --grid 1
kernel void right_flag(global int *a, local int *b) { // kernel: race_free=yes
  int i = get_local_id(0);
  b[i] = i;
  barrier(CLK_LOCAL_MEM_FENCE);
  a[i] = b[63 - i];
}

kernel void wrong_flag(global int *a, local int *b) { // kernel: race_free=no
  int i = get_local_id(0);
  a[i] = i;
  barrier(CLK_LOCAL_MEM_FENCE);
  b[i] = a[63 - i]; // error: race
}

kernel void returns_early(global int *a) {
  if (get_local_id(0) > 7) return;
  barrier(CLK_GLOBAL_MEM_FENCE); // warning: divergent-barrier
}
