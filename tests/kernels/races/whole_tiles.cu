// Without a guard, the last tile of a row runs into the next row unless the tiles fill it exactly.
__global__ void clear(float *c, int n) { // kernel: race_free=conditional assumes~"n % 64 == 0"
  int row = blockIdx.y * 16 + threadIdx.y, column = blockIdx.x * 64 + threadIdx.x;
  c[row * n + column] = row;
  c[row * n + column + 32] = row;
}

void run(float *c, int m, int n) { clear<<<dim3((n + 63) / 64, m / 16), dim3(32, 16)>>>(c, n); }

// The same, with the grid rounded up in the two other usual ways.
__global__ void clear_by_choice(float *c, int n) { // kernel: race_free=conditional assumes~"n % 64 == 0"
  int row = blockIdx.y * 16 + threadIdx.y, column = blockIdx.x * 64 + threadIdx.x;
  c[row * n + column] = row;
  c[row * n + column + 32] = row;
}

__global__ void clear_by_carry(float *c, int n) { // kernel: race_free=conditional assumes~"n % 64 == 0"
  int row = blockIdx.y * 16 + threadIdx.y, column = blockIdx.x * 64 + threadIdx.x;
  c[row * n + column] = row;
  c[row * n + column + 32] = row;
}

void run_rounded(float *c, int m, int n) {
  clear_by_choice<<<dim3(n % 64 != 0 ? n / 64 + 1 : n / 64, m / 16), dim3(32, 16)>>>(c, n);
  clear_by_carry<<<dim3(n / 64 + (n % 64 > 0), m / 16), dim3(32, 16)>>>(c, n);
}

// Pairs within a head, counted over all heads: an odd head size would pair elements of two heads.
__global__ void __launch_bounds__(256) rotate_pairs(float *q, int heads, int D) { // kernel: race_free=conditional assumes~"D % 2 == 0"
  for (int i = threadIdx.x; i < heads * D / 2; i += blockDim.x) {
    float *pair = q + blockIdx.x * heads * D + i / (D / 2) * D + 2 * (i % (D / 2));
    float first = pair[0], second = pair[1];
    pair[0] = first - second;
    pair[1] = first + second;
  }
}

// A layout deals the bits of the thread's number and of the counter out to rows and columns.
template <int Last> __device__ void scale_fragment(float *c, int m) {
  unsigned t = threadIdx.x;
  c += blockIdx.x * 128 + blockIdx.y * 128 * m + t % 4 * 2 * m + t % 32 / 4 + t / 32 % 2 * 16 + t / 64 * 8 * m;
  for (int i = 0; i < 128; i++)
    c[i % 2 * m + i % 4 / 2 * 8 + i / 4 % 4 * 32 + i / 16 % 2 * 16 * m + i / 32 * Last * m] *= 2; // expect: race
}
__global__ void by_layout(float *c, int m) { scale_fragment<32>(c, m); } // kernel: race_free=conditional assumes~"m % 128 == 0"
__global__ void by_bad_layout(float *c, int m) { scale_fragment<24>(c, m); } // kernel: race_free=no

void run_layouts(float *c, int m, int n) {
  by_layout<<<dim3((m + 127) / 128, n / 128), 128>>>(c, m);
  by_bad_layout<<<dim3((m + 127) / 128, n / 128), 128>>>(c, m);
}
