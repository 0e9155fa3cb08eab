// flags: --block 64 --grid 4
__global__ void all_atomic(int *sum) { atomicAdd(sum, 1); } // kernel: race_free=yes

__global__ void too_narrow(int *sum) { atomicAdd_block(sum, 1); } // error: race message~"block 1"

__global__ void narrow_enough(int *sums) { atomicAdd_block(&sums[blockIdx.x], 1); } // kernel: race_free=yes

__global__ void atomic_and_plain(int *sum, int *out) {
  atomicAdd(sum, 1);                          // expect: race
  out[blockIdx.x * 64 + threadIdx.x] = *sum; // expect: race
}

__global__ void barrier_stops_at_the_block(int *a, int *out) {
  int i = blockIdx.x * 64 + threadIdx.x;
  a[i] = i; // expect: race
  __syncthreads();
  out[i] = a[i + 1]; // expect: race
}

__global__ void same_value(int *a, const int *b) { // kernel: race_free=yes
  a[threadIdx.x / 2] = b[threadIdx.x / 2] + 1;     // note: same-value-write
}

__global__ void read_beside_same_value(int *a) { // kernel: race_free=no
  a[0] = a[0] + 1;                               // error: race
}

// Whatever the loaded row is, it is the same row for every thread.
__global__ void loaded_row(int *a, const int *rows) { // kernel: race_free=no
  a[rows[blockIdx.x] * 64 + threadIdx.x / 2] = threadIdx.x; // error: race
}

__global__ void counter_of_each_block(int *queue) { // kernel: race_free=no
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  queue[atomicAdd(&count, 1)] = blockIdx.x; // error: race message~"block 1"
}

__global__ void half_the_grid(int *a) {
  if (blockIdx.x % 2 == 0) cooperative_groups::this_grid().sync(); // warning: divergent-barrier message~"block 1"
}
