__global__ void meet_in_two_branches(float *data) { // kernel: race_free=unknown
  __shared__ float staged[32];
  staged[threadIdx.x] = data[threadIdx.x];
  if (threadIdx.x < 16) {
    __syncwarp();
    data[threadIdx.x] = staged[threadIdx.x + 16];
  } else {
    __syncwarp();
    data[threadIdx.x] = staged[threadIdx.x - 16];
  }
}

__global__ void store_needs_the_loads(int *data) { // kernel: race_free=yes
  int value = __shfl_sync(~0U, data[0], 0);
  if (threadIdx.x == 0) data[0] = value + 1;
}

__global__ void breaks_its_assertion(int *data) { // kernel: race_free=unknown unknown~assertion
  assert(threadIdx.x == 0);
  data[0] = threadIdx.x;
}

__global__ void shift(const float *in, float *out) { // some kernel: race_free=no
  out[threadIdx.x] = in[threadIdx.x + 1]; // error: race
}

void run(float *data, float *spare, int *numbers, bool in_place) {
  meet_in_two_branches<<<1, 32>>>(data);
  store_needs_the_loads<<<1, 32>>>(numbers);
  breaks_its_assertion<<<1, 32>>>(numbers); // error: bad-launch
  shift<<<1, 32>>>(data, in_place ? data : spare);
}
