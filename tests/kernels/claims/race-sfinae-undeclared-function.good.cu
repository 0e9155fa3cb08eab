// Rotates each tile by one place; a policy may ask for a barrier through a free function.
#include <type_traits>

struct BlockPolicy {};
__device__ void needs_barrier(BlockPolicy);

template <class P, class = void> struct wants_barrier : std::false_type {};
template <class P>
struct wants_barrier<P, std::void_t<decltype(needs_barrier(P{}))>> : std::true_type {};

template <class Policy>
__global__ void rotate(const float* in, float* out) { // kernel: complete=true race_free=yes
  __shared__ float tile[128];
  const int t = threadIdx.x, base = blockIdx.x * 128;
  tile[t] = in[base + t];
  if constexpr (wants_barrier<Policy>::value) __syncthreads();
  out[base + t] = tile[(t + 1) % 128];
}

void launch(const float* in, float* out) {
  rotate<BlockPolicy><<<16, 128>>>(in, out);
}
