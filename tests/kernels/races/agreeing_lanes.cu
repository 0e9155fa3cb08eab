// Lanes that store one value to one place do not race, however they came to agree.
template <int Lanes, int Least = 1> __device__ float butterfly(float value) {
  for (int distance = Lanes / 2; distance >= Least; distance /= 2) value += __shfl_xor_sync(~0u, value, distance);
  return value;
}

__global__ void by_warp(const float *in, float *out) { // kernel: race_free=yes
  out[threadIdx.x / 32] = butterfly<32>(in[threadIdx.x]);
}
__global__ void by_eight(const float *in, float *out) { // kernel: race_free=yes
  out[threadIdx.x / 8] = butterfly<8>(in[threadIdx.x]);
}
__global__ void integers(const int *in, int *out) { // kernel: race_free=yes
  int most = in[threadIdx.x];
  for (int distance = 1; distance < 32; distance *= 2) most = max(most, __shfl_xor_sync(~0u, most, distance));
  out[threadIdx.x / 32] = most;
}
__global__ void running(const float *in, float *out, int rows) { // kernel: race_free=yes
  float total = 0;
  for (int row = 0; row < rows; row++) total += butterfly<32>(in[row * 256 + threadIdx.x] - total);
  out[threadIdx.x / 32] = total;
}
__global__ void in_assembly(const float *in, float *out) { // kernel: race_free=yes
  float power;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(in[threadIdx.x / 32]));
  out[threadIdx.x / 32] = power;
}

__global__ void too_few_steps(const float *in, float *out) { // kernel: race_free=no
  out[threadIdx.x / 32] = butterfly<16>(in[threadIdx.x]); // expect: race
}
__global__ void no_last_step(const float *in, float *out) { // kernel: race_free=no
  out[threadIdx.x / 32] = butterfly<32, 2>(in[threadIdx.x]); // expect: race
}
__global__ void subtracted(const float *in, float *out) { // kernel: race_free=no
  float value = in[threadIdx.x];
  out[threadIdx.x / 2] = value - __shfl_xor_sync(~0u, value, 1); // expect: race
}
__global__ void other_constants(const float *in, float *out) { // kernel: race_free=no
  float scaled;
  if (threadIdx.x % 2) asm("mul.f32 %0, %1, 0f40000000;" : "=f"(scaled) : "f"(in[0]));
  else asm("mul.f32 %0, %1, 0f40400000;" : "=f"(scaled) : "f"(in[0]));
  out[threadIdx.x / 2] = scaled; // expect: race
}

void launch(float *in, float *out, int *numbers, int *most, int rows) {
  by_warp<<<1, 256>>>(in, out);
  by_eight<<<1, 256>>>(in, out);
  integers<<<1, 256>>>(numbers, most);
  running<<<1, 256>>>(in, out, rows);
  in_assembly<<<1, 256>>>(in, out);
  too_few_steps<<<1, 256>>>(in, out);
  no_last_step<<<1, 256>>>(in, out);
  subtracted<<<1, 256>>>(in, out);
  other_constants<<<1, 256>>>(in, out);
}

__device__ float across(float value, int distance) {
  float other;
  asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 0x1f, 0xffffffff;" : "=f"(other) : "f"(value), "r"(distance));
  return other;
}
__global__ void shuffled_in_assembly(const float *in, float *out) { // kernel: race_free=yes
  float value = in[threadIdx.x];
  for (int distance = 16; distance; distance /= 2) value += across(value, distance);
  out[threadIdx.x / 32] = value;
}
void run_shuffled_in_assembly(const float *in, float *out) { shuffled_in_assembly<<<1, 128>>>(in, out); }
