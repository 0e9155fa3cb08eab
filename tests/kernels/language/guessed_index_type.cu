template <class scalar_t, class index_t>
__global__ void clear(at::GenericPackedTensorAccessor<scalar_t, 1, at::RestrictPtrTraits, index_t> out) { // kernel: complete=true instance="clear<float, int>"
  out[threadIdx.x] = 0;
}
