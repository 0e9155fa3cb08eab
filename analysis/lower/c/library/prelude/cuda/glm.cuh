
// GLM in its default, packed layout, for a project whose copy of it is a submodule that was not fetched. Vectors are
// followed component by component, since they can hold indices; what is computed from matrices and quaternions is pure.

#pragma lanewise when glm
namespace glm {

typedef int length_t;
enum qualifier { defaultp, highp = 0, mediump = 0, lowp = 0, packed_highp = 0 };
template <class Result, class... Parts> Result __lanewise_made_of(Parts... parts);

template <int N, class T, qualifier Q = defaultp> struct vec;
#define LANEWISE_GLM_VECTOR(N) \
  typedef T value_type; \
  vec() = default; \
  static constexpr int length() { return N; } \
  T &operator[](int index) { return (&x)[index]; } \
  const T &operator[](int index) const { return (&x)[index]; }

template <class T, qualifier Q> struct vec<2, T, Q> {
  union { T x, r, s; };
  union { T y, g, t; };
  LANEWISE_GLM_VECTOR(2)
  explicit vec(T all) : x(all), y(all) {}
  vec(T x, T y) : x(x), y(y) {}
  template <int M, class U> vec(const vec<M, U> &other) : x(other.x), y(other.y) {}
};

template <class T, qualifier Q> struct vec<3, T, Q> {
  union { T x, r, s; };
  union { T y, g, t; };
  union { T z, b, p; };
  LANEWISE_GLM_VECTOR(3)
  explicit vec(T all) : x(all), y(all), z(all) {}
  vec(T x, T y, T z) : x(x), y(y), z(z) {}
  vec(vec<2, T> front, T z) : x(front.x), y(front.y), z(z) {}
  template <int M, class U> vec(const vec<M, U> &other) : x(other.x), y(other.y), z(other.z) {}
};

template <class T, qualifier Q> struct vec<4, T, Q> {
  union { T x, r, s; };
  union { T y, g, t; };
  union { T z, b, p; };
  union { T w, a, q; };
  LANEWISE_GLM_VECTOR(4)
  explicit vec(T all) : x(all), y(all), z(all), w(all) {}
  vec(T x, T y, T z, T w) : x(x), y(y), z(z), w(w) {}
  vec(vec<3, T> front, T w) : x(front.x), y(front.y), z(front.z), w(w) {}
  vec(vec<2, T> front, T z, T w) : x(front.x), y(front.y), z(z), w(w) {}
  template <class U> vec(const vec<4, U> &other) : x(other.x), y(other.y), z(other.z), w(other.w) {}
};

template <int Columns, int Rows, class T, qualifier Q = defaultp> struct mat {
  typedef T value_type;
  typedef vec<Rows, T> col_type;
  col_type __columns[Columns];
  mat() = default;
  explicit mat(T diagonal) { *this = __lanewise_made_of<mat>(diagonal); }
  template <int C, int R, class U> explicit mat(mat<C, R, U> other) { *this = __lanewise_made_of<mat>(other); }
  template <class A, class B, class... Rest> mat(A a, B b, Rest... rest) {
    *this = __lanewise_made_of<mat>(a, b, rest...);
  }
  static constexpr int length() { return Columns; }
  col_type &operator[](int index) { return __columns[index]; }
  const col_type &operator[](int index) const { return __columns[index]; }
};

template <class T, qualifier Q = defaultp> struct qua {
  typedef T value_type;
  T x, y, z, w;
  qua() = default;
  qua(T w, T x, T y, T z) : x(x), y(y), z(z), w(w) {}
  T &operator[](int index) { return (&x)[index]; }
  const T &operator[](int index) const { return (&x)[index]; }
};

#define LANEWISE_GLM_SIZE(N) \
  typedef vec<N, float> vec##N, fvec##N; \
  typedef vec<N, double> dvec##N; \
  typedef vec<N, int> ivec##N; \
  typedef vec<N, unsigned> uvec##N; \
  typedef mat<N, N, float> mat##N, fmat##N; \
  typedef mat<N, N, double> dmat##N; \
  typedef mat<N, 2, float> mat##N##x2; \
  typedef mat<N, 3, float> mat##N##x3; \
  typedef mat<N, 4, float> mat##N##x4; \
  template <class T> vec<N, T> make_vec##N(const T *from) { return *(const vec<N, T> *)from; } \
  template <class T> mat<N, N, T> make_mat##N(const T *from) { return *(const mat<N, N, T> *)from; }
LANEWISE_GLM_SIZE(2)
LANEWISE_GLM_SIZE(3)
LANEWISE_GLM_SIZE(4)
typedef qua<float> quat, fquat;

#define LANEWISE_GLM_V vec<N, T>
#define LANEWISE_GLM_M mat<C, R, T>
#define LANEWISE_GLM_BY_COMPONENT(name, combine) \
  template <int N, class T> LANEWISE_GLM_V name(LANEWISE_GLM_V a, LANEWISE_GLM_V b) { \
    a.x = combine(a.x, b.x), a.y = combine(a.y, b.y); \
    if constexpr (N > 2) a.z = combine(a.z, b.z); \
    if constexpr (N > 3) a.w = combine(a.w, b.w); \
    return a; \
  } \
  template <int N, class T> LANEWISE_GLM_V name(LANEWISE_GLM_V a, typename LANEWISE_GLM_V::value_type b) { \
    return name(a, LANEWISE_GLM_V(b)); \
  } \
  template <int N, class T> LANEWISE_GLM_V name(typename LANEWISE_GLM_V::value_type a, LANEWISE_GLM_V b) { \
    return name(LANEWISE_GLM_V(a), b); \
  }
#define LANEWISE_GLM_OPERATOR(op, word) \
  template <class T> T __lanewise_##word(T a, T b) { return a op b; } \
  LANEWISE_GLM_BY_COMPONENT(operator op, __lanewise_##word) \
  template <int C, int R, class T> LANEWISE_GLM_M operator op(LANEWISE_GLM_M, typename LANEWISE_GLM_M::value_type); \
  template <int C, int R, class T> LANEWISE_GLM_M operator op(typename LANEWISE_GLM_M::value_type, LANEWISE_GLM_M); \
  template <class T> qua<T> operator op(qua<T>, qua<T>); \
  template <class T> qua<T> operator op(qua<T>, typename qua<T>::value_type); \
  template <class T> qua<T> operator op(typename qua<T>::value_type, qua<T>); \
  template <int N, class T, class B> LANEWISE_GLM_V &operator op##=(LANEWISE_GLM_V &a, B b) { return a = a op b; } \
  template <int C, int R, class T, class B> LANEWISE_GLM_M &operator op##=(LANEWISE_GLM_M &a, B b) { \
    return a = a op b; \
  }
LANEWISE_GLM_OPERATOR(+, sum)
LANEWISE_GLM_OPERATOR(-, difference)
LANEWISE_GLM_OPERATOR(*, product)
LANEWISE_GLM_OPERATOR(/, quotient)
LANEWISE_GLM_BY_COMPONENT(min, __lanewise_min)
LANEWISE_GLM_BY_COMPONENT(max, __lanewise_max)
template <class T> T min(T a, T b) { return b < a ? b : a; }
template <class T> T max(T a, T b) { return a < b ? b : a; }
template <class T, class Limit> T clamp(T value, Limit low, Limit high) { return min(max(value, low), high); }
template <int N, class T> LANEWISE_GLM_V operator-(LANEWISE_GLM_V a) { return LANEWISE_GLM_V(0) - a; }
template <int N, class T> T *value_ptr(const LANEWISE_GLM_V &whole) { return (T *)&whole; }
template <int C, int R, class T> T *value_ptr(const LANEWISE_GLM_M &whole) { return (T *)&whole; }

template <int N, class T> T dot(LANEWISE_GLM_V, LANEWISE_GLM_V);
template <int N, class T> T distance(LANEWISE_GLM_V, LANEWISE_GLM_V);
template <int N, class T> T length(LANEWISE_GLM_V);
template <int N, class T> LANEWISE_GLM_V cross(LANEWISE_GLM_V, LANEWISE_GLM_V);
template <int N, class T> LANEWISE_GLM_V reflect(LANEWISE_GLM_V, LANEWISE_GLM_V);
template <int C, int R, class T> LANEWISE_GLM_M outerProduct(vec<R, T>, vec<C, T>);
template <int C, int R, class T> LANEWISE_GLM_M operator+(LANEWISE_GLM_M, LANEWISE_GLM_M);
template <int C, int R, class T> LANEWISE_GLM_M operator-(LANEWISE_GLM_M, LANEWISE_GLM_M);
template <int C, int R, class T> LANEWISE_GLM_M operator-(LANEWISE_GLM_M);
template <int C, int R, int K, class T> LANEWISE_GLM_M operator*(mat<K, R, T>, mat<C, K, T>);
template <int C, int R, class T> vec<R, T> operator*(LANEWISE_GLM_M, vec<C, T>);
template <int C, int R, class T> vec<C, T> operator*(vec<R, T>, LANEWISE_GLM_M);
template <int C, int R, class T> mat<R, C, T> transpose(LANEWISE_GLM_M);
template <int C, int R, class T> T determinant(LANEWISE_GLM_M);
template <int C, int R, class T> qua<T> quat_cast(LANEWISE_GLM_M);
template <class T> mat<3, 3, T> mat3_cast(qua<T>);
template <class T> T dot(qua<T>, qua<T>);
template <class T> qua<T> operator-(qua<T>);
template <class T> vec<3, T> operator*(qua<T>, vec<3, T>);
template <class T> vec<3, T> rotate(qua<T>, vec<3, T>);
template <class T> T pi() { return (T)M_PI; }
template <class T> T epsilon();

} // namespace glm
#pragma lanewise end

// These give what they take: a number, a vector, a matrix or a quaternion.
#pragma lanewise when glm
namespace glm {
#define LANEWISE_GLM_PURE(name) template <class T, class... Rest> T name(T, Rest...);
LANEWISE_GLM_PURE(abs) LANEWISE_GLM_PURE(sign) LANEWISE_GLM_PURE(floor) LANEWISE_GLM_PURE(ceil)
LANEWISE_GLM_PURE(fract) LANEWISE_GLM_PURE(sqrt) LANEWISE_GLM_PURE(exp) LANEWISE_GLM_PURE(log)
LANEWISE_GLM_PURE(pow) LANEWISE_GLM_PURE(sin) LANEWISE_GLM_PURE(cos) LANEWISE_GLM_PURE(tan)
LANEWISE_GLM_PURE(asin) LANEWISE_GLM_PURE(acos) LANEWISE_GLM_PURE(atan) LANEWISE_GLM_PURE(radians)
LANEWISE_GLM_PURE(mix) LANEWISE_GLM_PURE(lerp) LANEWISE_GLM_PURE(slerp) LANEWISE_GLM_PURE(normalize)
LANEWISE_GLM_PURE(inverse) LANEWISE_GLM_PURE(conjugate)
} // namespace glm
#pragma lanewise end
