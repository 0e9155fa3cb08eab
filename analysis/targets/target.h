// target.h: what the analysis knows about each chip.
#pragma once
#include "grammar/source.h"

enum { MAX_LANES = 64, MAX_BLOCK_THREADS = 1024 };
// The version from which the lanes of a warp are scheduled one by one.
enum { FIRST_INDEPENDENT_LANES = 700 };
// NVIDIA's limits on a launch. More shared memory than the default needs the host to ask for it.
enum { MAX_BLOCK_DEPTH = 64, DEFAULT_SHARED_BYTES = 48 << 10 };
static inline int64_t grid_limit(int axis) { return axis ? UINT16_MAX : INT32_MAX; }

// How a shared-memory request is cut into phases, each of which is served on its own.
typedef enum {
  PHASES_NVIDIA, // consecutive lanes; loads whose neighbours agree take twice as many lanes
  PHASES_AMD,    // consecutive lanes, but 16-byte loads take groups of four from across the wave
} PhaseRule;

typedef struct {
  const char *name;
  const char *const *macros; // NAME=VALUE, ended by NULL
  uint32_t version;          // the value of __CUDA_ARCH__; 0 for AMD
  uint32_t lanes;
  uint32_t sector_bytes; // the unit in which global memory is fetched
  uint32_t banks;        // of 4 bytes each
  PhaseRule phases;
  bool lockstep;             // the lanes of a warp are promised to run in step
  bool tolerates_misaligned; // a plain misaligned access is slow, not fatal
  bool measured;             // the costs were checked against hardware counters
} Target;

// Also by the names that compilers take: compute_90a, gfx90a:xnack-. NULL for an unknown one.
const Target *target_find(const char *name);
bool target_defines(const Target *target, const char *macro);
// The same chip with warps of another width.
const Target *target_with_lanes(Arena *arena, const Target *target, uint32_t lanes);
// The rows in order; NULL past the last.
const Target *target_at(uint32_t index);
// What `sector_bytes` is called there.
static inline const char *target_fetch_unit(const Target *target) {
  return target->sector_bytes == 32 ? "sector" : "cache line";
}
// The most shared memory that a block can have, in bytes.
int64_t target_shared_limit(const Target *target);
