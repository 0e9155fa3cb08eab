// Moves each sample of a row to its own place, and leaves out the one in the middle.
// flags: --block 64 --grid 4

__attribute__((reqd_work_group_size(64, 1, 1)))
__kernel void drop_middle(__global const float* in, __global float* out) { // kernel: complete=true race_free=yes
  const int t = get_local_id(0);

  const int row = get_group_id(0) * 64;

  if ((int)abs(t - 32) - 1 < 0) return;

  const int place = t > 32 ? t - 1 : t;
  const float value = in[row + t];
  out[row + place] = value;
}
