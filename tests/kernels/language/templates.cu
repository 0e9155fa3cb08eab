// flags: --block 32 --grid 1 --rule uncoalesced=off --rule bank-conflict=off
// Each line shows a value as the stride of a load of bytes.
#define SHOW(value) out[threadIdx.x] = in[threadIdx.x * (value)]

template <bool B, class T = void> struct only_if {};
template <class T> struct only_if<true, T> { typedef T type; };
template <class A, class B> struct same { static const bool value = false; };
template <class A> struct same<A, A> { static const bool value = true; };

template <class T> struct Width;
template <class T> struct Width { enum { value = 1 }; };
template <class T> struct Width<T *> { enum { value = 2 }; };
template <class T> struct Width<const T *> { enum { value = 3 }; };
template <> struct Width<double> { enum { value = 4 }; };
template <class T, int N> struct Width<T[N]> { enum { value = N }; };

template <int N> struct Factorial { static constexpr int value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static constexpr int value = 1; };
template <class T> constexpr int bits = 8 * sizeof(T);
template <> constexpr int bits<bool> = 1;

template <class T, int N = 4> struct Array {
  T items[N];
  __device__ T &operator[](int i) { return items[i]; }
  __device__ int size() const;
  template <int K> __device__ int scaled() const;
};
template <class T, int N> __device__ int Array<T, N>::size() const { return N; }
template <class U, int M> template <int K> __device__ int Array<U, M>::scaled() const { return K * M; }
template <class T> using Quad = Array<T>;

template <class T> __device__ typename only_if<sizeof(T) == 4, int>::type pick(T) { return 4; }
template <class T> __device__ typename only_if<sizeof(T) != 4, int>::type pick(T) { return 9; }
template <class T> __device__ int rank(T) { return 1; }
template <class T> __device__ int rank(T *) { return 2; }
template <class T, int N> __device__ int rank(const Array<T, N> &) { return N; }
template <> __device__ int rank<char>(char) { return 7; }

__device__ int total() { return 0; }
template <class First, class... Rest> __device__ int total(First first, Rest... rest) { return first + total(rest...); }
template <int... N> constexpr int product() { return (N * ... * 1); }
template <class... T> struct Count { static constexpr int value = sizeof...(T); };
template <class A, class B> __device__ auto sum(A a, B b) -> decltype(a + b) { return a + b; }
template <template <class, int> class Box> __device__ int boxed() { return sizeof(Box<short, 3>); }
template <int (*F)(int)> __device__ int apply(int x) { return F(x); }
__device__ int square(int x) { return x * x; }

template <class T> __device__ auto widened(T x) {
  if constexpr (same<T, int>::value) return Array<int, 2>{{x, 2 * x}};
  else return x.missing();
}

__global__ void classes(char *out, const char *in) { // kernel: complete=true
  SHOW(Width<int>::value);          // load in: stride=1
  SHOW(Width<int *>::value);        // load in: stride=2
  SHOW(Width<const int *>::value);  // load in: stride=3
  SHOW(Width<double>::value);       // load in: stride=4
  SHOW(Width<float[5]>::value);     // load in: stride=5
  SHOW(Factorial<4>::value);        // load in: stride=24
  SHOW(bits<short> + bits<bool>);   // load in: stride=17
  Quad<int> quad;
  quad[2] = 11;
  SHOW(quad[2] + quad.size());      // load in: stride=15
  SHOW(quad.operator[](2));         // load in: stride=11
  SHOW(quad.template scaled<3>());  // load in: stride=12
  SHOW((Count<int, char, int>::value)); // load in: stride=3
  SHOW(boxed<Array>());             // load in: stride=6
}

__global__ void functions(char *out, const char *in) { // kernel: complete=true
  SHOW(pick(1.f) * 10 + pick(1.0)); // load in: stride=49
  Array<char, 6> six;
  SHOW(rank(1) + rank(in) * 10);    // load in: stride=21
  SHOW(rank(six) + rank('c') * 10); // load in: stride=76
  SHOW(total(1, 2L, 3u));           // load in: stride=6
  SHOW((product<2, 3, 4>()));       // load in: stride=24
  SHOW(sizeof(sum(1, 2.0)));        // load in: stride=8
  SHOW(apply<square>(3));           // load in: stride=9
  SHOW(widened(4)[1]);              // load in: stride=8
}

// A built-in function that is no template wins the tie, so this does not call itself.
template <class T> __device__ T rsqrt(T x) { return rsqrt(x); }
__global__ void wraps_built_in(double *out) { // kernel: complete=true
  out[threadIdx.x] = rsqrt<double>(2.0);
}
