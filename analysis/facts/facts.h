// facts.h: all that is worked out about one flattened kernel. Facts name sites and instructions, never places in the
// text, so they hold for any kernel with the same kernel_hash.
// Memory:    facts live in the arena that they were computed into, and borrow nothing.
// Bad input: never fails; budgets count steps, and what does not fit them is unknown, with the reason.
#pragma once
#include "analysis/facts/obligation.h"
#include "analysis/ir/kernel.h"

#include <stdatomic.h>

// An access is wasteful from twice its ideal cost on, less a margin for the rounding of a mean.
#define WASTEFUL 1.995

// A finding on a cost is a warning from this share of its kernel's traffic on, and a note below it.
#define WORTH_A_WARNING 0.1

// What an access pays beyond need. Costs are per request.
typedef struct {
  uint64_t pattern; // equal for accesses whose lanes are spread alike
  // Cost over ideal as far as the code itself shows it, whatever the unknowns that are not sizes turn out to be. 0 if
  // that is small or not known.
  double ratio;
  double paid;         // the cost, less the sectors that the warp uses next
  double least;        // what rearranging the lanes or the data could bring that down to
  double lines;        // of the cache, that it looks up
  double excess;       // of `paid` over `least`, for all of a block's requests; 0 unless that is avoidable
  uint64_t cause;      // equal for accesses that one change would cure
  bool is_made_up_for; // the thread's accesses within a sector or an element use the other bytes
  bool is_column;      // it picks a column or a diagonal out of long rows, whose rest the kernel has no use for
  bool is_heavy;       // its cause is worth a warning
} Waste;

static inline bool waste_is_avoidable(const Waste *waste) {
  return waste->ratio >= WASTEFUL && waste->paid >= WASTEFUL * waste->least;
}

// The instructions of one site that reach one object.
typedef struct {
  ValueId instruction; // the first
  // All but the place, the text, the names and the verdicts.
  AccessReport report;
  Obligation unique, in_bounds;
  Waste waste;
  const char *cause; // the terms of a wasteful index that spread the lanes, or NULL
  // The thread id or the loop along which its addresses are neighbours, if that is not the lanes' own axis.
  const char *unit_step;
  const char *assumed_large; // the unknowns that spread the lanes, as "n and m"; or NULL
  int unit_axis;             // of the block, if that is what `unit_step` names; else 0
  int swap_axis;             // that the lanes should run along, if that helps the whole kernel; else 0
  ValueId swap_harms;        // the access that a swap of axes would move the waste to, or 0
  uint32_t vector_bytes;     // of the one access that it and its neighbours could be, if it is their first; or 0
  bool vector_is_aligned;
  Obligation exclusive; // of an atomic: no other thread touches its address in any way
} AccessFacts;

typedef enum {
  FAULT_RACE,
  FAULT_SAME_VALUE_WRITE,
  FAULT_MISALIGNED,
  FAULT_OUT_OF_BOUNDS,
  FAULT_DIVERGENT_BARRIER,
  FAULT_SHUFFLE_MASK,
  FAULT_DEADLOCK,
  FAULT_INDEX_OVERFLOW,
  FAULT_UNINITIALIZED, // `other` is the access that uses the value, and `detail` an UnsetUse
} FaultKind;

typedef enum { UNSET_NOT_USED, UNSET_STORED, UNSET_IN_ADDRESS, UNSET_IN_BRANCH } UnsetUse;

// Something that went wrong in a run of the interpreter.
typedef struct {
  FaultKind kind;
  ValueId instruction, other; // `other` is the second access of a race
  Witness witness;            // its threads are those of `instruction`, then of `other`
  int64_t offset;             // of the access in its object
  int64_t detail;             // the object's size, the mask, or the arrivals that a barrier lacks
  HazardKind hazard;          // why nothing orders a race
  Span elsewhere;             // the other access of a race with another kernel
  ValueId wait;               // that does not cover the pending side of a race, or 0
  int64_t missing_bytes;      // that a barrier lacks
  // NULL if it happens whatever the unknowns are. Otherwise, what would rule it out or what it needs, for the user.
  const char *condition;
  const char *assertion; // as much of that as is an expression; or NULL
  const char *proviso;   // the rest of it, if there is an assertion; or NULL
} Fault;

typedef enum {
  OVERFLOW_AT_KNOWN_SIZES,
  OVERFLOW_WITHIN_MAXIMUM, // in a buffer that is no larger than the user says they get
  OVERFLOW_WIDENED_LATE,
  OVERFLOW_NARROWED,
} OverflowCause;

// A 32-bit value that wraps on its way to an address.
typedef struct {
  Fault fault; // at the access; its detail is what the value should have been
  OverflowCause cause;
  ValueId value;
  ValueList products; // that it is the sum of
  int64_t wrapped;    // what the thread gets
} Overflow;

typedef struct {
  uint32_t object;
  Obligation unique;
} BufferFacts;

// A wait, and an asynchronous access or an arrival that it was seen to wait for.
typedef struct {
  ValueId wait, source;
} WaitFacts;

typedef struct {
  VEC(AccessFacts) accesses;
  VEC(WaitFacts) waits;
  VEC(BufferFacts) buffers;
  VEC(Fault) faults;
  VEC(Overflow) overflows;
  double global_traffic, shared_traffic; // of one block; 0 unless some access is wasteful
  uint64_t steps;                        // that the proofs and the searches took
  // What race freedom needs, none of them refuted: whether a fault refutes it depends on what was guessed.
  ObligationList obligations;
  bool is_impossible;     // no arguments meet what the launch and the assumptions ask
  uint32_t filled_arrays; // how many static shared arrays the block writes nearly all of
} Facts;

static inline double facts_traffic(const Facts *facts) { return facts->global_traffic + facts->shared_traffic; }

typedef enum {
  DEPTH_FAST,     // stride, alignment and cost
  DEPTH_FAULTS,   // only the faults
  DEPTH_RACES,    // only a short try at the obligations, without conditions and without running anything
  DEPTH_FINDINGS, // all that a finding rests on, which leaves out uniqueness
  DEPTH_ALL,
} FactsDepth;
static inline bool depth_has_costs(FactsDepth depth) { return depth != DEPTH_FAULTS && depth != DEPTH_RACES; }

// Whether it is reported as an error or a warning, and so has to hold under other guesses. An unset read is only sought
// where no guess at the shape bears on it.
static inline bool fault_is_alarm(const Fault *fault) {
  return !fault->condition && fault->kind != FAULT_SAME_VALUE_WRITE && fault->kind != FAULT_UNINITIALIZED;
}
// "tile[3][1]" for a byte offset.
const char *element_text(Arena *arena, const Object *object, int64_t offset);
