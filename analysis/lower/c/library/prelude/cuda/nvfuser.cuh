
// The runtime of the kernels that nvFuser generates, which a dump of one kernel leaves out.

// nvFuser hides this zero from the compiler, to stop it from hoisting indices.
#define NVFUSER_DEFINE_MAGIC_ZERO const int nvfuser_zero = 0;
#define NVFUSER_UPDATE_MAGIC_ZERO ;

#pragma lanewise when nvfuser_* CUDAGeneratedKernel logical_size alloc_stride loadGlobalToLocal loadLocalToGlobal
typedef int64_t nvfuser_index_t;
typedef __nv_bfloat16 __bfloat;
__bfloat __float2bfloat(float);
float __bfloat2float(__bfloat);

template <class T, int Count, int AlignedElements = 1> struct alignas(sizeof(T) * AlignedElements) Array {
  T array[Count];
  T &operator[](nvfuser_index_t index) { return array[index]; }
  const T &operator[](nvfuser_index_t index) const { return array[index]; }
  void set(T value) {
    for (int i = 0; i < Count; i++) array[i] = value;
  }
};

// Older output says `size` and `stride`.
template <class T, int Axes, int AllocatedAxes = Axes> struct Tensor {
  T *data;
  Array<nvfuser_index_t, Axes> logical_size, size;
  Array<nvfuser_index_t, AllocatedAxes> alloc_stride, stride;
  T &operator[](nvfuser_index_t index) const { return data[index]; }
};
template <class T> struct Tensor<T, 0, 0> {
  T *data;
  T &operator[](nvfuser_index_t index) const { return *data; }
};

template <class A, class B> constexpr auto ceilDiv(A a, B b) { return (a + b - 1) / b; }
template <class A, class B> constexpr auto alignBufferSize(A bytes, B alignment) {
  return (bytes + alignment - 1) / alignment * alignment;
}
unsigned toSmem(const void *pointer) { return (unsigned)(size_t)pointer; }
template <class T> T relu(T);
template <class T> T sigmoid(T);
template <class T> T reciprocal(T);
template <class T> T where(bool condition, T a, T b) { return condition ? a : b; }
const float POS_INFINITY = INFINITY, NEG_INFINITY = -INFINITY;

template <class T, int Count> void arraySet(T *to, T value) {
  for (int i = 0; i < Count; i++) to[i] = value;
}

enum class CacheOp { AllLevels, Streaming, Global };
#define LANEWISE_VECTOR_MOVE(name, ...) \
  template <class T, int Count, __VA_ARGS__> void name(volatile T *to, const volatile T *from) { \
    typedef __lanewise_bytes<sizeof(T) * Count, sizeof(T) * Count> Vector; \
    *(Vector *)to = *(const Vector *)from; \
  }
LANEWISE_VECTOR_MOVE(loadGeneric, bool = false)
LANEWISE_VECTOR_MOVE(loadLocalToGlobal, bool IsVolatile = false)
LANEWISE_VECTOR_MOVE(loadGlobalToLocal, bool IsVolatile = false, CacheOp = CacheOp::Streaming)
LANEWISE_VECTOR_MOVE(loadGlobalToGlobal, bool ToVolatile = false, bool FromVolatile = false)

struct DefaultBlockDim {};
namespace block_sync {
void init() {}
template <bool Aligned = true> void sync(...) { __syncthreads(); }
} // namespace block_sync
namespace grid_sync {
template <bool... Options> void sync(...) { __lanewise_sync_grid(LANEWISE_ALL_SPACES); }
} // namespace grid_sync

#define LANEWISE_BLOCK_COLLECTIVE(name, spaces) \
  template <bool... Axes, class T> void name(T &result, ...) { \
    __lanewise_sync_block(spaces); \
    result = __lanewise_thread_result<T>(); \
  }
LANEWISE_BLOCK_COLLECTIVE(blockReduce, LANEWISE_ALL_SPACES)
namespace broadcast {
LANEWISE_BLOCK_COLLECTIVE(blockBroadcast, LANEWISE_ALL_SPACES)
}
namespace warp {
LANEWISE_BLOCK_COLLECTIVE(warpReduceTIDX, LANEWISE_PERHAPS) // one warp alone has no barrier
}
namespace reduction {
template <bool... Axes> void gridReduce(...) { __lanewise_grid_collective(); }
} // namespace reduction
#pragma lanewise end
