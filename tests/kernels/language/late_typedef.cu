struct __align__(16) {
  int start, count;
} typedef Span;

__device__ int twice(int i) { return 2 * i; }
typedef int32 Count;

__global__ void starts(Count *out, const Span *spans) { // kernel: complete=true
  out[threadIdx.x] = twice(spans[threadIdx.x].start); // load: stride=16; warning: uncoalesced
}
