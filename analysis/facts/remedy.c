#include "analysis/facts/remedy.h"

const Term *remedy_for_alignment(Model *model, const Access *access) {
  Terms *terms = &model->terms;
  int64_t needed = access->site->alignment;
  if (access->offset->constant % needed || access->object->alignment < needed) return NULL;
  const Term *condition = terms->one;
  TERM_EACH (summand, access->offset) {
    int64_t alignment = congruence_alignment(term_of_summand(terms, *summand)->congruence, needed);
    const Term *size = NULL;
    if (alignment == needed) continue;
    for (uint32_t i = 0; i < summand->product->degree; i++) {
      if (summand->product->atoms[i]->depends == ON_PARAMETER) size = summand->product->atoms[i]->term;
    }
    if (!size) return NULL;
    int64_t factor = needed / alignment * congruence_alignment(size->congruence, needed);
    condition = term_and(terms, condition, term_zero(terms, term_modulo(terms, size, term_constant(terms, factor))));
  }
  return term_is_constant(condition) ? NULL : condition;
}

// Under a guard `i <= limit`, the last byte of `tile[i]` is that of `tile[limit]`.
const Term *remedy_for_overrun(Model *model, const Access *access) {
  Terms *terms = &model->terms;
  const Term *moving = term_part(terms, access->offset, ON_POSITION);
  if (!access->object->size || access->offset->range.low < 0 || term_is_constant(moving)) return NULL;
  TermList conjuncts = term_conjuncts(&access->guard);
  VEC_EACH (conjunct, conjuncts) {
    const Atom *test = term_as_atom(*conjunct);
    if (!test || test->kind != ATOM_NONNEGATIVE || !(test->depends & ON_PARAMETER) || !(test->depends & ON_POSITION))
      continue;
    int64_t step = term_content(term_part(terms, test->arguments[0], ON_POSITION));
    const Term *last = term_add_scaled(terms, access->offset, term_content(moving) / step, test->arguments[0]);
    const Term *room =
        term_subtract(terms, model_value(model, access->object->size), term_offset(terms, last, access->site->size));
    // A limit that only the smallest sizes meet would explain a real fault away.
    if (room->depends == ON_PARAMETER && step == 1 && room->range.high > access->site->size)
      return term_nonnegative(terms, room);
  }
  return NULL;
}
