template <class... Inputs> __device__ float sum_at(int i, const Inputs *...inputs) { return (inputs[i] + ...); }
template <class... Factors> __device__ int product(Factors... factors) { return (factors * ... * 1); }

__global__ void add(float *out, const float *narrow, const double *wide) { // kernel: complete=true
  out[product(threadIdx.x, 1)] = sum_at(threadIdx.x, narrow, wide); // store out: stride=4; load narrow: stride=4; load wide: stride=8
}
