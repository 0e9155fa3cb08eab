
// What a sub-group or a work-group does together. A sub-group is a warp of the target.

#pragma lanewise when get_sub_group_* get_max_sub_group_size get_num_sub_groups get_enqueued_num_sub_groups
uint get_max_sub_group_size() { return __lanewise_warp_size(); }
uint get_sub_group_local_id() { return __lanewise_thread_rank() % __lanewise_warp_size(); }
uint get_sub_group_id() { return __lanewise_thread_rank() / __lanewise_warp_size(); }
uint get_num_sub_groups() { return (__lanewise_block_threads() + __lanewise_warp_size() - 1) / __lanewise_warp_size(); }
uint get_enqueued_num_sub_groups() { return get_num_sub_groups(); }
// The last sub-group is short if the work-group does not fill it.
uint get_sub_group_size() {
  uint rest = __lanewise_block_threads() % __lanewise_warp_size();
  return rest && get_sub_group_id() + 1 == get_num_sub_groups() ? rest : __lanewise_warp_size();
}
#pragma lanewise end

#pragma lanewise when sub_group_barrier sub_group_any sub_group_all sub_group_elect sub_group_ballot
void sub_group_barrier(uint spaces, int scope = 0) { __lanewise_sync_warp(spaces, __lanewise_active_mask()); }
int sub_group_any(int vote) { return __lanewise_ballot(__lanewise_active_mask(), vote != 0) != 0; }
int sub_group_all(int vote) { return !sub_group_any(!vote); }
int sub_group_elect() { return (__lanewise_active_mask() & ((1UL << __lanewise_lane_id()) - 1)) == 0; }
uint4 sub_group_ballot(int vote) {
  ulong votes = __lanewise_ballot(__lanewise_active_mask(), vote != 0);
  return (uint4)((uint)votes, (uint)(votes >> 32), 0U, 0U);
}
#pragma lanewise end

#define LANEWISE_SHUFFLE(kind) \
  template <class T> T LANEWISE_NAME(T value, uint selector, ...) { \
    return __lanewise_shuffle_##kind(__lanewise_active_mask(), value, selector, __lanewise_warp_size()); \
  }

#pragma lanewise each sub_group_broadcast sub_group_non_uniform_broadcast sub_group_shuffle intel_sub_group_shuffle
LANEWISE_SHUFFLE(index)
#pragma lanewise end

#pragma lanewise each sub_group_shuffle_xor intel_sub_group_shuffle_xor qcom_sub_group_shuffle_xor
LANEWISE_SHUFFLE(xor)
#pragma lanewise end

#pragma lanewise each sub_group_shuffle_up
LANEWISE_SHUFFLE(up)
#pragma lanewise end

#pragma lanewise each sub_group_shuffle_down
LANEWISE_SHUFFLE(down)
#pragma lanewise end

#pragma lanewise each sub_group_reduce_* sub_group_non_uniform_reduce_* sub_group_broadcast_first
template <class T> T LANEWISE_NAME(T value) { return __lanewise_warp_result<T>(); }
#pragma lanewise end

#pragma lanewise each sub_group_scan_* sub_group_clustered_* intel_sub_group_shuffle_up intel_sub_group_shuffle_down
template <class T> T LANEWISE_NAME(T value, ...) { return __lanewise_thread_result<T>(); }
#pragma lanewise end

// Every work-item must reach these, but they order no memory.
#pragma lanewise each work_group_reduce_* work_group_broadcast work_group_any work_group_all
template <class T> T LANEWISE_NAME(T value, ...) {
  __lanewise_sync_block(0);
  return __lanewise_block_result<T>();
}
#pragma lanewise end

#pragma lanewise each work_group_scan_*
template <class T> T LANEWISE_NAME(T value) {
  __lanewise_sync_block(0);
  return __lanewise_thread_result<T>();
}
#pragma lanewise end

// Nothing says which work-item copies which element, so each copy deals them out in its own way, unlike that of the
// code around it. The copy lasts until it is waited for: its event repeats it there. The wait orders nothing else.
#define async_work_group_copy(...) __lanewise_start_copy(__COUNTER__ + 1, __VA_ARGS__)

#pragma lanewise when event_t __lanewise_start_copy wait_group_events
struct event_t {
  char *to;
  const char *from;
  size_t size, count, shift;
  event_t(int none = 0) : to(0), from(0), size(1), count(0), shift(0) {}
  void __copy() const {
    if (count == 0) return;
    for (size_t i = __lanewise_thread_rank(); i < count + shift; i += __lanewise_block_threads()) {
      if (i >= shift) __lanewise_collective_copy(to + (i - shift) * size, from + (i - shift) * size, size);
    }
  }
};
template <class T> event_t __lanewise_start_copy(size_t shift, T *to, const T *from, size_t count, event_t earlier) {
  event_t event;
  event.to = (char *)to;
  event.from = (const char *)from;
  event.size = sizeof(T);
  event.count = count;
  event.shift = shift;
  event.__copy();
  return event;
}
void __lanewise_wait(int count, event_t *events, int known) {
  for (int i = 0; i < count; i++) {
    events[i].__copy();
    events[i].count = 0;
  }
  __lanewise_sync_block(LANEWISE_COLLECTIVES);
  for (int i = count; i < known; i++) events[i].__copy();
}
template <class Events> void wait_group_events(int count, Events &&events) {
  __lanewise_wait(count, events, sizeof(events) / sizeof(event_t));
}
#pragma lanewise end
