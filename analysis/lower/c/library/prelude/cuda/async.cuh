
// Asynchronous copies, barriers and pipelines in their C++ forms. Like the real ones, they are made of PTX.

#pragma lanewise when __pipeline_*
void __pipeline_memcpy_async(void *to, const void *from, size_t bytes, size_t zeros = 0) {
  unsigned read = bytes - zeros;
  if (bytes == 16) asm("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"l"(to), "l"(from), "r"(read));
  else if (bytes == 8) asm("cp.async.ca.shared.global [%0], [%1], 8, %2;" ::"l"(to), "l"(from), "r"(read));
  else asm("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"l"(to), "l"(from), "r"(read));
}
void __pipeline_commit() { asm("cp.async.commit_group;"); }
void __pipeline_wait_prior(size_t pending) { asm("cp.async.wait_group %0;" ::"r"((int)pending)); }
void __pipeline_arrive_on(void *barrier) { asm("cp.async.mbarrier.arrive.shared.b64 [%0];" ::"l"(barrier)); }
#pragma lanewise end

#pragma lanewise when __mbarrier_*
typedef unsigned long __mbarrier_t, __mbarrier_token_t;
void __mbarrier_init(void *barrier, unsigned count) { asm("mbarrier.init.b64 [%0], %1;" ::"l"(barrier), "r"(count)); }
void __mbarrier_inval(void *barrier) { asm("mbarrier.inval.b64 [%0];" ::"l"(barrier)); }
__mbarrier_token_t __mbarrier_arrive(void *barrier, unsigned count = 1) {
  asm("mbarrier.arrive.b64 _, [%0], %1;" ::"l"(barrier), "r"(count));
  return __lanewise_hardware_state<unsigned long>();
}
void __mbarrier_expect(void *barrier, unsigned bytes) {
  asm("mbarrier.expect_tx.b64 [%0], %1;" ::"l"(barrier), "r"(bytes));
}
bool __mbarrier_test_wait(const void *barrier, ...) {
  unsigned passed;
  asm("mbarrier.test_wait.b64 p, [%1], 0; selp.u32 %0, 1, 0, p;" : "=r"(passed) : "l"(barrier));
  return passed;
}
bool __mbarrier_test_wait_parity(const void *barrier, unsigned parity, ...) {
  unsigned passed;
  asm("mbarrier.test_wait.parity.b64 p, [%1], %2; selp.u32 %0, 1, 0, p;" : "=r"(passed) : "l"(barrier), "r"(parity));
  return passed;
}
bool __mbarrier_try_wait(const void *barrier, ...) { return __mbarrier_test_wait(barrier); }
bool __mbarrier_try_wait_parity(const void *barrier, bool parity, ...) {
  return __mbarrier_test_wait_parity(barrier, parity);
}
#pragma lanewise end

#pragma lanewise when memcpy_async* aligned_size_t pipeline make_pipeline pipeline_* barrier barrier_*
namespace cuda {

template <size_t Alignment> struct aligned_size_t {
  size_t value;
  constexpr aligned_size_t(size_t bytes) : value(bytes) {}
  constexpr operator size_t() const { return value; }
};

// Only one of a block's scope, with nothing to run at the end of a phase, is an mbarrier.
template <thread_scope Scope, class Completion = void> struct barrier {
  typedef unsigned long arrival_token;
  static constexpr bool __is_plain = Scope == thread_scope_block && std::is_void_v<Completion>;
  unsigned long __state;
  arrival_token arrive(long count = 1) {
    if (__is_plain) return __mbarrier_arrive(&__state, count);
    __lanewise_partial_barrier();
    return 0;
  }
  void wait(arrival_token token) const {
    if (__is_plain) asm("mbarrier.try_wait.b64 p, [%0], 0; @!p bra again;" ::"l"(&__state));
  }
  void wait_parity(bool parity) const {
    if (__is_plain) asm("mbarrier.try_wait.parity.b64 p, [%0], %1; @!p bra again;" ::"l"(&__state), "r"((int)parity));
  }
  void arrive_and_wait() { wait(arrive()); }
  void arrive_and_drop() { __lanewise_partial_barrier(); }
  void __track_copies() {
    if (__is_plain) __pipeline_arrive_on(&__state);
  }
};
template <thread_scope Scope> void init(barrier<Scope> *object, long count) {
  if (barrier<Scope>::__is_plain) __mbarrier_init(&object->__state, count);
  else __lanewise_fill(&object->__state, 0, sizeof(object->__state));
}

enum class pipeline_role { producer, consumer };
struct __lanewise_stage { barrier<thread_scope_block> produced, consumed; };
template <thread_scope Scope, unsigned char Stages> struct pipeline_shared_state {
  static constexpr unsigned __count = Stages;
  __lanewise_stage __stages[Stages];
  unsigned __references;
};

template <thread_scope Scope> struct pipeline {
  __lanewise_stage *__stages;
  int __count, __head, __tail;
  bool __consumed_parity, __produced_parity;
  void producer_acquire() { __stages[__head].consumed.wait_parity(__consumed_parity); }
  void producer_commit() {
    __stages[__head].produced.__track_copies();
    __stages[__head].produced.arrive();
    if (++__head == __count) __head = 0, __consumed_parity = !__consumed_parity;
  }
  void consumer_wait() { __stages[__tail].produced.wait_parity(__produced_parity); }
  void consumer_release() {
    __stages[__tail].consumed.arrive();
    if (++__tail == __count) __tail = 0, __produced_parity = !__produced_parity;
  }
  bool quit() { return false; }
  void __track_copies() {}
};
template <> struct pipeline<thread_scope_thread> {
  int __pending;
  void producer_acquire() {}
  void producer_commit() { __pipeline_commit(), __pending++; }
  void consumer_wait() { __pipeline_wait_prior(__pending ? --__pending : 0); }
  void consumer_release() {}
  bool quit() { return true; }
  void __track_copies() {}
};

pipeline<thread_scope_thread> make_pipeline() { return pipeline<thread_scope_thread>{}; }
template <class Group, class State>
pipeline<thread_scope_block> __make_pipeline(const Group &group, State *state, long producers, long consumers) {
  for (int i = 0; i < State::__count && group.thread_rank() == 0; i++)
    init(&state->__stages[i].produced, producers), init(&state->__stages[i].consumed, consumers);
  group.sync();
  return pipeline<thread_scope_block>{state->__stages, State::__count, 0, 0, true, false};
}
template <class Group, class State> pipeline<thread_scope_block> make_pipeline(const Group &group, State *state) {
  return __make_pipeline(group, state, group.size(), group.size());
}
template <class Group, class State>
pipeline<thread_scope_block> make_pipeline(const Group &group, State *state, size_t producers) {
  return __make_pipeline(group, state, producers, group.size() - producers);
}
// The library counts the producers at run time.
template <class Group, class State>
pipeline<thread_scope_block> make_pipeline(const Group &group, State *state, pipeline_role role) {
  return make_pipeline(group, state, __lanewise_block_result<size_t>());
}
template <unsigned char Pending> void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &stages) {
  __pipeline_wait_prior(stages.__pending = Pending);
}
template <class Barrier> void pipeline_producer_commit(pipeline<thread_scope_thread> &stages, Barrier &barrier) {
  barrier.__track_copies();
}

template <class Size, class Sync> void memcpy_async(void *to, const void *from, Size bytes, Sync &sync) {
  __lanewise_async_copy(to, from, (size_t)bytes);
  sync.__track_copies();
}
template <size_t Alignment, class Sync>
void memcpy_async(void *to, const void *from, aligned_size_t<Alignment> bytes, Sync &sync) {
  if (bytes.value == Alignment && Alignment >= 4 && Alignment <= 16) __pipeline_memcpy_async(to, from, Alignment);
  else __lanewise_async_copy(to, from, bytes.value);
  sync.__track_copies();
}
template <class Group, class T, class Size, class Sync>
void memcpy_async(const Group &group, T *to, const void *from, Size bytes, Sync &sync) {
  __lanewise_copy_together(group, to, from, (size_t)bytes);
  sync.__track_copies();
}

namespace device {
template <class Barrier> unsigned long *barrier_native_handle(Barrier &barrier) { return &barrier.__state; }
template <class Barrier> void barrier_expect_tx(Barrier &barrier, long bytes) { __mbarrier_expect(&barrier, bytes); }
template <class Barrier> unsigned long barrier_arrive_tx(Barrier &barrier, long count, long bytes) {
  __mbarrier_expect(&barrier, bytes);
  return barrier.arrive(count);
}
template <class Barrier> void memcpy_async_tx(void *to, const void *from, size_t bytes, Barrier &barrier) {
  asm("cp.async.bulk.shared::cluster.global [%0], [%1], %2, [%3];" ::"l"(to), "l"(from), "l"(bytes), "l"(&barrier));
}
} // namespace device

} // namespace cuda
#pragma lanewise end

#pragma lanewise when __lanewise_copy_together
template <class T> struct __lanewise_element { static constexpr size_t size = sizeof(T); };
template <> struct __lanewise_element<void> { static constexpr size_t size = 1; };
// Each thread of the group copies every element whose number is its rank, counted round the group.
template <class Group, class T>
void __lanewise_copy_together(const Group &group, T *to, const void *from, size_t bytes) {
  constexpr size_t size = __lanewise_element<T>::size;
  for (size_t i = group.thread_rank(); i < bytes / size; i += group.size())
    __lanewise_async_copy((char *)to + i * size, (const char *)from + i * size, size);
}
#pragma lanewise end

#pragma lanewise when memcpy_async wait_prior
namespace cooperative_groups {
template <class Group, class T, class Size> void memcpy_async(const Group &group, T *to, const void *from, Size bytes) {
  __lanewise_copy_together(group, to, from, (size_t)bytes);
  __pipeline_commit();
}
template <class Group, class T> void memcpy_async(const Group &group, T *to, size_t room, const T *from, size_t count) {
  memcpy_async(group, to, from, sizeof(T) * (count < room ? count : room));
}
template <unsigned Pending, class Group> void wait_prior(const Group &group) {
  __pipeline_wait_prior(Pending);
  group.sync();
}
template <class Group> void wait(const Group &group) { wait_prior<0>(group); }
} // namespace cooperative_groups
#pragma lanewise end
