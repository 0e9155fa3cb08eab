// flags: -Iinclude --block 32 --grid 1
#include <cute/tensor.hpp>
using namespace cute;
using Columns = Layout<tuple<C<32>, C<32>>, tuple<C<1>, C<32>>>;
template <int Pitch> using Rows = Layout<tuple<C<32>, C<32>>, tuple<C<Pitch>, C<1>>>;

// Two views of one allocation are told apart at the call.
__global__ void views(const float *in) { // kernel: complete=true race_free=yes
  __shared__ float storage[32 * 32 + 32 * 33];
  auto source = make_tensor(gmem_ptr<const float *>{in}, Columns{});
  auto dense = make_tensor(smem_ptr<float *>{storage}, Rows<32>{});
  auto padded = make_tensor(smem_ptr<float *>{storage + 32 * 32}, Rows<33>{});
  copy(source, padded); // load source: cost=4/4; store padded: cost=1/1
  copy(padded, dense);  // load padded: cost=1/1; store dense: cost=32/4; warning: bank-conflict
}

__global__ void unordered(const float *in, float *out) { // kernel: race_free=no
  __shared__ float storage[32 * 33];
  auto source = make_tensor(gmem_ptr<const float *>{in}, Columns{});
  auto written = make_tensor(smem_ptr<float *>{storage}, Rows<33>{});
  auto turned = make_tensor(smem_ptr<float *>{storage}, Layout<tuple<C<32>, C<32>>, tuple<C<1>, C<33>>>{});
  copy(source, written);                                          // expect: race
  copy(turned, make_tensor(gmem_ptr<float *>{out}, Columns{})); // expect: race
}
