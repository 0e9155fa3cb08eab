#include "analysis/proofs/climb.h"

enum { MAX_VARIABLES = 24, MAX_LOADED_INDEX = 1 << 24 };

typedef struct {
  const Atom *atom;
  int64_t value;
  bool lifts; // the height depends on it
} Variable;

struct Climber {
  Model *model;
  Evaluator evaluator;
  Slope slope;
  TermList tests;
  Variable variables[MAX_VARIABLES];
  uint32_t count;
  const Variable *moving; // it has the values of `candidates`
  Batch candidates;
};

typedef struct {
  uint32_t passed; // tests
  int64_t height;
} Standing;

static bool is_variable(const Atom *atom) { return atom->kind <= ATOM_COUNTER || atom->kind >= ATOM_LOAD; }

static const Variable *variable_of(const Climber *climber, const Atom *atom) {
  for (const Variable *variable = climber->variables; variable < climber->variables + climber->count; variable++) {
    if (variable->atom == atom) return variable;
  }
  return NULL;
}

static bool supply(Evaluator *evaluator, const Atom *atom, Batch *batch) {
  const Climber *climber = evaluator->context;
  if (atom->kind == ATOM_PARAMETER || atom->kind == ATOM_BASE) {
    batch_set(batch, atom->kind == ATOM_BASE ? (atom->value + 1) << 40 : climber->slope.unknowns[atom->value]);
    return true;
  }
  if (!is_variable(atom) && atom->kind != ATOM_PLACEHOLDER) return false;
  const Variable *variable = variable_of(climber, atom);
  if (variable && variable == climber->moving)
    *batch = climber->candidates;
  else
    batch_set(batch, variable ? variable->value : 0);
  return true;
}

Climber *climber_create(Model *model) {
  Climber *climber = ARENA_NEW(model->arena, Climber);
  climber->model = model;
  climber->evaluator = (Evaluator){.arena = model->arena, .points = BATCH_SIZE, .supply = supply, .context = climber};
  return climber;
}

int64_t climber_value(Climber *climber, const Term *term) {
  Batch batch;
  evaluate_term(&climber->evaluator, term, &batch);
  return batch.values[0];
}

bool climber_chose(const Climber *climber, const Term *data, int64_t *value) {
  const Variable *variable = variable_of(climber, term_as_atom(data));
  if (variable) *value = variable->value;
  return variable;
}

static AtomList atoms_of(Climber *climber, const Term *term) {
  AtomList atoms = {0};
  term_atoms(climber->model->arena, term, ON_POSITION | ON_OPAQUE, &(Map){0}, &atoms);
  return atoms;
}

static void add_variables(Climber *climber, AtomList atoms, bool lifts) {
  VEC_EACH (atom, atoms) {
    if (is_variable(*atom) && !variable_of(climber, *atom) && climber->count < MAX_VARIABLES)
      climber->variables[climber->count++] = (Variable){*atom, 0, lifts};
  }
}

static void add_tests(Climber *climber, const Term *truth) {
  TermList conjuncts = term_conjuncts(&truth);
  VEC_EACH (conjunct, conjuncts) {
    AtomList atoms = atoms_of(climber, *conjunct);
    bool is_of_other_data = false;
    VEC_EACH (atom, atoms) is_of_other_data |= (*atom)->kind >= ATOM_LOAD && !variable_of(climber, *atom);
    if (is_of_other_data) continue;
    add_variables(climber, atoms, false);
    VEC_PUSH(climber->model->arena, climber->tests, *conjunct);
  }
}

static int64_t highest_value(Climber *climber, const Atom *atom) {
  Model *model = climber->model;
  int64_t most = climber->slope.data_limit - 1;
  if (atom->kind == ATOM_THREAD) {
    most = atom->range.high;
  } else if (atom->kind == ATOM_BLOCK) {
    most = lesser(climber_value(climber, model->grid[atom->value]), grid_limit((int)atom->value)) - 1;
  } else if (atom->kind == ATOM_COUNTER) {
    const Term *passes = model_loop(model, (uint32_t)atom->value)->passes;
    if (passes && !(passes->depends & ON_OPAQUE)) most = lesser(climber_value(climber, passes), UINT32_MAX);
  } else {
    most = atom->kind == ATOM_UNKNOWN ? 0 : lesser(most, MAX_LOADED_INDEX);
  }
  return greater(lesser(most, atom->range.high), 0);
}

// Below the goal, higher is better. From there on it is lower, which gives the first thread that gets there.
static bool is_better(Standing a, Standing b, int64_t goal) {
  if (a.passed != b.passed) return a.passed > b.passed;
  return a.height >= goal && b.height >= goal ? a.height < b.height : a.height > b.height;
}

// The best of the candidates; `index` says which.
static Standing best_standing(Climber *climber, uint32_t *index) {
  uint32_t passed[BATCH_SIZE] = {0};
  VEC_EACH (test, climber->tests) {
    uint64_t holds = evaluate_truth(&climber->evaluator, *test);
    for (uint32_t point = 0; point < BATCH_SIZE; point++) passed[point] += holds >> point & 1;
  }
  Batch heights;
  evaluate_term(&climber->evaluator, climber->slope.height, &heights);
  Standing best = {passed[0], heights.values[0]};
  *index = 0;
  for (uint32_t point = 1; point < BATCH_SIZE; point++) {
    Standing own = {passed[point], batch_at(&heights, point)};
    if (!is_better(own, best, climber->slope.goal)) continue;
    best = own;
    *index = point;
  }
  return best;
}

// Tries values that are spread over the variable's range, and then ever closer around the best.
static Standing move(Climber *climber, Variable *variable) {
  int64_t low = 0, high = highest_value(climber, variable->atom);
  for (;;) {
    int64_t step = (high - low) / (BATCH_SIZE - 1) + 1;
    climber->moving = variable;
    climber->candidates.varies = true;
    for (uint32_t point = 0; point < BATCH_SIZE; point++)
      climber->candidates.values[point] = lesser(low + point * step, high);
    evaluator_invalidate(&climber->evaluator, variable->atom->depends);
    uint32_t index = 0;
    Standing best = best_standing(climber, &index);
    variable->value = climber->candidates.values[index];
    climber->moving = NULL;
    evaluator_invalidate(&climber->evaluator, variable->atom->depends);
    if (step == 1) return best;
    low = greater(low, variable->value - step);
    high = lesser(high, variable->value + step);
  }
}

static void begin(Climber *climber, Slope slope) {
  Model *model = climber->model;
  climber->slope = slope;
  climber->count = climber->tests.count = 0;
  add_variables(climber, atoms_of(climber, slope.height), true);
  add_tests(climber, slope.access->guard);
  add_tests(climber, slope.condition);
  add_tests(climber, model_assumed(model, slope.access->id));
  for (uint32_t loop = slope.access->loop; loop; loop = kernel_loop(model->kernel, loop)->parent) {
    const LoopModel *trips = model_loop(model, loop);
    if (trips->passes)
      add_tests(climber, term_not(&model->terms, term_less(&model->terms, trips->passes, trips->counter)));
  }
  evaluator_invalidate(&climber->evaluator, UINT32_MAX);
}

int64_t climb(Climber *climber, Slope slope) {
  // The long strides go first, so that a witness names thread 0 where it can.
  static const AtomKind order[] = {ATOM_BLOCK, ATOM_LOAD, ATOM_TICKET, ATOM_COUNTER, ATOM_THREAD};
  begin(climber, slope);
  Standing now = best_standing(climber, &(uint32_t){0});
  for (int round = 0; round < 2; round++) {
    bool started_outside = now.passed < climber->tests.count;
    for (const AtomKind *kind = order; kind < order + COUNT_OF(order); kind++) {
      for (Variable *variable = climber->variables; variable < climber->variables + climber->count; variable++) {
        bool is_wanted = now.passed < climber->tests.count || (variable->lifts && now.height < slope.goal);
        if (variable->atom->kind == *kind && is_wanted) now = move(climber, variable);
      }
    }
    if (!started_outside) break;
  }
  return now.passed == climber->tests.count ? now.height : 0;
}

static const Trip *trips_of(Climber *climber, uint32_t loop) {
  Model *model = climber->model;
  if (!loop) return NULL;
  Trip trip = {loop, (uint32_t)climber_value(climber, model_loop(model, loop)->counter),
               trips_of(climber, kernel_loop(model->kernel, loop)->parent)};
  return arena_copy(model->arena, &trip, 1, sizeof trip);
}

ExecutionPoint climber_point(Climber *climber) {
  ExecutionPoint point = {.trip = trips_of(climber, climber->slope.access->loop)};
  for (int axis = 0; axis < 3; axis++) {
    point.block[axis] = (uint32_t)climber_value(climber, climber->model->block[axis]);
    point.thread[axis] = (uint32_t)climber_value(climber, climber->model->thread[axis]);
  }
  return point;
}
