// A host can run the lanes along any axis, and define a macro as anything, so neither is a reason to warn.
kernel void rows_first(global float *out, int n) {
  int row = get_global_id(0), col = get_global_id(1);
  if (col < n) out[row * n + col] = 0; // store: stride=4*n
}

kernel void by_macro(global float *out) {
  for (int k = 0; k < WIDTH; k++) out[get_global_id(0) * WIDTH + k] = 0; // store: stride=4*WIDTH
}

kernel void whatever_the_host_does(global float *out) {
  out[get_global_id(0) * 64] = 0; // warning: uncoalesced
}
