
// Vector loads and stores, atomics, and copies by a whole work-group.

// vloadn needs only an element's alignment, and vload3 steps by three elements.
#pragma lanewise each vload2 vload3 vload4 vload8 vload16
template <class T> __lanewise_vector<T, LANEWISE_WIDTH> LANEWISE_NAME(size_t offset, const T *from) {
  typedef __lanewise_bytes<LANEWISE_WIDTH * sizeof(T), sizeof(T)> Bytes;
  __lanewise_vector<T, LANEWISE_WIDTH> value;
  *(Bytes *)&value = *(const Bytes *)(from + offset * LANEWISE_WIDTH);
  return value;
}
#pragma lanewise end

#pragma lanewise each vstore2 vstore3 vstore4 vstore8 vstore16
template <class V, class T> void LANEWISE_NAME(V value, size_t offset, T *to) {
  typedef __lanewise_bytes<LANEWISE_WIDTH * sizeof(T), sizeof(T)> Bytes;
  *(Bytes *)(to + offset * LANEWISE_WIDTH) = *(const Bytes *)&value;
}
#pragma lanewise end

// The aligned forms need the vector's alignment, and step by four elements for three.
#define LANEWISE_PADDED_WIDTH (LANEWISE_WIDTH == 3 ? 4 : LANEWISE_WIDTH)
#define LANEWISE_HALVES(alignment) __lanewise_bytes<2 * LANEWISE_WIDTH, 2 * alignment>
#define LANEWISE_LOAD_HALVES(step, alignment) \
  __lanewise_floats<LANEWISE_WIDTH>::type LANEWISE_NAME(size_t offset, const void *from) { \
    return __lanewise_widen<__lanewise_floats<LANEWISE_WIDTH>::type>( \
        *(const LANEWISE_HALVES(alignment) *)((const ushort *)from + offset * step)); \
  }
#define LANEWISE_STORE_HALVES(step, alignment)                                                                         \
  template <class V> void LANEWISE_NAME(V value, size_t offset, void *to) {                                            \
    *(LANEWISE_HALVES(alignment) *)((ushort *)to + offset * step) =                                                    \
        __lanewise_narrow<LANEWISE_HALVES(alignment)>(value);                                                          \
  }

#pragma lanewise when __lanewise_widen __lanewise_narrow
template <int Count> struct __lanewise_floats { typedef __lanewise_vector<float, Count> type; };
template <> struct __lanewise_floats<1> { typedef float type; };
template <class To, class From> To __lanewise_widen(From);
template <class To, class From> To __lanewise_narrow(From);
#pragma lanewise end

#pragma lanewise each vload_half*
LANEWISE_LOAD_HALVES(LANEWISE_WIDTH, 1)
#pragma lanewise end

#pragma lanewise each vloada_half*
LANEWISE_LOAD_HALVES(LANEWISE_PADDED_WIDTH, LANEWISE_PADDED_WIDTH)
#pragma lanewise end

#pragma lanewise each vstore_half*
LANEWISE_STORE_HALVES(LANEWISE_WIDTH, 1)
#pragma lanewise end

#pragma lanewise each vstorea_half*
LANEWISE_STORE_HALVES(LANEWISE_PADDED_WIDTH, LANEWISE_PADDED_WIDTH)
#pragma lanewise end

#pragma lanewise each to_global to_local to_private
template <class T> T *LANEWISE_NAME(T *pointer) { return pointer; }
#pragma lanewise end

#pragma lanewise when prefetch
void prefetch(...) {}
#pragma lanewise end

#pragma lanewise when atom_* atomic_add atomic_sub atomic_xchg atomic_min atomic_max atomic_and atomic_or atomic_xor \
    atomic_inc atomic_dec atomic_cmpxchg
#define LANEWISE_ATOMIC(name, operation) \
  template <class T, class V> T name(volatile T *place, V value) { \
    return __lanewise_atomic_##operation<T>(place, LANEWISE_GRID, value); \
  }
#define LANEWISE_ATOMICS(prefix) \
  LANEWISE_ATOMIC(prefix##_add, add) \
  LANEWISE_ATOMIC(prefix##_sub, subtract) \
  LANEWISE_ATOMIC(prefix##_xchg, exchange) \
  LANEWISE_ATOMIC(prefix##_min, min) \
  LANEWISE_ATOMIC(prefix##_max, max) \
  LANEWISE_ATOMIC(prefix##_and, and) \
  LANEWISE_ATOMIC(prefix##_or, or) \
  LANEWISE_ATOMIC(prefix##_xor, xor) \
  template <class T> T prefix##_inc(volatile T *place) { return prefix##_add(place, 1); } \
  template <class T> T prefix##_dec(volatile T *place) { return prefix##_sub(place, 1); } \
  template <class T, class E, class V> T prefix##_cmpxchg(volatile T *place, E expected, V value) { \
    return __lanewise_atomic_compare_exchange<T>(place, LANEWISE_GRID, value, expected); \
  }
LANEWISE_ATOMICS(atomic)
LANEWISE_ATOMICS(atom)
#pragma lanewise end

#define ATOMIC_VAR_INIT(value) (value)

#pragma lanewise when memory_order* memory_scope* atomic_int atomic_uint atomic_long atomic_ulong atomic_float \
    atomic_double atomic_fetch_* atomic_load* atomic_store* atomic_exchange* atomic_compare_* atomic_init
enum memory_order { memory_order_relaxed, memory_order_acquire = 2, memory_order_release, memory_order_acq_rel,
                    memory_order_seq_cst };
enum memory_scope { memory_scope_work_item = LANEWISE_THREAD, memory_scope_sub_group = LANEWISE_WARP,
                    memory_scope_work_group = LANEWISE_BLOCK, memory_scope_device = LANEWISE_GRID,
                    memory_scope_all_svm_devices, memory_scope_all_devices = memory_scope_all_svm_devices };
typedef int atomic_int;
typedef uint atomic_uint;
typedef long atomic_long;
typedef ulong atomic_ulong;
typedef float atomic_float;
typedef double atomic_double;
#define LANEWISE_ORDERING int order = memory_order_seq_cst, int scope = memory_scope_device
#define LANEWISE_ORDERED_ATOMIC(name, operation) \
  template <class T, class V> T name##_explicit(volatile T *place, V value, LANEWISE_ORDERING) { \
    if (order != memory_order_relaxed) __lanewise_fence(); \
    return __lanewise_atomic_##operation<T>(place, __lanewise_min<int>(scope, LANEWISE_GRID), value); \
  } \
  template <class T, class V> T name(volatile T *place, V value) { return name##_explicit(place, value); }
LANEWISE_ORDERED_ATOMIC(atomic_fetch_add, add)
LANEWISE_ORDERED_ATOMIC(atomic_fetch_sub, subtract)
LANEWISE_ORDERED_ATOMIC(atomic_fetch_min, min)
LANEWISE_ORDERED_ATOMIC(atomic_fetch_max, max)
LANEWISE_ORDERED_ATOMIC(atomic_fetch_and, and)
LANEWISE_ORDERED_ATOMIC(atomic_fetch_or, or)
LANEWISE_ORDERED_ATOMIC(atomic_fetch_xor, xor)
LANEWISE_ORDERED_ATOMIC(atomic_exchange, exchange)
LANEWISE_ORDERED_ATOMIC(atomic_store, exchange)
LANEWISE_ORDERED_ATOMIC(__lanewise_ordered_load, load)
template <class T> T atomic_load_explicit(volatile T *place, LANEWISE_ORDERING) {
  return __lanewise_ordered_load_explicit(place, 0, order, scope);
}
template <class T> T atomic_load(volatile T *place) { return atomic_load_explicit(place); }
template <class T, class V> void atomic_init(volatile T *place, V value) { *place = value; }
#pragma lanewise end

#pragma lanewise each atomic_compare_exchange_*
template <class T, class V>
bool LANEWISE_NAME(volatile T *place, T *expected, V value, int order = memory_order_seq_cst, int order_on_failure = 0,
                   int scope = memory_scope_device) {
  if (order != memory_order_relaxed) __lanewise_fence();
  T wanted = *expected;
  T found = __lanewise_atomic_compare_exchange<T>(place, __lanewise_min<int>(scope, LANEWISE_GRID), value, wanted);
  if (found != wanted) *expected = found;
  return found == wanted;
}
#pragma lanewise end
