// witness.h: looks for faults by running the interpreter with shadow memory.
#pragma once
#include "analysis/proofs/conflicts.h"
#include "analysis/proofs/counterexample.h"

#include <stdatomic.h>

// Two groups of accesses in which the interpreter saw two threads touch one byte within a barrier interval.
typedef struct {
  uint32_t groups[2];
  Counterexample overlap; // of any kind
  Counterexample race;
} Collision;

// A fault of one instruction: an overrun, a misaligned address, a divergent barrier or a wrong mask.
typedef struct {
  FaultKind kind;
  Counterexample counterexample;
} Violation;

typedef struct {
  RunContext context;
  const uint32_t *group_of; // by instruction; each access that may collide has one
  // By instruction; the caller sets them before each search.
  bool *may_collide, *may_violate;
  // By group. What a store writes takes most of a run to compute, so that waits until it is seen to meet another.
  bool *needs_value;
  VEC(Collision *) collisions;
  VEC(Violation *) violations;
  Map collision_of, violation_of;
  const atomic_bool *cancelled; // may be NULL; a search stops soon after it is set
  ValueId first_gap, last_gap;  // the OP_OPAQUEs, or 0
  bool cut_a_loop, ran_out_of_steps;
  uint64_t steps;
} Witnesses;

typedef enum {
  SEARCH_GLANCE, // a few threads of a few blocks, for a few trips
  SEARCH_WIDE,   // all the threads, and many blocks
  SEARCH_LONG,   // whole loops
  SEARCH_DEEP,   // one block, further than the others got
  SEARCH_AGAIN,  // the same with odd sizes, for a race that it saw
  SEARCH_ODD,    // other values of the unknowns, for a few threads
  SEARCH_SPARSE, // more of those
  SEARCH_DATA,   // other data
  SEARCH_TURNS,  // past tickets and waits, for blocks that no fence orders
  SEARCH_COUNT,
} SearchKind;

void witnesses_init(Witnesses *witnesses, Model *model, const uint32_t *group_of);
void witnesses_search(Witnesses *witnesses, SearchKind kind);
// Looks for a race between its two ends alone.
void witnesses_search_stretch(Witnesses *witnesses, const Stretch *stretch, bool across_warps);
// NULL if the two were not seen to meet.
const Collision *witnesses_collision(const Witnesses *witnesses, uint32_t first, uint32_t second);
// So that it outlives its run.
const Trip *copy_trip(Arena *arena, const Trip *trip);
enum { MAX_SAMPLED_THREADS = 24 };
// Neighbours along each axis, the edges of the first warps and rows, and the last thread. Returns how many.
uint32_t choose_threads(const Kernel *kernel, uint32_t *threads);
// The certain race of a collision, between two warps if a short run shows that too: a reader may take the threads of
// one warp to be in step.
Counterexample witnesses_clearest(const Witnesses *witnesses, const Collision *collision);
