#include "grammar/preprocess/toolkit.h"

#include <string.h>

// Whether the first `length` bytes of `name` are among `words`, each of which has a space on either side.
static bool is_listed(const char *words, const char *name, size_t length) {
  for (const char *at = words; at[1]; at = strchr(at + 1, ' ')) {
    if (strncmp(at + 1, name, length) == 0 && at[1 + length] == ' ' && !memchr(name, ' ', length)) return true;
  }
  return false;
}

static bool is_header_among(const char *stems, const char *name) {
  const char *dot = strrchr(name, '.');
  return dot && (!strcmp(dot, ".h") || !strcmp(dot, ".hpp")) && is_listed(stems, name, (size_t)(dot - name));
}

static bool is_under(const char *folders, const char *name) {
  const char *slash = strchr(name, '/');
  return slash && is_listed(folders, name, (size_t)(slash - name));
}

bool header_is_of_toolkit(const char *name) {
  static const char headers[] =
      " cuda cuda_runtime cuda_runtime_api cuda_device_runtime_api cuda_fp16 cuda_bf16 cuda_fp8 cuda_fp6 cuda_fp4"
      " cuda_pipeline cuda_pipeline_primitives cuda_awbarrier cuda_awbarrier_primitives cuda_profiler_api"
      " cuda_texture_types cuda_surface_types cuda_gl_interop cudaTypedefs cooperative_groups mma builtin_types"
      " vector_types vector_functions device_functions device_types device_launch_parameters device_atomic_functions"
      " driver_types driver_functions host_defines math_constants math_functions texture_types surface_types"
      " texture_fetch_functions sm_20_intrinsics sm_30_intrinsics sm_32_intrinsics sm_60_atomic_functions"
      " sm_61_intrinsics cuComplex cublas cublas_v2 cublasLt cudnn cufft cufftXt curand curand_kernel cusparse"
      " cusolverDn nccl nvrtc nvml opencl opencl-c ";
  static const char folders[] = " cub thrust cooperative_groups crt nv nvtx3 hip hipcub hiprand rocprim"
                                " rocwmma CL OpenCL ATen c10 torch pybind11 ";
  return is_header_among(headers, name) || is_under(folders, name) || (is_under(" cuda ", name) && !strchr(name, '.'));
}

bool header_is_standard(const char *name) {
  static const char headers[] =
      " assert complex ctype errno fenv float inttypes limits locale math setjmp signal stdalign stdarg stdatomic"
      " stdbool stddef stdint stdio stdlib string strings time wchar malloc memory alloca dirent dlfcn fcntl getopt"
      " pthread unistd windows omp mpi immintrin Python ";
  return !strchr(name, '.') || is_header_among(headers, name) || is_under(" sys bits linux boost ", name);
}

bool header_holds_gpu_code(const char *name) { return strstr(name, ".cuh") || is_under(" cute cutlass ", name); }
