
// CUDA and HIP: the position of a thread, and barriers.

struct uint3 {
  unsigned x, y, z;
};

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
  constexpr operator uint3() const { return uint3{x, y, z}; }
};

const uint3 threadIdx = {__lanewise_thread_id(0), __lanewise_thread_id(1), __lanewise_thread_id(2)};
const uint3 blockIdx = {__lanewise_block_id(0), __lanewise_block_id(1), __lanewise_block_id(2)};
const uint3 blockDim = {__lanewise_block_size(0), __lanewise_block_size(1), __lanewise_block_size(2)};
const uint3 gridDim = {__lanewise_grid_size(0), __lanewise_grid_size(1), __lanewise_grid_size(2)};
#ifdef __AMDGCN_WAVEFRONT_SIZE
constexpr int warpSize = __AMDGCN_WAVEFRONT_SIZE;
typedef unsigned long long __lanewise_lanes;
#else
constexpr int warpSize = 32;
typedef unsigned __lanewise_lanes;
#endif

typedef int wchar_t;
typedef unsigned short char16_t;
typedef unsigned char32_t;

// The grammar has no typeid, and a host may take either branch of a test on one.
#define typeid(...) __lanewise_host_result<int>()

void __syncthreads() { __lanewise_sync_block(LANEWISE_ALL_SPACES); }
void __syncwarp(unsigned long lanes = LANEWISE_ALL_LANES) { __lanewise_sync_warp(LANEWISE_ALL_SPACES, lanes); }

#pragma lanewise each __syncthreads_count __syncthreads_and __syncthreads_or
int LANEWISE_NAME(int predicate) {
  __syncthreads();
  return __lanewise_block_result<int>();
}
#pragma lanewise end

#pragma lanewise when __threadfence_block
void __threadfence_block() { asm("membar.cta;"); }
#pragma lanewise end

#pragma lanewise each __threadfence __threadfence_system __sync_synchronize
void LANEWISE_NAME() { asm("membar.gl;"); }
#pragma lanewise end

#pragma lanewise each __nanosleep __brkpt __prof_trigger cudaGraphSetConditional cudaTriggerProgrammaticLaunchCompletion
void LANEWISE_NAME(...) {}
#pragma lanewise end

#pragma lanewise when cudaGridDependencySynchronize
void cudaGridDependencySynchronize() { asm("griddepcontrol.wait;"); }
#pragma lanewise end

#pragma lanewise each clock clock64 wall_clock64 __smid
long LANEWISE_NAME() { return __lanewise_hardware_state<long>(); }
#pragma lanewise end

// The names that many libraries' headers give to these types. No header is found for them, or its own would win.
#pragma lanewise when int32 uint32 int64 uint64
typedef int32_t int32;
typedef uint32_t uint32;
typedef int64_t int64;
typedef uint64_t uint64;
#pragma lanewise end

#pragma lanewise when u_char u_short u_int u_long u_int8_t u_int16_t u_int32_t u_int64_t
typedef uint8_t u_char, u_int8_t;
typedef uint16_t u_short, u_int16_t;
typedef uint32_t u_int, u_int32_t;
typedef uint64_t u_long, u_int64_t;
#pragma lanewise end

#pragma lanewise when clock_t
typedef long clock_t;
#pragma lanewise end
