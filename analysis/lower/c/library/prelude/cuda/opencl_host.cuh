
// The host's side of OpenCL. A kernel's handle is a pointer to its function, which opencl_hosts.c looks up by name.

#pragma lanewise when clEnqueueNDRangeKernel clSetKernelArg clCreateKernel clCreateBuffer enqueueNDRangeKernel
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

#pragma lanewise when enqueueNDRangeKernel
namespace cl {

#define LANEWISE_CL_OBJECT(Name) \
  struct Name { \
    void *__object; \
    Name(...) {} \
  };
LANEWISE_CL_OBJECT(Context)
LANEWISE_CL_OBJECT(Program)

struct NDRange {
  size_t __sizes[3];
  cl_uint __axes;
  constexpr NDRange() : __sizes{1, 1, 1}, __axes(0) {}
  NDRange(size_t x) : __sizes{x, 1, 1}, __axes(1) {}
  NDRange(size_t x, size_t y) : __sizes{x, y, 1}, __axes(2) {}
  NDRange(size_t x, size_t y, size_t z) : __sizes{x, y, z}, __axes(3) {}
  const size_t *__or_null() const { return __axes ? __sizes : nullptr; }
};
constexpr NDRange NullRange = NDRange();

struct Buffer {
  cl_mem __memory;
  Buffer() : __memory((void *)__lanewise_host_result<long>()) {}
  Buffer(const Context &, cl_mem_flags, size_t bytes, ...) : __memory(__lanewise_allocate(bytes)) {}
};

struct LocalSpaceArg {
  size_t size_;
};
LocalSpaceArg Local(size_t bytes) { return {bytes}; }

struct Kernel {
  cl_kernel __kernel;
  Kernel() : __kernel((void *)__lanewise_host_result<long>()) {}
  Kernel(const Program &, const char *name, ...) : __kernel((void *)name) {}
  cl_int setArg(cl_uint index, size_t bytes, const void *value) const {
    return clSetKernelArg(__kernel, index, bytes, value);
  }
  template <class T> cl_int setArg(cl_uint index, const T &value) const {
    return setArg(index, sizeof(T), std::is_same_v<T, LocalSpaceArg> ? nullptr : &value);
  }
};

struct CommandQueue {
  cl_command_queue __queue;
  CommandQueue(...) {}
  cl_int enqueueWriteBuffer(const Buffer &, ...) const { return __lanewise_host_result<int>(); }
  cl_int enqueueNDRangeKernel(const Kernel &kernel, const NDRange &offset, const NDRange &global,
                              const NDRange &local = NullRange, ...) const {
    return clEnqueueNDRangeKernel(__queue, kernel.__kernel, global.__axes, offset.__or_null(), global.__sizes,
                                  local.__or_null());
  }
};

} // namespace cl
#pragma lanewise end
