#include "analysis/terms/evaluate.h"

typedef struct CachedAtom {
  uint32_t computed_at, checked_at;
  Batch batch;
} CachedAtom;

void evaluator_invalidate(Evaluator *evaluator, uint32_t mask) {
  evaluator->clock++;
  for (mask &= (1U << COUNT_OF(evaluator->changed_at)) - 1; mask; mask &= mask - 1)
    evaluator->changed_at[__builtin_ctz(mask)] = evaluator->clock;
}

static void spread(const Evaluator *evaluator, Batch *batch) {
  for (uint32_t i = 1; !batch->varies && i < evaluator->points; i++) batch->values[i] = batch->values[0];
  batch->varies = true;
}

static int64_t wrapping_multiply_add(int64_t sum, int64_t a, int64_t b) {
  return (int64_t)((uint64_t)sum + (uint64_t)a * (uint64_t)b);
}

void evaluate_term(Evaluator *evaluator, const Term *term, Batch *batch) {
  int64_t uniform = term->constant;

  batch_set(batch, 0);
  TERM_EACH (summand, term) {
    const Batch *varying[MAX_DEGREE];
    uint32_t count = 0;
    int64_t factor = summand->coefficient;
    for (uint32_t i = 0; i < summand->product->degree; i++) {
      const Batch *values = evaluate_atom(evaluator, summand->product->atoms[i]);
      if (values->varies)
        varying[count++] = values;
      else
        factor = wrapping_multiply_add(0, factor, values->values[0]);
    }
    evaluator->steps++;
    if (!count) {
      uniform = wrapping_multiply_add(uniform, factor, 1);
      continue;
    }
    spread(evaluator, batch);
    for (uint32_t point = 0; point < evaluator->points; point++) {
      int64_t value = varying[0]->values[point];
      for (uint32_t i = 1; i < count; i++) value = wrapping_multiply_add(0, value, varying[i]->values[point]);
      batch->values[point] = wrapping_multiply_add(batch->values[point], factor, value);
    }
  }
  for (uint32_t point = 0; point < (batch->varies ? evaluator->points : 1); point++)
    batch->values[point] = wrapping_multiply_add(batch->values[point], uniform, 1);
}

static int64_t apply(const Atom *atom, int64_t a, int64_t b, int64_t c) {
  switch (atom->kind) {
  case ATOM_DIVIDE: return b < 1 ? 0 : floor_divide(a, b);
  case ATOM_MODULO: return b < 1 ? a : floor_modulo(a, b);
  case ATOM_AND: return a & b;
  case ATOM_OR: return a | b;
  case ATOM_XOR: return a ^ b;
  case ATOM_MIN: return lesser(a, b);
  case ATOM_MAX: return greater(a, b);
  case ATOM_POWER_OF_TWO: return (int64_t)1 << lesser(greater(a, 0), 62);
  case ATOM_SELECT: return a ? b : c;
  case ATOM_NONNEGATIVE: return a >= 0;
  case ATOM_ZERO: return a == 0;
  default: return atom_operate(atom, a, b);
  }
}

static void compute(Evaluator *evaluator, const Atom *atom, Batch *batch) {
  if (atom->kind == ATOM_ALL) {
    uint64_t holds = UINT64_MAX;
    for (uint32_t i = 0; i < atom->argument_count; i++) holds &= evaluate_truth(evaluator, atom->arguments[i]);
    batch->varies = true;
    for (uint32_t point = 0; point < evaluator->points; point++) batch->values[point] = (int64_t)(holds >> point & 1);
    return;
  }
  Batch arguments[3];
  batch->varies = false;
  for (uint32_t i = 0; i < 3; i++) {
    if (i < atom->argument_count)
      evaluate_term(evaluator, atom->arguments[i], &arguments[i]);
    else
      batch_set(&arguments[i], 0);
    batch->varies |= arguments[i].varies;
  }
  for (uint32_t point = 0; point < (batch->varies ? evaluator->points : 1); point++)
    batch->values[point] =
        apply(atom, batch_at(&arguments[0], point), batch_at(&arguments[1], point), batch_at(&arguments[2], point));
}

static bool is_current(const Evaluator *evaluator, const Atom *atom, CachedAtom *cached) {
  if (cached->checked_at == evaluator->clock + 1) return true;
  if (!cached->checked_at) return false;
  for (uint32_t mask = atom->depends; mask; mask &= mask - 1) {
    if (evaluator->changed_at[__builtin_ctz(mask)] > cached->computed_at) return false;
  }
  return true;
}

const Batch *evaluate_atom(Evaluator *evaluator, const Atom *atom) {
  while (evaluator->cache.count <= atom->id) VEC_PUSH(evaluator->arena, evaluator->cache, NULL);
  if (!evaluator->cache.items[atom->id]) evaluator->cache.items[atom->id] = ARENA_NEW(evaluator->arena, CachedAtom);
  CachedAtom *cached = evaluator->cache.items[atom->id];
  if (!is_current(evaluator, atom, cached)) {
    if (!evaluator->supply(evaluator, atom, &cached->batch)) compute(evaluator, atom, &cached->batch);
    cached->computed_at = evaluator->clock;
  }
  cached->checked_at = evaluator->clock + 1;
  return &cached->batch;
}

uint64_t evaluate_truth(Evaluator *evaluator, const Term *truth) {
  Batch batch;
  evaluate_term(evaluator, truth, &batch);
  if (!batch.varies) return batch.values[0] ? first_bits(evaluator->points) : 0;
  uint64_t holds = 0;
  for (uint32_t point = 0; point < evaluator->points; point++) holds |= (uint64_t)(batch.values[point] != 0) << point;
  return holds;
}
