// A tensor that the host makes has the sizes that it was made with.
#include <torch/extension.h>

__global__ void no_guard(float *out, int n) { out[blockIdx.x * 256 + threadIdx.x] = n; } // error: out-of-bounds
__global__ void guarded(float *out, int n) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i < n) out[i] = 0; // store: in_bounds=yes
}
torch::Tensor of_a_length(torch::Tensor in, int n) {
  auto out = torch::empty({n}, in.options());
  no_guard<<<(n + 255) / 256, 256>>>(out.data_ptr<float>(), n);
  torch::Tensor other = in.new_zeros(n);
  guarded<<<(n + 255) / 256, 256>>>(other.data_ptr<float>(), other.size(-1));
  return out;
}

__global__ void row_too_many(float *out) { out[blockIdx.x * 64 + threadIdx.x] = 0; } // error: out-of-bounds message~"2048 B"
__global__ void all_rows(float *out) { // kernel: block=64,1,1
  out[blockIdx.x * 64 + threadIdx.x] = 0; // store: in_bounds=yes
}
__global__ void same_sizes(float *out) { out[threadIdx.x + 512] = 0; } // error: out-of-bounds
void of_rows(torch::Tensor in) {
  auto out = at::zeros({8, 64}, in.options().dtype(torch::kFloat32));
  row_too_many<<<9, 64>>>(out.data_ptr<float>());
  all_rows<<<out.size(0), out.size(1)>>>(out.data_ptr<float>());
  auto twin = torch::full(out.sizes(), 1.0, in.options());
  same_sizes<<<1, 32>>>(twin.data_ptr<float>());
}

__global__ void after_growing(float *out) { out[threadIdx.x] = 0; }
__global__ void grown_elsewhere(float *out) { out[threadIdx.x] = 0; }
__global__ void grown_by_alias(float *out) { out[threadIdx.x] = 0; }
__global__ void from_a_vector(float *out) { out[threadIdx.x] = 0; } // kernel: block=96,1,1
void grow(const torch::Tensor &tensor);
void of_other_sizes(torch::Tensor in, std::vector<int64_t> sizes) {
  auto out = torch::empty({8}, in.options());
  out.resize_({64});
  after_growing<<<1, 64>>>(out.data_ptr<float>());
  auto lent = torch::empty({0}, in.options());
  grow(lent);
  grown_elsewhere<<<1, 64>>>(lent.data_ptr<float>());
  auto first = torch::empty(0, in.options()), second = first;
  second.resize_({64});
  grown_by_alias<<<1, 64>>>(first.data_ptr<float>());
  auto any = torch::empty(sizes, in.options());
  from_a_vector<<<1, 96>>>(any.data_ptr<float>());
}

__global__ void row_along_y(float *out, int rows) { out[blockIdx.y] = rows; }
void of_leading_axes(torch::Tensor in, float *out) {
  int rows = 1;
  for (int axis = 0; axis < in.dim() - 1; axis++) rows *= in.size(axis);
  row_along_y<<<dim3(1, rows), 1>>>(out, rows); // warning: bad-launch
}
