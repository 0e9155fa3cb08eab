
// Summaries of CUB's warp and block primitives. What they compute is not tracked. Each has the barriers of the real
// one, and the accesses to its TempStorage that come before the first barrier or after the last. Those are the ones that
// can race with other code, or with the next use of the storage.

// Without storage of the caller's, a primitive has its own in shared memory.
#define LANEWISE_BLOCK_PRIMITIVE(name) \
  TempStorage *__storage; \
  name(TempStorage &storage) : __storage(&storage) {} \
  name() { \
    __shared__ TempStorage private_storage; \
    __storage = &private_storage; \
  }

#define LANEWISE_EXCHANGE(name, from, to) \
  template <class Out> void name(const T *items, Out (&results)[Items]) { \
    __lanewise_get(items, Items); \
    __exchange(__lanewise_##from, __lanewise_##to); \
    __lanewise_put(results); \
  } \
  void name(T (&items)[Items]) { name(items, items); }

#pragma lanewise when cub hipcub
namespace cub {

#define LANEWISE_CUB_OPERATOR(name, result) \
  struct name { \
    template <class T> T operator()(T a, T b) const { return result; } \
  };
LANEWISE_CUB_OPERATOR(Sum, a + b)
LANEWISE_CUB_OPERATOR(Min, b < a ? b : a)
LANEWISE_CUB_OPERATOR(Max, a < b ? b : a)
LANEWISE_CUB_OPERATOR(ArgMin, b.value < a.value ? b : a)
LANEWISE_CUB_OPERATOR(ArgMax, a.value < b.value ? b : a)

template <class T> struct FpLimits {
  static T Max() { return std::numeric_limits<T>::max(); }
  static T Lowest() { return std::numeric_limits<T>::lowest(); }
};

struct NullType {};
template <class Key, class Value> struct KeyValuePair {
  Key key;
  Value value;
};

enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };
enum BlockLoadAlgorithm { BLOCK_LOAD_DIRECT, BLOCK_LOAD_STRIPED, BLOCK_LOAD_VECTORIZE, BLOCK_LOAD_TRANSPOSE,
                          BLOCK_LOAD_WARP_TRANSPOSE, BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED };
enum BlockStoreAlgorithm { BLOCK_STORE_DIRECT, BLOCK_STORE_STRIPED, BLOCK_STORE_VECTORIZE, BLOCK_STORE_TRANSPOSE,
                           BLOCK_STORE_WARP_TRANSPOSE, BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED };

enum CacheLoadModifier { LOAD_DEFAULT, LOAD_CA, LOAD_CG, LOAD_CS, LOAD_CV, LOAD_LDG };
enum CacheStoreModifier { STORE_DEFAULT, STORE_WB, STORE_CG, STORE_CS, STORE_WT };
template <CacheLoadModifier, class T> T ThreadLoad(const T *from) { return *from; }
template <CacheStoreModifier, class T> void ThreadStore(T *to, T value) { *to = value; }
template <int Lanes, class T> T ShuffleIndex(T value, int lane, __lanewise_lanes lanes) {
  return __lanewise_shuffle_index(lanes, value, lane, Lanes);
}

unsigned LaneId() { return __lanewise_lane_id(); }
void CTA_SYNC() { __syncthreads(); }

template <class T> void __lanewise_put(T &slot) { __lanewise_write(&slot, sizeof(T)); }
template <class T> void __lanewise_get(const T *first, int count) {
  if (!__lanewise_varies(count)) __lanewise_read(first, count * sizeof(T));
  else for (int i = 0; i < count; i++) __lanewise_read(first + i, sizeof(T));
}
// A thread's input is one value, which the call has read, or an array.
template <class T> void __lanewise_get_input(T value, long bytes) {}
template <class T> void __lanewise_get_input(T *items, long bytes) { __lanewise_read(items, bytes); }
// The operator is the user's, and may touch memory.
template <class T, class Operator> T __lanewise_combine(Operator op) {
  op(__lanewise_thread_result<T>(), __lanewise_thread_result<T>());
  return __lanewise_thread_result<T>();
}

// A group of lanes uses shuffles if its size is a power of two, and its storage otherwise.
template <class T, int Lanes> struct __lanewise_warp_primitive {
  static constexpr bool __shuffles = (Lanes & (Lanes - 1)) == 0;
  struct TempStorage { char bytes[__shuffles ? 1 : Lanes * sizeof(T)]; };
  TempStorage *__storage;
  static unsigned long __lanes() {
    if (Lanes == warpSize) return LANEWISE_ALL_LANES;
    return ((1UL << Lanes) - 1) << (__shuffles ? __lanewise_lane_id() / Lanes * Lanes : 0);
  }
  template <class Operator> T __pass(Operator op) {
    if (__shuffles) {
      __lanewise_ballot(__lanes(), true);
    } else {
      __lanewise_put(((T *)__storage)[__lanewise_lane_id() % Lanes]);
      __syncwarp(__lanes());
      __lanewise_get((T *)__storage, Lanes);
      __syncwarp(__lanes());
    }
    return __lanewise_combine<T>(op);
  }
  static T __from_lane(T value, int lane) {
    return __lanewise_shuffle_index(__lanes(), value, lane, __shuffles ? Lanes : warpSize);
  }
};
struct __lanewise_add {
  template <class T> void operator()(T a, T b) const {}
};

#define LANEWISE_WARP_PRIMITIVE(name) \
  typedef typename __lanewise_warp_primitive<T, Lanes>::TempStorage TempStorage; \
  __lanewise_warp_primitive<T, Lanes> __warp; \
  name(TempStorage &storage) : __warp{&storage} {}

template <class T, int Lanes = warpSize, int = 0> struct WarpReduce {
  LANEWISE_WARP_PRIMITIVE(WarpReduce)
  T Sum(T value, int valid = 0) { return __warp.__pass(__lanewise_add()); }
  template <class Operator> T Reduce(T value, Operator op, int valid = 0) { return __warp.__pass(op); }
};

template <class T, int Lanes = warpSize, int = 0> struct WarpScan {
  LANEWISE_WARP_PRIMITIVE(WarpScan)
  T Broadcast(T value, int lane) { return __warp.__from_lane(value, lane); }
  template <class Operator> void InclusiveScan(T value, T &result, Operator op) { result = __warp.__pass(op); }
  template <class Operator> void InclusiveScan(T value, T &result, Operator op, T &total) {
    result = __warp.__pass(op);
    total = Broadcast(__lanewise_thread_result<T>(), Lanes - 1);
  }
  template <class Operator> void ExclusiveScan(T value, T &result, T initial, Operator op) { result = __warp.__pass(op); }
  void InclusiveSum(T value, T &result) { InclusiveScan(value, result, __lanewise_add()); }
  void InclusiveSum(T value, T &result, T &total) { InclusiveScan(value, result, __lanewise_add(), total); }
  void ExclusiveSum(T value, T &result) { InclusiveSum(value, result); }
  void ExclusiveSum(T value, T &result, T &total) { InclusiveSum(value, result, total); }
};

// hipCUB's primitives are built in other ways. They are taken to need every barrier that its manual asks for.
#ifdef __AMDGCN_WAVEFRONT_SIZE
constexpr bool __lanewise_can_rake = false;
#else
constexpr bool __lanewise_can_rake = true;
#endif

// Either each warp has a slot, or each thread has one and each thread of the first warp rakes a segment of them.
#define LANEWISE_SLOTS(name, rakes) \
  static constexpr int __threads = X * Y * Z, __warps = (__threads + warpSize - 1) / warpSize; \
  static constexpr bool __rakes = __lanewise_can_rake && (rakes); \
  static constexpr int __segment = __warps, __rakers = (__threads + __segment - 1) / __segment; \
  static constexpr int __padding = __segment % 2 == 0 && __segment > 2; \
  struct TempStorage { \
    T shared_value; \
    T slots[__rakes ? __rakers * (__segment + __padding) : __warps]; \
  }; \
  T &__slot_of(unsigned rank) { return __storage->slots[rank + __padding * (rank / __segment)]; } \
  LANEWISE_BLOCK_PRIMITIVE(name)

template <class T, int X, int Algorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1, int Z = 1, int = 0>
struct BlockReduce {
  LANEWISE_SLOTS(BlockReduce, Algorithm != BLOCK_REDUCE_WARP_REDUCTIONS)

  template <class Operator> T __reduce(Operator op, int valid) {
    unsigned rank = __lanewise_thread_rank();
    if (!__rakes) {
      if (rank % warpSize == 0 && rank < __threads) __lanewise_put(__storage->slots[rank / warpSize]);
      __syncthreads();
      if (rank == 0 && valid > warpSize) __lanewise_get(__storage->slots + 1, __warps - 1);
    } else if (__warps > 1) {
      if (rank < __threads) __lanewise_put(__slot_of(rank));
      __syncthreads();
      if (rank < __rakers && (int)rank * __segment < valid)
        __lanewise_get(&__slot_of(rank * __segment), __segment);
    }
    return __lanewise_combine<T>(op);
  }
  template <class Operator> T Reduce(T value, Operator op, int valid = X * Y * Z) { return __reduce(op, valid); }
  template <int Items, class Operator> T Reduce(T (&items)[Items], Operator op) {
    __lanewise_get(items, Items);
    return __reduce(op, X * Y * Z);
  }
  T Sum(T value, int valid = X * Y * Z) { return __reduce(__lanewise_add(), valid); }
  template <int Items> T Sum(T (&items)[Items]) { return Reduce(items, __lanewise_add()); }
};

template <class T, int X, int Algorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1, int = 0> struct BlockScan {
  LANEWISE_SLOTS(BlockScan, Algorithm != BLOCK_SCAN_WARP_SCANS || X * Y * Z % warpSize)

  // The last argument is nothing, a place for the block's total, or a callback that the whole first warp runs.
  struct __Nothing {};
  static constexpr bool __calls(__Nothing *) { return false; }
  static constexpr bool __calls(T *) { return false; }
  static constexpr bool __calls(const void *) { return true; }
  static void __call(__Nothing &) {}
  static void __call(T &total) {}
  template <class Callback> static void __call(Callback &callback) {
    if (__lanewise_thread_rank() < warpSize) callback(__lanewise_block_result<T>());
  }
  void __finish(T &total) {
    if (__rakes && __warps > 1) __lanewise_get(&__storage->shared_value, 1);
    total = __lanewise_block_result<T>();
  }
  template <class Last> void __finish(Last &last) {}

  template <class Last> void __pass(Last &last) {
    unsigned rank = __lanewise_thread_rank();
    if (!__rakes) {
      if (rank % warpSize == warpSize - 1 && rank < __threads) __lanewise_put(__storage->slots[rank / warpSize]);
      __syncthreads();
      __lanewise_get(__storage->slots, __warps);
      __call(last);
      if (__calls(&last)) __syncthreads();
      if (__calls(&last)) __lanewise_get(&__storage->shared_value, 1);
    } else if (__warps > 1) {
      if (rank < __threads) __lanewise_put(__slot_of(rank));
      __syncthreads();
      __call(last);
      __syncthreads();
      if (rank < __threads) __lanewise_get(&__slot_of(rank), 1);
    } else {
      __call(last);
    }
  }
  template <class In, class Out, class Operator, class Last> void __scan(In in, Out &out, Operator op, Last &&last) {
    __lanewise_get_input(in, sizeof(Out));
    __lanewise_combine<T>(op);
    __pass(last);
    __finish(last);
    __lanewise_put(out);
  }
#define LANEWISE_SCANS(Sum, Scan) \
  template <int N> void Sum(T (&in)[N], T (&out)[N]) { __scan(in, out, __lanewise_add(), __Nothing()); } \
  template <int N, class Last> void Sum(T (&in)[N], T (&out)[N], Last &last) { __scan(in, out, __lanewise_add(), last); } \
  template <class In, class Out> void Sum(In in, Out &out) { __scan(in, out, __lanewise_add(), __Nothing()); } \
  template <class In, class Out, class Last> void Sum(In in, Out &out, Last &last) { \
    __scan(in, out, __lanewise_add(), last); \
  } \
  template <class In, class Out, class Operator> void Scan(In in, Out &out, Operator op) { \
    __scan(in, out, op, __Nothing()); \
  } \
  template <class In, class Out, class First, class Second> void Scan(In in, Out &out, First first, Second &&second) { \
    if constexpr (std::is_arithmetic_v<First> || std::is_same_v<First, T>) __scan(in, out, second, __Nothing()); \
    else __scan(in, out, first, second); \
  } \
  template <class In, class Out, class Operator> void Scan(In in, Out &out, T initial, Operator op, T &total) { \
    __scan(in, out, op, total); \
  }
  LANEWISE_SCANS(InclusiveSum, InclusiveScan)
  LANEWISE_SCANS(ExclusiveSum, ExclusiveScan)
};

// How a tile's items are dealt out: a run to each thread, in turns to the block's threads, or in turns to a warp's.
enum __lanewise_order { __lanewise_blocked, __lanewise_striped, __lanewise_warp_striped };
template <int Threads, int Items> unsigned __lanewise_item_index(__lanewise_order order, unsigned rank, int item) {
  int lanes = !__lanewise_varies(Threads) && Threads < warpSize ? Threads : warpSize;
  if (order == __lanewise_blocked) return rank * Items + item;
  if (order == __lanewise_striped) return item * Threads + rank;
  return (rank / lanes * Items + item) * lanes + rank % lanes;
}

// With `Sliced`, there is room for one warp's items, and the warps take turns between barriers.
template <class T, int X, int Items, bool Sliced = false, int Y = 1, int Z = 1> struct BlockExchange {
  static constexpr int __threads = Sliced && X * Y * Z > warpSize ? warpSize : X * Y * Z;
  static constexpr int __padding = Items > 4 && (Items & (Items - 1)) == 0;
  struct alignas(16) TempStorage { T slots[__threads * Items + __padding * (__threads * Items / 32)]; };
  LANEWISE_BLOCK_PRIMITIVE(BlockExchange)

  void __touch(__lanewise_order order, bool writes) {
    unsigned rank = Sliced ? __lanewise_lane_id() : __lanewise_thread_rank();
    int run = order == __lanewise_blocked && Items <= 32 ? Items : 1;
    for (int i = 0; i < Items; i += run) {
      unsigned index = __lanewise_item_index<__threads, Items>(order, rank, i);
      T *slot = &__storage->slots[index + __padding * (index / 32)];
      if (rank < __threads) writes ? __lanewise_write(slot, run * sizeof(T)) : __lanewise_read(slot, run * sizeof(T));
    }
  }
  void __pass(__lanewise_order from, __lanewise_order to, bool takes_part) {
    if (takes_part) __touch(from, true);
    if (from == __lanewise_striped || to == __lanewise_striped) __syncthreads();
    else if (takes_part) __syncwarp();
    if (takes_part) __touch(to, false);
  }
  void __exchange(__lanewise_order from, __lanewise_order to) {
    constexpr unsigned last = (X * Y * Z - 1) / warpSize;
    unsigned warp = __lanewise_thread_rank() / warpSize;
    if (!Sliced || to == __lanewise_warp_striped) __pass(from, to, !Sliced || warp == 0);
    if (!Sliced || (to == __lanewise_warp_striped && last == 0)) return;
    __syncthreads();
    __pass(from, to, warp == last);
  }
  LANEWISE_EXCHANGE(StripedToBlocked, striped, blocked)
  LANEWISE_EXCHANGE(BlockedToStriped, blocked, striped)
  LANEWISE_EXCHANGE(WarpStripedToBlocked, warp_striped, blocked)
  LANEWISE_EXCHANGE(BlockedToWarpStriped, blocked, warp_striped)
};

// The algorithms of loads and of stores have the same numbers.
#define LANEWISE_TILE_MOVER(name, ...) \
  static constexpr bool __transposes = Algorithm >= BLOCK_LOAD_TRANSPOSE; \
  static constexpr __lanewise_order __order = Algorithm >= BLOCK_LOAD_WARP_TRANSPOSE ? __lanewise_warp_striped \
                                              : Algorithm % 2                        ? __lanewise_striped \
                                                                                     : __lanewise_blocked; \
  typedef BlockExchange<T, X, Items, Algorithm == BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED, Y, Z> __Exchange; \
  static int __index(int item) { \
    return __lanewise_item_index<X * Y * Z, Items>(__order, __lanewise_thread_rank(), item); \
  } \
  struct __Transposing { typename __Exchange::TempStorage tile; __VA_ARGS__ }; \
  typedef std::conditional_t<__transposes, __Transposing, NullType> TempStorage; \
  LANEWISE_BLOCK_PRIMITIVE(name)

template <class T, int X, int Items, int Algorithm = BLOCK_LOAD_DIRECT, int Y = 1, int Z = 1, int = 0>
struct BlockLoad {
  LANEWISE_TILE_MOVER(BlockLoad)
  template <class Source> void __load(Source from, T *items, bool is_full, int valid) {
    for (int i = 0; i < Items; i++) {
      if (is_full || __index(i) < valid) __lanewise_read(&from[__index(i)], sizeof(from[0]));
    }
    if constexpr (__transposes) __Exchange(__storage->tile).__exchange(__order, __lanewise_blocked);
    __lanewise_write(items, Items * sizeof(T));
  }
  template <class Source> void Load(Source from, T *items) { __load(from, items, true, 0); }
  template <class Source> void Load(Source from, T *items, int valid, ...) { __load(from, items, false, valid); }
};

template <class T, int X, int Items, int Algorithm = BLOCK_STORE_DIRECT, int Y = 1, int Z = 1, int = 0>
struct BlockStore {
  LANEWISE_TILE_MOVER(BlockStore, int valid;)
  template <class Target> void __store(Target to, const T *items, bool is_full, int valid) {
    __lanewise_get(items, Items);
    if constexpr (__transposes) {
      __Exchange(__storage->tile).__exchange(__lanewise_blocked, __order);
      if (!is_full) {
        if (__lanewise_thread_rank() == 0) __lanewise_put(__storage->valid);
        __syncthreads();
        __lanewise_get(&__storage->valid, 1);
      }
    }
    for (int i = 0; i < Items; i++) {
      if (is_full || __index(i) < valid) __lanewise_write(&to[__index(i)], sizeof(to[0]));
    }
  }
  template <class Target> void Store(Target to, const T *items) { __store(to, items, true, 0); }
  template <class Target> void Store(Target to, const T *items, int valid) { __store(to, items, false, valid); }
};

} // namespace cub
namespace hipcub = cub;
#pragma lanewise end
