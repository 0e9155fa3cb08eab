// explanation.h: an index or another integer, taken apart. Formulas are source text in the user's names.
#pragma once
#include "analysis/ir/op.h"
#include "grammar/base/vec.h"

// How a value changes from one thread, block or trip to the next.
typedef struct {
  const char *along;  // "threadIdx.x", "blockIdx.y", or a loop's variable
  const char *amount; // NULL if it varies
  const char *jump;   // if `period` is not 0, the amount of every period-th step instead
  uint32_t period;
  bool is_clamped; // the amount holds only where nothing clamps the value
  bool is_loop;
} AxisStep;

// What holds wherever the value is used.
typedef struct {
  const char *formula;      // NULL if it is too long to read
  const char *low, *high;   // bounds, which need not be reached; NULL where none is known
  int64_t modulus, residue; // a modulus of 1 says nothing
  Scope uniform;            // the widest scope whose threads are proved to agree on it
} Profile;

// A variable that the formula is written in.
typedef struct {
  const char *name;
  Profile profile;
  AxisStep lane_step; // along the block's first axis wider than 1
} Definition;

typedef enum { IDIOM_SPLIT, IDIOM_MERGE, IDIOM_HALO, IDIOM_STAGE, IDIOM_UNROLLED } IdiomKind;

typedef struct {
  IdiomKind kind;
  const char *text;
} Idiom;

typedef enum {
  GUARD_UNKNOWN,         // neither proved to hold nor seen to fail
  GUARD_ALWAYS_TRUE,     // under this launch
  GUARD_NEEDED,          // some thread is seen to fail it
  GUARD_TAIL,            // needed, but only in the last block or trip
  GUARD_TIGHT_TAIL,      // the same, if the grid has no idle block
  GUARD_EDGES,           // needed, but only in the first and the last
  GUARD_TAIL_ONLY,       // it holds only in the last block or trip
  GUARD_TIGHT_TAIL_ONLY, // the same, if the grid has no idle block
  GUARD_UNIFORM,         // it is about the arguments alone
  GUARD_DATA,            // it depends on what was loaded
} GuardNeed;

// One of the conditions under which the code runs.
typedef struct {
  const char *condition;
  GuardNeed need;
} GuardUse;

typedef struct {
  uint32_t unit; // the bytes that an index counts in; 0 for any other integer
  Profile profile;
  VEC(Definition) definitions; // those that the formula uses, then those that they use
  VEC(AxisStep) steps;         // along all that it depends on
  VEC(Idiom) idioms;
  VEC(GuardUse) guards; // outermost first; they come with the proofs
} Explanation;

// Deep. NULL for NULL.
const Explanation *explanation_copy(Arena *arena, const Explanation *explanation);
const char *idiom_kind_name(IdiomKind kind);
const char *guard_need_name(GuardNeed need);
const char *scope_name(Scope scope);
