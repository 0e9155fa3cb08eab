
// Arithmetic on scalars and vectors. What a scalar index may pass through is defined; the rest is pure.

#pragma lanewise when __lanewise_shape __lanewise_unsigned_as
template <int Size> struct __lanewise_integer { typedef int type; };
template <> struct __lanewise_integer<1> { typedef char type; };
template <> struct __lanewise_integer<2> { typedef short type; };
template <> struct __lanewise_integer<8> { typedef long type; };

template <int Size> struct __lanewise_unsigned { typedef uint type; };
template <> struct __lanewise_unsigned<1> { typedef uchar type; };
template <> struct __lanewise_unsigned<2> { typedef ushort type; };
template <> struct __lanewise_unsigned<8> { typedef ulong type; };

// `truth` is what a comparison gives.
template <class T> struct __lanewise_shape {
  static constexpr bool is_vector = false;
  typedef T element;
  typedef int truth;
  template <class Other> using with = Other;
};
template <class T, int Count> struct __lanewise_shape<__lanewise_vector<T, Count>> {
  static constexpr bool is_vector = true;
  typedef T element;
  typedef __lanewise_vector<typename __lanewise_integer<sizeof(T)>::type, Count> truth;
  template <class Other> using with = __lanewise_vector<Other, Count>;
};
template <class T, int Widening = 1>
using __lanewise_unsigned_as = typename __lanewise_shape<T>::template with<
    typename __lanewise_unsigned<Widening * sizeof(typename __lanewise_shape<T>::element)>::type>;
#pragma lanewise end

#pragma lanewise each min fmin
template <class A, class B> auto LANEWISE_NAME(A a, B b) { return __lanewise_min<decltype(a + b)>(a, b); }
#pragma lanewise end

#pragma lanewise each max fmax
template <class A, class B> auto LANEWISE_NAME(A a, B b) { return __lanewise_max<decltype(a + b)>(a, b); }
#pragma lanewise end

#pragma lanewise when clamp
template <class T, class A, class B> T clamp(T value, A low, B high) {
  return __lanewise_min<T>(__lanewise_max<T>(value, (T)low), (T)high);
}
#pragma lanewise end

#pragma lanewise each mad mad24 fma
template <class A, class B, class C> auto LANEWISE_NAME(A a, B b, C c) { return a * b + c; }
#pragma lanewise end

#pragma lanewise when mul24 mul_hi mad_hi abs abs_diff hadd rhadd
template <class A, class B> auto mul24(A a, B b) { return a * b; }
template <class T, class B> T mul_hi(T a, B b) { return __lanewise_multiply_high<T>(a, (T)b); }
template <class T, class B, class C> T mad_hi(T a, B b, C c) { return mul_hi(a, b) + c; }
template <class T, class B> __lanewise_unsigned_as<T> abs_diff(T a, B b) {
  return __builtin_bit_cast(__lanewise_unsigned_as<T>, (T)(__lanewise_max<T>(a, (T)b) - __lanewise_min<T>(a, (T)b)));
}
template <class T> __lanewise_unsigned_as<T> abs(T value) { return abs_diff(value, 0); }
template <class T, class B> T hadd(T a, B b) { return (a + b) >> 1; }
template <class T, class B> T rhadd(T a, B b) { return (a + b + 1) >> 1; }
#pragma lanewise end

#pragma lanewise when popcount clz ctz
template <class T> T popcount(T bits) { return __lanewise_popcount(bits); }
template <class T> T clz(T bits) { return __lanewise_leading_zeros(bits); }
template <class T> T ctz(T bits) { return __lanewise_leading_zeros(__lanewise_reverse_bits(bits)); }
#pragma lanewise end

#pragma lanewise when floor ceil sqrt
template <class T> T floor(T value) { return __lanewise_floor(value); }
template <class T> T ceil(T value) { return __lanewise_ceiling(value); }
template <class T> T sqrt(T value) { return __lanewise_square_root(value); }
#pragma lanewise end

#pragma lanewise when select bitselect
template <class T, class C> T __lanewise_select_components(T, T, C);
template <class A, class B, class C> auto select(A if_false, B if_true, C choice) {
  typedef decltype(if_false + if_true) T;
  if constexpr (__lanewise_shape<C>::is_vector) return __lanewise_select_components<T>((T)if_false, (T)if_true, choice);
  else return choice ? (T)if_true : (T)if_false;
}
template <class T, class B, class C> T bitselect(T, B, C);
#pragma lanewise end

#pragma lanewise each acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt cos cosh cospi degrees erf erfc exp \
    exp10 exp2 expm1 fabs lgamma log log10 log1p log2 logb normalize fast_normalize radians rint round rsqrt sign sin \
    sinh sinpi tan tanh tanpi tgamma trunc native_cos native_exp* native_log* native_recip native_rsqrt native_sin \
    native_sqrt native_tan half_cos half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_recip half_rsqrt \
    half_sin half_sqrt half_tan
template <class T> T LANEWISE_NAME(T);
#pragma lanewise end

#pragma lanewise each add_sat sub_sat rotate atan2 atan2pi copysign cross fdim fmod hypot ldexp maxmag minmag \
    nextafter pow pown powr remainder rootn native_divide native_powr half_divide half_powr
template <class T, class B> T LANEWISE_NAME(T, B);
#pragma lanewise end

#pragma lanewise each mix mad_sat amd_bitalign amd_bytealign amd_bfe
template <class T, class B, class C> T LANEWISE_NAME(T, B, C);
#pragma lanewise end

#pragma lanewise when step smoothstep nan upsample
template <class Edge, class T> T step(Edge, T);
template <class Low, class High, class T> T smoothstep(Low, High, T);
template <class T> float nan(T);
template <class T, class B>
typename __lanewise_shape<T>::template with<
    typename __lanewise_integer<2 * sizeof(typename __lanewise_shape<T>::element)>::type>
    upsample(T, B);
template <class T> __lanewise_unsigned_as<T, 2> upsample(T, T); // the low half is always unsigned
#pragma lanewise end

#pragma lanewise each length fast_length
template <class T> typename __lanewise_shape<T>::element LANEWISE_NAME(T);
#pragma lanewise end

#pragma lanewise each dot distance fast_distance
template <class T, class B> typename __lanewise_shape<T>::element LANEWISE_NAME(T, B);
#pragma lanewise end

#pragma lanewise each isfinite isinf isnan isnormal signbit ilogb
template <class T> typename __lanewise_shape<T>::truth LANEWISE_NAME(T);
#pragma lanewise end

#pragma lanewise each isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isordered isunordered
template <class T, class B> typename __lanewise_shape<T>::truth LANEWISE_NAME(T, B);
#pragma lanewise end

#pragma lanewise each any all
template <class T> int LANEWISE_NAME(T);
#pragma lanewise end

#pragma lanewise each dot_acc_sat* dot_4x8packed_* qcom_dot8_acc qcom_udot8_acc
template <class A, class B> int LANEWISE_NAME(A, B, int = 0);
#pragma lanewise end

#pragma lanewise when shuffle shuffle2
template <class T, class Mask>
typename __lanewise_shape<Mask>::template with<typename __lanewise_shape<T>::element> shuffle(T, Mask);
template <class T, class Mask>
typename __lanewise_shape<Mask>::template with<typename __lanewise_shape<T>::element> shuffle2(T, T, Mask);
#pragma lanewise end

// These give a second result through a pointer.
#pragma lanewise each sincos fract modf frexp lgamma_r
#define LANEWISE_TWO_RESULTS(name) LANEWISE_TWO_RESULTS_OF(name)
#define LANEWISE_TWO_RESULTS_OF(name) \
  template <class Result, class T> Result __lanewise_##name##_part(T value, int which); \
  template <class T, class Second> T name(T value, Second *second) { \
    *second = __lanewise_##name##_part<Second>(value, 1); \
    return __lanewise_##name##_part<T>(value, 0); \
  }
LANEWISE_TWO_RESULTS(LANEWISE_NAME)
#pragma lanewise end
