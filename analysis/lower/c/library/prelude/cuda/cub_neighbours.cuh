// CUB's primitives that pass values between neighbouring threads, and those that move one warp's tile. They are
// summarised as cub.cuh describes.

#pragma lanewise when BlockDiscontinuity BlockAdjacentDifference BlockShuffle
namespace cub {

// Each thread leaves its last item for the thread after it, its first for the one before it, or both.
#define LANEWISE_NEIGHBOURS(name) \
  struct TempStorage { T first_items[X * Y * Z], last_items[X * Y * Z]; }; \
  LANEWISE_BLOCK_PRIMITIVE(name) \
  template <class In, class Out, class Operator> void __pass(bool heads, bool tails, In &in, Out &out, Operator op) { \
    unsigned rank = __lanewise_thread_rank(); \
    __lanewise_read(&in, sizeof(In)); \
    if (heads && rank < X * Y * Z) __lanewise_put(__storage->last_items[rank]); \
    if (tails && rank < X * Y * Z) __lanewise_put(__storage->first_items[rank]); \
    __syncthreads(); \
    if (heads && rank > 0 && rank < X * Y * Z) __lanewise_get(&__storage->last_items[rank - 1], 1); \
    if (tails && rank + 1 < X * Y * Z) __lanewise_get(&__storage->first_items[rank + 1], 1); \
    if constexpr (std::is_invocable_v<Operator, T, T>) __lanewise_combine<T>(op); \
    else op(__lanewise_thread_result<T>(), __lanewise_thread_result<T>(), __lanewise_thread_result<int>()); \
    __lanewise_put(out); \
  } \
  template <int N, class Flag, class Operator> void FlagHeads(Flag (&flags)[N], T (&in)[N], Operator op, T = T()) { \
    __pass(true, false, in, flags, op); \
  } \
  template <int N, class Flag, class Operator> \
  void FlagHeads(Flag (&flags)[N], T (&in)[N], T (&before)[N], Operator op, T = T()) { \
    __pass(true, false, in, flags, op); \
    __lanewise_put(before); \
  } \
  template <int N, class Flag, class Operator> void FlagTails(Flag (&flags)[N], T (&in)[N], Operator op, T = T()) { \
    __pass(false, true, in, flags, op); \
  } \
  LANEWISE_BOTH_FLAGS((Flag (&heads)[N], Flag (&tails)[N], T (&in)[N], Operator op)) \
  LANEWISE_BOTH_FLAGS((Flag (&heads)[N], T, Flag (&tails)[N], T (&in)[N], Operator op)) \
  LANEWISE_BOTH_FLAGS((Flag (&heads)[N], Flag (&tails)[N], T, T (&in)[N], Operator op)) \
  LANEWISE_BOTH_FLAGS((Flag (&heads)[N], T, Flag (&tails)[N], T, T (&in)[N], Operator op))
#define LANEWISE_BOTH_FLAGS(parameters) \
  template <int N, class Flag, class Operator> void FlagHeadsAndTails parameters { \
    __pass(true, true, in, heads, op); \
    __lanewise_put(tails); \
  }

template <class T, int X, int Y = 1, int Z = 1, int = 0> struct BlockDiscontinuity {
  LANEWISE_NEIGHBOURS(BlockDiscontinuity)
};

template <class T, int X, int Y = 1, int Z = 1, int = 0> struct BlockAdjacentDifference {
  LANEWISE_NEIGHBOURS(BlockAdjacentDifference)
#define LANEWISE_SUBTRACT(name, left) \
  template <int N, class Out, class Operator> void name(T (&in)[N], Out (&out)[N], Operator op, ...) { \
    __pass(left, !left, in, out, op); \
  }
  LANEWISE_SUBTRACT(SubtractLeft, true)
  LANEWISE_SUBTRACT(SubtractLeftPartialTile, true)
  LANEWISE_SUBTRACT(SubtractRight, false)
  LANEWISE_SUBTRACT(SubtractRightPartialTile, false)
};

template <class T, int X, int Y = 1, int Z = 1, int = 0> struct BlockShuffle {
  struct TempStorage { T slots[X * Y * Z]; };
  LANEWISE_BLOCK_PRIMITIVE(BlockShuffle)
  void Offset(T value, T &result, int distance = 1) {
    int rank = __lanewise_thread_rank();
    if (rank < X * Y * Z) __storage->slots[rank] = value;
    __syncthreads();
    if (rank + distance >= 0 && rank + distance < X * Y * Z) result = __storage->slots[rank + distance];
  }
  void Rotate(T value, T &result, unsigned distance = 1) {
    unsigned rank = __lanewise_thread_rank();
    Offset(value, result, (int)((rank + distance) % (X * Y * Z) - rank));
  }
  template <int N> void Up(T (&in)[N], T (&out)[N]) {
    T first = out[0];
    Offset(in[N - 1], first, -1);
    for (int i = N - 1; i > 0; i--) out[i] = in[i - 1];
    out[0] = first;
  }
  template <int N> void Down(T (&in)[N], T (&out)[N]) {
    T last = out[N - 1];
    Offset(in[0], last, 1);
    for (int i = 0; i < N - 1; i++) out[i] = in[i + 1];
    out[N - 1] = last;
  }
  template <int N> void Up(T (&in)[N], T (&out)[N], T &suffix) { Up(in, out), suffix = __storage->slots[X * Y * Z - 1]; }
  template <int N> void Down(T (&in)[N], T (&out)[N], T &prefix) { Down(in, out), prefix = __storage->slots[0]; }
};

} // namespace cub
#pragma lanewise end

#pragma lanewise when WarpExchange WarpLoad WarpStore WARP_LOAD_* WARP_STORE_*
namespace cub {

enum WarpLoadAlgorithm { WARP_LOAD_DIRECT, WARP_LOAD_STRIPED, WARP_LOAD_VECTORIZE, WARP_LOAD_TRANSPOSE };
enum WarpStoreAlgorithm { WARP_STORE_DIRECT, WARP_STORE_STRIPED, WARP_STORE_VECTORIZE, WARP_STORE_TRANSPOSE };

template <class T, int Items, int Lanes = warpSize, int = 0> struct WarpExchange {
  struct alignas(16) TempStorage { T slots[Lanes * Items + (Items > 4 && (Items & (Items - 1)) == 0) * (Lanes * Items / 32)]; };
  TempStorage *__storage;
  WarpExchange(TempStorage &storage) : __storage(&storage) {}
  static unsigned __index(__lanewise_order order, int item) {
    return __lanewise_item_index<Lanes, Items>(order, __lanewise_lane_id() % Lanes, item);
  }
  void __exchange(__lanewise_order from, __lanewise_order to) {
    for (int i = 0; i < Items; i++) __lanewise_put(__storage->slots[__index(from, i)]);
    __syncwarp(__lanewise_warp_primitive<T, Lanes>::__lanes());
    for (int i = 0; i < Items; i++) __lanewise_get(&__storage->slots[__index(to, i)], 1);
  }
  LANEWISE_EXCHANGE(StripedToBlocked, striped, blocked)
  LANEWISE_EXCHANGE(BlockedToStriped, blocked, striped)
};

#define LANEWISE_WARP_MOVER(name) \
  typedef WarpExchange<T, Items, Lanes> __Exchange; \
  static constexpr bool __transposes = Algorithm == WARP_LOAD_TRANSPOSE; \
  static constexpr __lanewise_order __order = Algorithm % 2 ? __lanewise_striped : __lanewise_blocked; \
  typedef std::conditional_t<__transposes, typename __Exchange::TempStorage, NullType> TempStorage; \
  LANEWISE_BLOCK_PRIMITIVE(name)

template <class T, int Items, int Algorithm = WARP_LOAD_DIRECT, int Lanes = warpSize, int = 0> struct WarpLoad {
  LANEWISE_WARP_MOVER(WarpLoad)
  template <class Source> void Load(Source from, T *items, int valid = Lanes * Items, ...) {
    for (int i = 0; i < Items; i++) {
      int index = __Exchange::__index(__order, i);
      if (index < valid) __lanewise_read(&from[index], sizeof(from[0]));
    }
    if constexpr (__transposes) __Exchange(*__storage).__exchange(__order, __lanewise_blocked);
    __lanewise_write(items, Items * sizeof(T));
  }
};

template <class T, int Items, int Algorithm = WARP_STORE_DIRECT, int Lanes = warpSize, int = 0> struct WarpStore {
  LANEWISE_WARP_MOVER(WarpStore)
  template <class Target> void Store(Target to, const T *items, int valid = Lanes * Items) {
    __lanewise_get(items, Items);
    if constexpr (__transposes) __Exchange(*__storage).__exchange(__lanewise_blocked, __order);
    for (int i = 0; i < Items; i++) {
      int index = __Exchange::__index(__order, i);
      if (index < valid) __lanewise_write(&to[index], sizeof(to[0]));
    }
  }
};

} // namespace cub
#pragma lanewise end

// Decoupled look-back. A tile publishes its sum with an atomic and spins on those before it, which releases nothing else.
#pragma lanewise when ScanTileState TilePrefixCallbackOp
namespace cub {

template <class T> struct ScanTileState {
  unsigned long *descriptors;
  static int AllocationSize(int tiles, size_t &bytes) { return bytes = (tiles + warpSize) * sizeof(long), 0; }
  int Init(int tiles, void *storage, size_t bytes) { return descriptors = (unsigned long *)storage, 0; }
  void SetPartial(int tile, T value) { atomicExch(&descriptors[warpSize + tile], __lanewise_thread_result<unsigned long>()); }
  void SetInclusive(int tile, T value) { SetPartial(tile, value); }
  void InitializeStatus(int tiles) {
    int tile = blockIdx.x * blockDim.x + threadIdx.x;
    if (tile < tiles) descriptors[warpSize + tile] = 0;
    if (blockIdx.x == 0 && threadIdx.x < warpSize) descriptors[threadIdx.x] = 0;
  }
};

template <class T, class Operator, class State, int = 0> struct TilePrefixCallbackOp {
  struct TempStorage { T exclusive, inclusive, aggregate; };
  State &__state;
  TempStorage &__storage;
  Operator __op;
  int __tile;
  TilePrefixCallbackOp(State &state, TempStorage &storage, Operator op, int tile = blockIdx.x)
      : __state(state), __storage(storage), __op(op), __tile(tile) {}
  T operator()(T aggregate) {
    if (threadIdx.x == 0) __state.SetPartial(__tile, aggregate);
    unsigned long *before = &__state.descriptors[warpSize + __tile - 1 - (int)threadIdx.x];
    __lanewise_ballot(LANEWISE_ALL_LANES, __lanewise_atomic_load<unsigned long>(before, LANEWISE_GRID, 0) != 0);
    if (threadIdx.x == 0) __lanewise_put(__storage);
    return __lanewise_combine<T>(__op);
  }
  int GetTileIdx() const { return __tile; }
  T GetExclusivePrefix() { return __storage.exclusive; }
  T GetInclusivePrefix() { return __storage.inclusive; }
  T GetBlockAggregate() { return __storage.aggregate; }
};

} // namespace cub
#pragma lanewise end
