// flags: --block 32 --grid 1
// Where the choice of a function or a specialisation rests on what a missing header declares, no verdict is given.
#include "a header that is missing.h"

__device__ int step(int) { return 1; }
__device__ int step(float) { return 0; }

__global__ void argument_of_unknown_type(float *out, Index i) {
  // kernel: complete=false unknown~"which `step` is called, since the type `Index`"
  out[threadIdx.x * step(i)] = 0; // note: not-analysed
}

__device__ int either(Handle) { return 0; }
__device__ int either(long) { return 1; }

__global__ void parameter_of_unknown_type(float *out) {
  // kernel: complete=false unknown~"since the type `Handle`"
  out[threadIdx.x * either(1)] = 0; // note: not-analysed
}

__global__ void nothing_beats_an_exact_match(float *out) { // kernel: complete=true race_free=yes
  out[threadIdx.x * either(1L)] = 0; // store out: stride=4
}

template <class T> struct Step { static constexpr int value = 1; };
template <> struct Step<Element> { static constexpr int value = 0; };

__global__ void unknown_specialisation(float *out) {
  // kernel: complete=false unknown~"which definition `Step<float>` has"
  out[threadIdx.x * Step<float>::value] = 0; // note: not-analysed
}

template <class T> struct Width { static constexpr int value = 1; };
template <> struct Width<float> { static constexpr int value = 0; };

__global__ void unknown_argument(float *out) {
  // kernel: complete=false unknown~"the type `Element`"
  out[threadIdx.x * Width<Element>::value] = 0; // note: not-analysed
}

template <class T, std::enable_if_t<lib::is_fast<T>::value, int> = 0> __device__ int pick(T) { return 0; }
__device__ int pick(...) { return 1; }

__global__ void unknown_trait(float *out) {
  // kernel: complete=false unknown~"`lib` is not declared"
  out[threadIdx.x * pick(1)] = 0; // note: not-analysed
}

template <class T> requires lib::Fast<T> __device__ int constrained(T) { return 0; }
template <class T> __device__ int constrained(T) { return 1; }

__global__ void unknown_concept(float *out) {
  // kernel: complete=false unknown~"`lib` is not declared"
  out[threadIdx.x * constrained(1)] = 0; // note: not-analysed
}

template <class T> __device__ auto probe(T x, int) -> decltype(lib_call(x), 0) { return 0; }
template <class T> __device__ int probe(T, long) { return 1; }

__global__ void unknown_function(float *out) {
  // kernel: complete=false unknown~"`lib_call` is not declared"
  out[threadIdx.x * probe(1, 0)] = 0; // note: not-analysed
}

struct Derived : Missing {};
template <class T> __device__ int member(T *, typename T::tag *) { return 0; }
template <class T> __device__ int member(T *, ...) { return 1; }

__global__ void unknown_base(float *out, Derived *derived) {
  // kernel: complete=false unknown~"`Derived` is only partly known"
  out[threadIdx.x * member(derived, nullptr)] = 0; // note: not-analysed
}

template <class T> __device__ int tagged() {
  if constexpr (requires { T::tag; }) return 0; // note: not-analysed
  return 1;
}

__global__ void unknown_requirement(float *out) {
  // kernel: complete=false unknown~"whether this `requires` holds"
  out[threadIdx.x * tagged<Derived>()] = 0;
}

__device__ int twice(long) { return 0; }
__device__ int twice(short) { return 1; }

__global__ void ambiguous(float *out) {
  // kernel: complete=false unknown~"fit equally well"
  out[threadIdx.x * twice(1)] = 0; // note: not-analysed
}

__device__ int gone(int) = delete;
__device__ int gone(long) { return 1; }

__global__ void deleted(float *out) {
  // kernel: complete=false unknown~"`gone` is deleted"
  out[threadIdx.x * gone(1)] = 0; // note: not-analysed
}

__device__ int damaged(int x +* ) { return 0; }
__device__ int damaged(long) { return 1; }

__global__ void broken_overload(float *out) {
  // kernel: complete=false unknown~"could not be read"
  out[threadIdx.x * damaged(1)] = 0; // note: not-analysed
}

template <class T> concept Endless = Endless<T *>;

__global__ void endless_concept(float *out) {
  // kernel: complete=false unknown~"could not be read"
  out[threadIdx.x * Endless<int>] = 0; // note: not-analysed
}

struct Tag {};
template <class T> concept Loops = requires(T t) { looping(t); };
template <Loops T> __device__ int looping(T) { return 0; }

__global__ void endless_requirement(float *out) {
  // kernel: complete=false unknown~"no known `looping`"
  out[threadIdx.x * looping(Tag{})] = 0; // note: not-analysed
}

template <class T> __device__ auto adds(T *p, int) -> decltype(atomicAdd(p, *p), 0) { return 0; }
template <class T> __device__ int adds(T *, long) { return 1; }

__global__ void loose_model(float *out, Tag *tags) {
  // kernel: complete=false unknown~"the types that `atomicAdd` takes"
  out[threadIdx.x * adds(tags, 0)] = 0; // note: not-analysed
}

__global__ void unmodelled_trait(float *out) {
  // kernel: complete=false unknown~"the value of `std::is_standard_layout_v<Tag>`"
  out[threadIdx.x * std::is_standard_layout_v<Tag>] = 0; // note: not-analysed
}

struct Count { int *p; __device__ ~Count() { ++*p; } };

__global__ void too_many_destructors(int *out) {
  // kernel: complete=false unknown~"more than 256 elements"
  Count counts[300]; // note: not-analysed
}
