// flags: --block 32 --grid 1 --rule uncoalesced=off --rule bank-conflict=off
// Idioms of template libraries. Each line shows a value as the stride of a load of bytes.
#include <type_traits>
#define SHOW(value) out[threadIdx.x] = in[threadIdx.x * (value)]
template <class T, class = void> struct has_size : std::false_type {};
template <class T> struct has_size<T, std::void_t<decltype(T::size)>> : std::true_type {};
struct Sized { static constexpr int size = 7; };
template <class T, std::enable_if_t<std::is_integral<T>::value, int> = 0> __device__ int kind(T) { return 1; }
template <class T, std::enable_if_t<!std::is_integral<T>::value, int> = 0> __device__ int kind(T) { return 2; }
template <class T, typename = std::enable_if_t<(sizeof(T) > 4)>> __device__ int big(T) { return 8; }
__device__ int big(...) { return 3; }
template <class D> struct Base { __device__ int get() { return static_cast<D *>(this)->value(); } };
struct Impl : Base<Impl> { __device__ int value() { return 6; } };
template <class... T> struct Tuple;
template <> struct Tuple<> {};
template <class H, class... T> struct Tuple<H, T...> : Tuple<T...> { H head; __device__ Tuple(H h, T... t) : Tuple<T...>(t...), head(h) {} };
template <int I, class H, class... T> __device__ auto get(const Tuple<H, T...> &t) { if constexpr (I == 0) return t.head; else return get<I - 1>(static_cast<const Tuple<T...> &>(t)); }
template <int... I> struct Seq {};
template <int N, int... I> struct Make : Make<N - 1, N - 1, I...> {};
template <int... I> struct Make<0, I...> { using type = Seq<I...>; };
template <class F, int... I> __device__ void each(F &&f, Seq<I...>) { (f(std::integral_constant<int, I>{}), ...); }
template <class T, int N> __device__ int length(T (&)[N]) { return N; }
template <class T> struct Pair { T a, b; __device__ Pair(T a, T b) : a(a), b(b) {} };
template <auto V> struct Auto { static constexpr auto value = V; };
struct Outer { struct Inner; static const int late; enum class E { A = 3 }; template <class T> struct Nested { static constexpr int v = sizeof(T); }; };
struct Outer::Inner { int a[3]; };
const int Outer::late = 9;
constexpr int table[] = {3, 5, 8};
struct Config { int a, b; constexpr int sum() const { return a + b; } };
constexpr Config config{2, 3};
template <class T> struct Traits { using type = T; static constexpr int sizes[2] = {4, 6}; };
template <class T> __device__ T twice(const T &x) { return x + x; }
template <class T> __device__ decltype(auto) first(T &t) { return t[0]; }
typedef int (*Fn)(int);
__device__ int inc(int x) { return x + 1; }
__device__ int dec(int x) { return x - 1; }
struct Opt { __device__ explicit operator bool() const { return true; } __device__ const Sized *operator->() const { return nullptr; } };
template <class T> struct Vec { T v[2]; template <class U> __device__ Vec(const Vec<U> &o) : v{T(o.v[0]), T(o.v[1])} {} __device__ Vec(T a, T b) : v{a, b} {} };
template <class T> __device__ Vec<T> operator+(const Vec<T> &a, const Vec<T> &b) { return {a.v[0] + b.v[0], a.v[1] + b.v[1]}; }
template <typename T = float *, int N = (3 > 2)> struct Def { static constexpr int s = sizeof(T) + N; };
__device__ int braces(Config c = {}) { return c.a + 1; }
template <class T> concept Small = sizeof(T) <= 4;
template <class T> concept Large = !Small<T>;
template <class T> requires Small<T> __device__ int con(T) { return 4; }
template <class T> requires Large<T> __device__ int con(T) { return 8; }

__global__ void detection(char *out, const char *in) { // kernel: complete=true
  SHOW(1 + has_size<Sized>::value + 2 * has_size<int>::value); // load in: stride=2
  SHOW(kind(1) * 10 + kind(1.f)); // load in: stride=12
  SHOW(big(1.0) * 10 + big(1)); // load in: stride=83
  SHOW(Impl().get()); // load in: stride=6
}

__global__ void packs(char *out, const char *in) { // kernel: complete=true
  Tuple<int, char, long> t(1, 2, 3);
  SHOW(get<2>(t) * 10 + get<1>(t)); // load in: stride=32
  int sum = 0;
  each([&](auto i) { sum += decltype(i)::value + i(); }, typename Make<4>::type{});
  SHOW(sum); // load in: stride=12
}

__global__ void constants(char *out, const char *in) { // kernel: complete=true
  float five[5];
  SHOW(length(five)); // load in: stride=5
  Pair p(3, 4);
  SHOW(p.b + Auto<2>::value); // load in: stride=6
  SHOW(sizeof(Outer::Inner) + (int)Outer::E::A + Outer::Nested<short>::v); // load in: stride=17
  SHOW(Outer::late); // load in: stride=9
  char z[table[1] + config.sum() + Traits<int>::sizes[1]];
  SHOW(sizeof z); // load in: stride=16
}

__global__ void references(char *out, const char *in) { // kernel: complete=true
  int r[2] = {1, 2};
  first(r) = 7;
  SHOW(twice(r[0])); // load in: stride=14
  Fn fs[] = {inc, &dec};
  SHOW(fs[0](3) * (*fs[1])(3)); // load in: stride=8
  Opt o;
  if (o) SHOW(o->size); // load in: stride=7
  Vec<int> v = Vec<float>(1.f, 2.f);
  SHOW((v + v).v[1]); // load in: stride=4
}

__global__ void lambda_pointer(char *out, const char *in) { // kernel: complete=true
  Fn l = [](int x) { return x * 3; };
  SHOW(l(3)); // load in: stride=9
}

__global__ void defaults(char *out, const char *in) { // kernel: complete=true
  SHOW(Def<>::s); // load in: stride=9
}

__global__ void default_braces(char *out, const char *in) { // kernel: complete=true
  SHOW(braces() + 1); // load in: stride=2
}

__global__ void constraints(char *out, const char *in) { // kernel: complete=true
  SHOW(con(1) + 10 * con(1.0)); // load in: stride=84
}
template <class T> __device__ int dep() { return typename Traits<T>::type(5) + typename Traits<T>::type{2}; }

__global__ void dependent_types(char *out, const char *in) { // kernel: complete=true
  SHOW(dep<int>()); // load in: stride=7
}

__global__ void statements(char *out, const char *in) { // kernel: complete=true
  int x = 1; float y = 0;
  (int &)y = 3;
  SHOW(reinterpret_cast<int &>(y)); // load in: stride=3
  x > 0 ? x = 4 : x = 5;
  SHOW(x); // load in: stride=4
  int *p = &x; ++*p; *p++ += 1;
  SHOW(x); // load in: stride=6
  SHOW(decltype(x)(2.5)); // load in: stride=2
  unsigned long long int big = 1ull << 33; long unsigned z = 2;
  SHOW((big >> 32) + z); // load in: stride=4
  union { int i; float f; } u; u.i = 11;
  SHOW(u.i); // load in: stride=11
  struct Local { int a; __device__ int f() { return a * 2; } } loc{4};
  SHOW(loc.f()); // load in: stride=8
  int4 q = {1, 2, 3, 4}; int k; memcpy(&k, &q.z, sizeof k);
  SHOW(k); // load in: stride=3
  for (auto n : {1, 2}) k += n;
  SHOW(k); // load in: stride=6
  static constexpr int K[2][2] = {{1, 2}, {3, 9}};
  SHOW(K[1][1]); // load in: stride=9
}
