#include "analysis/proofs/valuation.h"

enum { HUGE_SIZE = 4096, RUN_BLOCKS = 4, RUN_PARTS = 4, MOST_ADDED = 1 << 15, MAX_REPAIRS = 24 };

struct Valuations {
  Model *model;
  Evaluator evaluator;
  int64_t *values[VALUES_COUNT];
  bool is_tried[VALUES_COUNT];
  Map scaled; // by size; what has no values maps to the table itself
  ValuesKind kind;
  const ExecutionPoint *point;
};

int64_t point_trip(const ExecutionPoint *point, int64_t loop) {
  const Trip *trip = point->trip;
  while (trip && trip->loop != loop) trip = trip->outer;
  return trip ? trip->number : 0;
}

// What premises are evaluated at.
static const ExecutionPoint launch_wide;

static bool supply(Evaluator *evaluator, const Atom *atom, Batch *batch) {
  const Valuations *valuations = evaluator->context;
  const ExecutionPoint *point = valuations->point;

  switch (atom->kind) {
  case ATOM_THREAD: batch_set(batch, point->thread[atom->value]); return true;
  case ATOM_BLOCK: batch_set(batch, point->block[atom->value]); return true;
  case ATOM_COUNTER: batch_set(batch, point_trip(point, atom->value)); return true;
  case ATOM_PARAMETER: batch_set(batch, valuations->values[valuations->kind][atom->value]); return true;
  // One of the kinds takes every pointer that may be null to be so.
  case ATOM_BASE:
    batch_set(batch, valuations->kind == VALUES_FALLING && !atom->range.low ? 0 : (atom->value + 1) << 40);
    return true;
  case ATOM_DIVIDE:
    // A quotient of two huge sizes would be tiny, which is a particular value too.
    if (valuations->kind != VALUES_EQUAL || atom->depends != ON_PARAMETER || term_is_constant(atom->arguments[1]) ||
        point == &launch_wide)
      return false;
    batch_set(batch, lesser(HUGE_SIZE, atom->range.high));
    return true;
  default: return false;
  }
}

Valuations *valuations_create(Model *model) {
  Valuations *valuations = ARENA_NEW(model->arena, Valuations);
  *valuations = (Valuations){
      .model = model, .evaluator = {.arena = model->arena, .points = 1, .supply = supply, .context = valuations}};
  return valuations;
}

static int64_t evaluate_at(Valuations *valuations, ValuesKind kind, const ExecutionPoint *point, const Term *term) {
  Batch batch;
  valuations->kind = kind;
  valuations->point = point ? point : &launch_wide;
  evaluator_invalidate(&valuations->evaluator, UINT32_MAX);
  evaluate_term(&valuations->evaluator, term, &batch);
  return batch.values[0];
}

static int64_t wanted_size(const Model *model, uint32_t index, ValuesKind kind) {
  uint32_t count = 0, position = 0;
  for (uint32_t i = 0; i < model->kernel->unknowns.count; i++) {
    bool is_large = model->unknowns[i].is_size || model->unknowns[i].is_multiplier;
    count += is_large;
    position += is_large && i < index;
  }
  int64_t base = count <= 2 ? 2048 : count == 3 ? 512 : 64;
  switch (kind) {
  case VALUES_ROUND: return base + 64 * (int64_t)(position % 3);
  case VALUES_SMALL: return 64;
  case VALUES_ODD: return lesser(base, kernel_threads(model->kernel)) + 3 + 2 * (int64_t)(position % 4);
  case VALUES_SPARSE:
    return 2 + position % 2;
    // Evenly spaced values would satisfy relations such as a + c = 2*b.
  case VALUES_RISING: return (int64_t)HUGE_SIZE * (position + 2) + 64 * (int64_t)(hash_mix(position, 1) % 61);
  case VALUES_FALLING:
    return (int64_t)HUGE_SIZE * (count - position + 1) + 1 + 2 * (int64_t)(hash_mix(position, 2) % 2039);
  default: return HUGE_SIZE;
  }
}

// One that the kernel could not work with, as a size of 0, was only there to be overwritten.
static bool has_former_value(const Model *model, uint32_t index) {
  const Unknown *declared = &model->kernel->unknowns.items[index];
  Range range = model->unknowns[index].range;
  return declared->has_former_value && declared->former_value >= range.low && declared->former_value <= range.high;
}

static int64_t wanted_value(const Model *model, uint32_t index, ValuesKind kind) {
  if (kind == VALUES_FORMER)
    return has_former_value(model, index) ? model->kernel->unknowns.items[index].former_value
                                          : wanted_value(model, index, VALUES_RISING);
  static const double floats[] = {1, 0.5, 2, 1, 0, -3, 7};
  static const int64_t others[] = {0, 1, 2, 0, 0, 1, HUGE_SIZE};
  const Unknown *declared = &model->kernel->unknowns.items[index];
  const UnknownModel *unknown = &model->unknowns[index];
  if (scalar_is_float(declared->type)) return scalar_from_double(declared->type, floats[kind]);
  int64_t wanted = kind == VALUES_EQUAL ? others[kind] * (index + 1) : others[kind];
  if (unknown->is_multiplier && kind == VALUES_SPARSE) wanted = 0;
  if (unknown->is_size || (unknown->is_multiplier && kind != VALUES_ODD && kind != VALUES_SPARSE))
    wanted = wanted_size(model, index, kind);
  if (declared->kind == UNKNOWN_GRID) wanted = kind < VALUES_RISING ? RUN_BLOCKS : HUGE_SIZE + kind;
  // Under an upper limit, a size that should be round stays round.
  bool is_round = kind != VALUES_ODD && kind != VALUES_FALLING;
  if (is_round && wanted > unknown->range.high && unknown->range.high > 0)
    wanted = (int64_t)1 << (63 - __builtin_clzll((uint64_t)unknown->range.high));
  return range_nearest(wanted, unknown->range, unknown->congruence);
}

static bool try_value(Valuations *valuations, ValuesKind kind, const Term *premise, const Atom *unknown,
                      int64_t wanted) {
  int64_t *value = &valuations->values[kind][unknown->value], old = *value;
  *value = range_nearest(wanted, unknown->range, unknown->congruence);
  if (evaluate_at(valuations, kind, NULL, premise)) return true;
  *value = old;
  return false;
}

static bool move_by_amount(Valuations *valuations, ValuesKind kind, const Term *premise, const Atom *unknown) {
  const Atom *test = term_as_atom(premise);
  int64_t old = valuations->values[kind][unknown->value],
          slope = test && test->argument_count == 1
                      ? term_coefficient(test->arguments[0], unknown->term->summands[0].product)
                      : 0;
  int64_t miss = slope ? evaluate_at(valuations, kind, NULL, test->arguments[0]) : 0;
  return slope && magnitude(miss) < INT32_MAX &&
         try_value(valuations, kind, premise, unknown,
                   old + (slope > 0 ? -floor_divide(miss, slope) : floor_divide(miss, -slope)));
}

// A premise such as `n % 16 == 8` has only a tiny round solution, and a value that is meant to be huge must stay so.
static bool move_to_round(Valuations *valuations, ValuesKind kind, const Term *premise, const Atom *unknown) {
  int64_t old = valuations->values[kind][unknown->value];
  for (int64_t rest = HUGE_SIZE; rest && kind >= VALUES_RISING && old >= HUGE_SIZE && old < INT32_MAX; rest /= 2) {
    if (try_value(valuations, kind, premise, unknown, old - old % HUGE_SIZE + rest)) return true;
  }
  for (int shift = 0; shift < 14; shift++) {
    // Where it must not be a multiple of something, a large number beside a round one does better than a tiny one.
    for (int64_t rest = 8; shift == 6 && rest && old >= 64 && old < INT32_MAX; rest /= 2) {
      if (try_value(valuations, kind, premise, unknown, old - old % 64 + rest)) return true;
    }
    if (try_value(valuations, kind, premise, unknown, (int64_t)8192 >> (shift + 2) % 14)) return true;
  }
  return false;
}

// Moves one unknown so that a premise holds: by the amount that it is off, or failing that to a round number.
static void repair(Valuations *valuations, ValuesKind kind, const Term *premise, uint32_t round) {
  AtomList atoms = {0};
  term_atoms(valuations->model->arena, premise, ON_PARAMETER, &(Map){0}, &atoms);
  for (int way = 0; way < 2; way++) {
    for (uint32_t i = 0; i < atoms.count; i++) {
      const Atom *unknown = atoms.items[(atoms.count - 1 - i + round / 4) % atoms.count];
      if (unknown->kind == ATOM_PARAMETER && (way ? move_to_round : move_by_amount)(valuations, kind, premise, unknown))
        return;
    }
  }
}

static bool meet_premises(Valuations *valuations, ValuesKind kind) {
  for (uint32_t round = 0; round < MAX_REPAIRS; round++) {
    bool all_hold = true;
    VEC_EACH (premise, valuations->model->premises) {
      if (((*premise)->depends & ON_OPAQUE) || evaluate_at(valuations, kind, NULL, *premise)) continue;
      all_hold = false;
      repair(valuations, kind, *premise, round);
    }
    if (all_hold) return true;
  }
  return false;
}

// In `total / (rows * columns)`, the first is a whole number of the second, and more than one.
static void raise_dividends(Valuations *valuations, ValuesKind kind) {
  Model *model = valuations->model;
  VEC_EACH (division, model->kernel->graph.instructions) {
    if (division->op != OP_DIVIDE || scalar_is_float(division->type)) continue;
    const Instruction *dividend = graph_without_casts(&model->kernel->graph, division->operands[0]);
    if (dividend->op != OP_PARAMETER || dividend->operands[0] || scalar_is_float(dividend->type)) continue;
    const Term *divisor = model_value(model, division->operands[1]);
    int64_t *value = &valuations->values[kind][dividend->value],
            part = divisor->depends == ON_PARAMETER ? evaluate_at(valuations, kind, NULL, divisor) : 0;
    const UnknownModel *unknown = &model->unknowns[dividend->value];
    if (part > *value && part < INT32_MAX / RUN_PARTS && unknown->is_size)
      *value = range_nearest(part * RUN_PARTS, unknown->range, unknown->congruence);
  }
}

static bool premises_hold(Valuations *valuations, ValuesKind kind) {
  VEC_EACH (premise, valuations->model->premises) {
    if (!((*premise)->depends & ON_OPAQUE) && !evaluate_at(valuations, kind, NULL, *premise)) return false;
  }
  return true;
}

// Adds a round number to one of the sizes, which keeps what it is a multiple of, until the loop goes round again.
static void lengthen_loop(Valuations *valuations, ValuesKind kind, const Term *passes) {
  AtomList atoms = {0};
  term_atoms(valuations->model->arena, passes, ON_PARAMETER, &(Map){0}, &atoms);
  VEC_EACH (atom, atoms) {
    if ((*atom)->kind != ATOM_PARAMETER || evaluate_at(valuations, kind, NULL, passes) >= 2) continue;
    int64_t *value = &valuations->values[kind][(*atom)->value], old = *value;
    for (int64_t more = 1024; more <= MOST_ADDED && old + more <= (*atom)->range.high; more *= 2) {
      *value = range_nearest(old + more, (*atom)->range, (*atom)->congruence);
      if (evaluate_at(valuations, kind, NULL, passes) >= 2 && premises_hold(valuations, kind)) return;
    }
    *value = old;
  }
}

// A barrier that is missing at the end of a trip only shows in the next.
static void give_second_trips(Valuations *valuations, ValuesKind kind) {
  Model *model = valuations->model;
  uint32_t last = 0;
  VEC_EACH (id, model->kernel->effects) {
    const Instruction *barrier = kernel_at(model->kernel, *id);
    if (barrier->op != OP_BARRIER || !barrier->loop || barrier->loop == last) continue;
    const Term *passes = model_loop(model, last = barrier->loop)->passes;
    if (passes && !(passes->depends & ON_OPAQUE)) lengthen_loop(valuations, kind, passes);
  }
}

const int64_t *valuation_of(Valuations *valuations, ValuesKind kind) {
  const Model *model = valuations->model;
  if (valuations->is_tried[kind]) return valuations->values[kind];
  valuations->is_tried[kind] = true;
  valuations->values[kind] = ARENA_ARRAY(model->arena, int64_t, model->kernel->unknowns.count);
  bool exists = kind != VALUES_FORMER;
  for (uint32_t i = 0; i < model->kernel->unknowns.count; i++) {
    valuations->values[kind][i] = wanted_value(model, i, kind);
    exists |= has_former_value(model, i);
  }
  if (kind <= VALUES_ODD) raise_dividends(valuations, kind);
  if (!exists || !meet_premises(valuations, kind)) return valuations->values[kind] = NULL;
  if (kind <= VALUES_ODD) give_second_trips(valuations, kind);
  return valuations->values[kind];
}

void valuation_give(Valuations *valuations, int64_t *values) {
  valuations->values[VALUES_GIVEN] = values;
  valuations->is_tried[VALUES_GIVEN] = true;
}

bool valuation_repair(Valuations *valuations) { return meet_premises(valuations, VALUES_GIVEN); }

static int64_t scaled_value(const Model *model, uint32_t index, int64_t size, bool fits_types) {
  const UnknownModel *unknown = &model->unknowns[index];
  Scalar type = model->kernel->unknowns.items[index].type;
  if (scalar_is_float(type) || (!unknown->is_size && !unknown->is_multiplier))
    return wanted_value(model, index, VALUES_ROUND);
  if (fits_types && scalar_size(type) < 8) size = lesser(size, (int64_t)1 << 30);
  return range_nearest(size, unknown->range, unknown->congruence);
}

const int64_t *valuation_scale(Valuations *valuations, int64_t size, bool fits_types) {
  const Model *model = valuations->model;
  uint64_t key = (uint64_t)size << 1 | fits_types;
  void *known = map_get(&valuations->scaled, key);
  if (!known) {
    int64_t *values = valuations->values[VALUES_SCALED] =
        ARENA_ARRAY(model->arena, int64_t, model->kernel->unknowns.count + 1);
    for (uint32_t i = 0; i < model->kernel->unknowns.count; i++) values[i] = scaled_value(model, i, size, fits_types);
    known = meet_premises(valuations, VALUES_SCALED) ? (void *)values : valuations;
    map_put(model->arena, &valuations->scaled, key, known);
  }
  valuations->is_tried[VALUES_SCALED] = true;
  return valuations->values[VALUES_SCALED] = known == valuations ? NULL : known;
}

bool term_value_at(Valuations *valuations, ValuesKind kind, const ExecutionPoint *point, const Term *term,
                   int64_t *value) {
  if ((term->depends & ON_OPAQUE) || !valuation_of(valuations, kind)) return false;
  *value = evaluate_at(valuations, kind, point, term);
  return true;
}
