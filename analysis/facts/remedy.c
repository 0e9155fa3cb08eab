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
static const Term *room_under_guard(Model *model, const Access *access) {
  Terms *terms = &model->terms;
  const Term *moving = term_part(terms, access->offset, ON_POSITION);
  if (term_is_constant(moving)) return NULL;
  TermList conjuncts = term_conjuncts(&access->guard);
  VEC_EACH (conjunct, conjuncts) {
    const Atom *test = term_as_atom(*conjunct);
    if (!test || test->kind != ATOM_NONNEGATIVE || !(test->depends & ON_PARAMETER) || !(test->depends & ON_POSITION))
      continue;
    int64_t step = term_content(term_part(terms, test->arguments[0], ON_POSITION));
    const Term *last = term_add_scaled(terms, access->offset, term_content(moving) / step, test->arguments[0]);
    const Term *room =
        term_subtract(terms, model_value(model, access->object->size), term_offset(terms, last, access->site->size));
    if (room->depends == ON_PARAMETER && step == 1) return room;
  }
  return NULL;
}

// The term with a variable at its last value. NULL unless the term only grows with it.
static const Term *at_last(Terms *terms, const Term *term, const Term *variable, const Term *last) {
  if (!term || term_is_constant(variable)) return term;
  const Term *step = NULL, *rest = NULL;
  term_split(terms, term, variable, &step, &rest);
  if (step->range.low < 0 || term_mentions(terms, step, variable) || term_mentions(terms, rest, variable)) return NULL;
  return term_add(terms, rest, term_multiply(terms, step, last));
}

// Where only its loops guard an access, it goes furthest in the last trip of the last thread.
static const Term *room_at_far_corner(Model *model, const Access *access) {
  Terms *terms = &model->terms;
  TermList conjuncts = term_conjuncts(&access->guard);
  const Term *last = access->offset;
  uint32_t tests = 0;
  VEC_EACH (conjunct, conjuncts) tests += ((*conjunct)->depends & ~(uint32_t)ON_PARAMETER) != 0;
  for (uint32_t index = access->loop; index; index = kernel_loop(model->kernel, index)->parent, tests -= tests > 0) {
    const LoopModel *loop = model_loop(model, index);
    if (!loop->passes_exact) return NULL;
    last = at_last(terms, last, loop->counter, term_offset(terms, loop->passes, -loop->tests_first));
  }
  for (int axis = 0; axis < 3; axis++) {
    last = at_last(terms, last, model->thread[axis], term_constant(terms, model->kernel->block[axis] - 1));
    last = at_last(terms, last, model->block[axis], term_offset(terms, model->grid[axis], -1));
  }
  if (tests || !last) return NULL;
  return term_subtract(terms, model_value(model, access->object->size), term_offset(terms, last, access->site->size));
}

const Term *remedy_for_overrun(Model *model, const Access *access) {
  if (!access->object->size || access->offset->range.low < 0) return NULL;
  const Term *room = room_under_guard(model, access);
  if (!room) room = room_at_far_corner(model, access);
  // A limit that only the smallest sizes meet would explain a real fault away.
  if (!room || room->depends != ON_PARAMETER || room->range.high <= access->site->size) return NULL;
  return term_nonnegative(&model->terms, room);
}
