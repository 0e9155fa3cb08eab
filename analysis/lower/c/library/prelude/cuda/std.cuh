
// The parts of std:: and cuda::std:: that kernels and their launches use.

#pragma lanewise when std
namespace std {
typedef decltype(nullptr) nullptr_t;
}
#pragma lanewise end

#pragma lanewise when cuda
namespace std {}
namespace cuda {
namespace std = ::std;
enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block, thread_scope_thread };
template <class A, class B> constexpr auto ceil_div(A a, B b) { return (a + b - 1) / b; }
template <class A, class B> constexpr auto round_up(A a, B b) { return ceil_div(a, b) * b; }
} // namespace cuda
#pragma lanewise end

#pragma lanewise when gcd
namespace std {
// Hosts pick a vector's width as gcd(16, n). Without a loop, each width comes with what it says of n.
template <class T> constexpr T __lanewise_shared_width(T width, T n) {
  return width >= 16 && n % 16 == 0 ? 16 : width >= 8 && n % 8 == 0 ? 8 : width >= 4 && n % 4 == 0 ? 4
         : width >= 2 && n % 2 == 0 ? 2 : 1;
}
template <class A, class B> constexpr auto gcd(A a, B b) {
  decltype(a + b) first = a < 0 ? -a : a, second = b < 0 ? -b : b;
  if (first > 0 && 16 % first == 0) return __lanewise_shared_width(first, second);
  if (second > 0 && 16 % second == 0) return __lanewise_shared_width(second, first);
  while (second != 0) {
    auto rest = first % second;
    first = second;
    second = rest;
  }
  return first;
}
} // namespace std
#pragma lanewise end

#pragma lanewise when fast_mod_div
namespace cuda {
template <class T, bool = false> struct fast_mod_div {
  T __divisor, __multiplier;
  unsigned __add;
  int __shift;
  explicit fast_mod_div(T divisor) : __divisor(divisor), __multiplier(0), __add(0), __shift(0) {}
  operator T() const { return __divisor; }
};
} // namespace cuda
#pragma lanewise end

#pragma lanewise when min max clamp
namespace std {
// A reference to a temporary would not outlive the expression, so where one takes part the result is a value.
#define LANEWISE_EXTREME(name, takes_second) \
  template <class T> constexpr const T &name(const T &a, const T &b) { return *(takes_second ? &b : &a); } \
  template <class T> constexpr T name(const T &&a, const T &b) { return takes_second ? b : a; } \
  template <class T> constexpr T name(const T &a, const T &&b) { return takes_second ? b : a; } \
  template <class T> constexpr T name(const T &&a, const T &&b) { return takes_second ? b : a; }
LANEWISE_EXTREME(min, b < a)
LANEWISE_EXTREME(max, a < b)
template <class T> constexpr const T &clamp(const T &value, const T &low, const T &high) {
  return min(max(value, low), high);
}
} // namespace std
namespace thrust {
using std::max;
using std::min;
} // namespace thrust
#pragma lanewise end

#pragma lanewise when move forward swap as_const
namespace std {
template <class T> constexpr remove_reference_t<T> &&move(T &&value) { return value; }
template <class T> constexpr T &&forward(remove_reference_t<T> &value) { return value; }
template <class T> constexpr T &&forward(remove_reference_t<T> &&value) { return value; }
template <class T> constexpr const T &as_const(T &value) { return value; }
template <class T> void swap(T &a, T &b) {
  T first = static_cast<T &&>(a);
  a = static_cast<T &&>(b);
  b = static_cast<T &&>(first);
}
} // namespace std
namespace thrust {
using std::swap;
} // namespace thrust
#pragma lanewise end

#pragma lanewise when exchange addressof
namespace std {
template <class T, class U> T exchange(T &place, U value) {
  T old = place;
  place = value;
  return old;
}
template <class T> constexpr T *addressof(T &place) { return &place; }
} // namespace std
#pragma lanewise end

#pragma lanewise when plus minus multiplies divides less greater equal_to maximum minimum
#define LANEWISE_FUNCTOR(name, Result, value) \
  template <class T = void> struct name { \
    constexpr Result operator()(T a, T b) const { return value; } \
  }; \
  template <> struct name<void> { \
    template <class A, class B> constexpr auto operator()(A a, B b) const { return value; } \
  };
namespace std {
LANEWISE_FUNCTOR(plus, T, a + b)
LANEWISE_FUNCTOR(minus, T, a - b)
LANEWISE_FUNCTOR(multiplies, T, a * b)
LANEWISE_FUNCTOR(divides, T, a / b)
LANEWISE_FUNCTOR(less, bool, a < b)
LANEWISE_FUNCTOR(greater, bool, a > b)
LANEWISE_FUNCTOR(equal_to, bool, a == b)
} // namespace std
namespace thrust {
using std::divides;
using std::equal_to;
using std::greater;
using std::less;
using std::minus;
using std::multiplies;
using std::plus;
LANEWISE_FUNCTOR(maximum, T, a < b ? b : a)
LANEWISE_FUNCTOR(minimum, T, b < a ? b : a)
} // namespace thrust
namespace cuda {
using thrust::maximum;
using thrust::minimum;
} // namespace cuda
#pragma lanewise end

#pragma lanewise when aligned_storage* iterator_traits
namespace std {
template <size_t Size, size_t Alignment = 16> using aligned_storage_t = __lanewise_bytes<Size, Alignment>;
template <size_t Size, size_t Alignment = 16> struct aligned_storage {
  typedef aligned_storage_t<Size, Alignment> type;
};
template <class Iterator> struct iterator_traits { typedef typename Iterator::value_type value_type; };
template <class T> struct iterator_traits<T *> { typedef remove_cv_t<T> value_type; };
} // namespace std
#pragma lanewise end

#pragma lanewise when byte
namespace std {
enum class byte : unsigned char {};
} // namespace std
#pragma lanewise end

#pragma lanewise when bit_cast
namespace std {
template <class To, class From> constexpr To bit_cast(From value) { return __builtin_bit_cast(To, value); }
} // namespace std
#pragma lanewise end

#pragma lanewise when numeric_limits
namespace std {
template <class T> T __lanewise_limit(int which);
template <class T> struct numeric_limits {
  static T min() { return __lanewise_limit<T>(0); }
  static T max() { return __lanewise_limit<T>(1); }
  static T lowest() { return __lanewise_limit<T>(2); }
  static T epsilon() { return __lanewise_limit<T>(3); }
  static T infinity() { return __lanewise_limit<T>(4); }
  static T quiet_NaN() { return __lanewise_limit<T>(5); }
};
#define LANEWISE_LIMITS(T, least, most, lowest_value, step, bits) \
  template <> struct numeric_limits<T> { \
    static constexpr bool is_signed = lowest_value < 0, is_integer = step == 0, has_infinity = step != 0; \
    static constexpr int digits = bits; \
    static constexpr T min() { return least; } \
    static constexpr T max() { return most; } \
    static constexpr T lowest() { return lowest_value; } \
    static constexpr T epsilon() { return step; } \
    static constexpr T infinity() { return step == 0 ? (T)0 : (T)HUGE_VAL; } \
    static T quiet_NaN() { return (T)NAN; } \
  };
#define LANEWISE_INTEGER_LIMITS(T, least, most, unsigned_most) \
  LANEWISE_LIMITS(signed T, least, most, least, 0, 8 * sizeof(T) - 1) \
  LANEWISE_LIMITS(unsigned T, 0, unsigned_most, 0, 0, 8 * sizeof(T))
LANEWISE_INTEGER_LIMITS(char, SCHAR_MIN, SCHAR_MAX, UCHAR_MAX)
LANEWISE_INTEGER_LIMITS(short, SHRT_MIN, SHRT_MAX, USHRT_MAX)
LANEWISE_INTEGER_LIMITS(int, INT_MIN, INT_MAX, UINT_MAX)
LANEWISE_INTEGER_LIMITS(long, LONG_MIN, LONG_MAX, ULONG_MAX)
LANEWISE_INTEGER_LIMITS(long long, LONG_MIN, LONG_MAX, ULONG_MAX)
LANEWISE_LIMITS(float, FLT_MIN, FLT_MAX, -FLT_MAX, FLT_EPSILON, 24)
LANEWISE_LIMITS(double, DBL_MIN, DBL_MAX, -DBL_MAX, DBL_EPSILON, 53)
} // namespace std
#pragma lanewise end

#pragma lanewise when __make_integer_seq *integer_sequence *index_sequence
template <template <class T, T...> class List, class T, long Count, T... Values> struct __lanewise_list_up {
  typedef typename __lanewise_list_up<List, T, Count - 1, Count - 1, Values...>::type type;
};
template <template <class T, T...> class List, class T, T... Values> struct __lanewise_list_up<List, T, 0, Values...> {
  typedef List<T, Values...> type;
};
template <template <class T, T...> class List, class T, T Count>
using __make_integer_seq = typename __lanewise_list_up<List, T, Count>::type;
#pragma lanewise end

#pragma lanewise when *integer_sequence *index_sequence
namespace std {
template <class T, T... Values> struct integer_sequence {
  static constexpr size_t size() { return sizeof...(Values); }
};
template <class T, T Count> using make_integer_sequence = __make_integer_seq<integer_sequence, T, Count>;
template <size_t... Values> using index_sequence = integer_sequence<size_t, Values...>;
template <size_t Count> using make_index_sequence = make_integer_sequence<size_t, Count>;
} // namespace std
#pragma lanewise end

#pragma lanewise when atomic atomic_ref atomic_thread_fence memory_order*
namespace std {
enum memory_order { memory_order_relaxed, memory_order_consume, memory_order_acquire, memory_order_release,
                    memory_order_acq_rel, memory_order_seq_cst };
} // namespace std
namespace cuda {
using std::memory_order;
constexpr memory_order memory_order_relaxed = std::memory_order_relaxed,
                       memory_order_acquire = std::memory_order_acquire,
                       memory_order_release = std::memory_order_release,
                       memory_order_acq_rel = std::memory_order_acq_rel,
                       memory_order_seq_cst = std::memory_order_seq_cst;
void atomic_thread_fence(int order, int scope = thread_scope_system) {
  if (order != memory_order_relaxed) __lanewise_fence(scope <= thread_scope_device ? order : 0);
}
void __lanewise_order_next(int order, int scope) {
  if (order != memory_order_relaxed) __lanewise_fence(scope <= thread_scope_device ? order + 8 : 0);
}
constexpr int __lanewise_scope(thread_scope scope) {
  return scope == thread_scope_thread ? LANEWISE_THREAD : scope == thread_scope_block ? LANEWISE_BLOCK : LANEWISE_GRID;
}
#define LANEWISE_ATOMIC_METHOD(name, operation, place) \
  T name(T value, int order = memory_order_seq_cst) const { \
    __lanewise_order_next(order, Scope); \
    return __lanewise_atomic_##operation<T>(place, __lanewise_scope(Scope), value); \
  }
#define LANEWISE_ATOMIC_METHODS(place) \
  LANEWISE_ATOMIC_METHOD(fetch_add, add, place) \
  LANEWISE_ATOMIC_METHOD(fetch_sub, subtract, place) \
  LANEWISE_ATOMIC_METHOD(fetch_min, min, place) \
  LANEWISE_ATOMIC_METHOD(fetch_max, max, place) \
  LANEWISE_ATOMIC_METHOD(fetch_and, and, place) \
  LANEWISE_ATOMIC_METHOD(fetch_or, or, place) \
  LANEWISE_ATOMIC_METHOD(fetch_xor, xor, place) \
  LANEWISE_ATOMIC_METHOD(exchange, exchange, place) \
  LANEWISE_ATOMIC_METHOD(store, exchange, place) \
  LANEWISE_ATOMIC_METHOD(__load, load, place) \
  T load(int order = memory_order_seq_cst) const { return __load(0, order); } \
  operator T() const { return load(); } \
  void operator=(T value) const { store(value); } \
  T operator+=(T value) const { return fetch_add(value) + value; } \
  T operator-=(T value) const { return fetch_sub(value) - value; } \
  T operator++() const { return fetch_add(1) + 1; } \
  T operator++(int) const { return fetch_add(1); } \
  T operator--() const { return fetch_sub(1) - 1; } \
  T operator--(int) const { return fetch_sub(1); } \
  bool compare_exchange_strong(T &expected, T value, int order = memory_order_seq_cst, int = 0) const { \
    __lanewise_order_next(order, Scope); \
    T wanted = expected; \
    T found = __lanewise_atomic_compare_exchange<T>(place, __lanewise_scope(Scope), value, wanted); \
    if (found != wanted) expected = found; \
    return found == wanted; \
  } \
  bool compare_exchange_weak(T &expected, T value, int order = memory_order_seq_cst, int = 0) const { \
    return compare_exchange_strong(expected, value, order); \
  }
template <class T, thread_scope Scope = thread_scope_system> struct atomic {
  T __value;
  LANEWISE_ATOMIC_METHODS(&__value)
};
template <class T, thread_scope Scope = thread_scope_system> struct atomic_ref {
  T *__place;
  explicit atomic_ref(T &value) : __place(&value) {}
  LANEWISE_ATOMIC_METHODS(__place)
};
} // namespace cuda
namespace std {
template <class T> using atomic = cuda::atomic<T>;
template <class T> using atomic_ref = cuda::atomic_ref<T>;
} // namespace std
#pragma lanewise end

// Also the complex numbers of Thrust and PyTorch.
#pragma lanewise when complex
namespace std {
template <class T> struct alignas(2 * sizeof(T)) complex {
  typedef T value_type;
  T real_, imag_;
  constexpr complex(T real = T(), T imaginary = T()) : real_(real), imag_(imaginary) {}
  constexpr T real() const { return real_; }
  constexpr T imag() const { return imag_; }
};
#define LANEWISE_COMPLEX_OPERATOR(op) \
  template <class T> complex<T> operator op(complex<T>, complex<T>); \
  template <class T> complex<T> operator op(complex<T>, typename complex<T>::value_type); \
  template <class T> complex<T> operator op(typename complex<T>::value_type, complex<T>); \
  template <class T, class B> complex<T> &operator op##=(complex<T> &a, B b) { return a = a op b; }
LANEWISE_COMPLEX_OPERATOR(+)
LANEWISE_COMPLEX_OPERATOR(-)
LANEWISE_COMPLEX_OPERATOR(*)
LANEWISE_COMPLEX_OPERATOR(/)
template <class T> complex<T> operator-(complex<T>);
template <class T> complex<T> conj(complex<T>);
template <class T> T norm(complex<T>);
} // namespace std
namespace thrust {
using std::complex;
using std::conj;
using std::norm;
} // namespace thrust
namespace c10 {
using std::complex;
}
#pragma lanewise end

// Kernels use these only to move 16 bytes, so they have no arithmetic.
#pragma lanewise each __int128_t __uint128_t
struct alignas(16) LANEWISE_NAME { unsigned long long __low, __high; };
#pragma lanewise end
