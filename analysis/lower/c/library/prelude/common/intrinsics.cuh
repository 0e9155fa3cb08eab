// The prelude stands in for each language's headers. It says what a library call does to memory, to barriers and to
// integers, and no more: a function that is only declared is a pure function of its arguments, and the intrinsics below
// are built by intrinsics.c. grammar/preprocess/sections.h explains `#pragma lanewise`.

// `axis` is 0, 1 or 2.
unsigned __lanewise_thread_id(unsigned axis);
unsigned __lanewise_block_id(unsigned axis);
unsigned __lanewise_block_size(unsigned axis);
unsigned __lanewise_grid_size(unsigned axis);
unsigned __lanewise_warp_size();
unsigned __lanewise_lane_id();
unsigned long __lanewise_active_mask();
unsigned __lanewise_cluster_size(unsigned axis);
// The same place in the shared memory of that block of the cluster.
void *__lanewise_peer_pointer(const void *shared, unsigned rank);

// `spaces` has the FENCE flags of analysis/ir/op.h.
#define LANEWISE_ALL_SPACES 7
#define LANEWISE_COLLECTIVES 8
#define LANEWISE_PERHAPS 16
#define LANEWISE_ALL_LANES (~0UL)
void __lanewise_sync_warp(unsigned spaces, unsigned long lanes);
void __lanewise_sync_block(unsigned spaces);
void __lanewise_sync_grid(unsigned spaces);
void __lanewise_fence(int promise = 0); // a FencePromise
void __lanewise_assume(bool condition);
void __lanewise_trap();
void *__lanewise_allocate(long bytes);
void *__lanewise_kernel_arguments(void *handle);
void *__lanewise_extent(long bytes, void *start); // returns `start`, whose size is known from then on
void __lanewise_upload(void *to, const void *descriptors, size_t bytes);
void __lanewise_define(long measure, long value); // that call of a pure function gives `value` from then on

// Accesses that the library cuts into requests as it likes: they have a footprint, but no cost.
void __lanewise_copy(void *to, const void *from, long bytes);
void __lanewise_fill(void *to, unsigned char byte, long bytes);
void __lanewise_read(const volatile void *from, long bytes);
void __lanewise_write(volatile void *to, long bytes);
// The same, for a texel; for a copy that a barrier with LANEWISE_COLLECTIVES completes; and for one that is pending.
void __lanewise_image_copy(void *to, const void *from, long bytes);
void __lanewise_image_read(const void *from, long bytes);
void __lanewise_collective_copy(void *to, const void *from, long bytes);
void __lanewise_async_copy(void *to, const void *from, long bytes);
// These need 16 bytes' alignment, or their size's if that is less. The read is a collective one.
void __lanewise_matrix_read(const void *from, long bytes);
void __lanewise_matrix_write(void *to, long bytes);
// All those take a constant number of bytes. Where this is true, they go in a loop.
bool __lanewise_varies(long bytes);
bool __lanewise_is_private(const void *pointer); // surely

// What is not modelled. A kernel that reaches one of these is incomplete, and says why.
void __lanewise_host_write(void *to);
void __lanewise_partial_barrier();
void __lanewise_cute();
void __lanewise_grid_collective();

unsigned long __lanewise_ballot(unsigned long lanes, bool vote);

#pragma lanewise each __lanewise_min __lanewise_max __lanewise_multiply_high
template <class T> T LANEWISE_NAME(T a, T b);
#pragma lanewise end

#pragma lanewise each __lanewise_popcount __lanewise_leading_zeros __lanewise_reverse_bits __lanewise_floor \
    __lanewise_ceiling __lanewise_square_root
template <class T> T LANEWISE_NAME(T value);
#pragma lanewise end

#pragma lanewise each __lanewise_shuffle_*
template <class T> T LANEWISE_NAME(unsigned long lanes, T value, int selector, int width);
#pragma lanewise end

#pragma lanewise each __lanewise_reduce_*
template <class T> T LANEWISE_NAME(unsigned long lanes, T value);
#pragma lanewise end

#pragma lanewise when __lanewise_match
template <class T> unsigned long __lanewise_match(unsigned long lanes, T value);
#pragma lanewise end

// They return the old value, and are atomic among the threads of `scope`.
#define LANEWISE_THREAD 0
#define LANEWISE_WARP 1
#define LANEWISE_BLOCK 2
#define LANEWISE_GRID 3
#define LANEWISE_CLUSTER 4
#pragma lanewise each __lanewise_atomic_add __lanewise_atomic_subtract __lanewise_atomic_exchange \
    __lanewise_atomic_min __lanewise_atomic_max __lanewise_atomic_and __lanewise_atomic_or __lanewise_atomic_xor \
    __lanewise_atomic_increment __lanewise_atomic_decrement __lanewise_atomic_load
template <class T> T LANEWISE_NAME(const volatile void *place, int scope, T value);
#pragma lanewise end

#pragma lanewise when __lanewise_atomic_compare_exchange
template <class T>
T __lanewise_atomic_compare_exchange(const volatile void *place, int scope, T value, T expected);
#pragma lanewise end

// Values that are not tracked. The threads of a warp, a block or the grid agree on the last three.
#pragma lanewise each __lanewise_texel __lanewise_random __lanewise_hardware_state __lanewise_thread_result \
    __lanewise_warp_result __lanewise_block_result __lanewise_host_result
template <class T> T LANEWISE_NAME();
#pragma lanewise end

#pragma lanewise when __lanewise_thread_rank __lanewise_block_threads __lanewise_block_rank __lanewise_grid_blocks
unsigned __lanewise_thread_rank() {
  return (__lanewise_thread_id(2) * __lanewise_block_size(1) + __lanewise_thread_id(1)) * __lanewise_block_size(0) +
         __lanewise_thread_id(0);
}
unsigned __lanewise_block_threads() {
  return __lanewise_block_size(0) * __lanewise_block_size(1) * __lanewise_block_size(2);
}
unsigned long __lanewise_block_rank() {
  return ((unsigned long)__lanewise_block_id(2) * __lanewise_grid_size(1) + __lanewise_block_id(1)) *
             __lanewise_grid_size(0) + __lanewise_block_id(0);
}
unsigned long __lanewise_grid_blocks() {
  return (unsigned long)__lanewise_grid_size(0) * __lanewise_grid_size(1) * __lanewise_grid_size(2);
}
#pragma lanewise end

// Assigning one moves its bytes in one access, which needs this alignment.
#pragma lanewise when __lanewise_bytes
template <int Size, int Alignment> struct alignas(Alignment) __lanewise_bytes { unsigned char bytes[Size]; };
#pragma lanewise end

// Where a texel of an image or a surface lies. The real layout is the driver's; this one only keeps texels apart.
#pragma lanewise when __lanewise_texel_write __lanewise_texel_read
#define LANEWISE_HAS_TEXEL (byte < 0x400000 && row < 0x10000 && layer < 0x10000)
#define LANEWISE_TEXEL (image + ((long)layer * 0x10000 + row) * 0x400000 + byte)
template <class T> void __lanewise_texel_write(char *image, unsigned byte, unsigned row, unsigned layer, T value) {
  if (LANEWISE_HAS_TEXEL) __lanewise_image_copy(LANEWISE_TEXEL, &value, sizeof(T));
}
template <class T> T __lanewise_texel_read(char *image, unsigned byte, unsigned row, unsigned layer) {
  if (LANEWISE_HAS_TEXEL) __lanewise_image_read(LANEWISE_TEXEL, sizeof(T));
  return __lanewise_texel<T>();
}
#pragma lanewise end
