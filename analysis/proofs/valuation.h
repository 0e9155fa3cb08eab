// valuation.h: values for a kernel's unknowns, and terms at one thread under them.
#pragma once
#include "analysis/ir/interpret.h"
#include "analysis/model/model.h"

typedef enum {
  // To run with: small enough that products of sizes fit 32 bits.
  VALUES_ROUND,  // sizes are multiples of 64, and flags are 0
  VALUES_ODD,    // sizes are odd, and flags and multipliers are 1
  VALUES_SPARSE, // sizes are small, multipliers 0, and other numbers 2
  VALUES_SMALL,  // as VALUES_ROUND, but so small that loops come to their end
  // To tell whether a fault needs particular values: far larger than any block, and unrelated to each other.
  VALUES_RISING,
  VALUES_FALLING,
  VALUES_EQUAL,
  VALUES_FORMER, // as VALUES_RISING, but with the former values of the unknowns that have one; else it does not exist
  VALUES_GIVEN,  // by valuation_give
  VALUES_SCALED, // all sizes are what valuation_scale last set
  VALUES_COUNT,
} ValuesKind;

typedef struct Valuations Valuations;
Valuations *valuations_create(Model *model);
// By the unknown's number. NULL if none of this kind was found that meets the kernel's premises.
const int64_t *valuation_of(Valuations *valuations, ValuesKind kind);
// The values are not copied, and replace any that were given before.
void valuation_give(Valuations *valuations, int64_t *values);
// Moves the given values until the premises hold. False if they still do not.
bool valuation_repair(Valuations *valuations);
// Sets VALUES_SCALED, and returns it. Unless `fits_types`, a size may be too large for its parameter.
const int64_t *valuation_scale(Valuations *valuations, int64_t size, bool fits_types);

// A thread, at some point of a run.
typedef struct {
  uint32_t block[3], thread[3];
  const Trip *trip;
} ExecutionPoint;

// Its trip of a loop; 0 if it is not in that loop.
int64_t point_trip(const ExecutionPoint *point, int64_t loop);

// False if the term depends on opaque data, or the valuation does not exist.
bool term_value_at(Valuations *valuations, ValuesKind kind, const ExecutionPoint *point, const Term *term,
                   int64_t *value);
