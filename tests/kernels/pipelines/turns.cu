// Locks, semaphores and tickets are proved, and none that breaks its protocol is.
#include <cuda/atomic>

__global__ void locked(int *word, float *data, float *out) { // kernel: race_free=conditional assumes~"the lock in `word` starts at 0"
  if (threadIdx.x == 0) {
    while (atomicCAS(word, 0, 1) != 0) {}
    __threadfence();
    data[0] += 1;
    __threadfence();
    atomicExch(word, 0);
  }
}

__global__ void lock_by_exchange(int *word, float *data, float *out) { // kernel: race_free=conditional
  if (threadIdx.x == 0) {
    while (atomicExch(word, 1) != 0) {}
    __threadfence();
    data[0] += 1;
    __threadfence();
    atomicExch(word, 0);
  }
}

__global__ void lock_without_acquire(int *word, float *data, float *out) { // kernel: race_free=unknown
  if (threadIdx.x == 0) {
    while (atomicCAS(word, 0, 1) != 0) {}
    data[0] += 1;
    __threadfence();
    atomicExch(word, 0);
  }
}

__global__ void lock_left_early(int *word, float *data, float *out) { // kernel: race_free=no
  if (threadIdx.x == 0) {
    while (atomicCAS(word, 0, 1) != 0) {}
    __threadfence();
    data[0] += 1;
    __threadfence();
    atomicExch(word, 0);
    data[0] += 1; // expect: race
  }
}

__global__ void lock_never_taken(int *word, float *data, float *out) { // kernel: race_free=unknown
  if (threadIdx.x == 0) {
    while (atomicCAS(word, 0, 0) != 0) {}
    __threadfence();
    data[0] += 1;
    __threadfence();
    atomicExch(word, 0);
  }
}

__global__ void lock_of_its_own(int *word, float *data, float *out) { // kernel: race_free=unknown
  if (threadIdx.x == 0) {
    while (atomicCAS(word + blockIdx.x, 0, 1) != 0) {}
    __threadfence();
    data[0] += 1;
    __threadfence();
    atomicExch(word + blockIdx.x, 0);
  }
}

__global__ void lock_given_twice(int *word, float *data, float *out) { // kernel: race_free=unknown
  if (threadIdx.x == 0) {
    while (atomicCAS(word, 0, 1) != 0) {}
    __threadfence();
    data[0] += 1;
    __threadfence();
    atomicExch(word, 0);
    atomicExch(word, 0);
  }
}

__global__ void lock_with_patience(int *word, float *data, float *out) { // kernel: race_free=unknown
  if (threadIdx.x == 0) {
    for (int tries = 0; tries < 1000 && atomicCAS(word, 0, 1) != 0; tries++) {}
    __threadfence();
    data[0] += 1;
    __threadfence();
    atomicExch(word, 0);
  }
}

__global__ void split(int *word, float *data, float *out) { // kernel: race_free=conditional assumes~"the semaphore in `word` starts at 0"
  cuda::atomic_ref<int, cuda::thread_scope_device> turn(*(word + blockIdx.x));
  if (threadIdx.x == 0) while (turn.load(cuda::memory_order_acquire) != blockIdx.y) {}
  __syncthreads();
  data[blockIdx.x * 64 + threadIdx.x] += 1;
  __syncthreads();
  if (threadIdx.x == 0) turn.store(blockIdx.y + 1, cuda::memory_order_release);
}

__global__ void split_shares_turns(int *word, float *data, float *out) { // kernel: race_free=unknown
  cuda::atomic_ref<int, cuda::thread_scope_device> turn(*(word + blockIdx.x));
  if (threadIdx.x == 0) while (turn.load(cuda::memory_order_acquire) != blockIdx.y / 2) {}
  __syncthreads();
  data[blockIdx.x * 64 + threadIdx.x] += 1;
  __syncthreads();
  if (threadIdx.x == 0) turn.store(blockIdx.y / 2 + 1, cuda::memory_order_release);
}

__global__ void split_shares_word(int *word, float *data, float *out) { // kernel: race_free=unknown
  cuda::atomic_ref<int, cuda::thread_scope_device> turn(*(word + blockIdx.x / 2));
  if (threadIdx.x == 0) while (turn.load(cuda::memory_order_acquire) != blockIdx.y) {}
  __syncthreads();
  data[blockIdx.x * 64 + threadIdx.x] += 1;
  __syncthreads();
  if (threadIdx.x == 0) turn.store(blockIdx.y + 1, cuda::memory_order_release);
}

__global__ void split_starts_early(int *word, float *data, float *out) { // kernel: race_free=unknown
  cuda::atomic_ref<int, cuda::thread_scope_device> turn(*(word + blockIdx.x));
  if (threadIdx.x == 0) while (turn.load(cuda::memory_order_acquire) != blockIdx.y) {}
  data[blockIdx.x * 64 + threadIdx.x] += 1;
  __syncthreads();
  if (threadIdx.x == 0) turn.store(blockIdx.y + 1, cuda::memory_order_release);
}

__global__ void split_leaves_early(int *word, float *data, float *out) { // kernel: race_free=unknown
  cuda::atomic_ref<int, cuda::thread_scope_device> turn(*(word + blockIdx.x));
  if (threadIdx.x == 0) while (turn.load(cuda::memory_order_acquire) != blockIdx.y) {}
  __syncthreads();
  data[blockIdx.x * 64 + threadIdx.x] += 1;
  if (threadIdx.x == 0) turn.store(blockIdx.y + 1, cuda::memory_order_release);
}

__global__ void split_only_acquires(int *word, float *data, float *out) { // kernel: race_free=unknown
  cuda::atomic_ref<int, cuda::thread_scope_device> turn(*(word + blockIdx.x));
  if (threadIdx.x == 0) while (turn.load(cuda::memory_order_acquire) != blockIdx.y) {}
  __syncthreads();
  data[blockIdx.x * 64 + threadIdx.x] += 1;
  __syncthreads();
  if (threadIdx.x == 0) turn.store(blockIdx.y + 1, cuda::memory_order_acquire);
}

__global__ void last_of_tile(int *word, float *data, float *out) { // kernel: race_free=conditional assumes~"the counter in `word` starts at 0" assumes~stale
  __shared__ int ticket;
  data[(blockIdx.x * gridDim.y + blockIdx.y) * 64 + threadIdx.x] = blockIdx.y;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) ticket = atomicAdd(&word[blockIdx.x], 1);
  __syncthreads();
  if (ticket != gridDim.y - 1) return;
  float sum = 0;
  for (int part = 0; part < gridDim.y; part++) sum += data[(blockIdx.x * gridDim.y + part) * 64 + threadIdx.x];
  out[blockIdx.x * 64 + threadIdx.x] = sum;
}

__global__ void last_but_one(int *word, float *data, float *out) { // kernel: race_free=unknown
  __shared__ int ticket;
  data[(blockIdx.x * gridDim.y + blockIdx.y) * 64 + threadIdx.x] = blockIdx.y;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) ticket = atomicAdd(&word[blockIdx.x], 1);
  __syncthreads();
  if (ticket != gridDim.y - 2) return;
  float sum = 0;
  for (int part = 0; part < gridDim.y; part++) sum += data[(blockIdx.x * gridDim.y + part) * 64 + threadIdx.x];
  out[blockIdx.x * 64 + threadIdx.x] = sum;
}

__global__ void ticket_too_soon(int *word, float *data, float *out) { // kernel: race_free=unknown
  __shared__ int ticket;
  data[(blockIdx.x * gridDim.y + blockIdx.y) * 64 + threadIdx.x] = blockIdx.y;
  __threadfence();
  if (threadIdx.x == 0) ticket = atomicAdd(&word[blockIdx.x], 1);
  __syncthreads();
  if (ticket != gridDim.y - 1) return;
  float sum = 0;
  for (int part = 0; part < gridDim.y; part++) sum += data[(blockIdx.x * gridDim.y + part) * 64 + threadIdx.x];
  out[blockIdx.x * 64 + threadIdx.x] = sum;
}

__global__ void counter_of_two_tiles(int *word, float *data, float *out) { // kernel: race_free=unknown
  __shared__ int ticket;
  data[(blockIdx.x * gridDim.y + blockIdx.y) * 64 + threadIdx.x] = blockIdx.y;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) ticket = atomicAdd(&word[blockIdx.x / 2], 1);
  __syncthreads();
  if (ticket != gridDim.y - 1) return;
  float sum = 0;
  for (int part = 0; part < gridDim.y; part++) sum += data[(blockIdx.x * gridDim.y + part) * 64 + threadIdx.x];
  out[blockIdx.x * 64 + threadIdx.x] = sum;
}

__global__ void counted_twice(int *word, float *data, float *out) { // kernel: race_free=unknown
  __shared__ int ticket;
  data[(blockIdx.x * gridDim.y + blockIdx.y) * 64 + threadIdx.x] = blockIdx.y;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) ticket = atomicAdd(&word[blockIdx.x], 1);
  if (threadIdx.x == 1) atomicAdd(&word[blockIdx.x], 1);
  __syncthreads();
  if (ticket != gridDim.y - 1) return;
  float sum = 0;
  for (int part = 0; part < gridDim.y; part++) sum += data[(blockIdx.x * gridDim.y + part) * 64 + threadIdx.x];
  out[blockIdx.x * 64 + threadIdx.x] = sum;
}

__global__ void fence_of_cluster(int *word, float *data, float *out) { // kernel: race_free=unknown
  __shared__ int ticket;
  data[(blockIdx.x * gridDim.y + blockIdx.y) * 64 + threadIdx.x] = blockIdx.y;
  asm("fence.acq_rel.cluster;");
  __syncthreads();
  if (threadIdx.x == 0) ticket = atomicAdd(&word[blockIdx.x], 1);
  __syncthreads();
  if (ticket != gridDim.y - 1) return;
  float sum = 0;
  for (int part = 0; part < gridDim.y; part++) sum += data[(blockIdx.x * gridDim.y + part) * 64 + threadIdx.x];
  out[blockIdx.x * 64 + threadIdx.x] = sum;
}

void launch(int *word, float *data, float *out) {
  const dim3 grid(8, 4);
  locked<<<grid, 64>>>(word, data, out);
  lock_by_exchange<<<grid, 64>>>(word, data, out);
  lock_without_acquire<<<grid, 64>>>(word, data, out);
  lock_left_early<<<grid, 64>>>(word, data, out);
  lock_never_taken<<<grid, 64>>>(word, data, out);
  lock_of_its_own<<<grid, 64>>>(word, data, out);
  lock_given_twice<<<grid, 64>>>(word, data, out);
  lock_with_patience<<<grid, 64>>>(word, data, out);
  split<<<grid, 64>>>(word, data, out);
  split_shares_turns<<<grid, 64>>>(word, data, out);
  split_shares_word<<<grid, 64>>>(word, data, out);
  split_starts_early<<<grid, 64>>>(word, data, out);
  split_leaves_early<<<grid, 64>>>(word, data, out);
  split_only_acquires<<<grid, 64>>>(word, data, out);
  last_of_tile<<<grid, 64>>>(word, data, out);
  last_but_one<<<grid, 64>>>(word, data, out);
  ticket_too_soon<<<grid, 64>>>(word, data, out);
  counter_of_two_tiles<<<grid, 64>>>(word, data, out);
  counted_twice<<<grid, 64>>>(word, data, out);
  fence_of_cluster<<<grid, 64>>>(word, data, out);
}
