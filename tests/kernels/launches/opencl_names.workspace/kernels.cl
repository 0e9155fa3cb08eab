// The names reach clCreateKernel through a wrapper.
kernel void named(global float *x) { // kernel: block=64,1,1 launch=source
  x[get_global_id(0)] += 1;
}

// A name that is put together at run time may be this one, so the launch in sight proves nothing.
kernel void step1(global float *x) { // kernel: race_free=unknown; note: not-analysed
  x[0] += 1;
}
