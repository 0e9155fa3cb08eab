
// The containers of std:: and cuda::std:: that live in place, the algorithms over pointers, and Thrust's pointers.

#pragma lanewise when array
namespace std {
template <class T, size_t Count> struct array {
  typedef T value_type;
  T __items[Count];
  constexpr T &operator[](size_t index) { return __items[index]; }
  constexpr const T &operator[](size_t index) const { return __items[index]; }
  constexpr T &at(size_t index) { return __items[index]; }
  constexpr T &front() { return __items[0]; }
  constexpr T &back() { return __items[Count - 1]; }
  constexpr T *data() { return __items; }
  constexpr T *begin() { return __items; }
  constexpr T *end() { return __items + Count; }
  static constexpr size_t size() { return Count; }
  void fill(T value) {
    for (size_t i = 0; i < Count; i++) __items[i] = value;
  }
};
template <size_t Index, class T, size_t Count> constexpr T &get(const array<T, Count> &whole) {
  return const_cast<array<T, Count> &>(whole)[Index];
}
} // namespace std
#pragma lanewise end

#pragma lanewise when initializer_list
namespace std {
template <class T> struct initializer_list {
  // The front end sets these two.
  const T *__items;
  size_t __count;
  constexpr const T *begin() const { return __items; }
  constexpr const T *end() const { return __items + __count; }
  constexpr size_t size() const { return __count; }
};
} // namespace std
#pragma lanewise end

#pragma lanewise when span
namespace std {
template <class T> struct span {
  T *__items;
  size_t __count;
  constexpr span(T *items = nullptr, size_t count = 0) : __items(items), __count(count) {}
  constexpr T &operator[](size_t index) const { return __items[index]; }
  constexpr T *data() const { return __items; }
  constexpr T *begin() const { return __items; }
  constexpr T *end() const { return __items + __count; }
  constexpr size_t size() const { return __count; }
  constexpr span subspan(size_t first, size_t count) const { return span(__items + first, count); }
};
} // namespace std
#pragma lanewise end

#pragma lanewise when pair make_pair tuple make_tuple tie
namespace std {
template <class A, class B> struct pair {
  A first;
  B second;
  pair() = default;
  constexpr pair(A first, B second) : first(first), second(second) {}
  template <class X, class Y> constexpr pair(const pair<X, Y> &other) : first(other.first), second(other.second) {}
};
template <class A, class B> constexpr pair<A, B> make_pair(A a, B b) { return pair<A, B>(a, b); }
template <size_t Index, class A, class B> constexpr auto &get(const pair<A, B> &whole) {
  if constexpr (Index == 0) return const_cast<pair<A, B> &>(whole).first;
  else return const_cast<pair<A, B> &>(whole).second;
}
} // namespace std
namespace thrust {
using std::get;
using std::make_pair;
using std::pair;
} // namespace thrust
#pragma lanewise end

// One class for each length, so that a structured binding finds the elements as members.
#pragma lanewise when tuple make_tuple tie tuple_size* tuple_element*
#define LANEWISE_ELEMENTS_1(each) each(0)
#define LANEWISE_ELEMENTS_2(each) LANEWISE_ELEMENTS_1(each), each(1)
#define LANEWISE_ELEMENTS_3(each) LANEWISE_ELEMENTS_2(each), each(2)
#define LANEWISE_ELEMENTS_4(each) LANEWISE_ELEMENTS_3(each), each(3)
#define LANEWISE_ELEMENTS_5(each) LANEWISE_ELEMENTS_4(each), each(4)
#define LANEWISE_ELEMENTS_6(each) LANEWISE_ELEMENTS_5(each), each(5)
#define LANEWISE_ELEMENT_CLASS(i) class T##i
#define LANEWISE_ELEMENT_TYPE(i) T##i
#define LANEWISE_ELEMENT_PARAMETER(i) T##i given##i
#define LANEWISE_ELEMENT_ZERO(i) _##i()
#define LANEWISE_ELEMENT_GIVEN(i) _##i(given##i)
#define LANEWISE_ELEMENT_COPIED(i) _##i(other._##i)
#define LANEWISE_ELEMENT_ASSIGNED(i) _##i = other._##i
// The implicit copy would rebind the references of a tie, so it is written out too.
#define LANEWISE_TUPLE(ELEMENTS, ...) \
  template <ELEMENTS(LANEWISE_ELEMENT_CLASS)> struct tuple<ELEMENTS(LANEWISE_ELEMENT_TYPE)> { \
    __VA_ARGS__ \
    constexpr tuple() : ELEMENTS(LANEWISE_ELEMENT_ZERO) {} \
    constexpr tuple(ELEMENTS(LANEWISE_ELEMENT_PARAMETER)) : ELEMENTS(LANEWISE_ELEMENT_GIVEN) {} \
    template <class... T> constexpr tuple(const tuple<T...> &other) : ELEMENTS(LANEWISE_ELEMENT_COPIED) {} \
    void operator=(const tuple &other) { ELEMENTS(LANEWISE_ELEMENT_ASSIGNED); } \
    template <class... T> void operator=(const tuple<T...> &other) { ELEMENTS(LANEWISE_ELEMENT_ASSIGNED); } \
  };
namespace std {
template <class... T> struct tuple;
LANEWISE_TUPLE(LANEWISE_ELEMENTS_1, T0 _0;)
LANEWISE_TUPLE(LANEWISE_ELEMENTS_2, T0 _0; T1 _1;
               template <class A, class B> void operator=(const pair<A, B> &other) {
                 _0 = other.first, _1 = other.second;
               })
LANEWISE_TUPLE(LANEWISE_ELEMENTS_3, T0 _0; T1 _1; T2 _2;)
LANEWISE_TUPLE(LANEWISE_ELEMENTS_4, T0 _0; T1 _1; T2 _2; T3 _3;)
LANEWISE_TUPLE(LANEWISE_ELEMENTS_5, T0 _0; T1 _1; T2 _2; T3 _3; T4 _4;)
LANEWISE_TUPLE(LANEWISE_ELEMENTS_6, T0 _0; T1 _1; T2 _2; T3 _3; T4 _4; T5 _5;)
template <class... T> constexpr tuple<T...> make_tuple(T... values) { return tuple<T...>(values...); }
template <class... T> constexpr tuple<T &...> tie(T &...places) { return tuple<T &...>(places...); }
template <size_t Index, class... T, class = decltype(tuple<T...>::_0)> constexpr auto &get(const tuple<T...> &whole) {
  auto &writable = const_cast<tuple<T...> &>(whole);
  if constexpr (Index == 0) return writable._0;
  else if constexpr (Index == 1) return writable._1;
  else if constexpr (Index == 2) return writable._2;
  else if constexpr (Index == 3) return writable._3;
  else if constexpr (Index == 4) return writable._4;
  else return writable._5;
}

struct __lanewise_sink {
  template <class T> void operator=(T value) const {}
};
constexpr __lanewise_sink ignore = {};

template <class Tuple> struct tuple_size;
template <class... T> struct tuple_size<tuple<T...>> { static constexpr size_t value = sizeof...(T); };
template <class Tuple> constexpr size_t tuple_size_v = tuple_size<Tuple>::value;
template <size_t Index, class Tuple> struct tuple_element;
template <size_t Index, class... T> struct tuple_element<Index, tuple<T...>> {
  typedef __type_pack_element<Index, T...> type;
};
template <size_t Index, class Tuple> using tuple_element_t = typename tuple_element<Index, Tuple>::type;
} // namespace std
namespace thrust {
using std::get;
using std::make_tuple;
using std::tie;
using std::tuple;
} // namespace thrust
#pragma lanewise end

#pragma lanewise when optional nullopt make_optional
namespace std {
struct nullopt_t {};
constexpr nullopt_t nullopt = {};
template <class T> struct optional {
  union { T __value; };
  bool __is_set;
  constexpr optional() : __is_set(false) {}
  constexpr optional(nullopt_t) : __is_set(false) {}
  constexpr optional(T value) : __value(value), __is_set(true) {}
  constexpr bool has_value() const { return __is_set; }
  constexpr explicit operator bool() const { return __is_set; }
  constexpr T &value() const { return const_cast<T &>(__value); }
  constexpr T &operator*() const { return value(); }
  constexpr T *operator->() const { return &value(); }
  constexpr T value_or(T otherwise) const { return __is_set ? __value : otherwise; }
  void reset() { __is_set = false; }
};
template <class T> constexpr optional<T> make_optional(T value) { return optional<T>(value); }
} // namespace std
#pragma lanewise end

#pragma lanewise when size begin end
namespace std {
template <class T, size_t Count> constexpr size_t size(T (&items)[Count]) { return Count; }
template <class T, size_t Count> constexpr T *begin(T (&items)[Count]) { return items; }
template <class T, size_t Count> constexpr T *end(T (&items)[Count]) { return items + Count; }
} // namespace std
#pragma lanewise end

#pragma lanewise when fill fill_n copy copy_n
namespace std {
template <class T, class Value> T *fill_n(T *first, long count, Value value) {
  for (long i = 0; i < count; i++) first[i] = value;
  return first + count;
}
template <class From, class To> To *copy_n(From *first, long count, To *to) {
  for (long i = 0; i < count; i++) to[i] = first[i];
  return to + count;
}
template <class T, class Value> void fill(T *first, T *last, Value value) { fill_n(first, last - first, value); }
template <class From, class To> To *copy(From *first, From *last, To *to) { return copy_n(first, last - first, to); }
} // namespace std
#pragma lanewise end

#pragma lanewise when device_ptr device_vector device_pointer_cast raw_pointer_cast
namespace thrust {
template <class T> struct device_ptr {
  T *__raw;
  explicit device_ptr(T *raw = nullptr) : __raw(raw) {}
  template <class From> device_ptr(device_ptr<From> other) : __raw(other.__raw) {}
  T *get() const { return __raw; }
  T &operator*() const { return *__raw; }
  T &operator[](long index) const { return __raw[index]; }
  device_ptr operator+(long count) const { return device_ptr(__raw + count); }
};
// Only whose memory it is gets followed, and not how much.
template <class T> struct device_vector {
  T *__items;
  size_t __count;
  void __renew() {
    __count = __lanewise_host_result<size_t>();
    __items = (T *)__lanewise_allocate(__lanewise_host_result<long>());
  }
  template <class... Given> device_vector(const Given &...given) { __renew(); }
  device_vector(const device_vector &other) { __renew(); }
  void operator=(const device_vector &other) { __renew(); }
  size_t size() const { return __count; }
  device_ptr<T> data() const { return device_ptr<T>(__items); }
  device_ptr<T> begin() const { return data(); }
  device_ptr<T> end() const { return data() + __count; }
  T &operator[](size_t index) const { return __items[index]; }
};
template <class T> device_ptr<T> device_pointer_cast(T *raw) { return device_ptr<T>(raw); }
template <class T> T *raw_pointer_cast(device_ptr<T> pointer) { return pointer.__raw; }
template <class T> T *raw_pointer_cast(T *raw) { return raw; }
} // namespace thrust
#pragma lanewise end
