// sites.h: accesses in source order, for showing them beside the code.
#pragma once
#include "server/check/check.h"

typedef struct {
  const KernelReport *kernel;
  const AccessReport *access;
  uint32_t rank; // in the results
} Site;

typedef VEC(Site) SiteList;

// Of the accesses that touch `window`, or all if it is nowhere. By place; at one place, the most wasteful is first.
SiteList sites_collect(Arena *arena, const KernelReport *const *kernels, uint32_t count, Span window);
bool sites_share_place(const Site *a, const Site *b);
// Whether its facts are worth interrupting a reader for.
bool access_is_wasteful(const AccessReport *access);
