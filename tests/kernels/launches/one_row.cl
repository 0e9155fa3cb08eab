// Under 256 threads every sub-group would write the sum, so the guess is one sub-group.
kernel void sums(global float *x, global float *out) { // kernel: block=64,1,1 race_free=conditional
  float sum = sub_group_reduce_add(x[get_global_id(0)]);
  if (get_sub_group_local_id() == 0) out[get_group_id(0)] = sum;
}

// The second test holds only where the first did.
kernel void steps(global float *out, int m, int n) { // kernel: race_free=conditional
  int at = get_global_id(0) * 4 * m + get_global_id(1);
  if (at < m * n) { out[at] = at; at += m; }
  if (at < m * n) { out[at] = at; at += m; }
  if (at < m * n) { out[at] = at; at += m; }
}
