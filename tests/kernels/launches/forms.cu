// flags: --rule uncoalesced=off
#define FILL(name) __global__ void name(float *out, int step)
#define AT threadIdx.x * step + threadIdx.y * 1024 + blockIdx.x * 65536

FILL(plain) { out[AT] = 0; }      // kernel: block=64,2,1 grid=3,1,1 launch=source; store out: stride=8
FILL(pointed) { out[AT] = 0; }    // kernel: block=96,1,1; store out: stride=12
FILL(packed) { out[AT] = 0; }     // kernel: block=128,1,1; store out: stride=16
FILL(configured) { out[AT] = 0; } // kernel: block=160,1,1; store out: stride=20
FILL(wrapped) { out[AT] = 0; }    // kernel: block=32,1,1; store out: stride=24
FILL(in_lambda) { out[AT] = 0; }  // kernel: block=64,1,1; store out: stride=28
FILL(in_method) { out[AT] = 0; }  // kernel: block=16,1,1; store out: stride=32
FILL(stored) { out[AT] = 0; }     // kernel: block=64,4,1; store out: stride=36

void time_it(std::function<void()> work) { work(); }

template <class Kernel, class... Arguments> void launch(Kernel kernel, int threads, Arguments &&...arguments) {
  kernel<<<1, threads>>>(arguments...);
}

struct Runner {
  int threads;
  void run(float *out);
};
void Runner::run(float *out) { in_method<<<1, threads>>>(out, 8); }

int main() {
  float *out = allocate_somehow();
  const int n = 64, m = 2;
  dim3 block(n, m);
  std::cout << "threads: " << block.x << std::endl;
  this is not C++ at all;
  plain<<<3, block>>>(out, 2);

  void (*kernel)(float *, int) = pointed;
  kernel<<<1, 96>>>(out, 3);

  int four = 4;
  void *arguments[] = {&out, &four};
  cudaLaunchKernel((void *)packed, dim3(1), dim3(128), arguments, 0, 0);

  cudaLaunchConfig_t configuration = {};
  configuration.gridDim = 1;
  configuration.blockDim = {160, 1, 1};
  cudaLaunchKernelEx(&configuration, configured, out, 5);

  launch(wrapped, 32, out, 6);
  [&](int step) { in_lambda<<<1, n>>>(out, step); }(7);
  time_it([&] { stored<<<1, {n, 4}>>>(out, 9); });
  Runner{16}.run(out);
}
