// flags: --block 32 --grid 1 --rule uncoalesced=off --rule bank-conflict=off
// Each line shows a value as the stride of a load of bytes.
#define SHOW(value) out[threadIdx.x] = in[threadIdx.x * (value)]

__device__ int classify(int x) {
  int result = 0;
  switch (x) {
  case 1: result += 1;
  case 2: result += 2; break;
  default: result = 50;
  case 3: { result += 3; } break;
  case 4: return 9;
  case 10 ... 12: return 20;
  }
  return result;
}

constexpr int log2_of(int x) {
  int bits = 0;
  while (x > 1) x /= 2, bits++;
  return bits;
}

__global__ void branches(char *out, const char *in) { // kernel: complete=true
  SHOW(classify(1)); // load in: stride=3
  SHOW(classify(2)); // load in: stride=2
  SHOW(classify(4)); // load in: stride=9
  SHOW(classify(7)); // load in: stride=53
  SHOW(classify(11)); // load in: stride=20
  int k = 1;
  if (int two = k + 1; two == 2) k = 4;
  if (k > 9 && ++k) k = 0;
  SHOW(k); // load in: stride=4
  goto skip;
  k = 100;
skip:
  SHOW(k + ({ int t = 2; t * t; })); // load in: stride=8
  const int levels = log2_of(64);
  char bytes[levels];
  SHOW(sizeof bytes); // load in: stride=6
}

__global__ void loops(char *out, const char *in) { // kernel: complete=true
  int steps[] = {1, 2, 3}, sum = 0;
  for (int &step : steps) step *= 2;
  for (auto step : steps) sum += step;
  SHOW(sum); // load in: stride=12
  sum = 0;
  for (int i = 0;; i++) {
    if (i == 1) continue;
    if (i == 4) break;
    sum += i;
  }
  out[threadIdx.x] = in[threadIdx.x * 2 + sum]; // load in: stride=2
  int trips = 0;
again:
  if (++trips < 3) goto again;
  SHOW(trips); // load in: stride=3
}

__global__ void arithmetic(char *out, const char *in) { // kernel: complete=true
  unsigned char byte = 250;
  byte += 10;
  SHOW(byte);                       // load in: stride=4
  SHOW(-7 / 2 + 10);                // load in: stride=7
  SHOW(1 + (-1 < 1u));              // load in: stride=1
  SHOW(0x1'0 + 010 + 0b11 + '\n');  // load in: stride=37
  SHOW(int(2.5f * 3));              // load in: stride=7
  SHOW(sizeof(1ull + 1) + sizeof(0xffffffff)); // load in: stride=12
  int words[8];
  SHOW(&words[6] - (words + 1)); // load in: stride=5
}
