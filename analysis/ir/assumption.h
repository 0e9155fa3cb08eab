// assumption.h: something that a result rests on. Its kind decides what becomes of a verdict; its text is only shown.
#pragma once
#include "grammar/base/vec.h"

#include <stdbool.h>

typedef enum {
  // A verdict that rests on these alone is `yes`.
  ASSUMES_STANDING, // one that docs/assumptions.md makes of every kernel
  ASSUMES_FOR_COST, // only strides and costs depend on it
  // The rest make it `conditional`.
  ASSUMES_CONDITION, // on the arguments; the text is an expression that the user can assert
  ASSUMES_LAYOUT,    // the strides of `object` give each element a place of its own
  ASSUMES_ORDER,     // among a tile program's threads, which its language does not promise
  ASSUMES_DATA,      // about indices or pointers that are read from memory
  ASSUMES_DEFAULT,   // the code was read with a value that users can change, so a fault under it is still real
  // A fault under one of these is an error only if other guesses have it too.
  ASSUMES_SHAPE,    // the block, the cluster or the width of a warp
  ASSUMES_TEMPLATE, // a template's argument; LowerOptions.variant asks for others
  ASSUMES_GUESS,    // anything else, of which no other is tried
} AssumptionKind;

typedef struct {
  AssumptionKind kind;
  const char *text;
  const void *object; // only compared
} Assumption;

typedef VEC(Assumption) AssumptionList;

static inline bool assumption_is_conditional(const Assumption *assumption) {
  return assumption->kind >= ASSUMES_CONDITION;
}
// Adds it, unless the list has its equal. The text is not copied.
void assumptions_add(Arena *arena, AssumptionList *list, Assumption assumption);
void assumptions_extend(Arena *arena, AssumptionList *list, AssumptionList more);
bool assumptions_have(AssumptionList list, AssumptionKind kind);
