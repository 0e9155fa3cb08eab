
// OpenCL C: types, conversions, work-items and barriers.

#define CL_VERSION_1_0 100
#define CL_VERSION_1_1 110
#define CL_VERSION_1_2 120
#define CL_VERSION_2_0 200
#define CL_VERSION_3_0 300
#define cl_khr_fp16 1
#define cl_khr_fp64 1
#define cl_khr_subgroups 1
#define cl_khr_byte_addressable_store 1
#define cl_khr_global_int32_base_atomics 1
#define cl_khr_global_int32_extended_atomics 1
#define cl_khr_local_int32_base_atomics 1
#define cl_khr_local_int32_extended_atomics 1
#define cl_khr_int64_base_atomics 1
#define MAXFLOAT FLT_MAX
#define HALF_MAX 65504.0f
#define HALF_MIN 6.103515625e-5f
#define M_E_F 2.71828183f
#define M_LOG2E_F 1.44269504f
#define M_LN2_F 0.693147181f
#define M_LN10_F 2.30258509f
#define M_PI_F 3.14159265f
#define M_PI_2_F 1.57079633f
#define M_PI_4_F 0.785398163f
#define M_1_PI_F 0.318309886f
#define M_2_PI_F 0.636619772f
#define M_2_SQRTPI_F 1.12837917f
#define M_SQRT2_F 1.41421356f
#define M_SQRT1_2_F 0.707106781f

typedef _Float16 half;
template <class T, int Count> using __lanewise_vector = T __attribute__((ext_vector_type(Count)));

#pragma lanewise each char2 char3 char4 char8 char16
typedef char LANEWISE_NAME __attribute__((ext_vector_type(LANEWISE_WIDTH)));
#pragma lanewise end

#pragma lanewise each uchar2 uchar3 uchar4 uchar8 uchar16
typedef uchar LANEWISE_NAME __attribute__((ext_vector_type(LANEWISE_WIDTH)));
#pragma lanewise end

#pragma lanewise each short2 short3 short4 short8 short16
typedef short LANEWISE_NAME __attribute__((ext_vector_type(LANEWISE_WIDTH)));
#pragma lanewise end

#pragma lanewise each ushort2 ushort3 ushort4 ushort8 ushort16
typedef ushort LANEWISE_NAME __attribute__((ext_vector_type(LANEWISE_WIDTH)));
#pragma lanewise end

#pragma lanewise each int2 int3 int4 int8 int16
typedef int LANEWISE_NAME __attribute__((ext_vector_type(LANEWISE_WIDTH)));
#pragma lanewise end

#pragma lanewise each uint2 uint3 uint4 uint8 uint16
typedef uint LANEWISE_NAME __attribute__((ext_vector_type(LANEWISE_WIDTH)));
#pragma lanewise end

#pragma lanewise each long2 long3 long4 long8 long16
typedef long LANEWISE_NAME __attribute__((ext_vector_type(LANEWISE_WIDTH)));
#pragma lanewise end

#pragma lanewise each ulong2 ulong3 ulong4 ulong8 ulong16
typedef ulong LANEWISE_NAME __attribute__((ext_vector_type(LANEWISE_WIDTH)));
#pragma lanewise end

#pragma lanewise each half2 half3 half4 half8 half16 half32
typedef half LANEWISE_NAME __attribute__((ext_vector_type(LANEWISE_WIDTH)));
#pragma lanewise end

#pragma lanewise each float2 float3 float4 float8 float16 float32
typedef float LANEWISE_NAME __attribute__((ext_vector_type(LANEWISE_WIDTH)));
#pragma lanewise end

#pragma lanewise each double2 double3 double4 double8 double16
typedef double LANEWISE_NAME __attribute__((ext_vector_type(LANEWISE_WIDTH)));
#pragma lanewise end

// A conversion that saturates or rounds is not followed.
#pragma lanewise each convert_char* convert_uchar* convert_short* convert_ushort* convert_int* convert_uint* \
    convert_long* convert_ulong* convert_half* convert_float* convert_double*
#if LANEWISE_HAS_SUFFIX
template <class From> LANEWISE_TYPE LANEWISE_NAME(From);
#elif LANEWISE_WIDTH == 1
template <class From> LANEWISE_TYPE LANEWISE_NAME(From value) { return (LANEWISE_TYPE)value; }
#else
template <class From> LANEWISE_TYPE LANEWISE_NAME(From value) { return __builtin_convertvector(value, LANEWISE_TYPE); }
#endif
#pragma lanewise end

#pragma lanewise each as_char* as_uchar* as_short* as_ushort* as_int* as_uint* as_long* as_ulong* as_half* as_float* \
    as_double*
template <class From> LANEWISE_TYPE LANEWISE_NAME(From value) { return __builtin_bit_cast(LANEWISE_TYPE, value); }
#pragma lanewise end

size_t get_local_id(uint axis) { return __lanewise_thread_id(axis); }
size_t get_group_id(uint axis) { return __lanewise_block_id(axis); }
size_t get_local_size(uint axis) { return __lanewise_block_size(axis); }
size_t get_num_groups(uint axis) { return __lanewise_grid_size(axis); }
size_t get_global_id(uint axis) { return get_group_id(axis) * get_local_size(axis) + get_local_id(axis); }
size_t get_global_size(uint axis) { return get_num_groups(axis) * get_local_size(axis); }

#pragma lanewise when get_global_offset get_enqueued_local_size get_local_linear_id get_global_linear_id get_work_dim
size_t get_global_offset(uint axis) { return 0; }
size_t get_enqueued_local_size(uint axis) { return get_local_size(axis); }
size_t get_local_linear_id() { return __lanewise_thread_rank(); }
size_t get_global_linear_id() {
  return (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
}
uint get_work_dim() { return get_global_size(2) > 1 ? 3 : get_global_size(1) > 1 ? 2 : 1; }
#pragma lanewise end

#define CLK_LOCAL_MEM_FENCE 1
#define CLK_GLOBAL_MEM_FENCE 2
#define CLK_IMAGE_MEM_FENCE 4
typedef uint cl_mem_fence_flags;

// Below the work-group, a scope leaves local memory ordered, and the rest only within that scope.
#pragma lanewise each barrier work_group_barrier
void LANEWISE_NAME(uint spaces, int scope = LANEWISE_BLOCK) {
  if (scope == LANEWISE_WARP) __lanewise_sync_warp(spaces, LANEWISE_ALL_LANES);
  __lanewise_sync_block(scope >= LANEWISE_BLOCK ? spaces : spaces & CLK_LOCAL_MEM_FENCE);
}
#pragma lanewise end

#pragma lanewise each mem_fence read_mem_fence write_mem_fence atomic_work_item_fence
void LANEWISE_NAME(...) { __lanewise_fence(); }
#pragma lanewise end
