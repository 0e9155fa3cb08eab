#define SHAPE(name, Source) __global__ void name(const Source *src, float *dst)
#define FLAT (blockIdx.x * 256 + threadIdx.x)

struct Particle {
  float x, y, z, mass;
};

SHAPE(transpose_bad, float) {
  unsigned y = FLAT / 1024, x = FLAT % 1024;
  dst[x * 1024 + y] = src[y * 1024 + x];
}

SHAPE(transpose_good, float) {
  __shared__ float tile[16 * 16];
  unsigned r = threadIdx.x / 16, c = threadIdx.x % 16, by = blockIdx.x / 64, bx = blockIdx.x % 64;
  tile[r * 16 + (c ^ r)] = src[(by * 16 + r) * 1024 + bx * 16 + c];
  __syncthreads();
  dst[(bx * 16 + r) * 1024 + by * 16 + c] = tile[c * 16 + (r ^ c)];
}

SHAPE(reduction_bad, float) { dst[0] = dst[0] + src[FLAT]; }

SHAPE(reduction_good, float) { atomicAdd(&dst[0], src[FLAT]); }

SHAPE(stencil_bad, float) { dst[FLAT + 1] = dst[FLAT] + dst[FLAT + 2]; }

SHAPE(stencil_good, float) { dst[FLAT + 1] = src[FLAT] + src[FLAT + 2]; }

SHAPE(structs_bad, Particle) { dst[FLAT] = src[FLAT].x; }

SHAPE(structs_good, float) { dst[FLAT] = src[FLAT]; }
