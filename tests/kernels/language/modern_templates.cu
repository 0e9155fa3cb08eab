// What template libraries rest on. Each kernel's stride shows the value that C++ gives.
// flags: --rule uncoalesced=off
#include <tuple>
#include <type_traits>

struct Tile { int rows, pitch[2]; };
template <Tile T> __device__ int pitch_of() { return T.rows * T.pitch[1]; }
template <Tile T> struct Is { static constexpr int value = 1; };
template <> struct Is<Tile{2, {1, 3}}> { static constexpr int value = 5; };

__global__ void object_arguments(char *out) {
  constexpr Tile tile{2, {1, 3}};
  out[threadIdx.x * pitch_of<tile>()] = 0; // store: stride=6
  out[threadIdx.x * Is<tile>::value + 4096] = 0; // store: stride=5
}

constexpr int quiet() noexcept { return 1; }
constexpr int loud() { return 1; }
__global__ void promises(char *out) {
  out[threadIdx.x * (1 + noexcept(quiet()) + 2 * noexcept(loud()) + 4 * noexcept(1 + 1))] = 0; // store: stride=6
}

__global__ void compiler_traits(char *out) {
  out[threadIdx.x * (__is_same(int, int) + 2 * __is_class(Tile) + 4 * __is_enum(Tile))] = 0; // store: stride=3
  out[threadIdx.x * sizeof(__type_pack_element<1, char, short, int>) + 4096] = 0; // store: stride=2
}

template <class... T> struct List {};
template <class... A, class... B> __device__ constexpr int split(List<A...>, List<B...>) { return 4 * sizeof...(A) + sizeof...(B); }
__global__ void two_packs(char *out) {
  out[threadIdx.x * split(List<int, int>{}, List<int>{})] = 0; // store: stride=9
  out[threadIdx.x * split(List<int>{}, List<int, int>{}) + 16384] = 0; // store: stride=6
}

struct Pair { int hidden[2]; };
template <> struct std::tuple_size<Pair> { static constexpr size_t value = 2; };
template <size_t I> __device__ int get(const Pair &pair) { return pair.hidden[1 - I]; }
__global__ void bindings(char *out) {
  auto [first, second] = Pair{{3, 7}};
  out[threadIdx.x * first + second] = 0; // store: stride=7
}

template <int N> struct Number { constexpr operator int() const { return N; } };
template <class T> Number<3> probe(T *);
template <class T> struct Probed : decltype(probe((T *)0)) {};
template <class T, int N> struct Sized { static constexpr int value = N; };
__global__ void numbers(char *out) {
  out[threadIdx.x * (sizeof(int) == 4 ? Number<2>{} : Number<9>{})] = 0; // store: stride=2
  out[threadIdx.x * Probed<int>{} + 4096] = 0; // store: stride=3
  out[threadIdx.x * decltype(probe(out)){} + 8192] = 0; // store: stride=3
  out[threadIdx.x * Sized<Tile, int(sizeof(Tile))>::value + 16384] = 0; // store: stride=12
}

__global__ void unknown_guard(int *out) { // kernel: complete=false race_free=unknown
  __shared__ int slots[64];
  slots[threadIdx.x] = 1;
  { BarrierOnExit guard; } // note: not-analysed
  out[threadIdx.x] = slots[63 - threadIdx.x];
}

struct Rows {
  template <unsigned Step> __device__ unsigned advance(unsigned at) const { return at * Step; }
};

// The grammar could read this call as two comparisons.
__global__ void method_with_one_number(int *p) { // kernel: complete=true
  Rows rows;
  unsigned at = threadIdx.x;
  at = rows.advance<1>(at);
  p[at] = 0; // store p: stride=4
}

__global__ void halves_of_a_register(int *p) { // kernel: complete=true
  unsigned at;
  asm("{ .reg .b64 both; .reg .b32 low; mov.b64 both, {%2, %1}; mov.b64 {low, %0}, both; }" : "=r"(at) : "r"(threadIdx.x), "r"(7));
  p[at] = 0; // store p: stride=4
}

template <int N> struct Number {
  __device__ constexpr operator int() const { return N; }
};
template <int N> std::ostream &operator<<(std::ostream &stream, Number<N>) { return stream << N; }

__global__ void shift_is_no_printing(int *p) { // kernel: complete=true
  unsigned short at = threadIdx.x;
  p[at << Number<0>{}] = 0; // store p: stride=4
}

template <int... Steps> __device__ int summed() {
  int sum = 0;
  (sum += ... += Steps);
  return sum;
}

__global__ void fold_of_assignments(char *p) { // kernel: complete=true
  p[threadIdx.x * summed<3, -2>()] = 0;        // store p: stride=1
}
