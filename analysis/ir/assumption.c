#include "analysis/ir/assumption.h"

#include <string.h>

void assumptions_add(Arena *arena, AssumptionList *list, Assumption assumption) {
  VEC_EACH (known, *list) {
    if (known->kind == assumption.kind && strcmp(known->text, assumption.text) == 0) return;
  }
  VEC_PUSH(arena, *list, assumption);
}

void assumptions_extend(Arena *arena, AssumptionList *list, AssumptionList more) {
  VEC_EACH (assumption, more) assumptions_add(arena, list, *assumption);
}

bool assumptions_have(AssumptionList list, AssumptionKind kind) {
  VEC_EACH (assumption, list) {
    if (assumption->kind == kind) return true;
  }
  return false;
}
