
// Floats of 16 bits and fewer: structs around their bits, with arithmetic that is only declared.

#define LANEWISE_NARROW_OPERATOR(T, op) \
  T operator op(T, T); \
  T &operator op##=(T &a, T b) { return a = a op b; }

#define LANEWISE_NARROW_OPERATORS(T) \
  LANEWISE_NARROW_OPERATOR(T, +) \
  LANEWISE_NARROW_OPERATOR(T, -) \
  LANEWISE_NARROW_OPERATOR(T, *) \
  LANEWISE_NARROW_OPERATOR(T, /) \
  T operator-(T);

// Comparisons of one go through its conversion to float.
#define LANEWISE_NARROW_FLOAT(T, Bits) \
  Bits T##_from_float(float); \
  float T##_to_float(Bits); \
  struct T##_raw { Bits x; }; \
  struct T { \
    Bits __x; \
    T() = default; \
    T(T##_raw raw) : __x(raw.x) {} \
    template <class From, class = decltype((float)*(From *)0)> T(From value) : __x(T##_from_float((float)value)) {} \
    operator float() const { return T##_to_float(__x); } \
    operator T##_raw() const { return T##_raw{__x}; } \
  };

#define LANEWISE_HALF_AND_PAIR(T, Pair) \
  LANEWISE_NARROW_FLOAT(T, unsigned short) \
  struct alignas(4) Pair##_raw { unsigned short x, y; }; \
  struct alignas(4) Pair { \
    T x, y; \
    Pair() = default; \
    Pair(T x, T y) : x(x), y(y) {} \
    Pair(Pair##_raw raw) : x(T##_raw{raw.x}), y(T##_raw{raw.y}) {} \
    operator Pair##_raw() const { return Pair##_raw{x.__x, y.__x}; } \
  }; \
  LANEWISE_NARROW_OPERATORS(T) \
  LANEWISE_NARROW_OPERATORS(Pair) \
  bool operator==(Pair, Pair); \
  bool operator!=(Pair, Pair); \
  float __low2float(Pair); \
  float __high2float(Pair);

#pragma lanewise when half half2 __half __half2 __half_raw __half2_raw nv_half nv_half2 __low2float __high2float
LANEWISE_HALF_AND_PAIR(__half, __half2)
typedef __half half, nv_half;
typedef __half2 half2, nv_half2;
#pragma lanewise end

#pragma lanewise when *_bfloat16 *_bfloat162 __nv_bfloat16_raw __nv_bfloat162_raw
LANEWISE_HALF_AND_PAIR(__nv_bfloat16, __nv_bfloat162)
typedef __nv_bfloat16 nv_bfloat16, __hip_bfloat16, hip_bfloat16;
typedef __nv_bfloat162 nv_bfloat162, __hip_bfloat162;
#pragma lanewise end

#define LANEWISE_PURE(Result) \
  template <class A> Result LANEWISE_NAME(A); \
  template <class A, class B> Result LANEWISE_NAME(A, B); \
  template <class A, class B, class C> Result LANEWISE_NAME(A, B, C);

#pragma lanewise each __hadd* __hsub* __hmul* __hdiv __h2div __hfma* __hcmadd __hneg __hneg2 __habs __habs2 __hmax* \
    __hmin* __heq2 __hne2 __hlt2 __hle2 __hgt2 __hge2 __hisnan2 __lowhigh2highlow hsqrt hrsqrt hrcp hexp hexp2 hexp10 \
    hlog hlog2 hlog10 hsin hcos htanh hceil hfloor hrint htrunc h2sqrt h2rsqrt h2rcp h2exp h2exp2 h2exp10 h2log h2log2 \
    h2log10 h2sin h2cos h2tanh h2ceil h2floor h2rint h2trunc
LANEWISE_PURE(A)
#pragma lanewise end

#pragma lanewise each __heq __hne __hlt __hle __hgt __hge __hequ __hneu __hltu __hleu __hgtu __hgeu __hisnan __hbeq* \
    __hbne* __hblt* __hble* __hbgt* __hbge*
LANEWISE_PURE(bool)
#pragma lanewise end

#pragma lanewise each __heq2_mask __hne2_mask __hlt2_mask __hle2_mask __hgt2_mask __hge2_mask __half2uint_r* \
    __bfloat162uint_r*
LANEWISE_PURE(unsigned)
#pragma lanewise end

#pragma lanewise each __hisinf __half2int_r* __bfloat162int_r* __half2short_r* __half2ushort_r*
LANEWISE_PURE(int)
#pragma lanewise end

#pragma lanewise each __half_as_short __bfloat16_as_short
LANEWISE_PURE(short)
#pragma lanewise end

#pragma lanewise each __half_as_ushort __bfloat16_as_ushort
LANEWISE_PURE(unsigned short)
#pragma lanewise end

#pragma lanewise when __half2float
float __half2float(__half value) { return value; }
#pragma lanewise end

#pragma lanewise when __bfloat162float
float __bfloat162float(__nv_bfloat16 value) { return value; }
#pragma lanewise end

#pragma lanewise when __half22float2 __float22half2_rn
float2 __half22float2(__half2);
__half2 __float22half2_rn(float2);
#pragma lanewise end

#pragma lanewise when __bfloat1622float2 __float22bfloat162_rn
float2 __bfloat1622float2(__nv_bfloat162);
__nv_bfloat162 __float22bfloat162_rn(float2);
#pragma lanewise end

#pragma lanewise each __float2half __float2half_r* __double2half __int2half_r* __uint2half_r* __short2half_r* \
    __ushort2half_r* __ll2half_r* __short_as_half __ushort_as_half __low2half __high2half
LANEWISE_PURE(__half)
#pragma lanewise end

#pragma lanewise each make_half2 __float2half2_rn __floats2half2_rn __half2half2 __halves2half2 \
    __low2half2 __high2half2 __lows2half2 __highs2half2
LANEWISE_PURE(__half2)
#pragma lanewise end

#pragma lanewise each __float2bfloat16 __float2bfloat16_r* __double2bfloat16 __int2bfloat16_r* __uint2bfloat16_r* \
    __short_as_bfloat16 __ushort_as_bfloat16 __low2bfloat16 __high2bfloat16
LANEWISE_PURE(__nv_bfloat16)
#pragma lanewise end

#pragma lanewise each make_bfloat162 __float2bfloat162_rn __floats2bfloat162_rn \
    __bfloat162bfloat162 __halves2bfloat162 __low2bfloat162 __high2bfloat162 __lows2bfloat162 __highs2bfloat162
LANEWISE_PURE(__nv_bfloat162)
#pragma lanewise end

#pragma lanewise each __nv_fp8_e4m3 __nv_fp8_e5m2 __nv_fp8_e8m0 __nv_fp6_e2m3 __nv_fp6_e3m2 __nv_fp4_e2m1 \
    __hip_fp8_e4m3 __hip_fp8_e5m2 __hip_fp8_e4m3_fnuz __hip_fp8_e5m2_fnuz
#define LANEWISE_BYTE_FLOAT(T) LANEWISE_NARROW_FLOAT(T, unsigned char)
LANEWISE_BYTE_FLOAT(LANEWISE_NAME)
#pragma lanewise end

#define LANEWISE_PACKED_FLOATS(Bits) \
  struct LANEWISE_NAME { \
    Bits __x; \
    LANEWISE_NAME() = default; \
    template <class From> LANEWISE_NAME(From values) : __x(__lanewise_convert<Bits>(values)) {} \
    template <class From> LANEWISE_NAME(From low, From high) : __x(__lanewise_convert<Bits>(low, high)) {} \
    template <class To> explicit operator To() const { return __lanewise_convert<To>(__x); } \
  };

#pragma lanewise when __lanewise_convert
template <class To, class... From> To __lanewise_convert(From...);
#pragma lanewise end

#pragma lanewise each __nv_fp4x2_e2m1
LANEWISE_PACKED_FLOATS(unsigned char)
#pragma lanewise end

#pragma lanewise each __nv_fp8x2_e* __hip_fp8x2_e* __nv_fp4x4_e2m1
LANEWISE_PACKED_FLOATS(unsigned short)
#pragma lanewise end

#pragma lanewise each __nv_fp8x4_e* __hip_fp8x4_e*
LANEWISE_PACKED_FLOATS(unsigned)
#pragma lanewise end

#pragma lanewise when __nv_cvt_* __nv_fp8* __nv_fp4* __NV_E* __NV_SATFINITE
typedef unsigned char __nv_fp8_storage_t, __nv_fp4_storage_t, __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp8x2_storage_t, __nv_fp4x4_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };
enum __nv_fp4_interpretation_t { __NV_E2M1 };
enum cudaRoundMode { cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf };
#pragma lanewise end

#define LANEWISE_CONVERSION(To) template <class From> To LANEWISE_NAME(From, int = 0, int = 0);

#pragma lanewise each __nv_cvt_float_to_fp8 __nv_cvt_double_to_fp8 __nv_cvt_halfraw_to_fp8 \
    __nv_cvt_bfloat16raw_to_fp8 __nv_cvt_float_to_e8m0 __nv_cvt_float_to_fp4 __nv_cvt_float2_to_fp4x2
LANEWISE_CONVERSION(unsigned char)
#pragma lanewise end

#pragma lanewise each __nv_cvt_float2_to_fp8x2 __nv_cvt_halfraw2_to_fp8x2 __nv_cvt_bfloat16raw2_to_fp8x2
LANEWISE_CONVERSION(unsigned short)
#pragma lanewise end

#pragma lanewise each __nv_cvt_fp8_to_halfraw __nv_cvt_fp4_to_halfraw
LANEWISE_CONVERSION(__half_raw)
#pragma lanewise end

#pragma lanewise each __nv_cvt_fp8x2_to_halfraw2 __nv_cvt_fp4x2_to_halfraw2
LANEWISE_CONVERSION(__half2_raw)
#pragma lanewise end

#pragma lanewise each __nv_cvt_e8m0x2_to_bf162raw
LANEWISE_CONVERSION(__nv_bfloat162_raw)
#pragma lanewise end

#pragma lanewise each __nv_cvt_e8m0_to_bf16raw
LANEWISE_CONVERSION(__nv_bfloat16_raw)
#pragma lanewise end
