
// The parts of CUB from which projects build collectives of their own.

#pragma lanewise when ShuffleUp ShuffleDown WarpMask RowMajorTid Log2 PowerOfTwo Uninitialized BlockRakingLayout
namespace cub {

template <int N> struct PowerOfTwo { static constexpr bool VALUE = (N & (N - 1)) == 0; };
// Rounded up.
template <int N> struct Log2 { static constexpr int VALUE = 1 + Log2<(N + 1) / 2>::VALUE; };
template <> struct Log2<1> { static constexpr int VALUE = 0; };

int RowMajorTid(int x, int y, int z) {
  return threadIdx.x + (y > 1 ? x * threadIdx.y : 0) + (z > 1 ? x * y * threadIdx.z : 0);
}

template <int Lanes> __lanewise_lanes WarpMask(unsigned group) {
  if (Lanes == warpSize) return LANEWISE_ALL_LANES;
  return ((1UL << Lanes) - 1) << (PowerOfTwo<Lanes>::VALUE ? group * Lanes : 0);
}

// A lane whose source lies past `first` or `last` keeps its own value.
template <int Lanes, class T> T ShuffleUp(T value, int distance, int first, __lanewise_lanes lanes) {
  T other = __lanewise_shuffle_up(lanes, value, distance, Lanes);
  return (int)(__lanewise_lane_id() % Lanes) - distance >= first ? other : value;
}
template <int Lanes, class T> T ShuffleDown(T value, int distance, int last, __lanewise_lanes lanes) {
  T other = __lanewise_shuffle_down(lanes, value, distance, Lanes);
  return (int)(__lanewise_lane_id() % Lanes) + distance <= last ? other : value;
}

template <class T> struct alignas(T) Uninitialized {
  unsigned char __bytes[sizeof(T)];
  T &Alias() { return *(T *)__bytes; }
};

// An element for each thread, in runs that one warp's lanes then go through. Runs of an even length past 2 are padded.
template <class T, int Threads, int = 0> struct BlockRakingLayout {
  static constexpr int SHARED_ELEMENTS = Threads, MAX_RAKING_THREADS = Threads < warpSize ? Threads : warpSize;
  static constexpr int SEGMENT_LENGTH = (Threads - 1) / MAX_RAKING_THREADS + 1;
  static constexpr int RAKING_THREADS = (Threads - 1) / SEGMENT_LENGTH + 1;
  static constexpr int USE_SEGMENT_PADDING = SEGMENT_LENGTH > 2 && SEGMENT_LENGTH % 2 == 0;
  static constexpr int __pitch = SEGMENT_LENGTH + USE_SEGMENT_PADDING, GRID_ELEMENTS = RAKING_THREADS * __pitch;
  static constexpr bool UNGUARDED = Threads % RAKING_THREADS == 0;
  struct alignas(16) TempStorage { T __elements[GRID_ELEMENTS]; };
  static T *RakingPtr(TempStorage &storage, unsigned run) { return storage.__elements + run * __pitch; }
  static T *PlacementPtr(TempStorage &storage, unsigned thread) {
    return storage.__elements + thread + thread / SEGMENT_LENGTH * USE_SEGMENT_PADDING;
  }
};

} // namespace cub
#pragma lanewise end
