
// Shuffles, votes, matches and reductions. The forms without a mask concern the lanes that are there.

#pragma lanewise when __shfl*
#define LANEWISE_SHUFFLE(name, kind) \
  template <class T> T name##_sync(__lanewise_lanes lanes, T value, int selector, int width = warpSize) { \
    return __lanewise_shuffle_##kind(lanes, value, selector, width); \
  } \
  template <class T> T name(T value, int selector, int width = warpSize) { \
    return __lanewise_shuffle_##kind(__lanewise_active_mask(), value, selector, width); \
  }
LANEWISE_SHUFFLE(__shfl, index)
LANEWISE_SHUFFLE(__shfl_up, up)
LANEWISE_SHUFFLE(__shfl_down, down)
LANEWISE_SHUFFLE(__shfl_xor, xor)
#pragma lanewise end

#pragma lanewise when __activemask __ballot* __any __any_sync __all __all_sync __uni_sync __lane_id __lanemask_*
__lanewise_lanes __activemask() { return __lanewise_active_mask(); }
__lanewise_lanes __ballot_sync(__lanewise_lanes lanes, bool vote) { return __lanewise_ballot(lanes, vote); }
int __any_sync(__lanewise_lanes lanes, bool vote) { return __lanewise_ballot(lanes, vote) != 0; }
int __all_sync(__lanewise_lanes lanes, bool vote) { return __lanewise_ballot(lanes, !vote) == 0; }
int __uni_sync(__lanewise_lanes lanes, bool vote) { return __all_sync(lanes, vote) | __all_sync(lanes, !vote); }
__lanewise_lanes __ballot(bool vote) { return __ballot_sync(__activemask(), vote); }
int __any(bool vote) { return __any_sync(__activemask(), vote); }
int __all(bool vote) { return __all_sync(__activemask(), vote); }
unsigned __lane_id() { return __lanewise_lane_id(); }
__lanewise_lanes __lanemask_eq() { return (__lanewise_lanes)1 << __lanewise_lane_id(); }
__lanewise_lanes __lanemask_lt() { return __lanemask_eq() - 1; }
__lanewise_lanes __lanemask_gt() { return ~(__lanemask_lt() | __lanemask_eq()); }
#pragma lanewise end

#pragma lanewise when any all
template <class T> int any(T vote) { return __any(vote); }
template <class T> int all(T vote) { return __all(vote); }
#pragma lanewise end

#pragma lanewise when __match_*
template <class T> __lanewise_lanes __match_any_sync(__lanewise_lanes lanes, T value) {
  return __lanewise_match(lanes, value);
}
template <class T> __lanewise_lanes __match_all_sync(__lanewise_lanes lanes, T value, int *all_agree) {
  bool agree = __lanewise_match(lanes, value) == __lanewise_ballot(lanes, true);
  *all_agree = agree;
  return agree ? lanes : 0;
}
#pragma lanewise end

#pragma lanewise when __reduce_*
#define LANEWISE_REDUCTION(kind) \
  template <class T> T __reduce_##kind##_sync(__lanewise_lanes lanes, T value) { \
    return __lanewise_reduce_##kind(lanes, value); \
  }
LANEWISE_REDUCTION(add)
LANEWISE_REDUCTION(min)
LANEWISE_REDUCTION(max)
LANEWISE_REDUCTION(and)
LANEWISE_REDUCTION(or)
LANEWISE_REDUCTION(xor)
#pragma lanewise end
