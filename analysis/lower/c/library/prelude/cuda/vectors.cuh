
// Vector types. Two or four components are aligned to their size, up to 16 bytes; one or three to a component.

#ifdef __HIP_PLATFORM_AMD__
#define LANEWISE_ALIGNMENT_OF_FOUR(T) (4 * sizeof(T))
#else
#define LANEWISE_ALIGNMENT_OF_FOUR(T) (sizeof(T) < 8 ? 4 * sizeof(T) : 16)
#endif

#define LANEWISE_VECTOR_OF_FOUR(name, T, alignment) \
  struct alignas(alignment) name { T x, y, z, w; }; \
  name make_##name(T x, T y, T z, T w) { return name{x, y, z, w}; }

#define LANEWISE_VECTORS_BUT_THREE(name, T) \
  struct name##1 { T x; }; \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; }; \
  LANEWISE_VECTOR_OF_FOUR(name##4, T, LANEWISE_ALIGNMENT_OF_FOUR(T)) \
  name##1 make_##name##1(T x) { return name##1{x}; } \
  name##2 make_##name##2(T x, T y) { return name##2{x, y}; } \
  name##3 make_##name##3(T x, T y, T z) { return name##3{x, y, z}; } \
  LANEWISE_VECTOR_OPERATORS(name##2, T) \
  LANEWISE_VECTOR_OPERATORS(name##3, T) \
  LANEWISE_VECTOR_OPERATORS(name##4, T)

#define LANEWISE_VECTORS(name, T) \
  struct name##3 { T x, y, z; }; \
  LANEWISE_VECTORS_BUT_THREE(name, T)

// HIP's vectors have arithmetic; CUDA leaves that to the user.
#ifdef __HIP_PLATFORM_AMD__
#define LANEWISE_VECTOR_OPERATOR(V, T, op) \
  V operator op(V, V); \
  V operator op(V, T); \
  V operator op(T, V); \
  template <class U> V &operator op##=(V &a, U b) { return a = a op b; }
#define LANEWISE_VECTOR_OPERATORS(V, T) \
  V operator-(V); \
  LANEWISE_VECTOR_OPERATOR(V, T, +) \
  LANEWISE_VECTOR_OPERATOR(V, T, -) \
  LANEWISE_VECTOR_OPERATOR(V, T, *) \
  LANEWISE_VECTOR_OPERATOR(V, T, /)
#else
#define LANEWISE_VECTOR_OPERATORS(V, T)
#endif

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
