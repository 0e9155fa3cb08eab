// evaluate.h: the values of terms at a batch of points, such as the lanes of a warp.
#pragma once
#include "analysis/terms/term.h"

enum { BATCH_SIZE = 64 };

// Arithmetic wraps at 64 bits, so an absurd point gives an absurd value and nothing worse.
typedef struct {
  bool varies; // if not, only the first value is set
  int64_t values[BATCH_SIZE];
} Batch;

static inline int64_t batch_at(const Batch *batch, uint32_t point) { return batch->values[batch->varies ? point : 0]; }
static inline void batch_set(Batch *batch, int64_t value) {
  batch->varies = false;
  batch->values[0] = value;
}

typedef struct Evaluator {
  Arena *arena;
  uint32_t points;
  // Sets the atom's values and returns true, or returns false to have them computed. It must set those of variables
  // and of functions that cannot be evaluated.
  bool (*supply)(struct Evaluator *evaluator, const Atom *atom, Batch *batch);
  void *context;
  uint64_t steps;
  VEC(struct CachedAtom *) cache; // by id
  uint32_t clock, changed_at[16]; // by bit of Term.depends
} Evaluator;

// Says that the supplied values of what depends on `mask` have changed.
void evaluator_invalidate(Evaluator *evaluator, uint32_t mask);
const Batch *evaluate_atom(Evaluator *evaluator, const Atom *atom);
void evaluate_term(Evaluator *evaluator, const Term *term, Batch *batch);
// A bit per point at which the truth holds.
uint64_t evaluate_truth(Evaluator *evaluator, const Term *truth);
static inline uint64_t first_bits(uint32_t count) { return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1; }
