// Taking FLOAT4 for a float would give a wrong size and stride.
__kernel void copy(__global FLOAT4 *out, __global const FLOAT4 *in) { // kernel: complete=false
  out[get_global_id(0)] = in[get_global_id(0)]; // note: not-analysed message~FLOAT4
}
