
// Asynchronous copies. A copy is taken to happen where it is issued, so a read that forgets to wait is not found, and a
// kernel that has one is never proved free of races.

#pragma lanewise when __pipeline_*
void __lanewise_async_copy_4(void *to, const void *from);
void __lanewise_async_copy_8(void *to, const void *from);
void __lanewise_async_copy_16(void *to, const void *from);
void __pipeline_memcpy_async(void *to, const void *from, size_t bytes, size_t zeros = 0) {
  if (zeros) {
    // Of the bytes that are read, the last one says whether all are in bounds.
    if (zeros < bytes) __lanewise_async_read((const char *)from + (bytes - zeros - 1), 1);
    __lanewise_write(to, bytes);
  } else if (bytes == 16) {
    __lanewise_async_copy_16(to, from);
  } else if (bytes == 8) {
    __lanewise_async_copy_8(to, from);
  } else {
    __lanewise_async_copy_4(to, from);
  }
}
void __pipeline_commit() {}
void __pipeline_wait_prior(size_t pending) {}
#pragma lanewise end

#pragma lanewise when memcpy_async aligned_size_t pipeline make_pipeline pipeline_* barrier
namespace cuda {

template <size_t Alignment> struct aligned_size_t {
  size_t value;
  constexpr aligned_size_t(size_t bytes) : value(bytes) {}
  constexpr operator size_t() const { return value; }
};

enum class pipeline_role { producer, consumer };
template <thread_scope Scope, unsigned char Stages> struct pipeline_shared_state {
  static constexpr unsigned __stages = Stages;
  unsigned long words[2 * Stages + 1];
};

// Waiting for a stage orders only what the group did before it committed that stage, and acquiring one only what it did
// before it released the stage. Which accesses those are is not followed.
template <thread_scope Scope> struct pipeline {
  cooperative_groups::thread_group __group;
  unsigned __unused_stages;
  void __wait() {
    if (Scope != thread_scope_thread) __group.__sync(LANEWISE_PERHAPS);
  }
  void producer_acquire() {
    if (Scope == thread_scope_thread) return;
    if (__unused_stages) __unused_stages--;
    else __wait();
  }
  void producer_commit() {}
  void consumer_wait() { __wait(); }
  void consumer_release() {}
  bool quit() { return false; }
};
pipeline<thread_scope_thread> make_pipeline() { return pipeline<thread_scope_thread>{}; }
template <class Group, class State> pipeline<thread_scope_block> make_pipeline(const Group &group, State *state) {
  group.sync();
  return pipeline<thread_scope_block>{group, State::__stages};
}
template <class Group, class State, class Role>
pipeline<thread_scope_block> make_pipeline(const Group &group, State *state, Role) {
  __lanewise_partial_barrier();
  return pipeline<thread_scope_block>{cooperative_groups::this_thread(), State::__stages};
}
template <unsigned char Pending, class Pipeline> void pipeline_consumer_wait_prior(Pipeline &stages) {}

template <thread_scope Scope, class Completion = void> struct barrier {
  typedef unsigned long arrival_token;
  unsigned long __state;
  void arrive_and_wait() {
    __lanewise_read(&__state, sizeof(__state));
    if (Scope == thread_scope_block && std::is_void_v<Completion>) __syncthreads();
    else __lanewise_partial_barrier();
  }
  arrival_token arrive(long count = 1) {
    __lanewise_partial_barrier();
    return 0;
  }
  void wait(arrival_token token) { __lanewise_partial_barrier(); }
  void arrive_and_drop() { __lanewise_partial_barrier(); }
};
template <thread_scope Scope> void init(barrier<Scope> *object, long count) {
  __lanewise_fill(&object->__state, 0, sizeof(object->__state));
  if (count != __lanewise_block_threads()) __lanewise_partial_barrier();
}

template <class Size, class Sync> void memcpy_async(void *to, const void *from, Size bytes, Sync &sync) {
  __lanewise_async_copy(to, from, (size_t)bytes);
}
template <size_t Alignment, class Sync>
void memcpy_async(void *to, const void *from, aligned_size_t<Alignment> bytes, Sync &sync) {
  if (bytes.value == Alignment && Alignment >= 4 && Alignment <= 16) __pipeline_memcpy_async(to, from, Alignment);
  else __lanewise_async_copy(to, from, bytes.value);
}
template <class Group, class T, class Size, class Sync>
void memcpy_async(const Group &group, T *to, const void *from, Size bytes, Sync &sync) {
  __lanewise_copy_together(group, to, from, (size_t)bytes);
}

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

#pragma lanewise when memcpy_async
namespace cooperative_groups {
template <class Group, class T, class Size> void memcpy_async(const Group &group, T *to, const void *from, Size bytes) {
  __lanewise_copy_together(group, to, from, (size_t)bytes);
}
template <class Group, class T> void memcpy_async(const Group &group, T *to, size_t room, const T *from, size_t count) {
  __lanewise_copy_together(group, to, from, sizeof(T) * (count < room ? count : room));
}
template <class Group> void wait(const Group &group) { group.sync(); }
template <unsigned Pending, class Group> void wait_prior(const Group &group) { group.sync(); }
} // namespace cooperative_groups
#pragma lanewise end

#pragma lanewise when CUtensorMap
struct alignas(64) CUtensorMap { unsigned long opaque[16]; };
#pragma lanewise end

#pragma lanewise each cp_async_bulk* memcpy_async_tx
namespace cuda::device::experimental {
void LANEWISE_NAME(...) { __lanewise_tensor_memory(); }
} // namespace cuda::device::experimental
namespace cuda::ptx {
using device::experimental::LANEWISE_NAME;
} // namespace cuda::ptx
#pragma lanewise end
