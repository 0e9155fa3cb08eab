// How a value changes along each axis of the block and of the grid, and from trip to trip of each loop.
#include "analysis/explain/draft.h"

static const Term *replace_clamp(Rewrite *rewrite, const Atom *atom) {
  if (atom->kind != ATOM_MIN && atom->kind != ATOM_MAX && atom->kind != ATOM_SELECT)
    return atom->kind >= ATOM_LOAD ? atom->term : NULL;
  const Term *left = atom->arguments[atom->argument_count - 2], *right = atom->arguments[atom->argument_count - 1];
  return is_fixed(left) == is_fixed(right) ? atom->term : term_rewrite(rewrite, is_fixed(left) ? right : left);
}

const Term *without_clamps(Terms *terms, const Term *real) {
  Rewrite rewrite = {.terms = terms, .mask = ON_POSITION, .replace = replace_clamp};
  return real->depth > 1 ? term_recombine(terms, term_rewrite(&rewrite, real)) : real;
}

const Term *step_of(Terms *terms, const Term *real, const Term *variable) {
  if (term_is_constant(variable) || !(real->depends & variable->depends)) return terms->zero;
  return term_subtract(terms, term_substitute(terms, real, variable, term_offset(terms, variable, 1)), real);
}

// The c of a term that is linear in `variable / c` and `variable % c`; else 0.
static int64_t row_length(Terms *terms, const Term *real, const Term *variable) {
  int64_t length = 0;
  TERM_EACH (summand, real) {
    uint32_t users = 0;
    for (uint32_t i = 0; i < summand->product->degree; i++) {
      const Atom *atom = summand->product->atoms[i];
      if (!term_mentions(terms, atom->term, variable)) continue;
      if (++users > 1) return 0;
      if (atom->term == variable) continue;
      if ((atom->kind != ATOM_DIVIDE && atom->kind != ATOM_MODULO) || atom->arguments[0] != variable ||
          !term_is_constant(atom->arguments[1]) || (length && length != atom->arguments[1]->constant))
        return 0;
      length = atom->arguments[1]->constant;
    }
  }
  return length;
}

// NULL if it is no one amount.
static const char *amount_text(Draft *draft, const Term *step, const Term *variable) {
  bool varies = term_mentions(draft->terms, step, variable) || (step->depends & ON_UNKNOWN);
  return varies ? NULL : term_text(draft->arena, step);
}

AxisStep describe_step(Draft *draft, const Term *real, const Term *variable, const char *along) {
  Terms *terms = draft->terms;
  const Term *step = step_of(terms, real, variable);
  AxisStep described = {.along = arena_strdup(draft->arena, along), .amount = amount_text(draft, step, variable)};
  if (described.amount) return described;
  described.amount = amount_text(draft, step_of(terms, without_clamps(terms, real), variable), variable);
  described.is_clamped = described.amount != NULL;
  int64_t length = described.amount ? 0 : row_length(terms, real, variable);
  if (length < 2 || length > INT32_MAX) return described;
  described.amount = amount_text(draft, term_substitute(terms, step, variable, terms->zero), variable);
  described.jump =
      amount_text(draft, term_substitute(terms, step, variable, term_constant(terms, length - 1)), variable);
  if (!described.amount || !described.jump) return (AxisStep){.along = described.along};
  described.period = (uint32_t)length;
  return described;
}

static void add_step(Draft *draft, const Term *variable, const char *along, bool is_loop) {
  if (step_of(draft->terms, draft->value, variable) == draft->terms->zero) return;
  AxisStep step = describe_step(draft, draft->value, variable, along ? along : term_as_atom(variable)->name);
  step.is_loop = is_loop;
  VEC_PUSH(draft->arena, draft->result->steps, step);
}

static void add_loop_steps(Draft *draft, uint32_t loop) {
  if (!loop) return;
  const Kernel *kernel = draft->model->kernel;
  add_loop_steps(draft, kernel_loop(kernel, loop)->parent);
  add_step(draft, model_loop(draft->model, loop)->counter, kernel_loop_name(kernel, loop), true);
}

void explain_steps(Draft *draft) {
  for (int axis = 0; axis < 3; axis++) add_step(draft, draft->model->thread[axis], NULL, false);
  for (int axis = 0; axis < 3; axis++) add_step(draft, draft->model->block[axis], NULL, false);
  add_loop_steps(draft, draft->loop);
}
