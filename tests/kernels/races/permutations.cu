// A flat index that is taken apart into digits, in each of the usual ways, and put together in another order.
// flags: --block 256 --rule uncoalesced=off
#define FLAT_INDEX(count) int i = blockIdx.x * 256 + threadIdx.x; if (i >= (count)) return

__global__ void by_chain(float *out, int A, int B, int C) { // kernel: race_free=yes
  FLAT_INDEX(A * B * C);
  int c = i % C, b = i / C % B, a = i / C / B % A;
  out[(b * A + a) * C + c] = i;
}

__global__ void by_products(float *out, int A, int B, int C, int D) { // kernel: race_free=yes
  FLAT_INDEX(A * B * C * D);
  int d = i % D, c = i / D % C, b = i / (D * C) % B, a = i / (D * C * B);
  out[((a * C + c) * B + b) * D + d] = i;
}

__global__ void by_remainders(float *out, int count, int B, int C, int D) { // kernel: race_free=yes
  FLAT_INDEX(count);
  int d = i % D, c = i % (C * D) / D, b = i % (B * C * D) / (C * D), a = i / (B * C * D);
  out[((a * C + c) * B + b) * D + d] = i;
}

__global__ void by_peeling(float *out, int A, int B, int C) { // kernel: race_free=yes
  FLAT_INDEX(A * B * C);
  int c = i % C, rest = (i - c) / C, b = rest % B, a = (rest - b) / B;
  out[(b * A + a) * C + c] = i;
}

__global__ void by_block(float *out, int H, int S, int D) { // kernel: race_free=yes
  int b = blockIdx.x / (H * S), s = blockIdx.x % S, h = blockIdx.x % (H * S) / S;
  for (int d = threadIdx.x; d < D; d += 256) out[b * H * S * D + s * H * D + h * D + d] = d + b;
}

// Nothing keeps `a` below A, so it runs into the next row.
__global__ void past_the_end(float *out, int count, int A, int B, int C) { // kernel: race_free=conditional
  FLAT_INDEX(count);
  int c = i % C, b = i / C % B, a = i / (B * C);
  out[(b * A + a) * C + c] = i;
}

// A digit is lost.
__global__ void without_a_digit(float *out, int A, int B, int C) { // kernel: race_free=unknown
  FLAT_INDEX(A * B * C);
  out[i / (B * C) * C + i % C] = i;
}

__global__ void by_pairs(float2 *out, int width) { // kernel: race_free=conditional assumes~"width % 2 == 0"
  for (int x = threadIdx.x * 2; x < width; x += 512) out[(blockIdx.x * width + x) / 2].x += 1;
}

__global__ void by_pairs_asserted(float2 *out, int width) { // kernel: race_free=yes
  assert(width % 2 == 0);
  for (int x = threadIdx.x * 2; x < width; x += 512) out[(blockIdx.x * width + x) / 2].x += 1;
}

__global__ void by_subtraction(float *out, int A, int B, int C, int D) { // kernel: race_free=yes
  FLAT_INDEX(A * B * C * D);
  int d = i % D, rest = (i - d) / D, c = rest % C;
  rest = (rest - c) / C;
  int b = rest % B, a = (rest - b) / B % A;
  out[((a * C + c) * B + b) * D + d] = i;
}
