// <type_traits> and <concepts>.

#pragma lanewise when integral_constant bool_constant true_type false_type
namespace std {
template <class T, T Value> struct integral_constant {
  static constexpr T value = Value;
  typedef T value_type;
  typedef integral_constant type;
  constexpr operator T() const { return Value; }
  constexpr T operator()() const { return Value; }
};
template <bool Value> using bool_constant = integral_constant<bool, Value>;
typedef integral_constant<bool, true> true_type;
typedef integral_constant<bool, false> false_type;
} // namespace std
#pragma lanewise end

#pragma lanewise when is_same is_same_v
namespace std {
template <class A, class B> struct is_same : false_type {};
template <class T> struct is_same<T, T> : true_type {};
template <class A, class B> constexpr bool is_same_v = is_same<A, B>::value;
} // namespace std
#pragma lanewise end

#pragma lanewise when enable_if enable_if_t conditional conditional_t void_t type_identity type_identity_t declval
namespace std {
template <bool Condition, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { typedef T type; };
template <bool Condition, class T = void> using enable_if_t = typename enable_if<Condition, T>::type;
template <bool Condition, class A, class B> struct conditional { typedef A type; };
template <class A, class B> struct conditional<false, A, B> { typedef B type; };
template <bool Condition, class A, class B> using conditional_t = typename conditional<Condition, A, B>::type;
template <class... Types> using void_t = void;
template <class T> struct type_identity { typedef T type; };
template <class T> using type_identity_t = T;
template <class T> T &&declval();
} // namespace std
#pragma lanewise end

#define LANEWISE_PREDICATE(name, ...) \
  template <class T> constexpr bool name##_v = (__VA_ARGS__); \
  template <class T> struct name : integral_constant<bool, (__VA_ARGS__)> {};
#define LANEWISE_RELATION(name, ...) \
  template <class T, class U> constexpr bool name##_v = (__VA_ARGS__); \
  template <class T, class U> struct name : integral_constant<bool, (__VA_ARGS__)> {};
#define LANEWISE_TRANSFORM(name, ...) \
  template <class T> using name##_t = __VA_ARGS__; \
  template <class T> struct name { typedef __VA_ARGS__ type; };
#define LANEWISE_TYPE_TRAIT(name) \
  template <class T> struct name { typedef T type; }; \
  template <class T> using name##_t = typename name<T>::type;
#define LANEWISE_TYPE_TRAIT_CASE(name, From) \
  template <class T> struct name<From> { typedef T type; };

#pragma lanewise when remove_reference* remove_const* remove_volatile* remove_cv* remove_pointer* remove_extent* decay \
    decay_t
namespace std {
// The front end computes this one. The bits stand for const, volatile and a reference.
template <class T, int Removed> using __lanewise_stripped = T;
LANEWISE_TRANSFORM(remove_const, __lanewise_stripped<T, 1>)
LANEWISE_TRANSFORM(remove_volatile, __lanewise_stripped<T, 2>)
LANEWISE_TRANSFORM(remove_cv, __lanewise_stripped<T, 3>)
LANEWISE_TRANSFORM(remove_reference, __lanewise_stripped<T, 4>)
LANEWISE_TRANSFORM(remove_cvref, __lanewise_stripped<T, 7>)
LANEWISE_TYPE_TRAIT(remove_pointer)
LANEWISE_TYPE_TRAIT_CASE(remove_pointer, T *)
LANEWISE_TYPE_TRAIT_CASE(remove_pointer, T *const)
LANEWISE_TYPE_TRAIT_CASE(remove_pointer, T *volatile)
LANEWISE_TYPE_TRAIT(remove_extent)
template <class T, size_t N> struct remove_extent<T[N]> { typedef T type; };
template <class T> struct __lanewise_decay { typedef remove_cv_t<T> type; };
template <class T, size_t N> struct __lanewise_decay<T[N]> { typedef T *type; };
template <class R, class... A> struct __lanewise_decay<R(A...)> { typedef R (*type)(A...); };
template <class T> using decay_t = typename __lanewise_decay<remove_reference_t<T>>::type;
template <class T> struct decay { typedef decay_t<T> type; };
} // namespace std
#pragma lanewise end

#pragma lanewise when is_integral* is_floating_point* is_arithmetic* is_signed is_signed_v is_unsigned* is_pointer* \
    is_void* is_const is_const_v make_unsigned* make_signed* common_type* alignment_of*
namespace std {
template <class T> struct __lanewise_number { static constexpr int kind = 0; };
#define LANEWISE_NUMBER(T, number_kind, Signed, Unsigned) \
  template <> struct __lanewise_number<T> { \
    static constexpr int kind = number_kind; \
    typedef Signed signed_type; \
    typedef Unsigned unsigned_type; \
  };
#define LANEWISE_INTEGERS(T) \
  LANEWISE_NUMBER(signed T, 'i', signed T, unsigned T) \
  LANEWISE_NUMBER(unsigned T, 'u', signed T, unsigned T)
LANEWISE_NUMBER(bool, 'u', bool, bool)
LANEWISE_NUMBER(char, 'i', signed char, unsigned char)
LANEWISE_INTEGERS(char)
LANEWISE_INTEGERS(short)
LANEWISE_INTEGERS(int)
LANEWISE_INTEGERS(long)
LANEWISE_INTEGERS(long long)
LANEWISE_NUMBER(float, 'f', float, float)
LANEWISE_NUMBER(double, 'f', double, double)
#define LANEWISE_KIND __lanewise_number<remove_cv_t<T>>::kind
LANEWISE_PREDICATE(is_integral, LANEWISE_KIND == 'i' || LANEWISE_KIND == 'u')
LANEWISE_PREDICATE(is_floating_point, LANEWISE_KIND == 'f')
LANEWISE_PREDICATE(is_arithmetic, LANEWISE_KIND != 0)
LANEWISE_PREDICATE(is_signed, LANEWISE_KIND == 'i' || LANEWISE_KIND == 'f')
LANEWISE_PREDICATE(is_unsigned, LANEWISE_KIND == 'u')
LANEWISE_PREDICATE(is_void, is_same_v<remove_cv_t<T>, void>)
LANEWISE_PREDICATE(is_const, !is_same_v<remove_const_t<T>, T>)
LANEWISE_PREDICATE(is_pointer, !is_same_v<remove_pointer_t<remove_cv_t<T>>, remove_cv_t<T>>)
template <class T> using make_signed_t = typename __lanewise_number<T>::signed_type;
template <class T> using make_unsigned_t = typename __lanewise_number<T>::unsigned_type;
template <class T> struct make_signed { typedef make_signed_t<T> type; };
template <class T> struct make_unsigned { typedef make_unsigned_t<T> type; };
template <class A, class... More> struct common_type { typedef decay_t<A> type; };
template <class A, class B, class... More>
struct common_type<A, B, More...> : common_type<decltype(false ? declval<A>() : declval<B>()), More...> {};
template <class... Types> using common_type_t = typename common_type<Types...>::type;
template <class T> constexpr size_t alignment_of_v = alignof(T);
template <class T> struct alignment_of : integral_constant<size_t, alignof(T)> {};
} // namespace std
#pragma lanewise end

#pragma lanewise when rank_v extent_v rank extent
namespace std {
template <class T> struct rank : integral_constant<size_t, 0> {};
template <class T, size_t N> struct rank<T[N]> : integral_constant<size_t, rank<T>::value + 1> {};
template <class T, unsigned I = 0> struct extent : integral_constant<size_t, 0> {};
template <class T, size_t N> struct extent<T[N], 0> : integral_constant<size_t, N> {};
template <class T, size_t N, unsigned I> struct extent<T[N], I> : extent<T, I - 1> {};
template <class T> constexpr size_t rank_v = rank<T>::value;
template <class T, unsigned I = 0> constexpr size_t extent_v = extent<T, I>::value;
} // namespace std
#pragma lanewise end

#pragma lanewise when add_const* add_cv* add_volatile* add_pointer* add_lvalue_reference* add_rvalue_reference* \
    underlying_type*
namespace std {
LANEWISE_TRANSFORM(add_const, const T)
LANEWISE_TRANSFORM(add_volatile, volatile T)
LANEWISE_TRANSFORM(add_cv, const volatile T)
LANEWISE_TRANSFORM(add_pointer, remove_reference_t<T> *)
LANEWISE_TRANSFORM(add_lvalue_reference, T &)
LANEWISE_TRANSFORM(add_rvalue_reference, T &&)
LANEWISE_TRANSFORM(underlying_type, decltype(__lanewise_trait<T>("underlying")))
} // namespace std
#pragma lanewise end

#pragma lanewise when is_class* is_union* is_enum* is_function* is_empty* is_trivially_copyable* is_base_of* \
    is_reference* is_lvalue_reference* is_rvalue_reference* is_array* is_volatile* is_scalar* is_null_pointer*
namespace std {
LANEWISE_PREDICATE(is_class, __lanewise_trait<T>("class"))
LANEWISE_PREDICATE(is_union, __lanewise_trait<T>("union"))
LANEWISE_PREDICATE(is_enum, __lanewise_trait<T>("enum"))
LANEWISE_PREDICATE(is_function, __lanewise_trait<T>("function"))
LANEWISE_PREDICATE(is_empty, __lanewise_trait<T>("empty"))
LANEWISE_PREDICATE(is_trivially_copyable, __lanewise_trait<T>("trivially_copyable"))
LANEWISE_RELATION(is_base_of, __lanewise_trait<T, U>("base_of"))
template <class T> constexpr int __lanewise_reference = 0;
template <class T> constexpr int __lanewise_reference<T &> = 1;
template <class T> constexpr int __lanewise_reference<T &&> = 2;
LANEWISE_PREDICATE(is_reference, __lanewise_reference<T> != 0)
LANEWISE_PREDICATE(is_lvalue_reference, __lanewise_reference<T> == 1)
LANEWISE_PREDICATE(is_rvalue_reference, __lanewise_reference<T> == 2)
LANEWISE_PREDICATE(is_array, !is_same_v<remove_extent_t<T>, T>)
LANEWISE_PREDICATE(is_volatile, !is_same_v<remove_volatile_t<T>, T>)
LANEWISE_PREDICATE(is_null_pointer, is_same_v<remove_cv_t<T>, decltype(nullptr)>)
LANEWISE_PREDICATE(is_scalar, is_arithmetic_v<T> || is_enum_v<T> || is_pointer_v<T> || is_null_pointer_v<T>)
} // namespace std
#pragma lanewise end

#pragma lanewise when is_convertible* is_constructible* is_default_constructible* is_copy_* is_move_* is_assignable* \
    is_invocable* invoke_result*
namespace std {
template <class T> void __lanewise_take(T);
template <class T, class U> concept __lanewise_converts = requires { std::__lanewise_take<U>(declval<T>()); };
template <class T, class U> concept __lanewise_assigns = requires { declval<T>() = declval<U>(); };
template <class T, class... A> concept __lanewise_constructs = requires { new T(declval<A>()...); };
template <class F, class... A> concept __lanewise_calls = requires { declval<F>()(declval<A>()...); };
LANEWISE_RELATION(is_convertible, is_void_v<U> ? is_void_v<T> : !is_array_v<U> && __lanewise_converts<T, U>)
LANEWISE_RELATION(is_assignable, __lanewise_assigns<T, U>)
template <class T, class... A> constexpr bool is_constructible_v = __lanewise_constructs<T, A...>;
template <class T, class... A> struct is_constructible : bool_constant<is_constructible_v<T, A...>> {};
LANEWISE_PREDICATE(is_default_constructible, __lanewise_constructs<T>)
LANEWISE_PREDICATE(is_copy_constructible, __lanewise_constructs<T, const T &>)
LANEWISE_PREDICATE(is_move_constructible, __lanewise_constructs<T, T &&>)
LANEWISE_PREDICATE(is_copy_assignable, __lanewise_assigns<T &, const T &>)
LANEWISE_PREDICATE(is_move_assignable, __lanewise_assigns<T &, T &&>)
template <class F, class... A> constexpr bool is_invocable_v = __lanewise_calls<F, A...>;
template <class F, class... A> struct is_invocable : bool_constant<is_invocable_v<F, A...>> {};
template <class F, class... A> using invoke_result_t = decltype(declval<F>()(declval<A>()...));
template <class F, class... A> struct invoke_result { typedef invoke_result_t<F, A...> type; };
} // namespace std
#pragma lanewise end

#pragma lanewise when conjunction* disjunction* negation*
namespace std {
template <class... B> struct conjunction : true_type {};
template <class B, class... More> struct conjunction<B, More...> : conditional_t<bool(B::value), conjunction<More...>, B> {};
template <class... B> struct disjunction : false_type {};
template <class B, class... More> struct disjunction<B, More...> : conditional_t<bool(B::value), B, disjunction<More...>> {};
template <class... B> constexpr bool conjunction_v = conjunction<B...>::value;
template <class... B> constexpr bool disjunction_v = disjunction<B...>::value;
LANEWISE_PREDICATE(negation, !bool(T::value))
} // namespace std
#pragma lanewise end

#pragma lanewise when same_as convertible_to derived_from integral signed_integral unsigned_integral floating_point \
    invocable
namespace std {
template <class T, class U> concept same_as = is_same_v<T, U>;
template <class T, class U> concept convertible_to = is_convertible_v<T, U>;
template <class T, class U> concept derived_from = is_base_of_v<U, T>;
template <class T> concept integral = is_integral_v<T>;
template <class T> concept signed_integral = integral<T> && is_signed_v<T>;
template <class T> concept unsigned_integral = integral<T> && !is_signed_v<T>;
template <class T> concept floating_point = is_floating_point_v<T>;
template <class F, class... A> concept invocable = is_invocable_v<F, A...>;
} // namespace std
#pragma lanewise end

#pragma lanewise when __type_pack_element
// The front end computes it.
template <size_t Index, class... T> using __type_pack_element = void;
#pragma lanewise end

// The compilers' own spellings.
#define __is_same(...) (std::is_same_v<__VA_ARGS__>)
#define __is_same_as(...) (std::is_same_v<__VA_ARGS__>)
#define __is_base_of(...) (std::is_base_of_v<__VA_ARGS__>)
#define __is_class(...) (std::is_class_v<__VA_ARGS__>)
#define __is_union(...) (std::is_union_v<__VA_ARGS__>)
#define __is_enum(...) (std::is_enum_v<__VA_ARGS__>)
#define __is_empty(...) (std::is_empty_v<__VA_ARGS__>)
#define __is_trivially_copyable(...) (std::is_trivially_copyable_v<__VA_ARGS__>)
#define __is_constructible(...) (std::is_constructible_v<__VA_ARGS__>)
#define __is_assignable(...) (std::is_assignable_v<__VA_ARGS__>)
#define __is_convertible(...) (std::is_convertible_v<__VA_ARGS__>)
#define __is_convertible_to(...) (std::is_convertible_v<__VA_ARGS__>)
#define __underlying_type(...) std::underlying_type_t<__VA_ARGS__>
