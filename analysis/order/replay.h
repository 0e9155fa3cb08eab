// replay.h: plays a trace under one schedule, with vector clocks: warps block and resume, barriers count arrivals and
// bytes, and an asynchronous access lasts from its issue to the wait that covers it.
// If it ends with no gap, each wait would have met the same arrivals under any schedule. So the order that it found is
// that of every run, and the accesses that it did not report are free of races.
#pragma once
#include "analysis/order/trace.h"

// A thread of the cluster at a step.
typedef struct {
  ValueId instruction;
  uint32_t block, thread;
  const Trip *trip;
} Actor;

typedef struct {
  HazardKind kind;
  Actor later, earlier;
  int64_t offset; // of the first common byte or the mbarrier, in its allocation; of a named barrier, its id
  ValueId wait;   // the earlier thread's last for that queue, or else the later one's last at an mbarrier; or 0
  int64_t missing_arrivals, missing_bytes; // of a deadlock
} Hazard;

typedef struct {
  bool is_reversed; // the last warp runs first
  bool joins_lanes; // one lane's arrival at an mbarrier releases its whole warp, as much production code assumes
  // It may be called many times for one pair of instructions.
  void (*observe)(void *context, const Hazard *hazard);
  void *context;
  // Likewise: `wait` has waited for `source`, an asynchronous access or an arrival. May be NULL.
  void (*observe_wait)(void *context, ValueId wait, ValueId source);
} ReplaySettings;

typedef struct {
  Gap gap;          // the first, the trace's own included
  uint64_t surplus; // a hash of the arrivals and bytes that mbarriers are left with in mid-phase; 0 if none
} Replay;

// `steps` is counted down.
Replay replay_trace(const Trace *trace, const ReplaySettings *settings, int64_t *steps);
