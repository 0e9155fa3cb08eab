// flags: --block 32 --grid 1 --rule uncoalesced=off --rule bank-conflict=off
// Each line shows a value as the stride of a load of bytes.
#define SHOW(value) out[threadIdx.x] = in[threadIdx.x * (value)]

template <class F> __device__ int twice(F f) { return f(f(1)); }
template <int N> struct Int { static constexpr int value = N; __device__ constexpr operator int() const { return N; } };
struct Counter {
  int count = 3;
  __device__ int next() { return [this] { return ++count; }(); }
};

__global__ void captures(char *out, const char *in) { // kernel: complete=true
  int k = 2;
  auto copied = [=](int x) { return x * k; };
  auto referred = [&](int x) { return x * k; };
  auto renamed = [step = k + 1](int x) mutable { return x * step++; };
  k = 5;
  SHOW(copied(3));                  // load in: stride=6
  SHOW(referred(3));                // load in: stride=15
  SHOW(renamed(1) + renamed(1));    // load in: stride=7
  SHOW(twice([k](int x) { return x + k; })); // load in: stride=11
  SHOW([&] { return [&] { return k; }() + 1; }()); // load in: stride=6
  Counter counter;
  counter.next();
  SHOW(counter.count); // load in: stride=4
}

__global__ void generic(char *out, const char *in) { // kernel: complete=true
  auto size = [](auto x) { return sizeof x; };
  SHOW(size(1.0) + size('c')); // load in: stride=9
  auto length = [](auto n) {
    char bytes[decltype(n)::value];
    return sizeof bytes + n;
  };
  SHOW(length(Int<5>{})); // load in: stride=10
}
