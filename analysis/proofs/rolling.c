// The copies of an unrolled access, rolled back into one with counters of its own. A tile of 8 × 8 stores then takes
// one proof instead of two thousand. A run is rolled only if the counters give back exactly its members.
#include "analysis/proofs/pairing.h"

enum { MIN_COPIES = 4, MAX_COUNTERS = 4 };

typedef struct {
  Terms *terms;
  const Access *const *copies;
  uint32_t count, counter_count;
  struct {
    const Term *variable;
    uint32_t period, extent; // it goes up by one every `period` copies, and wraps at `extent`
  } counters[MAX_COUNTERS];
} Run;

static const Term *step_between(const Run *run, uint32_t from, uint32_t to) {
  return term_subtract(run->terms, run->copies[to]->offset, run->copies[from]->offset);
}

// Each counter, innermost first, lasts as long as the offsets keep its step.
static bool find_counters(Run *run) {
  uint32_t period = 1;
  while (period < run->count && run->counter_count < MAX_COUNTERS) {
    const Term *step = step_between(run, 0, period);
    if (step->depends & ~(uint32_t)ON_PARAMETER) return false;
    uint32_t extent = 2;
    while (extent * period < run->count && step_between(run, (extent - 1) * period, extent * period) == step) extent++;
    Atom counter = {.kind = ATOM_COUNTER,
                    .value = -1 - ((int64_t)extent * MAX_COUNTERS + run->counter_count),
                    .range = {0, extent - 1}};
    run->counters[run->counter_count].variable = term_atom(run->terms, counter);
    run->counters[run->counter_count].period = period;
    run->counters[run->counter_count++].extent = extent;
    period *= extent;
  }
  return period == run->count;
}

static const Term *rolled_offset(const Run *run) {
  const Term *offset = run->copies[0]->offset;
  for (uint32_t i = 0; i < run->counter_count; i++)
    offset =
        term_add(run->terms, offset,
                 term_multiply(run->terms, run->counters[i].variable, step_between(run, 0, run->counters[i].period)));
  return offset;
}

// How far the guard of a later copy has moved the inequality `tested >= 0`; 0 if it has no such test.
static int64_t shift_in(Terms *terms, const Access *copy, const Term *tested) {
  TermList conjuncts = term_conjuncts(&copy->guard);
  VEC_EACH (conjunct, conjuncts) {
    const Atom *test = term_as_atom(*conjunct);
    const Term *shift =
        test && test->kind == ATOM_NONNEGATIVE ? term_subtract(terms, test->arguments[0], tested) : NULL;
    if (shift && term_is_constant(shift)) return shift->constant;
  }
  return 0;
}

static const Term *rolled_guard(const Run *run) {
  Terms *terms = run->terms;
  const Term *guard = terms->one;
  if (run->copies[0]->guard == run->copies[run->count - 1]->guard) return run->copies[0]->guard;
  TermList conjuncts = term_conjuncts(&run->copies[0]->guard);
  VEC_EACH (conjunct, conjuncts) {
    const Atom *test = term_as_atom(*conjunct);
    const Term *tested = test && test->kind == ATOM_NONNEGATIVE ? test->arguments[0] : NULL;
    for (uint32_t i = 0; tested && i < run->counter_count; i++)
      tested = term_add_scaled(terms, tested, shift_in(terms, run->copies[run->counters[i].period], test->arguments[0]),
                               run->counters[i].variable);
    guard = term_and(terms, guard, tested ? term_nonnegative(terms, tested) : *conjunct);
  }
  return guard;
}

static const Term *in_copy(const Run *run, const Term *term, uint32_t copy) {
  for (uint32_t i = 0; i < run->counter_count; i++)
    term = term_substitute(run->terms, term, run->counters[i].variable,
                           term_constant(run->terms, copy / run->counters[i].period % run->counters[i].extent));
  return term;
}

// Stores of one value may overlap harmlessly, which only their own values show.
static bool stores_one_value(const Kernel *kernel, const Run *run) {
  return run->copies[0]->site->kind == ACCESS_STORE &&
         kernel_at(kernel, run->copies[0]->id)->operands[2] == kernel_at(kernel, run->copies[1]->id)->operands[2];
}

static const Access *roll(Model *model, const Access *const *copies, uint32_t count) {
  Run run = {.terms = &model->terms, .copies = copies, .count = count};
  if (count < MIN_COPIES || stores_one_value(model->kernel, &run) || !find_counters(&run)) return NULL;
  Access rolled = *copies[0];
  rolled.offset = rolled_offset(&run);
  rolled.guard = rolled_guard(&run);
  const Term *assumed = model_assumed(model, rolled.id);
  for (uint32_t i = 0; i < count; i++) {
    if (in_copy(&run, rolled.offset, i) != copies[i]->offset || in_copy(&run, rolled.guard, i) != copies[i]->guard ||
        model_assumed(model, copies[i]->id) != assumed)
      return NULL;
  }
  return arena_copy(model->arena, &rolled, 1, sizeof rolled);
}

// Where the copies from `start` on meet a barrier or leave their loop.
static uint32_t end_of_run(const Proofs *proofs, AccessGroup group, uint32_t start) {
  const Access *first = group.items[start];
  ValueId barrier = UINT32_MAX;
  for (uint32_t i = proofs->barriers.count; i-- > 0 && proofs->barriers.items[i] > first->id;)
    barrier = proofs->barriers.items[i];
  uint32_t end = start + 1;
  while (end < group.count && group.items[end]->id < barrier && group.items[end]->loop == first->loop &&
         group.items[end]->object == first->object && group.items[end]->site->size == first->site->size)
    end++;
  return end;
}

AccessGroup roll_copies(Proofs *proofs, AccessGroup group) {
  if (group.count < MIN_COPIES) return group;
  AccessGroup result = {0};
  for (uint32_t start = 0, end = 0; start < group.count; start = end) {
    end = end_of_run(proofs, group, start);
    const Access *rolled = roll(proofs->model, group.items + start, end - start);
    if (rolled) VEC_PUSH(proofs->model->arena, result, rolled);
    for (uint32_t i = start; !rolled && i < end; i++) VEC_PUSH(proofs->model->arena, result, group.items[i]);
  }
  return result;
}
