// flags: --block 32 --grid 1
// An operator that is called by its name is a function like any other.
struct Index {
  int value;
  __device__ int operator()(int step) const { return value * step; }
  __device__ int operator[](int extra) const { return operator()(1) + extra; }
  __device__ int next() const { return operator[](32); }
};

__device__ Index operator+(Index a, Index b) { return {a.value + b.value}; }

__global__ void by_name(short *out, float *more) { // kernel: complete=true race_free=yes
  Index index{(int)threadIdx.x};
  more[index.next()] = 1; // store: stride=4
  out[operator+(index, Index{32}).value] = 1; // store: stride=2
}

__global__ void local_class(float *out) { // kernel: complete=true
  struct Same {
    __device__ int operator()(int i) const { return i; }
    __device__ operator int() const { return 0; }
  } same;
  out[same(threadIdx.x) + same] = 1; // store: stride=4
}
