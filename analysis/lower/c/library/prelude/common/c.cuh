
// C's own library, and the compilers' built-in functions. A long has 64 bits.

typedef unsigned long size_t, uintptr_t, uint64_t, uintmax_t, ulong;
typedef long ptrdiff_t, intptr_t, ssize_t, int64_t, intmax_t;
typedef unsigned int uint32_t, uint;
typedef int int32_t;
typedef unsigned short uint16_t, ushort;
typedef short int16_t;
typedef unsigned char uint8_t, uchar;
typedef signed char int8_t;

#define NULL 0
#define offsetof(type, member) ((size_t) & ((type *)0)->member)
#define __builtin_offsetof offsetof
#define __func__ ""
#define __FUNCTION__ ""
#define __PRETTY_FUNCTION__ ""
#define __DATE__ ""
#define __TIME__ ""

#define CHAR_BIT 8
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define CHAR_MIN (-128)
#define CHAR_MAX 127
#define UCHAR_MAX 255
#define SHRT_MIN (-32768)
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MIN (-2147483647 - 1)
#define INT_MAX 2147483647
#define UINT_MAX 4294967295U
#define LONG_MIN (-9223372036854775807L - 1)
#define LONG_MAX 9223372036854775807L
#define ULONG_MAX 18446744073709551615UL
#define LLONG_MIN LONG_MIN
#define LLONG_MAX LONG_MAX
#define ULLONG_MAX ULONG_MAX
#define INT8_MIN SCHAR_MIN
#define INT8_MAX SCHAR_MAX
#define UINT8_MAX UCHAR_MAX
#define INT16_MIN SHRT_MIN
#define INT16_MAX SHRT_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define INT64_MIN LONG_MIN
#define INT64_MAX LONG_MAX
#define UINT64_MAX ULONG_MAX
#define SIZE_MAX ULONG_MAX
#define UINTPTR_MAX ULONG_MAX
#define INT8_C(value) value
#define UINT8_C(value) value
#define INT16_C(value) value
#define UINT16_C(value) value
#define INT32_C(value) value
#define UINT32_C(value) value##U
#define INT64_C(value) value##L
#define UINT64_C(value) value##UL

#define FLT_MIN 1.17549435e-38f
#define FLT_MAX 3.40282347e+38f
#define FLT_EPSILON 1.19209290e-7f
#define DBL_MIN 2.2250738585072014e-308
#define DBL_MAX 1.7976931348623157e+308
#define DBL_EPSILON 2.2204460492503131e-16
#define INFINITY 1e999f
#define HUGE_VALF INFINITY
#define HUGE_VAL 1e999
#define NAN __lanewise_not_a_number()
float __lanewise_not_a_number();
#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476

#define assert(...) __lanewise_assume((bool)(__VA_ARGS__))
#define __builtin_assume(...) __lanewise_assume((bool)(__VA_ARGS__))
#define __assume(...) __lanewise_assume((bool)(__VA_ARGS__))
#define __builtin_expect(value, expected) (value)
#define __builtin_assume_aligned(pointer, ...) ((void *)(pointer))
// The grammar takes no type as an argument of a call.
#define __builtin_bit_cast(To, ...) __lanewise_reinterpret<To>(__VA_ARGS__)

#pragma lanewise when __lanewise_reinterpret
template <class To, class From> constexpr To __lanewise_reinterpret(From value) { return __builtin_astype(value, To); }
#pragma lanewise end

#pragma lanewise each __builtin_unreachable __builtin_trap __trap __assert_fail __assertfail
__attribute__((noreturn)) void LANEWISE_NAME(...) { __lanewise_trap(); }
#pragma lanewise end

#pragma lanewise each printf __builtin_prefetch
int LANEWISE_NAME(...) { return 0; }
#pragma lanewise end

#pragma lanewise each memcpy __builtin_memcpy memmove
void *LANEWISE_NAME(void *to, const void *from, size_t bytes) {
  if (!__lanewise_varies(bytes)) __lanewise_copy(to, from, bytes);
  else for (size_t byte = 0; byte < bytes; byte++) __lanewise_copy((char *)to + byte, (const char *)from + byte, 1);
  return to;
}
#pragma lanewise end

#pragma lanewise each memset __builtin_memset
void *LANEWISE_NAME(void *to, int value, size_t bytes) {
  if (!__lanewise_varies(bytes)) __lanewise_fill(to, value, bytes);
  else for (size_t byte = 0; byte < bytes; byte++) __lanewise_fill((char *)to + byte, value, 1);
  return to;
}
#pragma lanewise end
