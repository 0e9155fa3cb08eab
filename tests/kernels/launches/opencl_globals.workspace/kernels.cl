// The host keeps its handles in globals, and gives sizes in its build options.
kernel void fill(global float *out) { // kernel: block=64,1,1 race_free=yes assumes~"-DTILE=64"
  out[get_group_id(0) * TILE + get_local_id(0)] = get_local_id(0);
}

kernel void rows(global float *out) { // kernel: race_free=no
  out[get_group_id(0) * PITCH + get_local_id(0)] = get_local_id(0); // error: race
}

// The host gives these two macros more than one value, and one handle to two kernels.
kernel void first_choice(global float *out) { // kernel: launch=assumed
  out[get_global_id(0) * DEPTH] = 0; // store: stride=4*DEPTH
}
kernel void second_choice(global float *out) { // kernel: launch=assumed
  out[get_global_id(0) * STEP] = 0; // store: stride=4*STEP
}
