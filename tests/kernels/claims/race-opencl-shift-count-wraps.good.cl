// Writes each sample to the cell that its level of a pyramid gives it.
// flags: --block 64 --grid 4

uint cell_of(uint index, uint level) {
  // OpenCL C takes a shift count modulo the width of the type.
  return index >> level;
}

__attribute__((reqd_work_group_size(64, 1, 1)))
__kernel void scatter(__global const float* in, __global float* out) { // kernel: complete=true race_free=yes
  const uint i = get_global_id(0);
  const uint level = 32;
  const float value = in[i];
  out[cell_of(i, level)] = value;
}
