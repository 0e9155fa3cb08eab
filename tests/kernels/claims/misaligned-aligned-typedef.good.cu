// Loads the colour of each splat as one vector.
#include <cuda_runtime.h>

typedef float Colour[4] __attribute__((aligned(16)));

struct Splat {
  int id;
  Colour colour;
};

__global__ void gather_colours(const Splat* splats, float4* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = *reinterpret_cast<const float4*>(splats[i].colour); // warning: uncoalesced
}

void launch(const Splat* splats, float4* out) {
  gather_colours<<<16, 128>>>(splats, out);
}
