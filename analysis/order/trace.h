// trace.h: what each warp of one cluster does, in program order. Nothing in a trace depends on a value in memory, so
// it is the same under every schedule, and replay.h can then work out what orders what.
// Memory: a trace lives in the arena that it was recorded into.
#pragma once
#include "analysis/ir/interpret.h"

// Why a run shows less than that nothing can go wrong. A zeroed one is no gap.
typedef struct {
  const char *reason;
  ValueId instruction;
} Gap;

static inline void gap_note(Gap *gap, ValueId instruction, const char *reason) {
  if (!gap->reason) *gap = (Gap){reason, instruction};
}

// One lane's part in a step. An access has its length as the second number.
typedef struct {
  int32_t offset, first, second;
} LaneOperands;

// One instruction, in one trip, of some lanes of a warp.
typedef struct {
  ValueId instruction;
  uint32_t operands; // the index of the first lane's; the others follow
  uint64_t lanes;
  const Trip *trip;
  uint64_t waits; // a hash of all that the warp has waited for before it, or may have
} Step;

typedef struct {
  VEC(Step) steps;
  VEC(LaneOperands) operands;
  bool is_cut; // it goes on, in a way that is not known
} WarpTrace;

// A proof must see all that may happen, and a witness only what surely does.
typedef enum { FOR_PROOF, FOR_WITNESS } Purpose;

typedef struct {
  Arena *arena;
  const Kernel *kernel;
  Purpose purpose;
  const ValueId *products; // see products.h; may be NULL
  uint32_t blocks;         // of the cluster
  WarpTrace *warps;        // block by block
  Gap gap;
  Gap *storage_gaps; // by storage: an access to it has an address or a length that is not known
  bool is_excluded;  // a thread trapped or broke an assumption, so the run says nothing
} Trace;

// Runs the grid's first cluster. `settings` has all but the observer.
Trace trace_record(Arena *arena, const Kernel *kernel, Purpose purpose, RunSettings settings, int64_t *steps);
// The ids of a block of the first cluster.
void cluster_block_ids(const Kernel *kernel, uint32_t rank, uint32_t ids[3]);

static inline LaneOperands *step_operands(const WarpTrace *warp, const Step *step, uint32_t lane) {
  return &warp->operands
              .items[step->operands + (uint32_t)__builtin_popcountll(step->lanes & (((uint64_t)1 << lane) - 1))];
}
