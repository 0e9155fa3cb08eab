// Small helpers of the standard library, under its names and Thrust's.
using namespace std;

__global__ void helpers(int *out) { // kernel: complete=true race_free=yes
  thrust::pair<int, int> ids = thrust::make_pair(thrust::max(0, 1), threadIdx.x);
  thrust::swap(ids.first, ids.second);
  int i = std::exchange(ids.first, 0);
  *std::addressof(out[i * ids.second + ids.first * i]) = 1; // store: stride=4
}

__global__ void function_objects(int *out) { // kernel: complete=true race_free=yes
  int step = thrust::maximum<int>()(1, -2) * thrust::minimum<>()(1, 5) * std::less<int>()(1, 2);
  out[cuda::std::plus<>{}(thrust::multiplies<int>()(threadIdx.x, step), 32)] = 1; // store: stride=4
}

// The project's own names win over those of a header that it may never include.
constexpr int greater = 1;
__device__ int exchange(int a, int b) { return a * b; }
__global__ void plus(int *out) {           // kernel: complete=true block=64,1,1
  out[exchange(threadIdx.x, greater)] = 1; // store: stride=4
}

void launch(int *out) {
  helpers<<<1, 64>>>(out);
  function_objects<<<1, 64>>>(out);
  plus<<<1, 64>>>(out);
}
