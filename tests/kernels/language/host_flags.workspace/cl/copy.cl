__kernel void copy(__global CELL4 *out, __global const CELL *in) { // kernel: complete=true assumes~"-DCELL4=double4"
  int lane = get_global_id(0);
  out[lane] = LOAD4(lane, in); // store out: size=32 stride=32
}

__kernel void rows(__global CELL *out) { // kernel: complete=true
  out[get_global_id(1) * PITCH + get_global_id(0)] = 0; // store: size=8
}

__kernel void hosts_disagree(__global CELL *out) { // kernel: complete=false
  out[get_global_id(0)] = COMBINE(1.0, 2.0); // note: not-analysed message~COMBINE
}
