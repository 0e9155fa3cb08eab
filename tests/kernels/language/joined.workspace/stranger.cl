// A helper of another kernel's file is not borrowed.
kernel void stranger(global float *out) { // kernel: complete=false
  out[own_place(get_global_id(0))] = 0; // note: not-analysed
}
