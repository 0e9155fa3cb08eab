// flags: --block 64 --grid 4
__global__ void some_take_nothing(int *counter, int *slots) { // kernel: race_free=no
  slots[atomicAdd(counter, threadIdx.x % 2)] = threadIdx.x;   // error: race
}

__global__ void each_takes_one(int *counter, int *slots) { // kernel: race_free=yes
  slots[atomicAdd(counter, 1)] = threadIdx.x;
}

// Callers may well pass no count of 0.
__global__ void counts_are_data(int *counter, int *slots, const unsigned *counts) {
  slots[atomicAdd(counter, counts[threadIdx.x])] = threadIdx.x;
}

// The counter may well start past the slot that is set aside.
__global__ void one_set_aside(int *counter, int *slots) {
  slots[blockIdx.x + threadIdx.x == 0 ? 5 : atomicAdd(counter, 1)] = threadIdx.x;
}
