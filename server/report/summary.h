// summary.h: what a kernel's accesses add up to, for one block. Counts of trips are estimates, under the same
// assumptions as the costs.
#pragma once
#include "server/report/sites.h"

// How many accesses a summary names.
enum { MAX_RANKED = 5 };

typedef struct {
  double used_bytes, moved_bytes; // of global memory
  uint32_t uncosted;              // accesses that are left out
  double excess;                  // of all accesses
  SiteList ranked;                // those with an excess, the greatest first
} Summary;

Summary summary_of(Arena *arena, const KernelReport *kernel);
// The sectors or wavefronts above the ideal that one block pays for it, over all warps and trips.
double access_excess(const AccessReport *access);
// "global memory: uses 13% of the bytes that it moves (…) · 4096 B of static shared memory"
const char *describe_summary(Arena *arena, const KernelReport *kernel, const Summary *summary);
// "92% of the waste, in about 2048 requests a block"
const char *describe_share(Arena *arena, const Summary *summary, const AccessReport *access);
// "addresses up to 2^31 elements of `x`"
const char *describe_reach(Arena *arena, int64_t reach, const char *bases);
