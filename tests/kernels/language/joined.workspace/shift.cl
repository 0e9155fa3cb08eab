kernel void shift(global float *out) { // kernel: complete=true assumes~places.cl
  out[place_of(get_global_id(0))] = 0; // store: stride=4
}

int own_place(int column) { return column; }
