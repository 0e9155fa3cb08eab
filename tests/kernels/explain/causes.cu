// A finding names the term that spreads the lanes, and the way that has unit stride.
// flags: --block 32,32 --grid 1
struct Particle { float x, y, z, w, mass, charge, age, spin, heat; };

__global__ void spread(float *out, const float *in, Particle *particles, int n) {
  __shared__ float tile[32][32];
  int row = threadIdx.x, column = threadIdx.y;
  int at = row * 64 + column;
  tile[row][column] = 0; // note: bank-conflict message~"128 B apart, because of `32*row`" message~"its neighbours lie along the block's y axis"
  out[at] = 1;           // note: uncoalesced message~"256 B apart, because of `64*row`"
  float sum = 0;
  for (int i = 0; i < n; i++) sum += in[row * n + i]; // warning: uncoalesced message~"because of `n*row`" message~"its neighbours lie along the loop over `i`"
  sum += in[row / 2 * 64 + row % 2]; // note: uncoalesced message~"ideal 4: `64*(row / 2)` spreads the lanes"
  particles[column * 32 + row].x = sum; // note: uncoalesced message~"lanes are 36 B apart, since each takes only 4 B of its element" message~"an array of its own"
}
