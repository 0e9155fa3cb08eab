// Operators that only a using-directive or a using-declaration in a block makes visible.
struct Step {
  int by;
};

namespace arithmetic {
__device__ int operator*(unsigned position, Step step) { return position * step.by; }
} // namespace arithmetic

__global__ void by_directive(float *out) { // kernel: complete=true
  using namespace arithmetic;
  out[threadIdx.x * Step{1}] = 0; // store: stride=4
}

__global__ void by_declaration(float *out) { // kernel: complete=true
  using arithmetic::operator*;
  out[threadIdx.x * Step{-1}] = 0; // store: stride=-4
}

struct Walker {
  __device__ int operator*() const { return 0; }
  __device__ int place() const {
    using namespace arithmetic;
    return threadIdx.x * Step{1};
  }
};

__global__ void inside_a_class(float *out) { // kernel: complete=true
  out[Walker().place()] = 0; // store: stride=4
}
