// climb.h: looks for the thread, the trips and the loaded indices at which a term is largest, one variable at a time.
// The interpreter cannot get to block 8,388,608 by running; this evaluates the closed forms there.
#pragma once
#include "analysis/proofs/valuation.h"

typedef struct {
  const Access *access;  // whose guard must hold
  const Term *condition; // must hold too
  const Term *height;
  int64_t goal;            // the climb stops at the first point that is this high
  const int64_t *unknowns; // by number
  int64_t data_limit;      // a loaded index stays below it, as does the counter of a loop whose length is not known
} Slope;

typedef struct Climber Climber;
Climber *climber_create(Model *model);
// The height that it reached; 0 if no thread was found to run the access. Tests of other data are taken to pass.
int64_t climb(Climber *climber, Slope slope);
// Where the last climb ended.
int64_t climber_value(Climber *climber, const Term *term);
// False unless the term is data that it picked a value for.
bool climber_chose(const Climber *climber, const Term *data, int64_t *value);
ExecutionPoint climber_point(Climber *climber);
