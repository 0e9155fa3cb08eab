// memory.h: for the few objects whose lifetime is no arena's. Running out of memory aborts, as it does for arenas.
#pragma once
#include <stdlib.h>

__attribute__((returns_nonnull)) static inline void *must_have(void *memory) {
  if (!memory) abort();
  return memory;
}

static inline void *checked_calloc(size_t size) { return must_have(calloc(1, size)); }
