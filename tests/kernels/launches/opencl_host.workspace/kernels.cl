kernel void add(global const float *a, global float *sum, int n) { // kernel: launch=source block=128,1,1 grid=8,1,1 race_free=yes
  int i = get_global_id(0);
  if (i < n) sum[i] += a[i];
}

kernel void unguarded(global float *x) { // kernel: launch=source
  x[get_global_id(0)] = 0;               // error: out-of-bounds
}

kernel void rows(global float *x, int pitch, local float *tile) { // kernel: block=32,4,1 race_free=no
  tile[get_local_id(1) * 32 + get_local_id(0)] = 0;
  x[get_global_id(1) * pitch + get_global_id(0)] += 1; // error: race
}

kernel void in_place(global const float *in, global float *out) { // kernel: race_free=no
  out[get_global_id(0)] = in[get_global_id(0) ^ 1];               // error: race
}

kernel void any_group(global float *x) { // kernel: launch=assumed race_free=yes
  x[get_global_id(0)] += 1;
}

// Its handle is kept where it is not followed, so the launch that is in sight proves nothing.
kernel void kept(global float *x) { // kernel: race_free=unknown; note: not-analysed
  x[0] += 1;
}
