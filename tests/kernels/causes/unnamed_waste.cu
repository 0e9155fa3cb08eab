// Waste that a thread's neighbouring accesses make up for is named in a note, with its cure.
// flags: --block 256 --grid 4
struct Pixel { float r, g, b, a; };
struct Point { float x, y, z; };

__global__ void structs(Pixel *out, const Pixel *in, Point *points) {
  int i = blockIdx.x * 256 + threadIdx.x;
  out[i] = in[i];         // note: vectorizable message~"16 B in 4 requests" message~"with `alignas(16)` on the type it would take 1"
  points[i] = Point{1, 2, 3}; // note: vectorizable message~"and grow to 16 B"
}

__global__ void scalars_in_a_loop(float *out, int n) {
  for (int k = 0; k < 8; k++) out[blockIdx.x * n + 8 * threadIdx.x + k] = k; // note: vectorizable message~"4 neighbouring stores"
}

__global__ void half_sectors(float *out, int n) {
  for (int k = 0; k < 8; k += 4)
    *(float4 *)&out[threadIdx.x / 16 * 8 * n + threadIdx.x % 16 * 8 + k] = float4{}; // note: uncoalesced message~"32 sectors per request, ideal 16"
}
