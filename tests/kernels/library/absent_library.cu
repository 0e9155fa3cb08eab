#include <cute/tensor.hpp>

__global__ void k(float *p) { // kernel: complete=false race_free=unknown
  auto tensor = cute::make_tensor(p, 32); // note: not-analysed message~"cute/tensor.hpp" message~"-I"
  tensor(threadIdx.x) = 0;
}
