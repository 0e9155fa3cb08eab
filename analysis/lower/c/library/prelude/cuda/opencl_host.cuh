
// The host's side of OpenCL. A kernel's handle is a pointer to its function, which opencl_hosts.c looks up by name.

#pragma lanewise when clEnqueueNDRangeKernel clSetKernelArg clCreateKernel clCreateBuffer
#define CL_SUCCESS 0
#define CL_FALSE 0
#define CL_TRUE 1
typedef signed char cl_char;
typedef unsigned char cl_uchar;
typedef short cl_short;
typedef unsigned short cl_ushort;
typedef int cl_int;
typedef unsigned cl_uint, cl_bool;
typedef long cl_long;
typedef unsigned long cl_ulong, cl_mem_flags;
typedef float cl_float;
typedef double cl_double;
typedef void *cl_platform_id, *cl_device_id, *cl_context, *cl_command_queue, *cl_program, *cl_kernel, *cl_mem, *cl_event;

template <class Context, class Flags, class Data, class Status>
cl_mem clCreateBuffer(Context, Flags, size_t bytes, Data, Status status) {
  if constexpr (std::is_same_v<Status, cl_int *>) {
    if (status) *status = CL_SUCCESS;
  }
  return __lanewise_allocate(bytes);
}

// What has been set for one kernel, as cudaLaunchKernel takes it. It fits HOST_ARGUMENT_BYTES.
struct __lanewise_arguments {
  void *addresses[64];
  long values[64][2];
};

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t bytes, const void *value) {
  __lanewise_arguments *set = (__lanewise_arguments *)__lanewise_kernel_arguments(kernel);
  if (index >= 64) return CL_SUCCESS;
  set->addresses[index] = value && bytes <= 16 ? set->values[index] : nullptr;
  if (value && bytes <= 16) __builtin_memcpy(set->values[index], value, bytes);
  return CL_SUCCESS;
}

unsigned __lanewise_group_size(cl_uint axes, cl_uint axis, const size_t *local) {
  return axis >= axes ? 1 : local ? local[axis] : __lanewise_host_result<unsigned>();
}

// A last group that is not whole is left out. An offset shifts every id, so the arguments then say nothing of them.
cl_int clEnqueueNDRangeKernel(cl_command_queue, cl_kernel kernel, cl_uint axes, const size_t *offset,
                              const size_t *global, const size_t *local, ...) {
  dim3 block(__lanewise_group_size(axes, 0, local), __lanewise_group_size(axes, 1, local),
             __lanewise_group_size(axes, 2, local));
  dim3 grid(global[0] / block.x, axes > 1 ? global[1] / block.y : 1, axes > 2 ? global[2] / block.z : 1);
  void **addresses = ((__lanewise_arguments *)__lanewise_kernel_arguments(kernel))->addresses;
  cudaLaunchKernel(kernel, grid, block, offset ? nullptr : addresses, 0, 0);
  return CL_SUCCESS;
}
#pragma lanewise end
