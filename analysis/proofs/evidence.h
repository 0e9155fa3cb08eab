// evidence.h: what the interpreter saw go wrong, and whether it would whatever the unknowns and the data are.
#pragma once
#include "analysis/facts/facts.h"
#include "analysis/proofs/valuation.h"

typedef enum {
  DOUBT_NONE,
  DOUBT_DATA,      // it needs particular data in memory
  DOUBT_ARGUMENTS, // it needs particular values of the unknowns
  DOUBT_UNSEEN,    // nothing was seen
} Doubt;

// One thread's part in a fault.
typedef struct {
  ValueId instruction;
  Moment moment;
  int64_t offset;
} Sighting;

typedef struct {
  Doubt doubt;
  ValuesKind values;
  uint32_t count, attempts;
  Sighting sightings[2];
  int64_t detail;
} Evidence;

#define NO_EVIDENCE ((Evidence){.doubt = DOUBT_UNSEEN})

typedef struct {
  Model *model;
  Valuations *valuations;
  const Access **access_of; // by instruction
} Judge;

// `taint` is of all that decided the addresses and brought the threads there.
Doubt judge_evidence(const Judge *judge, FaultKind kind, const Evidence *evidence, uint8_t taint);
// The fault with its witness, in `arena`. A doubtful one gets `condition`, or if that is NULL one that names its
// unknowns.
Fault describe_fault(Arena *arena, const Judge *judge, FaultKind kind, const Evidence *evidence, const char *condition);
