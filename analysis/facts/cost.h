// cost.h: what one request of a warp costs. docs/hardware.md gives the rules and how they were measured.
#pragma once
#include "analysis/ir/op.h"
#include "analysis/targets/target.h"

typedef struct {
  Space space;
  AccessKind kind;
  uint32_t size;   // bytes for each lane
  uint64_t active; // a bit per lane; at least one
  const int64_t *addresses;
} Request;

// Sectors for global and local memory, wavefronts for shared memory, and distinct addresses for constant memory.
typedef struct {
  uint32_t actual, ideal;
  // Only of global and local memory:
  uint32_t used_bytes; // the distinct ones
  uint32_t lines;      // of the cache
  uint32_t least;      // what rearranging could reach: it does not help lanes that already fill a sector side by side
} RequestCost;

RequestCost request_cost(const Target *target, const Request *request);
// Of a request whose lanes each hand a run of `size` bytes to another unit, which takes the distinct ones in turn.
RequestCost stream_cost(const Target *target, const Request *request);
// The actual cost of either side of an asynchronous copy, given the addresses of its other side.
uint32_t copy_cost(const Target *target, const Request *request, CopyRoute route, const int64_t *partners);
// Fills in the lanes of each phase of a shared request, and returns how many there are: at most MAX_LANES.
uint32_t request_phases(const Target *target, const Request *request, uint64_t *phases);
// The width of the pieces in which the compiler moves `size` bytes whose type has this alignment.
uint32_t request_width(uint32_t size, uint32_t alignment);
