
// Warp-wide matrices. Which lane touches which element is the hardware's secret, so a load or a store hands each lane
// an equal run of elements, between two barriers of the warp.

#pragma lanewise when wmma rocwmma
namespace nvcuda {
namespace wmma {

struct matrix_a {};
struct matrix_b {};
struct accumulator {};
struct row_major {};
struct col_major {};
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
typedef float tf32;
}
float __float_to_tf32(float);

template <class Use, int M, int N, int K, class T, class Layout = void> struct fragment {
  static constexpr int __rows = std::is_same_v<Use, matrix_b> ? K : M;
  static constexpr int __columns = std::is_same_v<Use, matrix_a> ? K : N;
  static constexpr bool __is_column_major = std::is_same_v<Layout, col_major>;
  static constexpr int num_elements = __rows * __columns / warpSize;
  typedef T element_type;
  T x[num_elements];
};

template <class Fragment, class T> T *__lanewise_run_of_lane(T *matrix, unsigned pitch, bool is_column_major) {
  unsigned length = is_column_major ? Fragment::__rows : Fragment::__columns;
  unsigned first = __lanewise_lane_id() * Fragment::num_elements;
  return matrix + (size_t)(first / length) * pitch + first % length;
}

template <class Fragment, class T>
void load_matrix_sync(Fragment &fragment, const T *matrix, unsigned pitch, layout_t layout = mem_row_major) {
  __syncwarp();
  __lanewise_read(
      __lanewise_run_of_lane<Fragment>(matrix, pitch, Fragment::__is_column_major || layout == mem_col_major),
      Fragment::num_elements * sizeof(T));
  __syncwarp();
  __lanewise_write(&fragment, sizeof(Fragment));
}

template <class Fragment, class T>
void store_matrix_sync(T *matrix, const Fragment &fragment, unsigned pitch, layout_t layout) {
  __syncwarp();
  __lanewise_write(__lanewise_run_of_lane<Fragment>(matrix, pitch, layout == mem_col_major),
                   Fragment::num_elements * sizeof(T));
  __syncwarp();
}

template <class Fragment, class T> void fill_fragment(Fragment &fragment, T value) {
  __lanewise_write(&fragment, sizeof(Fragment));
}

template <class D, class A, class B, class C>
void mma_sync(D &result, const A &a, const B &b, const C &c, bool saturate = false) {
  __lanewise_write(&result, sizeof(D));
}

} // namespace wmma
} // namespace nvcuda
namespace rocwmma = nvcuda::wmma;
#pragma lanewise end

// CuTe computes addresses in its types, which are not followed.
#pragma lanewise when cute
namespace cute {
#define LANEWISE_CUTE(name) \
  template <class... Given> int name(...) { \
    __lanewise_cute(); \
    return __lanewise_thread_result<int>(); \
  }
template <class A, class B> constexpr auto ceil_div(A a, B b) { return (a + b - 1) / b; }
LANEWISE_CUTE(cosize)
LANEWISE_CUTE(make_shape)
LANEWISE_CUTE(make_stride)
LANEWISE_CUTE(make_layout)
LANEWISE_CUTE(make_coord)
LANEWISE_CUTE(make_gmem_ptr)
LANEWISE_CUTE(make_smem_ptr)
LANEWISE_CUTE(make_tensor)
LANEWISE_CUTE(local_tile)
LANEWISE_CUTE(local_partition)
LANEWISE_CUTE(copy)
LANEWISE_CUTE(gemm)
} // namespace cute
#pragma lanewise end
