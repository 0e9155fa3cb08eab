// slice.h: which instructions of a kernel a trace follows, and which values it must do without.
// A slice for a proof leaves every argument and block open. All that it keeps of them is a few sizes, such as the
// number of tiles, where they decide how often threads synchronise; the proof then tries values for those.
#pragma once
#include "analysis/model/model.h"
#include "analysis/order/trace.h"

// A number that all threads of a cluster agree on, and that is compared with one loop's counter or with constants.
typedef struct {
  const Term *term;
  int64_t largest_offset; // of its tests
} Size;

// A comparison that says `trip <= size + offset`, or `==`. Without a loop, the trip is 0.
typedef struct {
  uint32_t size, loop;
  int64_t offset;
  bool is_equality, is_negated;
  bool has_own_counter; // in place of the trip, its first operand, which keeps step with the loop
} SizeTest;

typedef struct {
  Model *model;
  uint8_t *roles;          // a TraceRole by instruction
  const ValueId *products; // see products.h; those stores are traced too, but not their addresses
  bool *traced;            // by instruction
  VEC(Size) sizes;
  Map tests;            // by instruction
  Map passed;           // by instruction: 1 plus the truth that it has in every thread that gets past the early returns
  uint32_t *loop_sizes; // by loop: the size that its counter is compared with, plus 1
} Slice;

// It follows all that orders threads, and the accesses to those storages of shared memory that `storages` marks.
Slice slice_create(Model *model, const bool *storages, Purpose purpose);
// If the instruction is a block's id modulo a divisor of the cluster's size along that axis, that divisor; else 0.
int64_t slice_rank_modulus(const Kernel *kernel, ValueId id, int *axis);
// Whether the value is a variable of an outermost loop that only constants are ever added to, so that starting it one
// higher makes it one higher in every trip.
bool slice_is_counter(const Kernel *kernel, ValueId id);
// Of a slice for a witness: the values of these loads, by instruction, become ROLE_DECIDED.
void slice_choose_loads(Slice *slice, const bool *chosen);
