// CUB's sorts, ranks and histograms, summarised as cub.cuh describes, and the order of a key's bits.

#pragma lanewise when BlockRadixSort BlockHistogram
namespace cub {

// A sort starts by clearing each thread's counters, and ends by reading from an exchange in the same bytes.
template <class Key, int X, int Items, class Value = NullType, int Bits = 4, bool = true, int = 0, int = 0, int Y = 1,
          int Z = 1>
struct BlockRadixSort {
  static constexpr int __rows = (1 << (Bits - 1)) + 1;
  typedef BlockExchange<std::conditional_t<std::is_same_v<Value, NullType>, Key, Value>, X, Items, false, Y, Z> __Last;
  union TempStorage {
    unsigned counters[__rows][X * Y * Z];
    typename __Last::TempStorage tile;
  };
  LANEWISE_BLOCK_PRIMITIVE(BlockRadixSort)
  void __sort(Key (&keys)[Items], __lanewise_order order) {
    unsigned rank = __lanewise_thread_rank();
    for (int row = 0; row < __rows; row++) {
      if (rank < X * Y * Z) __lanewise_put(__storage->counters[row][rank]);
    }
    __lanewise_get(keys, Items);
    __syncthreads();
    __Last(__storage->tile).__touch(order, false);
    __lanewise_put(keys);
  }
#define LANEWISE_SORT(name, order) \
  void name(Key (&keys)[Items], int = 0, int = 0) { __sort(keys, order); } \
  void name(Key (&keys)[Items], Value (&values)[Items], int = 0, int = 0) { \
    __sort(keys, order); \
    __lanewise_put(values); \
  }
  LANEWISE_SORT(Sort, __lanewise_blocked)
  LANEWISE_SORT(SortDescending, __lanewise_blocked)
  LANEWISE_SORT(SortBlockedToStriped, __lanewise_striped)
  LANEWISE_SORT(SortDescendingBlockedToStriped, __lanewise_striped)
};

enum BlockHistogramAlgorithm { BLOCK_HISTO_SORT, BLOCK_HISTO_ATOMIC };

// It either adds each item to its bin, or sorts them and adds each bin's run.
template <class T, int X, int Items, int Bins, int Algorithm = BLOCK_HISTO_SORT, int Y = 1, int Z = 1, int = 0>
struct BlockHistogram {
  typedef BlockRadixSort<T, X, Items, NullType, 4, true, 0, 0, Y, Z> __Sort;
  union __Sorting {
    typename __Sort::TempStorage sort;
    struct { T flags[2 * X * Y * Z]; unsigned begins[Bins], ends[Bins]; } runs;
  };
  typedef std::conditional_t<Algorithm == BLOCK_HISTO_SORT, __Sorting, NullType> TempStorage;
  LANEWISE_BLOCK_PRIMITIVE(BlockHistogram)
  template <class Counter> void InitHistogram(Counter *bins) {
    for (int bin = __lanewise_thread_rank(); bin < Bins; bin += X * Y * Z) bins[bin] = 0;
  }
  template <class Counter> void Composite(T (&items)[Items], Counter *bins) {
    if constexpr (Algorithm == BLOCK_HISTO_ATOMIC) {
      for (int i = 0; i < Items; i++) atomicAdd(bins + items[i], 1);
    } else {
      __Sort(__storage->sort).Sort(items);
      __syncthreads();
      for (int bin = __lanewise_thread_rank(); bin < Bins; bin += X * Y * Z)
        bins[bin] += __storage->runs.ends[bin] - __storage->runs.begins[bin];
    }
  }
  template <class Counter> void Histogram(T (&items)[Items], Counter *bins) {
    InitHistogram(bins);
    __syncthreads();
    Composite(items, bins);
  }
};

} // namespace cub
#pragma lanewise end

#pragma lanewise when BlockMergeSort WarpMergeSort
namespace cub {

// A merge waits before it first writes its storage, and ends by reading anywhere in it.
#define LANEWISE_MERGE_SORT(Threads, rank, wait) \
  union TempStorage { \
    Key keys[Threads * Items + 1]; \
    Value values[Threads * Items + 1]; \
  }; \
  template <class Order> void Sort(Key (&keys)[Items], Order order, ...) { \
    __lanewise_get(keys, Items); \
    __lanewise_combine<Key>(order); \
    if (Threads > 1) { \
      wait; \
      if (rank < Threads) __lanewise_write(__storage->keys + rank * Items, Items * sizeof(Key)); \
      wait; \
      __lanewise_get(__storage->keys, Threads * Items); \
    } \
    __lanewise_put(keys); \
  } \
  template <class Order> void Sort(Key (&keys)[Items], Value (&values)[Items], Order order, ...) { \
    Sort(keys, order); \
    __lanewise_put(values); \
  } \
  template <class... Given> void StableSort(Given &&...given) { Sort(given...); }

template <class Key, int X, int Items, class Value = NullType, int Y = 1, int Z = 1> struct BlockMergeSort {
  LANEWISE_MERGE_SORT(X * Y * Z, __lanewise_thread_rank(), __syncthreads())
  LANEWISE_BLOCK_PRIMITIVE(BlockMergeSort)
};

template <class Key, int Items, int Lanes = warpSize, class Value = NullType, int = 0> struct WarpMergeSort {
  static void __wait() { __syncwarp(__lanewise_warp_primitive<Key, Lanes>::__lanes()); }
  LANEWISE_MERGE_SORT(Lanes, __lanewise_lane_id() % Lanes, __wait())
  LANEWISE_BLOCK_PRIMITIVE(WarpMergeSort)
};

} // namespace cub
#pragma lanewise end

#pragma lanewise when BlockRadixRank BFEDigitExtractor ShiftDigitExtractor
namespace cub {

template <class Key> struct BFEDigitExtractor {
  unsigned __first, __count;
  explicit BFEDigitExtractor(unsigned first = 0, unsigned count = 0) : __first(first), __count(count) {}
  template <class Bits> unsigned Digit(Bits key) const { return key >> __first & ((1 << __count) - 1); }
};
template <class Key> using ShiftDigitExtractor = BFEDigitExtractor<Key>;

// Each thread clears a column of counters at the start and reads it at the end. The first column holds the bins' sums.
template <int X, int Bits, bool Descending, bool = true, int = 0, int = 0, int Y = 1, int Z = 1, int = 0>
struct BlockRadixRank {
  static constexpr int BINS_TRACKED_PER_THREAD = ((1 << Bits) + X * Y * Z - 1) / (X * Y * Z);
  static constexpr int __rows = (1 << (Bits - 1)) + 1;
  struct TempStorage {
    unsigned counters[__rows][X * Y * Z];
    typename BlockScan<unsigned, X, BLOCK_SCAN_WARP_SCANS, Y, Z>::TempStorage scan;
  };
  LANEWISE_BLOCK_PRIMITIVE(BlockRadixRank)
  template <class Key, int N, class Extractor> void RankKeys(Key (&keys)[N], int (&ranks)[N], Extractor digits) {
    unsigned rank = __lanewise_thread_rank();
    __lanewise_get(keys, N);
    for (int row = 0; row < __rows && rank < X * Y * Z; row++) __lanewise_put(__storage->counters[row][rank]);
    __syncthreads();
    for (int row = 0; row < __rows && rank < X * Y * Z; row++) __lanewise_get(&__storage->counters[row][rank], 1);
    __lanewise_put(ranks);
  }
  template <class Key, int N, class Extractor, class Sums>
  void RankKeys(Key (&keys)[N], int (&ranks)[N], Extractor digits, Sums &sums) {
    RankKeys(keys, ranks, digits);
    for (int row = 0; row + 1 < __rows && __lanewise_thread_rank() * BINS_TRACKED_PER_THREAD < 1 << Bits; row++)
      __lanewise_get(&__storage->counters[row][0], 1);
    __lanewise_put(sums);
  }
};

} // namespace cub
#pragma lanewise end

#pragma lanewise when UnsignedBits TwiddleIn TwiddleOut
namespace cub {
template <class T> struct Traits {
  typedef std::conditional_t<sizeof(T) <= 2, std::conditional_t<sizeof(T) == 1, uint8_t, uint16_t>,
                             std::conditional_t<sizeof(T) == 4, uint32_t, unsigned long long>> UnsignedBits;
  static UnsignedBits TwiddleIn(UnsignedBits key);
  static UnsignedBits TwiddleOut(UnsignedBits key);
};
template <class T> using NumericTraits = Traits<T>;
} // namespace cub
#pragma lanewise end

#pragma lanewise when BlockRunLengthDecode
namespace cub {

// Decoding may read any run.
template <class T, int X, int Runs, int Items, class Offset = unsigned, int Y = 1, int Z = 1>
struct BlockRunLengthDecode {
  using __Scan = BlockScan<Offset, X, BLOCK_SCAN_RAKING_MEMOIZE, Y, Z>;
  union TempStorage {
    typename __Scan::TempStorage scan;
    struct {
      T values[X * Y * Z][Runs];
      Offset offsets[X * Y * Z][Runs];
    } runs;
  };
  TempStorage *__storage;
  static TempStorage &__own() {
    __shared__ TempStorage private_storage;
    return private_storage;
  }
  template <class Given>
  BlockRunLengthDecode(TempStorage &storage, T (&values)[Runs], Given (&offsets)[Runs]) : __storage(&storage) {
    __fill(values, offsets);
  }
  template <class Length, class Total>
  BlockRunLengthDecode(TempStorage &storage, T (&values)[Runs], Length (&lengths)[Runs], Total &total)
      : __storage(&storage) {
    Offset offset, sum;
    __Scan(storage.scan).ExclusiveSum(Offset(lengths[0]), offset, sum);
    total = sum;
    __syncthreads();
    __fill(values, lengths);
  }
  template <class Given>
  BlockRunLengthDecode(T (&values)[Runs], Given (&offsets)[Runs]) : BlockRunLengthDecode(__own(), values, offsets) {}
  template <class Length, class Total>
  BlockRunLengthDecode(T (&values)[Runs], Length (&lengths)[Runs], Total &total)
      : BlockRunLengthDecode(__own(), values, lengths, total) {}
  template <class Given> void __fill(T (&values)[Runs], Given (&given)[Runs]) {
    unsigned rank = __lanewise_thread_rank();
    __lanewise_get(values, Runs);
    __lanewise_get(given, Runs);
    if (rank < X * Y * Z) __lanewise_put(__storage->runs.values[rank]), __lanewise_put(__storage->runs.offsets[rank]);
    __syncthreads();
  }
  void RunLengthDecode(T (&items)[Items], Offset = 0) {
    __lanewise_get(&__storage->runs, 1);
    __lanewise_put(items);
  }
  template <class Within> void RunLengthDecode(T (&items)[Items], Within (&offsets)[Items], Offset = 0) {
    RunLengthDecode(items);
    __lanewise_put(offsets);
  }
};

} // namespace cub
#pragma lanewise end
