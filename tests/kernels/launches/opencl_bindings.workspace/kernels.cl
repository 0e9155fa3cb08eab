// Launches through the C++ bindings.
kernel void guarded(global float *x, int n) { // kernel: block=128,1,1 race_free=yes
  if (get_global_id(0) < n) x[get_global_id(0)] += 1; // store: in_bounds=yes
}

kernel void unguarded(global float *x) { // kernel: block=64,1,1
  x[get_global_id(0)] = 1; // error: out-of-bounds
}

kernel void rows(global float *x, local float *spare) { // kernel: block=32,4,1 race_free=no
  x[get_global_id(1) * PITCH + get_global_id(0)] = get_global_id(0); // error: race
}
