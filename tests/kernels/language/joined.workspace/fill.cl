// The host puts shape.h in front of this text.
kernel void fill(global float *out, const Shape shape) { // kernel: complete=true assumes~shape.h
  if (get_global_id(0) < shape.columns) out[shape.offset + get_global_id(0)] = 0; // store: stride=4
}
