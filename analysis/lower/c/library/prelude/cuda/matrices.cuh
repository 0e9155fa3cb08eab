
// Warp-wide matrices. Which lane touches which element is the hardware's secret, so a load or a store deals out runs of
// elements in an order that other code is unlikely to have. Every lane must take part, but no memory is ordered, except
// that the loads before a multiplication are over.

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
  static constexpr bool __is_operand = !std::is_same_v<Use, accumulator>;
  static constexpr int __share = __rows * __columns / warpSize;
#ifdef __AMDGCN_WAVEFRONT_SIZE
  static constexpr int num_elements = __share;
#else
  // Several lanes hold each half of an operand.
  static constexpr int num_elements = __is_operand && std::is_same_v<T, __half> ? 16 : __share;
#endif
  static constexpr int num_storage_elements = num_elements;
  typedef T element_type;
  T x[num_elements];
};

template <class Fragment, bool IsColumnMajor, class T> void __lanewise_move(T *matrix, unsigned pitch, bool is_store) {
  constexpr unsigned line = IsColumnMajor ? Fragment::__rows : Fragment::__columns;
  constexpr unsigned run = Fragment::__share < line ? Fragment::__share : line;
  unsigned turn = Fragment::__is_operand ? 0 : IsColumnMajor ? warpSize / 4 : warpSize / 2;
  unsigned rank = (2 * warpSize - 1 - turn - __lanewise_lane_id()) % warpSize;
  __lanewise_sync_warp(0, LANEWISE_ALL_LANES);
  for (unsigned done = 0; done < Fragment::__share; done += run) {
    unsigned first = done * warpSize + rank * run;
    void *start = (void *)(matrix + (size_t)(first / line) * pitch + first % line);
#ifdef __AMDGCN_WAVEFRONT_SIZE
    is_store ? __lanewise_write(start, run * sizeof(T)) : __lanewise_read(start, run * sizeof(T));
#else
    is_store ? __lanewise_matrix_write(start, run * sizeof(T)) : __lanewise_matrix_read(start, run * sizeof(T));
#endif
  }
}

template <class Fragment, class T>
void load_matrix_sync(Fragment &fragment, const T *matrix, unsigned pitch, layout_t layout = mem_row_major) {
  if (Fragment::__is_column_major || layout == mem_col_major) __lanewise_move<Fragment, true>(matrix, pitch, false);
  else __lanewise_move<Fragment, false>(matrix, pitch, false);
  __lanewise_write(&fragment, sizeof(Fragment));
}

template <class Fragment, class T>
void store_matrix_sync(T *matrix, const Fragment &fragment, unsigned pitch, layout_t layout) {
  if (layout == mem_col_major) __lanewise_move<Fragment, true>(matrix, pitch, true);
  else __lanewise_move<Fragment, false>(matrix, pitch, true);
}

template <class Fragment, class T> void fill_fragment(Fragment &fragment, T value) {
  __lanewise_write(&fragment, sizeof(Fragment));
}

template <class D, class A, class B, class C>
void mma_sync(D &result, const A &a, const B &b, const C &c, bool saturate = false) {
  __lanewise_sync_warp(LANEWISE_COLLECTIVES, LANEWISE_ALL_LANES);
  __lanewise_write(&result, sizeof(D));
}

} // namespace wmma
} // namespace nvcuda
namespace rocwmma = nvcuda::wmma;
#pragma lanewise end
