// Indices from small tables in device memory, which are known only if nothing can change them.
// flags: --block 64 --grid 4 --rule uncoalesced=off
__constant__ const int order[4] = {3, 1, 2, 0};
__device__ const int repeats[4] = {3, 1, 1, 0};
__constant__ int uploaded[4] = {3, 1, 1, 0};
__device__ const int none[256] = {};
#define ID (blockIdx.x * 64 + threadIdx.x)

__global__ void permute(float *out) { // kernel: race_free=yes
  out[ID / 4 * 4 + order[ID % 4]] = ID; // load order: space=constant; store out: unique=yes cost=4/4
}

__global__ void repeat(float *out) { // kernel: race_free=no
  out[ID / 4 * 4 + repeats[ID % 4]] = ID; // error: race
}

// The host may copy other values into this one.
__global__ void scatter(float *out) { // kernel: race_free=conditional
  out[ID / 4 * 4 + uploaded[ID % 4]] = ID;
}

__global__ void never(float *out) { // kernel: race_free=yes
  if (none[ID]) out[0] = ID;
}
