// What looks like the quiet idioms, but is the finding that users want.
// flags: --block 256
struct Particle {
  float x, y, z, mass;
};

__global__ void walks_its_row(float *out, const float *in) {
  int i = blockIdx.x * 256 + threadIdx.x;
  for (int k = 0; k < 64; k++) out[i] += in[64 * i + k]; // warning: uncoalesced message~"`in`"
}

__global__ void one_field(float *out, const Particle *all) {
  int i = blockIdx.x * 256 + threadIdx.x;
  out[i] = all[i].mass; // warning: uncoalesced message~"16 B apart"
}
