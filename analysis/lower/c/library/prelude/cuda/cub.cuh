
// Summaries of CUB's warp and block primitives. What they compute is not tracked. A block's primitive passes data
// through its TempStorage across one barrier, so using that storage again without another barrier is a race, as it is
// in CUB.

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

enum { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };
enum { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };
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

template <class T, int Lanes = warpSize, int = 0> struct WarpReduce {
  struct TempStorage {};
  WarpReduce(TempStorage &storage) {}
  T Sum(T value, ...) { return __lanewise_thread_result<T>(); }
  T Reduce(T value, ...) { return __lanewise_thread_result<T>(); }
};

template <class T, int Lanes = warpSize, int = 0> struct WarpScan {
  struct TempStorage {};
  WarpScan(TempStorage &storage) {}
  void InclusiveSum(T value, T &result) { result = __lanewise_thread_result<T>(); }
  void InclusiveSum(T value, T &result, T &total) { total = result = __lanewise_thread_result<T>(); }
  void ExclusiveSum(T value, T &result) { InclusiveSum(value, result); }
  void ExclusiveSum(T value, T &result, T &total) { InclusiveSum(value, result, total); }
  template <class Operator> void InclusiveScan(T value, T &result, Operator) { InclusiveSum(value, result); }
  template <class Operator> void ExclusiveScan(T value, T &result, T initial, Operator) { InclusiveSum(value, result); }
  T Broadcast(T value, int lane) { return __lanewise_shuffle_index(__lanewise_active_mask(), value, lane, Lanes); }
};

// One lane of each warp writes a slot; after a barrier, the `readers` first threads read them all.
template <class T, int Threads> struct __lanewise_block_primitive {
  static constexpr int __warps = (Threads + warpSize - 1) / warpSize;
  struct TempStorage { T slots[__warps]; };
  TempStorage *__storage;

  void __meet(unsigned readers) {
    if (__warps == 1) return;
    unsigned rank = __lanewise_thread_rank();
    if (__storage && rank % warpSize == 0 && rank < Threads)
      __lanewise_write(&__storage->slots[rank / warpSize], sizeof(T));
    __syncthreads();
    if (!__storage || rank >= readers) return;
    if (!__lanewise_varies(__warps)) __lanewise_read(__storage->slots, sizeof(TempStorage));
    else for (int warp = 0; warp < __warps; warp++) __lanewise_read(&__storage->slots[warp], sizeof(T));
  }
  template <class Items> void __rearrange(Items &items) {
    __meet(Threads);
    __lanewise_write(&items, sizeof(Items));
  }
};

#define LANEWISE_BLOCK_PRIMITIVE(name, Item, threads) \
  typedef __lanewise_block_primitive<Item, threads> __Base; \
  typedef typename __Base::TempStorage TempStorage; \
  __Base __base; \
  name() : __base{nullptr} {} \
  name(TempStorage &storage) : __base{&storage} {}

template <class T, int X, int Algorithm = 0, int Y = 1, int Z = 1, int = 0> struct BlockReduce {
  LANEWISE_BLOCK_PRIMITIVE(BlockReduce, T, X * Y * Z)
  T Sum(...) {
    __base.__meet(1);
    return __lanewise_thread_result<T>();
  }
  T Reduce(...) { return Sum(); }
};

template <class T, int X, int Algorithm = 0, int Y = 1, int Z = 1, int = 0> struct BlockScan {
  LANEWISE_BLOCK_PRIMITIVE(BlockScan, T, X * Y * Z)
  // The last argument is the block's total, or a callback that is not followed.
  void __finish(T &total) { total = __lanewise_block_result<T>(); }
  template <class Callback> void __finish(Callback &callback) { __lanewise_write(&callback, sizeof(Callback)); }
  template <class In, class Out> void InclusiveSum(const In &values, Out &results) { __base.__rearrange(results); }
  template <class In, class Out, class Last> void InclusiveSum(const In &values, Out &results, Last &last) {
    __base.__rearrange(results);
    __finish(last);
  }
  template <class In, class Out> void ExclusiveSum(const In &values, Out &results) { InclusiveSum(values, results); }
  template <class In, class Out, class Last> void ExclusiveSum(const In &values, Out &results, Last &last) {
    InclusiveSum(values, results, last);
  }
  template <class In, class Out, class Operator> void InclusiveScan(const In &values, Out &results, Operator) {
    InclusiveSum(values, results);
  }
  template <class In, class Out, class Operator, class Last>
  void InclusiveScan(const In &values, Out &results, Operator, Last &last) { InclusiveSum(values, results, last); }
  template <class In, class Out, class Operator>
  void ExclusiveScan(const In &values, Out &results, T initial, Operator) {
    InclusiveSum(values, results);
  }
  template <class In, class Out, class Operator>
  void ExclusiveScan(const In &values, Out &results, T initial, Operator, T &total) {
    InclusiveSum(values, results, total);
  }
};

// Where a thread's item lies in the block's tile. The algorithms of loads and of stores have the same numbers.
template <int Algorithm, int Threads, int Items> int __lanewise_item_index(int item) {
  int rank = __lanewise_thread_rank();
  if (Algorithm == BLOCK_LOAD_DIRECT || Algorithm == BLOCK_LOAD_VECTORIZE) return rank * Items + item;
  if (Algorithm == BLOCK_LOAD_STRIPED || Algorithm == BLOCK_LOAD_TRANSPOSE) return item * Threads + rank;
  return (rank / warpSize * Items + item) * warpSize + rank % warpSize;
}

template <class T, int X, int Items, int Algorithm = BLOCK_LOAD_DIRECT, int Y = 1, int Z = 1, int = 0>
struct BlockLoad {
  LANEWISE_BLOCK_PRIMITIVE(BlockLoad, T, X * Y * Z)
  template <class Source> void __load(Source from, T *items, bool is_full, int valid) {
    for (int i = 0; i < Items; i++) {
      int index = __lanewise_item_index<Algorithm, X * Y * Z, Items>(i);
      if (is_full || index < valid) __lanewise_read(&from[index], sizeof(from[0]));
    }
    if (Algorithm == BLOCK_LOAD_TRANSPOSE) __base.__meet(X * Y * Z);
    __lanewise_write(items, Items * sizeof(T));
  }
  template <class Source> void Load(Source from, T *items) { __load(from, items, true, 0); }
  template <class Source> void Load(Source from, T *items, int valid, ...) { __load(from, items, false, valid); }
};

template <class T, int X, int Items, int Algorithm = BLOCK_STORE_DIRECT, int Y = 1, int Z = 1, int = 0>
struct BlockStore {
  LANEWISE_BLOCK_PRIMITIVE(BlockStore, T, X * Y * Z)
  template <class Target> void __store(Target to, bool is_full, int valid) {
    if (Algorithm == BLOCK_STORE_TRANSPOSE) __base.__meet(X * Y * Z);
    for (int i = 0; i < Items; i++) {
      int index = __lanewise_item_index<Algorithm, X * Y * Z, Items>(i);
      if (is_full || index < valid) __lanewise_write(&to[index], sizeof(to[0]));
    }
  }
  template <class Target> void Store(Target to, const T *items) { __store(to, true, 0); }
  template <class Target> void Store(Target to, const T *items, int valid) { __store(to, false, valid); }
};

template <class Key, int X, int Items, class Value = NullType, int = 4, bool = true, int = 0, int = 0, int Y = 1,
          int Z = 1>
struct BlockRadixSort {
  LANEWISE_BLOCK_PRIMITIVE(BlockRadixSort, Key, X * Y * Z)
#define LANEWISE_SORT(name) \
  void name(Key (&keys)[Items], int = 0, int = 0) { __base.__rearrange(keys); } \
  void name(Key (&keys)[Items], Value (&values)[Items], int = 0, int = 0) { \
    __base.__rearrange(keys); \
    __lanewise_write(values, sizeof(values)); \
  }
  LANEWISE_SORT(Sort)
  LANEWISE_SORT(SortDescending)
  LANEWISE_SORT(SortBlockedToStriped)
  LANEWISE_SORT(SortDescendingBlockedToStriped)
};

template <class T, int X, int Items, bool = false, int Y = 1, int Z = 1> struct BlockExchange {
  LANEWISE_BLOCK_PRIMITIVE(BlockExchange, T, X * Y * Z)
#define LANEWISE_EXCHANGE(name) \
  void name(T (&items)[Items]) { __base.__rearrange(items); } \
  void name(const T *items, T (&results)[Items]) { __base.__rearrange(results); }
  LANEWISE_EXCHANGE(StripedToBlocked)
  LANEWISE_EXCHANGE(BlockedToStriped)
};

} // namespace cub
namespace hipcub = cub;
#pragma lanewise end
