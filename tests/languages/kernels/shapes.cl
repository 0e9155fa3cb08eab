#define SHAPE(name, Source) __kernel void name(__global const Source *src, __global float *dst)
#define FLAT get_global_id(0)

typedef struct {
  float x, y, z, mass;
} Particle;

SHAPE(transpose_bad, float) {
  uint y = FLAT / 1024, x = FLAT % 1024;
  dst[x * 1024 + y] = src[y * 1024 + x];
}

SHAPE(transpose_good, float) {
  __local float tile[16 * 16];
  uint r = get_local_id(0) / 16, c = get_local_id(0) % 16, by = get_group_id(0) / 64, bx = get_group_id(0) % 64;
  tile[r * 16 + (c ^ r)] = src[(by * 16 + r) * 1024 + bx * 16 + c];
  barrier(CLK_LOCAL_MEM_FENCE);
  dst[(bx * 16 + r) * 1024 + by * 16 + c] = tile[c * 16 + (r ^ c)];
}

SHAPE(reduction_bad, float) { dst[0] = dst[0] + src[FLAT]; }

__kernel void reduction_good(__global const int *src, __global int *dst) { atomic_add(&dst[0], src[FLAT]); }

SHAPE(stencil_bad, float) { dst[FLAT + 1] = dst[FLAT] + dst[FLAT + 2]; }

SHAPE(stencil_good, float) { dst[FLAT + 1] = src[FLAT] + src[FLAT + 2]; }

SHAPE(structs_bad, Particle) { dst[FLAT] = src[FLAT].x; }

SHAPE(structs_good, float) { dst[FLAT] = src[FLAT]; }
