// counterexample.h: what the interpreter saw go wrong, and whether it would whatever the unknowns and the data are.
#pragma once
#include "analysis/facts/facts.h"
#include "analysis/proofs/valuation.h"

typedef enum {
  DEPENDS_ON_NOTHING,
  DEPENDS_ON_DATA,      // it needs particular data in memory
  DEPENDS_ON_ARGUMENTS, // it needs particular values of the unknowns
  NOT_OBSERVED,         // nothing was seen
} Dependence;

// One thread's part in a fault.
typedef struct {
  ValueId instruction;
  ExecutionPoint point;
  int64_t offset;
} ThreadStep;

typedef struct {
  Dependence dependence;
  ValuesKind values;
  uint32_t count, attempts;
  ThreadStep steps[2];
  int64_t detail;
  HazardKind hazard;
} Counterexample;

#define NO_COUNTEREXAMPLE ((Counterexample){.dependence = NOT_OBSERVED})

typedef struct {
  Model *model;
  Valuations *valuations;
  const Access **access_of; // by instruction
} RunContext;

// What it needs in order to happen. `taint` covers the addresses and the conditions that brought the threads there.
Dependence counterexample_dependence(const RunContext *context, FaultKind kind, const Counterexample *counterexample,
                                     uint8_t taint);
// The fault with its witness, in `arena`.
Fault describe_fault(Arena *arena, const RunContext *context, FaultKind kind, const Counterexample *counterexample);
