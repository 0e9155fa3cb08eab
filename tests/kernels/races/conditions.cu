// Faults that need particular arguments are notes, until a launch or an assertion settles them.
__global__ void pitched(float *a, int n, int ld) { // some kernel: race_free=conditional assumes~"ld >= n"
  if (threadIdx.x < n) a[blockIdx.x * ld + threadIdx.x] = threadIdx.x; // note: needs-assumption message~"assert `ld >= n`"
}

__global__ void asserted(float *a, int n, int ld) { // kernel: race_free=yes
  assert(ld >= n);
  if (threadIdx.x < n) a[blockIdx.x * ld + threadIdx.x] = threadIdx.x;
}

__global__ void supplied(float *a, int n, int ld) { // kernel: race_free=no
  if (threadIdx.x < n) a[blockIdx.x * ld + threadIdx.x] = threadIdx.x; // error: race
}

__global__ void twice(float *a, int n, int ld) { // kernel: race_free=yes
  if (threadIdx.x < n) a[blockIdx.x * ld + threadIdx.x] = threadIdx.x;
}

__global__ void in_place(float *to, const float *from) { // kernel: race_free=no
  to[threadIdx.x] = from[threadIdx.x + 1];               // error: race
}

__global__ void flagged(float *a, int debug) { // kernel: race_free=conditional assumes~"debug == 0"
  if (debug) a[0] = threadIdx.x;               // note: needs-assumption
}

__global__ void strided(float *a, int rows, int row_stride, int plane_stride) { // kernel: race_free=conditional assumes~"strides of `a`"
  a[blockIdx.x * row_stride + blockIdx.y * plane_stride + threadIdx.x] = threadIdx.x; // note: needs-assumption
}

__global__ void impossible(float *a, int n) { // kernel: race_free=unknown unknown~"contradict"
  assert(n > 8);
  assert(n < 4);
  a[0] = threadIdx.x;
}

void launch(float *a, int n, int ld, int flag, int blocks) {
  pitched<<<8, 128>>>(a, n, ld);
  asserted<<<8, 128>>>(a, n, ld);
  supplied<<<8, 128>>>(a, 100, 64);
  twice<<<8, 128>>>(a, n, n);
  in_place<<<1, 128>>>(a, a);
  flagged<<<1, 128>>>(a, flag);
  strided<<<dim3(4, 4), 128>>>(a, n, ld, flag);
  impossible<<<1, 128>>>(a, n);
}

// `pitch >= 32` is needed first, and then follows from the condition for the whole grid.
__global__ void only_the_strongest(float *out, int pitch) { // kernel: race_free=conditional
  out[threadIdx.y * pitch + blockIdx.x * 32 + threadIdx.x] = threadIdx.x; // note: needs-assumption message~"assert `pitch >= 32*gridDim.x`,"
}
void run_strongest(float *out, int pitch, dim3 grid) { only_the_strongest<<<grid.x, dim3(32, 4)>>>(out, pitch); }
