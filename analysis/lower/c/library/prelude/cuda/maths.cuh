
// Arithmetic. What an index may pass through is defined; the rest is only declared, and so is pure.

#define LANEWISE_ALSO_IN_STD \
  namespace std { \
  using ::LANEWISE_NAME; \
  }

#pragma lanewise each min
template <class A, class B> constexpr auto LANEWISE_NAME(A a, B b) { return __lanewise_min<decltype(a + b)>(a, b); }
#pragma lanewise end

#pragma lanewise each max
template <class A, class B> constexpr auto LANEWISE_NAME(A a, B b) { return __lanewise_max<decltype(a + b)>(a, b); }
#pragma lanewise end

#define LANEWISE_EXTREMES(T, least, most) \
  constexpr T least(T a, T b) { return __lanewise_min(a, b); } \
  constexpr T most(T a, T b) { return __lanewise_max(a, b); }

#pragma lanewise when umin umax llmin llmax ullmin ullmax
LANEWISE_EXTREMES(unsigned, umin, umax)
LANEWISE_EXTREMES(long long, llmin, llmax)
LANEWISE_EXTREMES(unsigned long long, ullmin, ullmax)
#pragma lanewise end

#pragma lanewise when fmin fmax fminf fmaxf
LANEWISE_EXTREMES(float, fminf, fmaxf)
LANEWISE_EXTREMES(float, fmin, fmax)
template <class Vector, class = decltype(Vector::x)> Vector fminf(Vector, Vector); // of helper_math.h
template <class Vector, class = decltype(Vector::x)> Vector fmaxf(Vector, Vector);
template <class A, class B> constexpr double fmin(A a, B b) { return __lanewise_min<double>(a, b); }
template <class A, class B> constexpr double fmax(A a, B b) { return __lanewise_max<double>(a, b); }
#pragma lanewise end

#pragma lanewise each fmin fminf fmax fmaxf memcpy memset printf size_t ptrdiff_t intptr_t uintptr_t int8_t int16_t \
    int32_t int64_t uint8_t uint16_t uint32_t uint64_t
LANEWISE_ALSO_IN_STD
#pragma lanewise end

#pragma lanewise each abs labs llabs
template <class T> constexpr auto LANEWISE_NAME(T value) { return value < 0 ? -value : +value; }
LANEWISE_ALSO_IN_STD
#pragma lanewise end

#define LANEWISE_EXACT(name, intrinsic) \
  float name(float value) { return intrinsic(value); } \
  float name##f(float value) { return intrinsic(value); } \
  double name(double value) { return intrinsic(value); } \
  template <class T> double name(T value) { return intrinsic<double>(value); } \
  namespace std { \
  using ::name; \
  using ::name##f; \
  }

#pragma lanewise when floor floorf
LANEWISE_EXACT(floor, __lanewise_floor)
#pragma lanewise end

#pragma lanewise when ceil ceilf
LANEWISE_EXACT(ceil, __lanewise_ceiling)
#pragma lanewise end

#pragma lanewise when sqrt sqrtf
LANEWISE_EXACT(sqrt, __lanewise_square_root)
#pragma lanewise end

#pragma lanewise each acos acosh asin asinh atan atanh cbrt cos cosh cospi erf erfc erfcinv erfcx erfinv exp exp10 \
    exp2 expm1 fabs lgamma log log10 log1p log2 logb nearbyint normcdf normcdfinv rcbrt rint round rsqrt sin sinh \
    sinpi tan tanh tgamma trunc cyl_bessel_i0 cyl_bessel_i1 j0 j1 y0 y1 saturate
float LANEWISE_NAME(float);
double LANEWISE_NAME(double);
template <class T> double LANEWISE_NAME(T);
LANEWISE_ALSO_IN_STD
#pragma lanewise end

#pragma lanewise each acosf acoshf asinf asinhf atanf atanhf cbrtf cosf coshf cospif erff erfcf erfcinvf erfcxf \
    erfinvf expf exp10f exp2f expm1f fabsf lgammaf logf log10f log1pf log2f logbf nearbyintf normcdff normcdfinvf \
    rcbrtf rintf roundf rsqrtf sinf sinhf sinpif tanf tanhf tgammaf truncf j0f j1f y0f y1f __cosf __sinf __tanf \
    __tanhf __builtin_expf __builtin_exp2f __builtin_logf __builtin_log2f __builtin_sqrtf __builtin_tanhf __exp2f \
    __expf __exp10f __logf __log2f __log10f __saturatef __frcp_r* __fsqrt_r* __frsqrt_r* __builtin_fabsf
float LANEWISE_NAME(float);
LANEWISE_ALSO_IN_STD
#pragma lanewise end

#pragma lanewise each atan2 copysign fdim fmod hypot rhypot nextafter pow remainder ldexp scalbn
float LANEWISE_NAME(float, float);
float LANEWISE_NAME(float, int);
double LANEWISE_NAME(double, double);
template <class A, class B> double LANEWISE_NAME(A, B);
LANEWISE_ALSO_IN_STD
#pragma lanewise end

#pragma lanewise each atan2f copysignf fdimf fmodf hypotf rhypotf nextafterf powf remainderf ldexpf scalbnf fdividef \
    __fdividef __powf __fadd_r* __fsub_r* __fmul_r* __fdiv_r* __builtin_fmaxf __builtin_fminf __builtin_copysignf
float LANEWISE_NAME(float, float);
LANEWISE_ALSO_IN_STD
#pragma lanewise end

#pragma lanewise each __fadd2_r* __fmul2_r* __ffma2_r*
float2 LANEWISE_NAME(float2, float2, float2 = {});
#pragma lanewise end

#pragma lanewise each __dadd_r* __dsub_r* __dmul_r* __ddiv_r* __drcp_r* __dsqrt_r* __fma_r* norm3d rnorm3d
double LANEWISE_NAME(double, double = 0, double = 0);
#pragma lanewise end

#pragma lanewise each fmaf __builtin_fmaf __ocml_fma_f32 __builtin_amdgcn_fmed3f __fmaf_* norm3df rnorm3df norm4df rnorm4df
float LANEWISE_NAME(float, float, float, float = 0);
LANEWISE_ALSO_IN_STD
#pragma lanewise end

#pragma lanewise when fma
float fma(float a, float b, float c) { return a * b + c; }
template <class A, class B, class C> double fma(A a, B b, C c) { return (double)a * (double)b + (double)c; }
namespace std {
using ::fma;
}
#pragma lanewise end

#pragma lanewise each isnan isinf isfinite isnormal signbit __isnan __isnanf __isinf __isinff __finite __finitef \
    __signbit __signbitf __builtin_isnan __builtin_isinf __builtin_isfinite
template <class T> bool LANEWISE_NAME(T);
LANEWISE_ALSO_IN_STD
#pragma lanewise end

#pragma lanewise each lrint lrintf llrint llrintf lround lroundf llround llroundf ilogb ilogbf
long LANEWISE_NAME(double);
LANEWISE_ALSO_IN_STD
#pragma lanewise end

#pragma lanewise each nan nanf __builtin_nanf __builtin_inff __builtin_huge_valf
float LANEWISE_NAME(...);
#pragma lanewise end

#pragma lanewise each sincos sincosf __sincosf sincospi sincospif
template <class A, class T> void LANEWISE_NAME(A angle, T *sine, T *cosine) {
  *sine = sin((T)angle);
  *cosine = cos((T)angle);
}
#pragma lanewise end

#pragma lanewise when __lanewise_part_of
template <class T> T __lanewise_part_of(double value, bool splits_exponent, bool is_whole_part);
#pragma lanewise end

#pragma lanewise each frexp frexpf modf modff
template <class A, class T> A LANEWISE_NAME(A value, T *part) {
  *part = __lanewise_part_of<T>(value, (T)0.5 == 0, true);
  return __lanewise_part_of<A>(value, (T)0.5 == 0, false);
}
LANEWISE_ALSO_IN_STD
#pragma lanewise end

// Conversions.

#define LANEWISE_REINTERPRET(To, name, From) \
  To name(From value) { return __builtin_bit_cast(To, value); }

#pragma lanewise when __float_as_* __int_as_float __uint_as_float __double_as_longlong __longlong_as_double
LANEWISE_REINTERPRET(int, __float_as_int, float)
LANEWISE_REINTERPRET(unsigned, __float_as_uint, float)
LANEWISE_REINTERPRET(float, __int_as_float, int)
LANEWISE_REINTERPRET(float, __uint_as_float, unsigned)
LANEWISE_REINTERPRET(long long, __double_as_longlong, double)
LANEWISE_REINTERPRET(double, __longlong_as_double, long long)
#pragma lanewise end

#pragma lanewise each __float2int_r* __double2int_r* __double2hiint __double2loint
int LANEWISE_NAME(double);
#pragma lanewise end

#pragma lanewise each __float2uint_r* __double2uint_r*
unsigned LANEWISE_NAME(double);
#pragma lanewise end

#pragma lanewise each __float2ull_r* __double2ull_r*
unsigned long long LANEWISE_NAME(double);
#pragma lanewise end

#pragma lanewise each __float2ll_r* __double2ll_r*
long long LANEWISE_NAME(double);
#pragma lanewise end

#pragma lanewise each __int2float_r* __uint2float_r* __ll2float_r* __ull2float_r* __double2float_r*
template <class T> float LANEWISE_NAME(T value) { return (float)value; }
#pragma lanewise end

#pragma lanewise each __int2double_r* __uint2double_r* __ll2double_r* __ull2double_r* __hiloint2double
double LANEWISE_NAME(long, long = 0);
#pragma lanewise end

// Integers. The 24-bit products are taken to have operands that fit, as an index's overflow is taken not to happen.

#pragma lanewise when __mul24 __umul24 __mulhi __umulhi __mul64hi __umul64hi __sad __usad
int __mul24(int a, int b) { return a * b; }
unsigned __umul24(unsigned a, unsigned b) { return a * b; }
int __mulhi(int a, int b) { return __lanewise_multiply_high(a, b); }
unsigned __umulhi(unsigned a, unsigned b) { return __lanewise_multiply_high(a, b); }
long __mul64hi(long a, long b) { return __lanewise_multiply_high(a, b); }
unsigned long __umul64hi(unsigned long a, unsigned long b) { return __lanewise_multiply_high(a, b); }
unsigned __sad(int a, int b, unsigned sum) { return (a < b ? b - a : a - b) + sum; }
unsigned __usad(unsigned a, unsigned b, unsigned sum) { return (a < b ? b - a : a - b) + sum; }
#pragma lanewise end

#pragma lanewise when __popc* __clz* __ffs* __brev* __builtin_popcount* __builtin_clz* __builtin_ctz* __builtin_ffs*
#define LANEWISE_BIT_COUNTS(suffix, T) \
  constexpr int __builtin_popcount##suffix(T bits) { return __lanewise_popcount(bits); } \
  constexpr int __builtin_clz##suffix(T bits) { return __lanewise_leading_zeros(bits); } \
  constexpr int __builtin_ctz##suffix(T bits) { return __lanewise_leading_zeros(__lanewise_reverse_bits(bits)); } \
  constexpr int __builtin_ffs##suffix(T bits) { return bits ? __builtin_ctz##suffix(bits) + 1 : 0; } \
  int __popc##suffix(T bits) { return __lanewise_popcount(bits); } \
  int __clz##suffix(T bits) { return __lanewise_leading_zeros(bits); } \
  int __ffs##suffix(T bits) { return __builtin_ffs##suffix(bits); } \
  T __brev##suffix(T bits) { return __lanewise_reverse_bits(bits); }
LANEWISE_BIT_COUNTS(, unsigned)
LANEWISE_BIT_COUNTS(l, unsigned long)
LANEWISE_BIT_COUNTS(ll, unsigned long long)
#pragma lanewise end

#pragma lanewise when __funnelshift_*
unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return (((unsigned long)high << 32 | low) << (shift < 32 ? shift : 32)) >> 32;
}
unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return ((unsigned long)high << 32 | low) >> (shift < 32 ? shift : 32);
}
unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_lc(low, high, shift & 31);
}
unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift & 31);
}
#pragma lanewise end

#pragma lanewise each __rhadd __vimax_s32* __vimin_s32* __vimax3_s32* __vimin3_s32* __viaddmax_s32* __viaddmin_s32*
int LANEWISE_NAME(int, int, int = 0);
#pragma lanewise end

#pragma lanewise each __byte_perm __fns __uhadd __urhadd __vabs* __vadd* __vavg* __vcmp* __vhadd* __vmax* __vmin* \
    __vneg* __vsad* __vset* __vsub* __vimax_s16* __vimin_s16* __vimax3_s16* __vimin3_s16* __viaddmax_s16* \
    __viaddmin_s16* __vimax3_u* __vimin3_u* __viaddmax_u* __viaddmin_u* __builtin_bswap32
unsigned LANEWISE_NAME(unsigned, unsigned = 0, unsigned = 0);
#pragma lanewise end

#pragma lanewise each __dp4a __dp2a_lo __dp2a_hi
template <class A, class B, class Sum> Sum LANEWISE_NAME(A, B, Sum);
#pragma lanewise end
