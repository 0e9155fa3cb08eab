
// Cooperative groups. A group is a few numbers that fold away once calls are inlined.

#define _CG_ASM_PTR_CONSTRAINT "l"

#pragma lanewise when __clusterRelativeBlockRank __clusterSizeInBlocks __cluster_*
unsigned __clusterRelativeBlockRank() {
  unsigned rank;
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  return rank;
}
unsigned __clusterSizeInBlocks() {
  return __lanewise_cluster_size(0) * __lanewise_cluster_size(1) * __lanewise_cluster_size(2);
}
void *__cluster_map_shared_rank(const void *own, unsigned rank) { return __lanewise_peer_pointer(own, rank); }
void __cluster_barrier_arrive() { asm("barrier.cluster.arrive;"); }
void __cluster_barrier_arrive_relaxed() { asm("barrier.cluster.arrive.relaxed;"); }
void __cluster_barrier_wait() { asm("barrier.cluster.wait;"); }
#pragma lanewise end

#pragma lanewise when cooperative_groups
namespace cooperative_groups {

enum __lanewise_kind {
  __lanewise_tile,
  __lanewise_chosen_lanes,
  __lanewise_block,
  __lanewise_cluster_of_blocks,
  __lanewise_grid
};

struct thread_group {
  __lanewise_kind __kind;
  unsigned __tile_size, __parent_size;
  unsigned long __lanes;

  void __sync(unsigned spaces) const {
    if (__kind == __lanewise_grid) __lanewise_sync_grid(spaces);
    else if (__kind == __lanewise_cluster_of_blocks) asm("barrier.cluster.arrive; barrier.cluster.wait;");
    else if (__kind == __lanewise_block) __lanewise_sync_block(spaces);
    else if (__tile_size <= warpSize) __lanewise_sync_warp(spaces, __lanes);
    // Several warps meet as at a named barrier, with an id that no kernel can use.
    else asm("bar.sync %0, %1;" ::"r"(__tile_size + __lanewise_thread_rank() / __tile_size), "r"(__tile_size));
  }
  void sync() const { __sync(LANEWISE_ALL_SPACES); }
  // A value that the group computes together, so all its lanes must call.
  template <class T> T __combined() const {
    __lanewise_ballot(__lanes, true);
    return __lanewise_thread_result<T>();
  }
  unsigned thread_rank() const {
    if (__kind == __lanewise_grid)
      return __lanewise_block_rank() * __lanewise_block_threads() + __lanewise_thread_rank();
    if (__kind == __lanewise_cluster_of_blocks)
      return __clusterRelativeBlockRank() * __lanewise_block_threads() + __lanewise_thread_rank();
    if (__kind == __lanewise_block) return __lanewise_thread_rank();
    if (__kind == __lanewise_tile) return __lanewise_thread_rank() % __tile_size;
    return __lanewise_popcount(__lanes & ((1UL << __lanewise_lane_id()) - 1));
  }
  unsigned size() const {
    if (__kind == __lanewise_grid) return __lanewise_grid_blocks() * __lanewise_block_threads();
    if (__kind == __lanewise_cluster_of_blocks) return __clusterSizeInBlocks() * __lanewise_block_threads();
    if (__kind == __lanewise_block) return __lanewise_block_threads();
    return __kind == __lanewise_tile ? __tile_size : __lanewise_popcount(__lanes);
  }
  unsigned num_threads() const { return size(); }
};

struct thread_block : thread_group {
  thread_block() : thread_group{__lanewise_block, 0, 0, 0} {}
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 group_dim() { return blockDim; }
  static dim3 dim_threads() { return blockDim; }
};

struct grid_group : thread_group {
  grid_group() : thread_group{__lanewise_grid, 0, 0, 0} {}
  typedef unsigned arrival_token;
  static arrival_token barrier_arrive() {
    __lanewise_partial_barrier();
    return 0;
  }
  static void barrier_wait(arrival_token token) { __lanewise_partial_barrier(); }
  static bool is_valid() { return true; }
  static unsigned long block_rank() { return __lanewise_block_rank(); }
  static unsigned long num_blocks() { return __lanewise_grid_blocks(); }
  static dim3 block_index() { return blockIdx; }
  static dim3 group_dim() { return gridDim; }
  static dim3 dim_blocks() { return gridDim; }
  static dim3 dim_clusters() {
    return dim3(gridDim.x / __lanewise_cluster_size(0), gridDim.y / __lanewise_cluster_size(1),
                gridDim.z / __lanewise_cluster_size(2));
  }
  static dim3 cluster_index() {
    return dim3(blockIdx.x / __lanewise_cluster_size(0), blockIdx.y / __lanewise_cluster_size(1),
                blockIdx.z / __lanewise_cluster_size(2));
  }
  static unsigned long num_clusters() { return dim_clusters().x * dim_clusters().y * dim_clusters().z; }
  static unsigned long cluster_rank() {
    return (cluster_index().z * dim_clusters().y + cluster_index().y) * dim_clusters().x + cluster_index().x;
  }
};

struct cluster_group : thread_group {
  cluster_group() : thread_group{__lanewise_cluster_of_blocks, 0, 0, 0} {}
  struct arrival_token {};
  static void sync() { asm("barrier.cluster.arrive; barrier.cluster.wait;"); }
  static arrival_token barrier_arrive() {
    asm("barrier.cluster.arrive;");
    return {};
  }
  static void barrier_wait(arrival_token token = {}) { asm("barrier.cluster.wait;"); }
  static unsigned block_rank() { return __clusterRelativeBlockRank(); }
  static unsigned num_blocks() { return __clusterSizeInBlocks(); }
  static dim3 dim_blocks() {
    return dim3(__lanewise_cluster_size(0), __lanewise_cluster_size(1), __lanewise_cluster_size(2));
  }
  static dim3 block_index() {
    return dim3(blockIdx.x % dim_blocks().x, blockIdx.y % dim_blocks().y, blockIdx.z % dim_blocks().z);
  }
  template <class T> static T *map_shared_rank(T *own, int rank) { return (T *)__lanewise_peer_pointer(own, rank); }
};

// Consecutive threads, a power of two of them.
struct __lanewise_tile_group : thread_group {
  __lanewise_tile_group(unsigned size, unsigned parent_size) : thread_group{__lanewise_tile, size, parent_size, 0} {
    __lanes = size >= warpSize ? LANEWISE_ALL_LANES : ((1UL << size) - 1) << __first_lane();
  }
  unsigned __first_lane() const {
    return __tile_size >= warpSize ? 0 : __lanewise_lane_id() / __tile_size * __tile_size;
  }
  unsigned meta_group_size() const {
    return ((__parent_size ? __parent_size : __lanewise_block_threads()) + __tile_size - 1) / __tile_size;
  }
  unsigned meta_group_rank() const {
    return (__parent_size ? __lanewise_thread_rank() % __parent_size : __lanewise_thread_rank()) / __tile_size;
  }
#define LANEWISE_TILE_SHUFFLE(name, kind) \
  template <class T> T name(T value, int selector) const { \
    if (__tile_size > warpSize) return __combined<T>(); \
    return __lanewise_shuffle_##kind(__lanes, value, selector, __tile_size); \
  }
  LANEWISE_TILE_SHUFFLE(shfl, index)
  LANEWISE_TILE_SHUFFLE(shfl_up, up)
  LANEWISE_TILE_SHUFFLE(shfl_down, down)
  LANEWISE_TILE_SHUFFLE(shfl_xor, xor)
  __lanewise_lanes ballot(bool vote) const { return __lanewise_ballot(__lanes, vote) >> __first_lane(); }
  int any(bool vote) const { return __tile_size > warpSize ? __lanewise_warp_result<bool>() : ballot(vote) != 0; }
  int all(bool vote) const { return !any(!vote); }
  template <class T> __lanewise_lanes match_any(T value) const {
    return __lanewise_match(__lanes, value) >> __first_lane();
  }
};

template <unsigned Size, class Parent = void> struct thread_block_tile : __lanewise_tile_group {
  thread_block_tile(const __lanewise_tile_group &tile) : __lanewise_tile_group(tile) {}
  static constexpr unsigned size() { return Size; }
  static constexpr unsigned num_threads() { return Size; }
};

// Any lanes of a warp. Only rank 0 is followed through a shuffle: that is how a leader's value is handed out.
struct coalesced_group : thread_group {
  coalesced_group(unsigned long lanes) : thread_group{__lanewise_chosen_lanes, 0, 0, lanes} {}
  template <class T> T shfl(T value, int rank) const {
    int leader = __lanewise_leading_zeros(__lanewise_reverse_bits(__lanes));
    return rank == 0 ? __lanewise_shuffle_index(__lanes, value, leader, warpSize) : __combined<T>();
  }
  template <class T> T shfl_up(T value, int distance) const { return __combined<T>(); }
  template <class T> T shfl_down(T value, int distance) const { return __combined<T>(); }
  __lanewise_lanes ballot(bool vote) const { return shfl(__lanewise_thread_result<__lanewise_lanes>(), 0); }
  int any(bool vote) const { return __lanewise_ballot(__lanes, vote) != 0; }
  int all(bool vote) const { return !any(!vote); }
};

template <unsigned Threads = 1024, unsigned = 0> struct block_tile_memory { unsigned long words[Threads / 16]; };

thread_block this_thread_block(...) { return thread_block(); }
grid_group this_grid() { return grid_group(); }
cluster_group this_cluster() { return cluster_group(); }
thread_block_tile<1> this_thread() { return __lanewise_tile_group(1, 0); }
coalesced_group coalesced_threads() { return coalesced_group(__lanewise_active_mask()); }
__lanewise_tile_group tiled_partition(const thread_group &parent, unsigned size) {
  if (parent.__kind == __lanewise_chosen_lanes) __lanewise_partial_barrier();
  return __lanewise_tile_group(size, parent.__tile_size);
}
template <unsigned Size> thread_block_tile<Size> tiled_partition(const thread_group &parent) {
  return __lanewise_tile_group(Size, parent.__tile_size);
}
coalesced_group tiled_partition(const coalesced_group &parent, unsigned size) {
  return coalesced_group(__lanewise_match(parent.__lanes, parent.thread_rank() / size));
}
template <class T> coalesced_group labeled_partition(const thread_group &parent, T label) {
  return coalesced_group(__lanewise_match(parent.__lanes, label));
}
coalesced_group binary_partition(const thread_group &parent, bool side) { return labeled_partition(parent, (int)side); }

void sync(const thread_group &group) { group.sync(); }
void synchronize(const thread_group &group) { group.sync(); }
unsigned thread_rank(const thread_group &group) { return group.thread_rank(); }
unsigned group_size(const thread_group &group) { return group.size(); }

#define LANEWISE_GROUP_OPERATOR(name, result) \
  template <class T> struct name { \
    T operator()(T a, T b) const { return result; } \
  };
LANEWISE_GROUP_OPERATOR(plus, a + b)
LANEWISE_GROUP_OPERATOR(less, a < b ? a : b)
LANEWISE_GROUP_OPERATOR(greater, a < b ? b : a)
LANEWISE_GROUP_OPERATOR(bit_and, a & b)
LANEWISE_GROUP_OPERATOR(bit_or, a | b)
LANEWISE_GROUP_OPERATOR(bit_xor, a ^ b)

template <class T, class Operator = plus<T>> T inclusive_scan(const thread_group &group, T value, Operator op = {}) {
  op(group.__combined<T>(), value);
  return __lanewise_thread_result<T>();
}
template <class T, class Operator = plus<T>> T exclusive_scan(const thread_group &group, T value, Operator op = {}) {
  return inclusive_scan(group, value, op);
}
// Every thread of the group gets the same result.
template <class Group, class T, class Operator> T reduce(const Group &group, T value, Operator op) {
  T own = inclusive_scan(group, value, op);
  return group.__tile_size >= warpSize ? __lanewise_warp_result<T>() : group.shfl(own, 0);
}
// One thread of the group, which is taken to be the first, stores the result.
template <class Group, class T, class Value, class Operator>
void reduce_store_async(const Group &group, T *result, Value value, Operator op) {
  T total = reduce(group, (T)value, op);
  if (group.thread_rank() == 0) *result = total;
}
template <class Group, class Atomic, class Value, class Operator>
void reduce_store_async(const Group &group, Atomic &&result, Value value, Operator op, decltype(result.load()) = {}) {
  Value total = reduce(group, value, op);
  if (group.thread_rank() == 0) result.store(total);
}
template <class Group, class Atomic, class Value, class Operator>
void reduce_update_async(const Group &group, Atomic &&result, Value value, Operator op) {
  Value total = reduce(group, value, op);
  if (group.thread_rank() == 0) result.exchange(total);
}

} // namespace cooperative_groups
#pragma lanewise end
