// A step that doubles is a power of two, and each of those is proved for any block.
kernel void interleaved(global int *in, global int *out, local int *s) { // kernel: race_free=yes
  unsigned t = get_local_id(0);
  s[t] = in[get_global_id(0)];
  for (unsigned step = 1; step < get_local_size(0); step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    int i = 2 * step * t;
    if (i < get_local_size(0)) s[i] += s[i + step]; // warning: bank-conflict
  }
  if (t == 0) out[get_group_id(0)] = s[0];
}

kernel void up_the_tree(local int *s, int n) { // kernel: race_free=yes
  int t = get_local_id(0), step = 1;
  for (int count = n >> 1; count > 0; count >>= 1, step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t < count) s[step * (2 * t + 2) - 1] += s[step * (2 * t + 1) - 1]; // warning: bank-conflict
  }
}

kernel void reads_a_neighbours_sum(local int *s, int n) { // kernel: race_free=no
  int t = get_local_id(0), step = 1;
  for (int count = n >> 1; count > 0; count >>= 1, step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t < count) s[step * (2 * t + 2) - 1] += s[step * (2 * t + 4) - 1]; // error: race; warning: bank-conflict
  }
}
