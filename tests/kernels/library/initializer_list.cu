__device__ int total(std::initializer_list<const int> terms) {
  int sum = 0;
  for (const auto &term : terms) sum += term;
  return sum - terms.size();
}

__global__ void place(float *out) { // kernel: complete=true
  int lane = threadIdx.x;
  out[total({lane, 1, 2})] = 0; // store: stride=4 cost=4
}
