template <typename scalar_t>
__global__ void add_rows(torch::PackedTensorAccessor32<scalar_t, 2, torch::RestrictPtrTraits> x, const scalar_t *bias) { // kernel: complete=true block=128,1,1 count=2
  if (threadIdx.x < x.size(1)) x[blockIdx.x][threadIdx.x] += bias[threadIdx.x]; // some load bias: stride=4; some load bias: stride=8; some store: size=8
}

void add(torch::Tensor x, torch::Tensor bias) {
  TORCH_CHECK(x.dim() == 2, "a matrix");
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "add", ([&] {
    add_rows<scalar_t><<<x.size(0), 128>>>(x.packed_accessor32<scalar_t, 2, torch::RestrictPtrTraits>(), bias.data_ptr<scalar_t>());
  }));
}

using at::cuda::detail::IndexToOffset;
using at::cuda::detail::TensorInfo;

__global__ void clear_strided(TensorInfo<float, int> line) { // kernel: complete=true
  line.data[IndexToOffset<float, int, 1>::get(threadIdx.x, line)] = 0; // store: stride~"strides[0]"
}

__global__ void flatten(float *out, const TensorInfo<float, int> in) { // kernel: complete=true
  out[threadIdx.x] = in.data[IndexToOffset<float, int, -1>::get(threadIdx.x, in)]; // store out: stride=4; load in.data: stride=null
}

__global__ void drop(float *out, at::PhiloxCudaState generator) { // kernel: complete=true
  auto [seed, offset] = at::cuda::philox::unpack(generator);
  curandStatePhilox4_32_10_t state;
  curand_init(seed, threadIdx.x, offset, &state);
  out[threadIdx.x] = curand_uniform(&state); // store out: stride=4
}
