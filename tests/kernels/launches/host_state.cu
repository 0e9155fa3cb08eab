// What the host may have changed must not be taken for what it was.
// flags: --rule uncoalesced=off
#define FILL(name) __global__ void name(float *out) { out[threadIdx.x] = 0; }

FILL(by_reference) // kernel: launch=assumed
FILL(by_stream)    // kernel: launch=assumed
FILL(by_lambda)    // kernel: launch=assumed
FILL(by_broken)    // kernel: launch=assumed
FILL(by_catch)     // kernel: launch=assumed
FILL(printed)      // kernel: launch=source block=96,1,1

void run(float *out, Options options) {
  int a = 32, b = 32, c = 32, d = 32, e = 32, g = 96;
  read_setting("threads", a);
  by_reference<<<1, a>>>(out);
  std::cin >> b;
  by_stream<<<1, b>>>(out);
  options.for_each([&](int value) { c = value; });
  by_lambda<<<1, c>>>(out);
  d = = 64;
  by_broken<<<1, d>>>(out);
  try {
    tune();
  } catch (...) {
    e = 64;
  }
  by_catch<<<1, e>>>(out);
  std::cout << g << std::endl;
  printed<<<1, g>>>(out);
}
