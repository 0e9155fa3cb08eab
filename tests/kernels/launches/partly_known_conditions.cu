// The launch cannot name the pointer's test, and still learns the bound that both sides of the `||` give.
__global__ void few(float *out, int tokens) { // kernel: race_free=yes
  __shared__ float table[4][32];
  for (int i = 0; i < 4; i++) table[i][threadIdx.x] = i;
  float sum = 0;
  for (int i = 0; i < 5; i++) sum += i < tokens ? table[i][threadIdx.x] : 0; // load table: in_bounds=yes
  out[threadIdx.x] = sum;
}

void run(float *out, const float *scores, int tokens) {
  const bool is_small = (scores == nullptr && tokens <= 4) || tokens < 4;
  if (is_small) few<<<1, 32>>>(out, tokens);
}
