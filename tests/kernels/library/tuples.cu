// An index keeps its facts on the way through a tuple.
__device__ cuda::std::tuple<int, int> split(int i) { return {i / 16, i % 16}; }

__global__ void by_position(float *out) { // kernel: complete=true race_free=yes
  auto ids = thrust::make_tuple(blockIdx.x * 256, 1, threadIdx.x);
  out[thrust::get<0>(ids) + thrust::get<1>(ids) * thrust::get<2>(ids)] = 1; // store: stride=4
}

__global__ void by_binding(float *out) { // kernel: complete=true race_free=yes
  auto [row, column] = split(threadIdx.x);
  out[blockIdx.x * 256 + row * 16 + column] = 1; // store: stride=4
}

__global__ void by_tie(float *out) { // kernel: complete=true race_free=yes
  int row = 0, column = 0;
  cuda::std::tie(row, column) = split(threadIdx.x);
  out[blockIdx.x * 256 + row * 16 + column] = 1; // store: stride=4
}

__global__ void between_ties(float *out) { // kernel: complete=true race_free=yes
  int i = 0, j = 0, block = blockIdx.x * 256, thread = threadIdx.x;
  std::tie(i, j) = std::tie(block, thread);
  out[i + j] = 1; // store: stride=4
}

__global__ void written(float *out) { // kernel: complete=true race_free=yes
  std::tuple<int, int, int, int> ids(0, 0, 0, blockIdx.x * 256);
  std::get<1>(ids) = threadIdx.x;
  out[std::get<1>(ids) + std::get<3>(ids)] = 1; // store: stride=4
}

__global__ void converted(float *out) { // kernel: complete=true race_free=yes
  int thread = 0, block = 0;
  std::tie(thread, block) = std::make_pair(threadIdx.x, blockIdx.x);
  std::tuple<long, long> copy = std::tie(thread, block), zeros;
  thread = 0;
  out[std::get<0>(copy) + std::get<1>(copy) * 256 + std::get<0>(zeros) * threadIdx.x] = 1; // store: stride=4
}

__global__ void shortest_and_longest(float *out) { // kernel: complete=true
  std::tuple<int> one(threadIdx.x);
  auto six = std::make_tuple(0, 0, 0, 0, 2, std::get<0>(one));
  out[std::get<4>(six) * std::get<5>(six)] = 1; // store: stride=8; warning: uncoalesced
}

__global__ void ignored(float *out) { // kernel: complete=true
  int thread = 0;
  std::tie(std::ignore, thread) = std::make_pair(7, threadIdx.x);
  out[std::get<1>(std::make_pair(0, thread))] = 1; // store: stride=4
}

__global__ void measured(char *out) { // kernel: complete=true
  using Row = std::tuple<double, short, char>;
  std::tuple_element_t<1, Row> *cells = (short *)out;
  cells[threadIdx.x * (std::tuple_size<Row>::value - 2)] = 1; // store: stride=2
}

__global__ void tied_on_the_host(float *out, int step) {
  out[threadIdx.x * step] = 1; // store: stride=4*step
}

__global__ void too_long(float *out) { // kernel: complete=false
  auto ids = std::make_tuple(0, 0, 0, 0, 0, 0, threadIdx.x); // note: not-analysed
  out[std::get<6>(ids)] = 1;
}

void launch(float *out) {
  by_position<<<4, 256>>>(out);
  by_binding<<<4, 256>>>(out);
  by_tie<<<4, 256>>>(out);
  between_ties<<<4, 256>>>(out);
  written<<<4, 256>>>(out);
  converted<<<4, 256>>>(out);
  int step = 0, rest = 0;
  std::tie(step, rest) = chosen_elsewhere();
  tied_on_the_host<<<1, 256>>>(out, step);
}
