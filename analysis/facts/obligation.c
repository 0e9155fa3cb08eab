#include "analysis/facts/obligation.h"

void obligation_discharge(Arena *arena, Obligation *obligation, AssumptionList assumes) {
  *obligation = (Obligation){.state = OBLIGATION_PROVED};
  VEC_EACH (assumption, assumes)
    VEC_PUSH(arena, obligation->assumes, (Assumption){assumption->kind, arena_strdup(arena, assumption->text), NULL});
}

Obligation obligation_join(Arena *arena, Obligation first, Obligation second) {
  bool first_decides =
      first.state == OBLIGATION_REFUTED || (first.state == OBLIGATION_OPEN && second.state != OBLIGATION_REFUTED);
  Obligation both = first_decides ? first : second;
  both.assumes = first.assumes;
  both.assumes.capacity = both.assumes.count;
  assumptions_extend(arena, &both.assumes, second.assumes);
  return both;
}

Obligation obligations_join(Arena *arena, ObligationList obligations) {
  Obligation all = obligations.count ? obligations.items[0] : (Obligation){0};
  for (uint32_t i = 1; i < obligations.count; i++) all = obligation_join(arena, all, obligations.items[i]);
  return all;
}

Verdict obligation_verdict(Obligation obligation) {
  if (obligation.state != OBLIGATION_PROVED)
    return obligation.state == OBLIGATION_REFUTED ? VERDICT_NO : VERDICT_UNKNOWN;
  VEC_EACH (assumption, obligation.assumes) {
    if (assumption_is_conditional(assumption)) return VERDICT_CONDITIONAL;
  }
  return VERDICT_YES;
}
