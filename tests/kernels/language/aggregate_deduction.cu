// flags: --block 64 --grid 1 --rule uncoalesced=off
// C++20 deduces a class template from its data members. clang 14 does not, so the oracle cannot check it.
template <class T = int, class U = char> struct Both {
  T first;
  static constexpr int unused = 1;
  long count;
  const U *second;
};

__global__ void sizes(char (*out)[1024], short *shorts) { // kernel: complete=true
  Both full{1.5, 2, shorts};
  Both partial{'a'};
  out[0][threadIdx.x * sizeof full.first] = 0;      // store out: stride=8
  out[1][threadIdx.x * sizeof *full.second] = 0;    // store out: stride=2
  out[2][threadIdx.x * sizeof *partial.second] = 0; // store out: stride=1
}

template <class F> struct Defer {
  F action;
  __device__ ~Defer() { action(); }
};

__global__ void deferred_barrier(float *out) { // kernel: complete=true race_free=yes
  __shared__ float tile[64];
  {
    Defer sync{[] { __syncthreads(); }};
    tile[threadIdx.x] = 1;
  }
  out[threadIdx.x] = tile[63 - threadIdx.x];
}
