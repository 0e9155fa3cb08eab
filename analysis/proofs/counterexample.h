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
  Fill fill;
  bool chooses_contents; // of input buffers
  ValueList passing;     // tests of data that the run took to hold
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
// It also says in the counterexample whether that takes chosen contents.
Dependence counterexample_dependence(const RunContext *context, FaultKind kind, Counterexample *counterexample,
                                     uint8_t taint);
// Whether a race that round sizes showed, and that could not be followed to huge ones, is back under odd sizes and
// other flags between the same threads. Ordinary sizes then reach it, as they do a loop's second trip.
bool race_is_ordinary(const RunContext *context, const Counterexample *round, const Counterexample *odd, uint8_t taint);
// The fault with its witness, in `arena`.
Fault describe_fault(Arena *arena, const RunContext *context, FaultKind kind, const Counterexample *counterexample);
// Whether both depend on one id or loop counter.
bool shares_a_variable(Model *model, const Term *left, const Term *right);
