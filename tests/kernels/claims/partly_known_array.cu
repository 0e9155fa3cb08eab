// A local whose size is not known cannot be overrun.
struct Elsewhere;
template <int N> struct Pack { short first; Elsewhere rest[N]; };

__global__ void load(const uint4 *in, short *out) {
  Pack<7> pack;
  if (threadIdx.x < 32) (uint4 &)pack = in[threadIdx.x];
  out[threadIdx.x] = pack.first;
}
