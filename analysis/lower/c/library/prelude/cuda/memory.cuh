
// Loads and stores with a cache hint, address spaces, and atomics.

#pragma lanewise each __ldg __ldca __ldcg __ldcs __ldcv __ldlu __builtin_nontemporal_load
template <class T> T LANEWISE_NAME(const T *from) { return *from; }
#pragma lanewise end

#pragma lanewise each __stcg __stcs __stwb __stwt
template <class T, class V> void LANEWISE_NAME(T *to, V value) { *to = value; }
#pragma lanewise end

#pragma lanewise when __builtin_nontemporal_store
template <class T, class V> void __builtin_nontemporal_store(V value, T *to) { *to = value; }
#pragma lanewise end

#pragma lanewise each __cvta_generic_to_*
size_t LANEWISE_NAME(const void *pointer) { return (size_t)pointer; }
#pragma lanewise end

#pragma lanewise when __nvvm_get_smem_pointer
unsigned __nvvm_get_smem_pointer(void *pointer) { return (size_t)pointer; }
unsigned __nvvm_get_smem_pointer(const void *pointer) { return (size_t)pointer; }
#pragma lanewise end

#pragma lanewise each __cvta_shared_to_generic __cvta_global_to_generic __cvta_constant_to_generic
void *LANEWISE_NAME(size_t address) { return (void *)address; }
#pragma lanewise end

#pragma lanewise each __isGlobal __isShared __isConstant __isLocal
bool LANEWISE_NAME(const void *);
#pragma lanewise end

#define LANEWISE_ATOMIC(name, operation, scope) \
  template <class T, class V> T name(volatile T *place, V value, int order = 0) { \
    return __lanewise_atomic_##operation<T>(place, scope, value); \
  }

#define LANEWISE_ATOMIC_SWAP(name, scope) \
  template <class T, class E, class V> T name(volatile T *place, E expected, V value) { \
    return __lanewise_atomic_compare_exchange<T>(place, scope, value, expected); \
  }

#define LANEWISE_ATOMICS(name, operation) \
  LANEWISE_ATOMIC(name, operation, LANEWISE_GRID) \
  LANEWISE_ATOMIC(name##_system, operation, LANEWISE_GRID) \
  LANEWISE_ATOMIC(name##_block, operation, LANEWISE_BLOCK)

#pragma lanewise when atomicAdd* unsafeAtomicAdd safeAtomicAdd
LANEWISE_ATOMICS(atomicAdd, add)
LANEWISE_ATOMIC(unsafeAtomicAdd, add, LANEWISE_GRID)
LANEWISE_ATOMIC(safeAtomicAdd, add, LANEWISE_GRID)
#pragma lanewise end

#pragma lanewise when atomicSub* atomicExch* atomicMin* atomicMax* atomicAnd* atomicOr* atomicXor* atomicInc* atomicDec*
LANEWISE_ATOMICS(atomicSub, subtract)
LANEWISE_ATOMICS(atomicExch, exchange)
LANEWISE_ATOMICS(atomicMin, min)
LANEWISE_ATOMICS(atomicMax, max)
LANEWISE_ATOMICS(atomicAnd, and)
LANEWISE_ATOMICS(atomicOr, or)
LANEWISE_ATOMICS(atomicXor, xor)
LANEWISE_ATOMICS(atomicInc, increment)
LANEWISE_ATOMICS(atomicDec, decrement)
#pragma lanewise end

#pragma lanewise when atomicCAS*
LANEWISE_ATOMIC_SWAP(atomicCAS, LANEWISE_GRID)
LANEWISE_ATOMIC_SWAP(atomicCAS_system, LANEWISE_GRID)
LANEWISE_ATOMIC_SWAP(atomicCAS_block, LANEWISE_BLOCK)
#pragma lanewise end

#pragma lanewise when __atomic_*
LANEWISE_ATOMIC(__atomic_fetch_add, add, LANEWISE_GRID)
LANEWISE_ATOMIC(__atomic_fetch_sub, subtract, LANEWISE_GRID)
LANEWISE_ATOMIC(__atomic_fetch_and, and, LANEWISE_GRID)
LANEWISE_ATOMIC(__atomic_fetch_or, or, LANEWISE_GRID)
LANEWISE_ATOMIC(__atomic_fetch_xor, xor, LANEWISE_GRID)
LANEWISE_ATOMIC(__atomic_exchange_n, exchange, LANEWISE_GRID)
LANEWISE_ATOMIC(__atomic_store_n, exchange, LANEWISE_GRID)
template <class T> T __atomic_load_n(const volatile T *place, int order) {
  return __lanewise_atomic_load<T>(place, LANEWISE_GRID, 0);
}
#pragma lanewise end

#define __ATOMIC_RELAXED 0
#define __ATOMIC_ACQUIRE 2
#define __ATOMIC_RELEASE 3
#define __ATOMIC_ACQ_REL 4
#define __ATOMIC_SEQ_CST 5

// The compilers' own atomics, which take an order and a scope.
#pragma lanewise when __nv_atomic_* __hip_atomic_* __scoped_atomic_*
enum { __NV_ATOMIC_RELAXED, __NV_ATOMIC_CONSUME, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELEASE, __NV_ATOMIC_ACQ_REL,
       __NV_ATOMIC_SEQ_CST };
enum { __NV_THREAD_SCOPE_THREAD, __NV_THREAD_SCOPE_BLOCK, __NV_THREAD_SCOPE_CLUSTER, __NV_THREAD_SCOPE_DEVICE,
       __NV_THREAD_SCOPE_SYSTEM };
enum { __HIP_MEMORY_SCOPE_SINGLETHREAD = 1, __HIP_MEMORY_SCOPE_WAVEFRONT, __HIP_MEMORY_SCOPE_WORKGROUP,
       __HIP_MEMORY_SCOPE_AGENT, __HIP_MEMORY_SCOPE_SYSTEM };
int __nv_atomic_scope(int scope) {
  return scope == __NV_THREAD_SCOPE_THREAD    ? LANEWISE_THREAD
         : scope == __NV_THREAD_SCOPE_BLOCK   ? LANEWISE_BLOCK
         : scope == __NV_THREAD_SCOPE_CLUSTER ? LANEWISE_CLUSTER
                                              : LANEWISE_GRID;
}
int __hip_atomic_scope(int scope) {
  return scope >= __HIP_MEMORY_SCOPE_AGENT ? LANEWISE_GRID : scope - __HIP_MEMORY_SCOPE_SINGLETHREAD;
}
enum { __MEMORY_SCOPE_SYSTEM, __MEMORY_SCOPE_DEVICE, __MEMORY_SCOPE_WRKGRP, __MEMORY_SCOPE_WVFRNT, __MEMORY_SCOPE_SINGLE };
int __scoped_atomic_scope(int scope) { return scope <= __MEMORY_SCOPE_DEVICE ? LANEWISE_GRID : __MEMORY_SCOPE_SINGLE - scope; }
#define LANEWISE_SCOPED_ATOMIC(prefix, name, operation) \
  template <class T, class V> \
  T prefix##name(const volatile T *place, V value, int order, int width = __NV_THREAD_SCOPE_SYSTEM) { \
    if (order != __ATOMIC_RELAXED) __lanewise_fence(prefix##scope(width) == LANEWISE_GRID ? order + 8 : 0); \
    return __lanewise_atomic_##operation<T>(place, prefix##scope(width), value); \
  }
#define LANEWISE_SCOPED_ATOMICS(prefix, suffix) \
  LANEWISE_SCOPED_ATOMIC(prefix, fetch_add, add) \
  LANEWISE_SCOPED_ATOMIC(prefix, fetch_sub, subtract) \
  LANEWISE_SCOPED_ATOMIC(prefix, fetch_min, min) \
  LANEWISE_SCOPED_ATOMIC(prefix, fetch_max, max) \
  LANEWISE_SCOPED_ATOMIC(prefix, fetch_and, and) \
  LANEWISE_SCOPED_ATOMIC(prefix, fetch_or, or) \
  LANEWISE_SCOPED_ATOMIC(prefix, fetch_xor, xor) \
  LANEWISE_SCOPED_ATOMIC(prefix, exchange##suffix, exchange) \
  LANEWISE_SCOPED_ATOMIC(prefix, store##suffix, exchange) \
  LANEWISE_SCOPED_ATOMIC(prefix, read, load) \
  template <class T> T prefix##load##suffix(const volatile T *place, int order, int width = __NV_THREAD_SCOPE_SYSTEM) { \
    return prefix##read(place, 0, order, width); \
  }
LANEWISE_SCOPED_ATOMICS(__nv_atomic_, _n)
LANEWISE_SCOPED_ATOMICS(__hip_atomic_, )
LANEWISE_SCOPED_ATOMICS(__scoped_atomic_, _n)
#pragma lanewise end
