// flags: --block 32,4
#define ID (blockIdx.x * 128 + threadIdx.y * 32 + threadIdx.x)

__global__ void invariants(int *a, int *b, int *c, int (*d)[4], int k) { // kernel: race_free=yes
  // buffer d: unique=yes
  int i = ID;
  a[-i] = b[i + k] = c[i ^ 5] = i; // store: unique=yes count=3
  d[i][1] = d[i][2]; // warning: uncoalesced
}

__global__ void interleaved(int *a) { // kernel: race_free=yes
  // buffer a: unique=yes
  a[2 * ID] = a[2 * ID + 1]; // warning: uncoalesced
}

__global__ void neighbours(int *out, const int *in) { // kernel: race_free=yes
  // buffer in: unique=no
  out[ID] = in[ID] + in[ID + 1]; // load: unique=yes
}

__global__ void rows(int *a, int width, int height, int depth) { // kernel: race_free=yes
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 4 + threadIdx.y;
  for (int z = blockIdx.z; z < depth; z += gridDim.z)
    if (x < width && y < height) a[(z * height + y) * width + x] = x; // store: unique=yes
}

__global__ void grid_stride(int *a, int n) { // kernel: race_free=yes
  for (int i = ID; i < n; i += 128 * gridDim.x) a[i] += 1; // access: unique=yes
}

__global__ void permuted(int *a, int batches, int heads, int tokens, int size) { // kernel: race_free=yes
  int i = ID;
  if (i >= batches * heads * tokens * size) return;
  int batch = i / (heads * tokens * size), rest = i % (heads * tokens * size);
  int head = rest / (tokens * size), token = rest % (tokens * size) / size, element = rest % (tokens * size) % size;
  a[((batch * tokens + token) * heads + head) * size + element] = i; // store: unique=yes
}

__global__ void tiles_in_turn(int *a, int tiles) { // kernel: race_free=yes
  for (unsigned tile = blockIdx.x; tile < tiles; tile += gridDim.x)
    a[(tile / 8 * 4 + threadIdx.y) * 256 + tile % 8 * 32 + threadIdx.x] = tile; // store: unique=yes
}

__global__ void slots(int *queue, int *count, const int *in) { // kernel: race_free=yes
  if (in[ID] > 0) queue[atomicAdd(count, 1)] = ID;             // store: unique=yes; atomic: unique=no
}

__global__ void own_counter(int *counts) { atomicAdd(&counts[ID], 1); } // note: needless-atomic

struct Packed {
  unsigned low : 16, high : 16;
};

__global__ void packed(Packed *words) { // kernel: race_free=no
  int i = ID;
  if (i % 2) words[i / 2].high = i; // expect: race
  else words[i / 2].low = i;        // expect: race
}
