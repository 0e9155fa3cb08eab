// What is assumed of the indices in a table covers only the launches that read it.
// flags: --block 256

__global__ void optional(float *out, const int *table) { // kernel: race_free=conditional assumes~"different elements of `table`"
  int row = table ? table[blockIdx.x] : blockIdx.x;
  out[row * 256 + threadIdx.x] = blockIdx.x;
}

__global__ void shared_without_table(float *out, const int *table) { // kernel: race_free=unknown
  int row = table ? table[blockIdx.x] : blockIdx.x / 2;
  out[row * 256 + threadIdx.x] = blockIdx.x;
}

__global__ void shared_without_flag(float *out, const int *table, bool is_indexed) { // kernel: race_free=unknown
  int row = is_indexed ? table[blockIdx.x] : 0;
  out[row * 256 + threadIdx.x] = blockIdx.x;
}

__global__ void paged(float *cache, const int *slots, const int *pages, unsigned size) { // kernel: race_free=conditional assumes~"different elements of `slots`"
  unsigned slot = slots[blockIdx.x];
  cache[((long)pages[slot / size] * size + slot % size) * 256 + threadIdx.x] = blockIdx.x;
}
