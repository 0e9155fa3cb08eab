
// Vector types. Two or four components are aligned to their size, up to 16 bytes; one or three to a component.

#ifdef __HIP_PLATFORM_AMD__
#define LANEWISE_ALIGNMENT_OF_FOUR(T) (4 * sizeof(T))
#else
#define LANEWISE_ALIGNMENT_OF_FOUR(T) (sizeof(T) < 8 ? 4 * sizeof(T) : 16)
#endif

#define LANEWISE_VECTOR(name, T, count, alignment, ...) \
  struct alignas(alignment) name { \
    T __VA_ARGS__; \
    typedef T __component; \
    static constexpr int __components = count; \
  };

#define LANEWISE_VECTOR_OF_FOUR(name, T, alignment) \
  LANEWISE_VECTOR(name, T, 4, alignment, x, y, z, w) \
  name make_##name(T x, T y, T z, T w) { return name{x, y, z, w}; }

#define LANEWISE_VECTORS_BUT_THREE(name, T) \
  LANEWISE_VECTOR(name##1, T, 1, sizeof(T), x) \
  LANEWISE_VECTOR(name##2, T, 2, 2 * sizeof(T), x, y) \
  LANEWISE_VECTOR_OF_FOUR(name##4, T, LANEWISE_ALIGNMENT_OF_FOUR(T)) \
  name##1 make_##name##1(T x) { return name##1{x}; } \
  name##2 make_##name##2(T x, T y) { return name##2{x, y}; } \
  name##3 make_##name##3(T x, T y, T z) { return name##3{x, y, z}; }

#define LANEWISE_VECTORS(name, T) \
  LANEWISE_VECTOR(name##3, T, 3, sizeof(T), x, y, z) \
  LANEWISE_VECTORS_BUT_THREE(name, T)

#pragma lanewise when char1 char2 char3 char4 make_char*
LANEWISE_VECTORS(char, signed char)
#pragma lanewise end

#pragma lanewise when uchar1 uchar2 uchar3 uchar4 make_uchar*
LANEWISE_VECTORS(uchar, unsigned char)
#pragma lanewise end

#pragma lanewise when short1 short2 short3 short4 make_short*
LANEWISE_VECTORS(short, short)
#pragma lanewise end

#pragma lanewise when ushort1 ushort2 ushort3 ushort4 make_ushort*
LANEWISE_VECTORS(ushort, unsigned short)
#pragma lanewise end

#pragma lanewise when int1 int2 int3 int4 make_int*
LANEWISE_VECTORS(int, int)
#pragma lanewise end

#pragma lanewise when uint1 uint2 uint4 make_uint*
LANEWISE_VECTORS_BUT_THREE(uint, unsigned)
#pragma lanewise end

#pragma lanewise when long1 long2 long3 long4 make_long*
LANEWISE_VECTORS(long, long)
#pragma lanewise end

#pragma lanewise when ulong1 ulong2 ulong3 ulong4 make_ulong*
LANEWISE_VECTORS(ulong, unsigned long)
#pragma lanewise end

#pragma lanewise when longlong1 longlong2 longlong3 longlong4 make_longlong*
LANEWISE_VECTORS(longlong, long long)
#pragma lanewise end

#pragma lanewise when ulonglong1 ulonglong2 ulonglong3 ulonglong4 make_ulonglong*
LANEWISE_VECTORS(ulonglong, unsigned long long)
#pragma lanewise end

#pragma lanewise when float1 float2 float3 float4 make_float*
LANEWISE_VECTORS(float, float)
#pragma lanewise end

#pragma lanewise when double1 double2 double3 double4 make_double*
LANEWISE_VECTORS(double, double)
#pragma lanewise end

#pragma lanewise when *4_16a *4_32a
#define LANEWISE_WIDE_VECTORS(name, T) \
  LANEWISE_VECTOR_OF_FOUR(name##4_16a, T, 16) \
  LANEWISE_VECTOR_OF_FOUR(name##4_32a, T, 32)
LANEWISE_WIDE_VECTORS(long, long)
LANEWISE_WIDE_VECTORS(ulong, unsigned long)
LANEWISE_WIDE_VECTORS(longlong, long long)
LANEWISE_WIDE_VECTORS(ulonglong, unsigned long long)
LANEWISE_WIDE_VECTORS(double, double)
#pragma lanewise end

#pragma lanewise when *Complex cuC* cufftReal cufftDoubleReal
typedef float2 cuComplex, cuFloatComplex, cufftComplex, hipComplex, hipFloatComplex, hipfftComplex;
typedef double2 cuDoubleComplex, cufftDoubleComplex, hipDoubleComplex, hipfftDoubleComplex;
typedef float cufftReal;
typedef double cufftDoubleReal;
#define LANEWISE_COMPLEX(V, T, suffix) \
  T cuCreal##suffix(V z) { return z.x; } \
  T cuCimag##suffix(V z) { return z.y; } \
  T cuCabs##suffix(V); \
  V cuConj##suffix(V); \
  V cuCadd##suffix(V, V); \
  V cuCsub##suffix(V, V); \
  V cuCmul##suffix(V, V); \
  V cuCdiv##suffix(V, V); \
  V cuCfma##suffix(V, V, V);
LANEWISE_COMPLEX(float2, float, f)
LANEWISE_COMPLEX(double2, double, )
#pragma lanewise end

#pragma lanewise each make_cuComplex make_cuFloatComplex make_hipComplex make_hipFloatComplex
float2 LANEWISE_NAME(float x, float y) { return float2{x, y}; }
#pragma lanewise end

#pragma lanewise each make_cuDoubleComplex make_hipDoubleComplex
double2 LANEWISE_NAME(double x, double y) { return double2{x, y}; }
#pragma lanewise end

// Arithmetic on vectors. HIP has it built in. CUDA code takes it from helper_math.h, which is often outside the
// project; these are templates, so that a project's own functions win.

#pragma lanewise when __components
#define LANEWISE_EACH_COMPONENT(step) \
  step(x); \
  if constexpr (V::__components > 1) step(y); \
  if constexpr (V::__components > 2) step(z); \
  if constexpr (V::__components > 3) step(w);
template <class V> V __lanewise_splat(typename V::__component value) {
  V result;
#define LANEWISE_SET(member) result.member = value
  LANEWISE_EACH_COMPONENT(LANEWISE_SET)
  return result;
}
#define LANEWISE_VECTOR_OPERATOR(op, step) \
  template <class V, class = typename V::__component> V operator op(V a, V b) { \
    LANEWISE_EACH_COMPONENT(step) \
    return a; \
  } \
  template <class V> V operator op(V a, typename V::__component b) { return a op __lanewise_splat<V>(b); } \
  template <class V> V operator op(typename V::__component a, V b) { return __lanewise_splat<V>(a) op b; } \
  template <class V, class = typename V::__component> V &operator op##=(V &a, V b) { return a = a op b; } \
  template <class V> V &operator op##=(V &a, typename V::__component b) { return a = a op b; }
#define LANEWISE_ADD(member) a.member += b.member
#define LANEWISE_SUBTRACT(member) a.member -= b.member
#define LANEWISE_MULTIPLY(member) a.member *= b.member
#define LANEWISE_DIVIDE(member) a.member /= b.member
LANEWISE_VECTOR_OPERATOR(+, LANEWISE_ADD)
LANEWISE_VECTOR_OPERATOR(-, LANEWISE_SUBTRACT)
LANEWISE_VECTOR_OPERATOR(*, LANEWISE_MULTIPLY)
LANEWISE_VECTOR_OPERATOR(/, LANEWISE_DIVIDE)
template <class V, class = typename V::__component> V operator-(V a) { return __lanewise_splat<V>(0) - a; }
#pragma lanewise end

#pragma lanewise when __lanewise_resize
template <class To, class V> To __lanewise_resize(V from, typename To::__component rest) {
  To result = __lanewise_splat<To>(rest);
  result.x = from.x;
  if constexpr (To::__components > 1 && V::__components > 1) result.y = from.y;
  if constexpr (To::__components > 2 && V::__components > 2) result.z = from.z;
  if constexpr (To::__components > 3 && V::__components > 3) result.w = from.w;
  return result;
}
#pragma lanewise end

#pragma lanewise each make_float2 make_float3 make_float4 make_int2 make_int3 make_int4 make_uint2 make_uint4
template <class = void> LANEWISE_TYPE LANEWISE_NAME(LANEWISE_TYPE::__component value) {
  return __lanewise_splat<LANEWISE_TYPE>(value);
}
template <class V, class = typename V::__component>
LANEWISE_TYPE LANEWISE_NAME(V from, LANEWISE_TYPE::__component rest = 0) {
  return __lanewise_resize<LANEWISE_TYPE>(from, rest);
}
#pragma lanewise end

#pragma lanewise each dot length
template <class V> typename V::__component LANEWISE_NAME(V, V = V());
#pragma lanewise end

#pragma lanewise each normalize cross reflect
template <class V, class = typename V::__component> V LANEWISE_NAME(V, V = V());
#pragma lanewise end

#pragma lanewise when lerp clamp
template <class T> T lerp(T a, T b, float weight) { return a + weight * (b - a); }
template <class T> T clamp(T value, T low, T high) { return __lanewise_min(__lanewise_max(value, low), high); }
template <class V> V clamp(V, typename V::__component, typename V::__component);
#pragma lanewise end
