
// Tensor maps, and libcu++'s wrappers of bulk copies and mbarriers.

// The real layout is the driver's. assembly/bulk.c reads this one, in which the first axis is counted in bytes and has
// the size of an element as its pitch.
#pragma lanewise when CUtensorMap* cuTensorMap* PFN_cuTensorMap* CU_TENSOR_MAP_*
struct alignas(64) CUtensorMap_st {
  char *base;
  long extents[5], pitches[5];
  int box_bytes, box[5];
};
typedef CUtensorMap_st CUtensorMap;
typedef unsigned cuuint32_t;
typedef unsigned long cuuint64_t;
enum CUtensorMapDataType {
  CU_TENSOR_MAP_DATA_TYPE_UINT8,
  CU_TENSOR_MAP_DATA_TYPE_UINT16,
  CU_TENSOR_MAP_DATA_TYPE_UINT32,
  CU_TENSOR_MAP_DATA_TYPE_INT32,
  CU_TENSOR_MAP_DATA_TYPE_UINT64,
  CU_TENSOR_MAP_DATA_TYPE_INT64,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT32,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT64,
  CU_TENSOR_MAP_DATA_TYPE_BFLOAT16,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ,
  CU_TENSOR_MAP_DATA_TYPE_TFLOAT32,
  CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ
};
enum CUtensorMapInterleave { CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_INTERLEAVE_16B, CU_TENSOR_MAP_INTERLEAVE_32B };
enum CUtensorMapSwizzle {
  CU_TENSOR_MAP_SWIZZLE_NONE,
  CU_TENSOR_MAP_SWIZZLE_32B,
  CU_TENSOR_MAP_SWIZZLE_64B,
  CU_TENSOR_MAP_SWIZZLE_128B
};
enum CUtensorMapL2promotion {
  CU_TENSOR_MAP_L2_PROMOTION_NONE,
  CU_TENSOR_MAP_L2_PROMOTION_L2_64B,
  CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
  CU_TENSOR_MAP_L2_PROMOTION_L2_256B
};
enum CUtensorMapFloatOOBfill { CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA };

// A swizzle moves bytes only within the box, so it changes no footprint.
#define LANEWISE_MAP_AXIS(axis) \
  map->box[axis] = rank > axis ? box[axis] : 1, map->extents[axis] = rank > axis ? extents[axis] : 1, \
  map->pitches[axis] = rank > axis ? pitches[axis - 1] : 0, map->box_bytes *= map->box[axis], \
  is_dense = is_dense && (rank <= axis || steps[axis] == 1)
int cuTensorMapEncodeTiled(CUtensorMap *map, int type, unsigned rank, const void *base, const cuuint64_t *extents,
                           const cuuint64_t *pitches, const cuuint32_t *box, const cuuint32_t *steps, int interleave,
                           ...) {
  long element = type == 0 ? 1 : type == 1 || type == 6 || type == 9 ? 2 : type == 4 || type == 5 || type == 8 ? 8 : 4;
  bool is_dense = type <= CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ && !interleave;
  map->base = (char *)base;
  map->box_bytes = map->box[0] = box[0] * element, map->extents[0] = extents[0] * element, map->pitches[0] = element;
  LANEWISE_MAP_AXIS(1), LANEWISE_MAP_AXIS(2), LANEWISE_MAP_AXIS(3), LANEWISE_MAP_AXIS(4);
  if (!is_dense) map->box_bytes = __lanewise_host_result<long>();
  return 0;
}
typedef decltype(&cuTensorMapEncodeTiled) PFN_cuTensorMapEncodeTiled, PFN_cuTensorMapEncodeTiled_v12000;

#define LANEWISE_MAP_UPLOAD(name) \
  cudaError_t name(void *to, const CUtensorMap *maps, size_t bytes, ...) { \
    __lanewise_upload(to, maps, bytes); \
    return cudaSuccess; \
  }
LANEWISE_MAP_UPLOAD(cudaMemcpy) LANEWISE_MAP_UPLOAD(cudaMemcpyAsync)
template <class T> cudaError_t cudaMemcpyToSymbol(T &to, const CUtensorMap *maps, size_t bytes, size_t offset = 0, ...) {
  return cudaMemcpy((char *)&to + offset, maps, bytes);
}
#pragma lanewise end

#pragma lanewise when cudaDriverEntryPoint* cudaEnableDefault CUresult CUDA_SUCCESS

enum CUresult { CUDA_SUCCESS, CUDA_ERROR_INVALID_VALUE, CUDA_ERROR_UNKNOWN = 999 };
enum cudaDriverEntryPointQueryResult { cudaDriverEntryPointSuccess };
enum cudaGetDriverEntryPointFlags { cudaEnableDefault };
#pragma lanewise end

// No other function of the driver has a name of this length with that letter.
#pragma lanewise each cudaGetDriverEntryPoint cudaGetDriverEntryPointByVersion cuGetProcAddress
template <size_t N> int LANEWISE_NAME(const char (&name)[N], void **function, ...) {
  if (N == sizeof("cuTensorMapEncodeTiled") && name[17] == 'T') *function = (void *)&cuTensorMapEncodeTiled;
  else __lanewise_host_write(function);
  return 0;
}
#pragma lanewise end

#pragma lanewise when cp_async_bulk* cp_reduce_async_bulk* fence_proxy_async* fence_mbarrier_init mbarrier_init \
    mbarrier_arrive* mbarrier_expect_tx mbarrier_try_wait* mbarrier_test_wait* barrier_cluster_* elect_sync
namespace cuda::ptx {
#define LANEWISE_TAG(name) \
  struct name##_t {}; \
  constexpr name##_t name;
LANEWISE_TAG(space_shared) LANEWISE_TAG(space_cluster) LANEWISE_TAG(space_global)
LANEWISE_TAG(sem_release) LANEWISE_TAG(sem_acquire) LANEWISE_TAG(sem_relaxed)
LANEWISE_TAG(scope_cta) LANEWISE_TAG(scope_cluster)
template <int N> struct n32_t {};

void mbarrier_init(void *barrier, unsigned count) { __mbarrier_init(barrier, count); }
unsigned long mbarrier_arrive(void *barrier, unsigned count = 1) { return __mbarrier_arrive(barrier, count); }
template <class Order, class Scope, class Space>
unsigned long mbarrier_arrive(Order, Scope, Space, void *barrier, unsigned count = 1) {
  return __mbarrier_arrive(barrier, count);
}
template <class Order, class Scope, class Space>
void mbarrier_expect_tx(Order, Scope, Space, void *barrier, unsigned bytes) {
  __mbarrier_expect(barrier, bytes);
}
template <class Order, class Scope, class Space>
unsigned long mbarrier_arrive_expect_tx(Order, Scope, Space, void *barrier, unsigned bytes) {
  __mbarrier_expect(barrier, bytes);
  return __mbarrier_arrive(barrier);
}
#define LANEWISE_TESTS(name, test) \
  bool name(unsigned long *barrier, unsigned long state, unsigned time = 0) { return test(barrier, state); } \
  template <class Scope> \
  bool name(sem_acquire_t, Scope, unsigned long *barrier, unsigned long state, unsigned time = 0) { \
    return test(barrier, state); \
  }
LANEWISE_TESTS(mbarrier_try_wait, __mbarrier_test_wait)
LANEWISE_TESTS(mbarrier_test_wait, __mbarrier_test_wait)
LANEWISE_TESTS(mbarrier_try_wait_parity, __mbarrier_test_wait_parity)
LANEWISE_TESTS(mbarrier_test_wait_parity, __mbarrier_test_wait_parity)

void fence_proxy_async(...) { asm("fence.proxy.async;"); }
void fence_mbarrier_init(...) { asm("fence.mbarrier_init;"); }
void barrier_cluster_arrive(sem_release_t = {}) { asm("barrier.cluster.arrive;"); }
void barrier_cluster_arrive(sem_relaxed_t) { asm("barrier.cluster.arrive.relaxed;"); }
void barrier_cluster_wait(...) { asm("barrier.cluster.wait;"); }
bool elect_sync(unsigned lanes) {
  unsigned is_elected;
  asm("elect.sync _|p, %1; selp.u32 %0, 1, 0, p;" : "=r"(is_elected) : "r"(lanes));
  return is_elected;
}

void cp_async_bulk_commit_group() { asm("cp.async.bulk.commit_group;"); }
template <int N> void cp_async_bulk_wait_group(n32_t<N>) { asm("cp.async.bulk.wait_group %0;" ::"n"(N)); }
template <int N> void cp_async_bulk_wait_group_read(n32_t<N>) { asm("cp.async.bulk.wait_group.read %0;" ::"n"(N)); }
template <class To> void cp_async_bulk(To, space_global_t, void *to, const void *from, unsigned bytes, void *barrier) {
  asm("cp.async.bulk.shared::cluster.global [%0], [%1], %2, [%3];" ::"l"(to), "l"(from), "r"(bytes), "l"(barrier));
}
template <class To>
void cp_async_bulk(To, space_global_t, void *to, const void *from, unsigned bytes, void *barrier, unsigned short mask) {
  asm("cp.async.bulk.shared::cluster.global.multicast::cluster [%0], [%1], %2, [%3], %4;" ::"l"(to), "l"(from),
      "r"(bytes), "l"(barrier), "h"(mask));
}
void cp_async_bulk(space_cluster_t, space_shared_t, void *to, const void *from, unsigned bytes, void *barrier) {
  asm("cp.async.bulk.shared::cluster.shared::cta [%0], [%1], %2, [%3];" ::"l"(to), "l"(from), "r"(bytes), "l"(barrier));
}
void cp_async_bulk(space_global_t, space_shared_t, void *to, const void *from, unsigned bytes) {
  asm("cp.async.bulk.global.shared::cta [%0], [%1], %2;" ::"l"(to), "l"(from), "r"(bytes));
}

// A map has five axes, and those past its rank have one element.
#define LANEWISE_COORDINATES \
  "r"(at[0]), "r"(N > 1 ? at[1] : 0), "r"(N > 2 ? at[2] : 0), "r"(N > 3 ? at[3] : 0), "r"(N > 4 ? at[4] : 0)
template <class To, size_t N>
void cp_async_bulk_tensor(To, space_global_t, void *to, const void *map, const int (&at)[N], void *barrier) {
  asm("cp.async.bulk.tensor.shared::cluster.global [%5], [%6, {%0, %1, %2, %3, %4}], [%7];" ::LANEWISE_COORDINATES,
      "l"(to), "l"(map), "l"(barrier));
}
template <size_t N>
void cp_async_bulk_tensor(space_global_t, space_shared_t, const void *map, const int (&at)[N], const void *from) {
  asm("cp.async.bulk.tensor.global.shared::cta [%5, {%0, %1, %2, %3, %4}], [%6];" ::LANEWISE_COORDINATES, "l"(map),
      "l"(from));
}
} // namespace cuda::ptx

namespace cuda::device::experimental {
void fence_proxy_async_shared_cta() { ptx::fence_proxy_async(); }
void cp_async_bulk_commit_group() { ptx::cp_async_bulk_commit_group(); }
template <int N> void cp_async_bulk_wait_group_read() { ptx::cp_async_bulk_wait_group_read(ptx::n32_t<N>{}); }
template <class Barrier> void cp_async_bulk_global_to_shared(void *to, const void *from, unsigned bytes, Barrier &barrier) {
  ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, to, from, bytes, &barrier);
}
void cp_async_bulk_shared_to_global(void *to, const void *from, unsigned bytes) {
  ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, to, from, bytes);
}
#define LANEWISE_TENSOR_COPIES(rank, coordinates, ...) \
  template <class Barrier> \
  void cp_async_bulk_tensor_##rank##d_global_to_shared(void *to, const void *map, __VA_ARGS__, Barrier &barrier) { \
    const int at[] = {LANEWISE_UNWRAP coordinates}; \
    ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, to, map, at, &barrier); \
  } \
  void cp_async_bulk_tensor_##rank##d_shared_to_global(const void *map, __VA_ARGS__, const void *from) { \
    const int at[] = {LANEWISE_UNWRAP coordinates}; \
    ptx::cp_async_bulk_tensor(ptx::space_global, ptx::space_shared, map, at, from); \
  }
#define LANEWISE_UNWRAP(...) __VA_ARGS__
LANEWISE_TENSOR_COPIES(1, (a), int a)
LANEWISE_TENSOR_COPIES(2, (a, b), int a, int b)
LANEWISE_TENSOR_COPIES(3, (a, b, c), int a, int b, int c)
LANEWISE_TENSOR_COPIES(4, (a, b, c, d), int a, int b, int c, int d)
LANEWISE_TENSOR_COPIES(5, (a, b, c, d, e), int a, int b, int c, int d, int e)
} // namespace cuda::device::experimental
#pragma lanewise end
