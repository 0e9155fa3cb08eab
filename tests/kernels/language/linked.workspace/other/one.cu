__device__ int ambiguous(int i) { return i; }
