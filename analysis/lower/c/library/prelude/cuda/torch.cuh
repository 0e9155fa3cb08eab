
// PyTorch extensions: accessors, the tensor as far as a launch needs it, and the macros around a launch.

#define TORCH_CHECK(condition, ...) { __lanewise_assume((bool)(condition)); }
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define STD_TORCH_CHECK TORCH_CHECK
#define AT_ASSERT TORCH_CHECK
#define AT_ASSERTM TORCH_CHECK
// The checks of TVM's bindings, which a message may follow after `<<`.
#define TVM_FFI_ICHECK(...) if (__lanewise_assume((bool)(__VA_ARGS__)), true) {} else 0
#define TVM_FFI_CHECK(condition, ...) TVM_FFI_ICHECK(condition)
#define TVM_FFI_ICHECK_EQ(a, b) TVM_FFI_ICHECK((a) == (b))
#define TVM_FFI_ICHECK_NE(a, b) TVM_FFI_ICHECK((a) != (b))
#define TVM_FFI_ICHECK_LT(a, b) TVM_FFI_ICHECK((a) < (b))
#define TVM_FFI_ICHECK_LE(a, b) TVM_FFI_ICHECK((a) <= (b))
#define TVM_FFI_ICHECK_GT(a, b) TVM_FFI_ICHECK((a) > (b))
#define TVM_FFI_ICHECK_GE(a, b) TVM_FFI_ICHECK((a) >= (b))
#define CUDA_KERNEL_ASSERT assert
#define AT_ERROR(...) __lanewise_trap()
#define AT_CUDA_CHECK(...) (void)(__VA_ARGS__)
#define C10_CUDA_CHECK AT_CUDA_CHECK
#define C10_CUDA_KERNEL_LAUNCH_CHECK() (void)0
#define C10_LAUNCH_BOUNDS_1(threads) __launch_bounds__(threads)
#define C10_LAUNCH_BOUNDS_2(threads, blocks) __launch_bounds__(threads)
#define C10_HOST_DEVICE __host__ __device__
#define C10_DEVICE __device__
#define C10_WARP_SIZE warpSize

// A dispatch runs its body for a few types of different sizes, which is what the facts depend on.
#define LANEWISE_DISPATCH_CASE(alias, T, ...) \
  if (__lanewise_host_result<bool>()) { \
    using alias = T; \
    __VA_ARGS__(); \
  }
#define LANEWISE_DISPATCH(alias, A, B, ...) \
  do { \
    LANEWISE_DISPATCH_CASE(alias, A, __VA_ARGS__) else LANEWISE_DISPATCH_CASE(alias, B, __VA_ARGS__) \
  } while (0)
#define AT_DISPATCH_FLOATING_TYPES(type, name, ...) LANEWISE_DISPATCH(scalar_t, float, double, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(type, name, ...) LANEWISE_DISPATCH(scalar_t, float, at::Half, __VA_ARGS__)
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(type, name, ...)                                                            \
  LANEWISE_DISPATCH(scalar_t, at::Half, at::BFloat16, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(type, name, ...) LANEWISE_DISPATCH(scalar_t, int, int64_t, __VA_ARGS__)
#define AT_DISPATCH_INDEX_TYPES(type, name, ...) LANEWISE_DISPATCH(index_t, int, int64_t, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES(type, name, ...) LANEWISE_DISPATCH(scalar_t, float, int64_t, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES AT_DISPATCH_FLOATING_TYPES
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX AT_DISPATCH_ALL_TYPES
#define AT_DISPATCH_FLOATING_TYPES_AND(a, ...) AT_DISPATCH_FLOATING_TYPES_AND_HALF(__VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(a, b, ...) AT_DISPATCH_FLOATING_TYPES_AND_HALF(__VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND3(a, b, c, ...) AT_DISPATCH_FLOATING_TYPES_AND_HALF(__VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND(a, ...) AT_DISPATCH_INTEGRAL_TYPES(__VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND(a, ...) AT_DISPATCH_ALL_TYPES(__VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND2(a, b, ...) AT_DISPATCH_ALL_TYPES(__VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND3(a, b, c, ...) AT_DISPATCH_ALL_TYPES(__VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND1 AT_DISPATCH_FLOATING_TYPES_AND
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2 AT_DISPATCH_FLOATING_TYPES_AND2
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND AT_DISPATCH_ALL_TYPES_AND
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2 AT_DISPATCH_ALL_TYPES_AND2
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND3 AT_DISPATCH_ALL_TYPES_AND3

#define CUDA_KERNEL_LOOP_TYPE(i, count, T) \
  for (T i = blockIdx.x * blockDim.x + threadIdx.x; i < (count); i += blockDim.x * gridDim.x)
#define CUDA_KERNEL_LOOP(i, count) CUDA_KERNEL_LOOP_TYPE(i, count, int)

#pragma lanewise when at torch c10 Half BFloat16 *TensorAccessor* data_ptr acc_type opmath_type gpuAtomicAdd*
namespace at {

typedef __half Half;
typedef __nv_bfloat16 BFloat16;
template <class T> using opmath_type = std::conditional_t<sizeof(T) == 2 && !std::is_integral_v<T>, float, T>;
template <class T, bool IsCuda = true>
using acc_type = std::conditional_t<std::is_integral_v<T> && !std::is_same_v<T, bool>, int64_t, opmath_type<T>>;
template <class A, class B> constexpr auto ceil_div(A a, B b) { return (a + b - 1) / b; }

template <class T> struct numeric_limits : std::numeric_limits<T> {
  static T lower_bound() { return std::numeric_limits<T>::lowest(); }
  static T upper_bound() { return std::numeric_limits<T>::max(); }
};

template <class T> struct DefaultPtrTraits {};
template <class T> struct RestrictPtrTraits {};

#define LANEWISE_ACCESSOR_METHODS \
  Index size(Index axis) const { return sizes[axis]; } \
  Index stride(Index axis) const { return strides[axis]; } \
  T *data() const { return elements; } \
  decltype(auto) operator[](Index index) const { \
    if constexpr (Axes == 1) return elements[index * strides[0]]; \
    else return TensorAccessor<T, Axes - 1, Traits, Index>{elements + index * strides[0], sizes + 1, strides + 1}; \
  }

template <class T, size_t Axes, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
struct TensorAccessor {
  T *elements;
  const Index *sizes, *strides;
  LANEWISE_ACCESSOR_METHODS
};

template <class T, size_t Axes, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
struct GenericPackedTensorAccessor {
  T *elements;
  Index sizes[Axes], strides[Axes];
  LANEWISE_ACCESSOR_METHODS
};

#define LANEWISE_PACKED_ACCESSOR(name, Index) \
  template <class T, size_t Axes, template <class> class Traits = DefaultPtrTraits> \
  using name = GenericPackedTensorAccessor<T, Axes, Traits, Index>;
LANEWISE_PACKED_ACCESSOR(PackedTensorAccessor32, int32_t)
LANEWISE_PACKED_ACCESSOR(PackedTensorAccessor64, int64_t)
template <class T, size_t Axes, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
using PackedTensorAccessor = GenericPackedTensorAccessor<T, Axes, Traits, Index>;

enum class ScalarType : char { Byte, Char, Short, Int, Long, Half, Float, Double, Bool = 11, BFloat16 = 15 };
constexpr ScalarType kByte = ScalarType::Byte, kUInt8 = kByte, kChar = ScalarType::Char, kInt8 = kChar,
                     kShort = ScalarType::Short, kInt16 = kShort, kInt = ScalarType::Int, kInt32 = kInt,
                     kLong = ScalarType::Long, kInt64 = kLong, kHalf = ScalarType::Half, kFloat16 = kHalf,
                     kFloat = ScalarType::Float, kFloat32 = kFloat, kDouble = ScalarType::Double, kFloat64 = kDouble,
                     kBool = ScalarType::Bool, kBFloat16 = ScalarType::BFloat16;
char __lanewise_tensor_type(long data);

// A tensor's measures are pure functions of its identity, so asking twice gives one value.
long __lanewise_tensor_size(long identity, long axis);
long __lanewise_tensor_stride(long identity, long axis);
long __lanewise_tensor_elements(long identity);
long __lanewise_tensor_axes(long identity);

struct __lanewise_measures {
  long __identity;
  bool __are_strides;
  long operator[](long axis) const {
    return __are_strides ? __lanewise_tensor_stride(__identity, axis) : __lanewise_tensor_size(__identity, axis);
  }
  long size() const { return __lanewise_tensor_axes(__identity); }
  long back() const { return (*this)[-1]; }
};

// The sizes of a new tensor, as a list, a number or another's. They make its identity.
struct __lanewise_shape {
  long __identity;
  __lanewise_shape(__lanewise_measures sizes) : __identity(sizes.__are_strides ? __fresh() : sizes.__identity) {}
  __lanewise_shape(long a) { __list(a); }
  __lanewise_shape(long a, long b) { __list(a, b); }
  __lanewise_shape(long a, long b, long c) { __list(a, b, c); }
  __lanewise_shape(long a, long b, long c, long d) { __list(a, b, c, d); }
  __lanewise_shape(long a, long b, long c, long d, long e) { __list(a, b, c, d, e); }
  static long __fresh() { return __lanewise_host_result<long>(); }
  void __size(long axis, long axes, long size) {
    __lanewise_define(__lanewise_tensor_size(__identity, axis), size);
    __lanewise_define(__lanewise_tensor_size(__identity, axis - axes), size);
  }
  template <class... Sizes> void __list(Sizes... sizes) {
    __identity = __fresh();
    long axis = 0, axes = sizeof...(Sizes);
    (__size(axis++, axes, sizes), ...);
    __lanewise_define(__lanewise_tensor_axes(__identity), axes);
    __lanewise_define(__lanewise_tensor_elements(__identity), (... * sizes));
  }
};

#define LANEWISE_NEW_TENSOR(name, ...) \
  Tensor name(__lanewise_shape shape, ...) __VA_ARGS__ { \
    return Tensor{(void *)__lanewise_host_result<long>(), shape.__identity}; \
  }

struct Tensor {
  void *__data;
  long __identity;
  LANEWISE_NEW_TENSOR(new_empty, const)
  LANEWISE_NEW_TENSOR(new_zeros, const)
  LANEWISE_NEW_TENSOR(new_ones, const)
  LANEWISE_NEW_TENSOR(new_full, const)
  template <class T = void> T *data_ptr() const {
    if constexpr (std::is_same_v<T, void>) return __data;
    else return (T *)__lanewise_extent(numel() * (long)sizeof(T), __data);
  }
  template <class T = void> T *mutable_data_ptr() const { return data_ptr<T>(); }
  template <class T = void> const T *const_data_ptr() const { return data_ptr<T>(); }
  template <class T> T *data() const { return data_ptr<T>(); }
  long size(long axis) const { return __lanewise_tensor_size(__identity, axis); }
  long stride(long axis) const { return __lanewise_tensor_stride(__identity, axis); }
  long numel() const { return __lanewise_tensor_elements(__identity); }
  __lanewise_measures sizes() const { return {__identity, false}; }
  __lanewise_measures strides() const { return {__identity, true}; }
  long ndimension() const { return dim(); }
  long dim() const { return __lanewise_tensor_axes(__identity); }
  ScalarType scalar_type() const { return (ScalarType)__lanewise_tensor_type((long)__data); }
  ScalarType dtype() const { return scalar_type(); }
};

Tensor empty_like(const Tensor &model, ...) { return Tensor{(void *)__lanewise_host_result<long>(), model.__identity}; }
LANEWISE_NEW_TENSOR(empty, )
LANEWISE_NEW_TENSOR(zeros, )
LANEWISE_NEW_TENSOR(ones, )
LANEWISE_NEW_TENSOR(full, )
LANEWISE_NEW_TENSOR(rand, )
LANEWISE_NEW_TENSOR(randn, )
Tensor full_like(const Tensor &model, ...) { return empty_like(model); }
Tensor zeros_like(const Tensor &model, ...) { return empty_like(model); }
Tensor ones_like(const Tensor &model, ...) { return empty_like(model); }

} // namespace at
namespace torch {
using namespace at;
namespace stable {
using namespace at;
Tensor new_empty(const Tensor &model, __lanewise_shape shape, ...) { return model.new_empty(shape); }
Tensor new_zeros(const Tensor &model, __lanewise_shape shape, ...) { return model.new_empty(shape); }
} // namespace stable
namespace headeronly {
using namespace at;
template <class T, size_t Axes, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
using HeaderOnlyTensorAccessor = TensorAccessor<T, Axes, Traits, Index>;
template <class T, size_t Axes, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
using HeaderOnlyGenericPackedTensorAccessor = GenericPackedTensorAccessor<T, Axes, Traits, Index>;
} // namespace headeronly
} // namespace torch
namespace c10 {
using namespace at;
}
LANEWISE_ATOMIC(gpuAtomicAdd, add, LANEWISE_GRID)
LANEWISE_ATOMIC(gpuAtomicAddNoReturn, add, LANEWISE_GRID)
#pragma lanewise end

#pragma lanewise when gpuAtomicMin gpuAtomicMax
LANEWISE_ATOMIC(gpuAtomicMin, min, LANEWISE_GRID)
LANEWISE_ATOMIC(gpuAtomicMax, max, LANEWISE_GRID)
#pragma lanewise end

#pragma lanewise when fastAtomicAdd aligned_vector ATenCeilDiv _isnan
namespace at {
template <class T> bool _isnan(T);
namespace cuda {
template <class T> constexpr T ATenCeilDiv(T a, T b) { return (a + b - 1) / b; }
} // namespace cuda
namespace native {
template <class T, class V> void fastAtomicAdd(T *elements, long index, long count, V value, bool may_pair) {
  gpuAtomicAdd(elements + index, value);
}
namespace memory {
template <class T, int Count> struct alignas(sizeof(T) * Count) aligned_vector { T val[Count]; };
} // namespace memory
} // namespace native
} // namespace at
#pragma lanewise end

#pragma lanewise when TensorInfo IndexToOffset
namespace at {
namespace cuda {
namespace detail {
template <class T, class Index> struct TensorInfo {
  T *data;
  Index sizes[25], strides[25];
  int dims;
};

// A negative count of axes stands for the tensor's own.
template <class T, class Index, int Axes> struct IndexToOffset {
  template <class Element> static Index get(Index position, const TensorInfo<Element, Index> &tensor) {
    Index offset = 0;
    for (int axis = (Axes < 0 ? tensor.dims : Axes) - 1; axis > 0; axis--) {
      offset += position % tensor.sizes[axis] * tensor.strides[axis];
      position /= tensor.sizes[axis];
    }
    return offset + position * tensor.strides[0];
  }
};
} // namespace detail
} // namespace cuda
} // namespace at
#pragma lanewise end

#pragma lanewise when PhiloxCudaState philox
namespace at {
struct PhiloxCudaState {
  uint64_t __seed, __offset;
  uint32_t __offset_in_graph;
  bool __is_captured;
};
namespace cuda {
namespace philox {
std::tuple<uint64_t, uint64_t> unpack(PhiloxCudaState state) { return std::make_tuple(state.__seed, state.__offset); }
} // namespace philox
} // namespace cuda
} // namespace at
#pragma lanewise end

#pragma lanewise when Float8_e*
namespace at {
#define LANEWISE_TORCH_FLOAT8(T) \
  struct T { \
    unsigned char x; \
    T() = default; \
    T(float value) : x(__lanewise_convert<unsigned char>(value)) {} \
    operator float() const { return __lanewise_convert<float>(x); } \
  };
LANEWISE_TORCH_FLOAT8(Float8_e4m3fn)
LANEWISE_TORCH_FLOAT8(Float8_e4m3fnuz)
LANEWISE_TORCH_FLOAT8(Float8_e5m2)
} // namespace at
#pragma lanewise end

#pragma lanewise when WARP_SHFL* WARP_BALLOT
#define LANEWISE_TORCH_SHUFFLE(name, shuffle) \
  template <class T> T name(T value, int selector, int width = warpSize, __lanewise_lanes lanes = ~0ULL) { \
    return shuffle(lanes, value, selector, width); \
  }
LANEWISE_TORCH_SHUFFLE(WARP_SHFL, __shfl_sync)
LANEWISE_TORCH_SHUFFLE(WARP_SHFL_UP, __shfl_up_sync)
LANEWISE_TORCH_SHUFFLE(WARP_SHFL_DOWN, __shfl_down_sync)
LANEWISE_TORCH_SHUFFLE(WARP_SHFL_XOR, __shfl_xor_sync)
__lanewise_lanes WARP_BALLOT(bool vote, __lanewise_lanes lanes = ~0ULL) { return __ballot_sync(lanes, vote); }
#pragma lanewise end
