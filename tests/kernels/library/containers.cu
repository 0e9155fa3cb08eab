// flags: --block 256 --grid 1
__device__ cuda::std::optional<int> place_of(int i) {
  if (i >= 128) return cuda::std::nullopt;
  return i;
}

__global__ void optional_index(float *out) { // kernel: complete=true race_free=yes
  auto place = place_of(threadIdx.x);
  if (place) out[*place] = 1; // store: stride=4
}

__global__ void optional_fallback(float *out) {
  out[place_of(threadIdx.x).value_or(0)] = threadIdx.x; // error: race
}

struct Camera {
  __device__ Camera(float zoom) : zoom(zoom) {}
  float zoom;
};

__global__ void optional_argument(float *out, std::optional<Camera> camera) { // kernel: complete=true race_free=yes
  std::optional<Camera> none;
  if (camera.has_value() && !none) out[threadIdx.x] = camera->zoom;
}

__global__ void own_runs(float *out) { // kernel: complete=true race_free=yes
  float run[4];
  std::fill(std::begin(run), std::end(run), 1.0f);
  std::copy_n(run, std::size(run), out + 4 * threadIdx.x);
}

__global__ void overlapping_runs(float *out) {
  std::fill_n(out + threadIdx.x, 2, (float)threadIdx.x); // error: race
}

__global__ void through_device_ptr(thrust::device_ptr<float> out, thrust::device_ptr<const float> in) {
  out[threadIdx.x] = thrust::raw_pointer_cast(in + 1)[threadIdx.x]; // store: stride=4 alignment=4; load: stride=4
}

__global__ void array_taken_apart(float *out) { // kernel: complete=true
  std::array<int, 2> place{32, (int)threadIdx.x};
  const auto &[first, column] = place;
  out[first + column] = 1; // store: stride=4
}
