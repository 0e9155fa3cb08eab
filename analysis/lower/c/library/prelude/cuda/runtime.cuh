
// The host's side. A call that is not declared may change any variable passed to it, so the common ones are declared
// here with what they do change. Every call is taken to succeed.

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
#define CUDARTAPI
#define __CUDA_ALIGN__(bytes) __align__(bytes)
#define CUDART_CB
#define CUDART_INF_F INFINITY
#define CUDART_INF HUGE_VAL
#define CUDART_NAN_F NAN
#define CUDART_PI_F 3.141592654f
#define CUDART_PI M_PI

#pragma lanewise when cudaError* cudaSuccess hipError_t hipSuccess
enum cudaError { cudaSuccess, hipSuccess = 0 };
typedef cudaError cudaError_t, hipError_t;
#pragma lanewise end

#pragma lanewise when cudaGraphConditionalHandle
typedef unsigned long long cudaGraphConditionalHandle;
#pragma lanewise end

#pragma lanewise each cudaStream_t cudaEvent_t hipStream_t hipEvent_t cudaArray_t hipArray_t
typedef void *LANEWISE_NAME;
#pragma lanewise end

#pragma lanewise when cudaLaunchConfig_t cudaLaunchAttribute*
enum cudaLaunchAttributeID {
  cudaLaunchAttributeIgnore,
  cudaLaunchAttributeAccessPolicyWindow,
  cudaLaunchAttributeCooperative,
  cudaLaunchAttributeSynchronizationPolicy,
  cudaLaunchAttributeClusterDimension,
  cudaLaunchAttributeClusterSchedulingPolicyPreference,
  cudaLaunchAttributeProgrammaticStreamSerialization,
  cudaLaunchAttributeProgrammaticEvent,
  cudaLaunchAttributePriority,
  cudaLaunchAttributePreferredClusterDimension = 11
};
struct cudaLaunchAttributeValue {
  struct { unsigned x, y, z; } clusterDim, preferredClusterDim;
  int programmaticStreamSerializationAllowed, cooperative, priority, syncPolicy, clusterSchedulingPolicyPreference;
};
struct cudaLaunchAttribute {
  cudaLaunchAttributeID id;
  cudaLaunchAttributeValue val;
};
#define LANEWISE_ATTRIBUTE_AT(i, name, member) numAttrs > i && attrs[i].id == name ? attrs[i].val.member
#define LANEWISE_ATTRIBUTE(name, member, otherwise) \
  (LANEWISE_ATTRIBUTE_AT(0, name, member) : LANEWISE_ATTRIBUTE_AT(1, name, member) : \
   LANEWISE_ATTRIBUTE_AT(2, name, member) : numAttrs > 3 ? __lanewise_host_result<unsigned>() : otherwise)
struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  void *stream;
  cudaLaunchAttribute *attrs;
  unsigned numAttrs;
};
// The cluster's x, y and z, and whether it may start early.
unsigned __lanewise_launch_attribute(const cudaLaunchConfig_t &config, int which) {
  const cudaLaunchAttribute *attrs = config.attrs;
  unsigned numAttrs = config.numAttrs;
  if (which == 0) return LANEWISE_ATTRIBUTE(cudaLaunchAttributeClusterDimension, clusterDim.x, 1);
  if (which == 1) return LANEWISE_ATTRIBUTE(cudaLaunchAttributeClusterDimension, clusterDim.y, 1);
  if (which == 2) return LANEWISE_ATTRIBUTE(cudaLaunchAttributeClusterDimension, clusterDim.z, 1);
  return LANEWISE_ATTRIBUTE(cudaLaunchAttributeProgrammaticStreamSerialization, programmaticStreamSerializationAllowed, 0);
}
#pragma lanewise end

#pragma lanewise when cudaExtent cudaPitchedPtr make_cudaExtent
struct cudaExtent { size_t width, height, depth; };
struct cudaPitchedPtr {
  void *ptr;
  size_t pitch, xsize, ysize;
};
cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) { return cudaExtent{width, height, depth}; }
#pragma lanewise end

#pragma lanewise each exit _Exit quick_exit abort
__attribute__((noreturn)) void LANEWISE_NAME(...) { __lanewise_trap(); }
LANEWISE_ALSO_IN_STD
#pragma lanewise end

#pragma lanewise each terminate unreachable
namespace std {
__attribute__((noreturn)) void LANEWISE_NAME() { __lanewise_trap(); }
}
#pragma lanewise end

#pragma lanewise when malloc calloc
void *malloc(size_t bytes) { return __lanewise_allocate(bytes); }
void *calloc(size_t count, size_t size) { return __lanewise_allocate(count * size); }
#pragma lanewise end

#pragma lanewise each fprintf puts fputs putchar fflush free srand
int LANEWISE_NAME(...) { return 0; }
LANEWISE_ALSO_IN_STD
#pragma lanewise end

#pragma lanewise each rand atoi atol strcmp strlen
int LANEWISE_NAME(...) { return __lanewise_host_result<int>(); }
LANEWISE_ALSO_IN_STD
#pragma lanewise end

#pragma lanewise each cudaMalloc cudaMallocManaged cudaMallocAsync cudaMallocFromPoolAsync cudaMallocHost \
    cudaHostAlloc hipMalloc hipMallocManaged hipMallocAsync hipHostMalloc hipHostAlloc
template <class T> cudaError_t LANEWISE_NAME(T **pointer, size_t bytes, ...) {
  *pointer = (T *)__lanewise_allocate(bytes);
  return cudaSuccess;
}
#pragma lanewise end

// The driver chooses the pitch, so that every row is aligned as an allocation is.
#pragma lanewise each cudaMallocPitch hipMallocPitch
template <class T> cudaError_t LANEWISE_NAME(T **pointer, size_t *pitch, size_t width, size_t height) {
  *pitch = __lanewise_host_result<size_t>() * 256;
  __lanewise_assume(*pitch >= width);
  *pointer = (T *)__lanewise_allocate(*pitch * height);
  return cudaSuccess;
}
#pragma lanewise end

// These write through their first argument.
#pragma lanewise each cudaMemcpy cudaMemcpyAsync cudaMemcpy2D cudaMemcpy2DAsync cudaMemcpyFromSymbol* cudaMemset \
    cudaMemsetAsync cudaMemset2D cudaGetDevice cudaGetDeviceCount cudaGetDeviceProperties cudaDeviceGetAttribute \
    cudaEventCreate* cudaEventElapsedTime cudaStreamCreate* cudaOccupancyMaxActiveBlocksPerMultiprocessor \
    cudaHostGetDevicePointer cudaGetSymbolAddress cudaMallocArray cudaMalloc3DArray cudaCreateTextureObject \
    hipMemcpy hipMemcpyAsync hipMemcpy2D hipMemset hipMemsetAsync hipGetDevice hipGetDeviceCount \
    hipGetDeviceProperties hipDeviceGetAttribute hipEventCreate* hipEventElapsedTime hipStreamCreate* \
    hipOccupancyMaxActiveBlocksPerMultiprocessor
cudaError_t LANEWISE_NAME(void *result, ...) {
  __lanewise_host_write(result);
  return cudaSuccess;
}
#pragma lanewise end

// No launch overlaps the one before it across these.
#pragma lanewise each cudaFree cudaFreeHost cudaFreeAsync cudaDeviceSynchronize cudaThreadSynchronize \
    cudaDeviceReset cudaStreamSynchronize cudaStreamWaitEvent cudaEventRecord cudaEventSynchronize \
    cudaMemcpyToSymbol* cudaMemcpyToArray cudaMemcpy2DToArray
cudaError_t LANEWISE_NAME(...) {
  asm("griddepcontrol.wait;");
  return cudaSuccess;
}
#pragma lanewise end

#pragma lanewise each cudaSetDevice cudaGetLastError cudaPeekAtLastError cudaStreamDestroy cudaEventDestroy \
    cudaFuncSetAttribute cudaFuncSetCacheConfig cudaMemPrefetchAsync cudaMemAdvise cudaBindTexture* \
    cudaUnbindTexture hipFree hipHostFree hipFreeAsync hipDeviceSynchronize hipSetDevice hipGetLastError \
    hipPeekAtLastError hipStreamSynchronize hipStreamDestroy hipEventRecord hipEventSynchronize hipEventDestroy \
    hipFuncSetAttribute hipMemcpyToSymbol*
cudaError_t LANEWISE_NAME(...) { return cudaSuccess; }
#pragma lanewise end

#pragma lanewise each cudaGetErrorString cudaGetErrorName hipGetErrorString hipGetErrorName
const char *LANEWISE_NAME(...) { return ""; }
#pragma lanewise end
