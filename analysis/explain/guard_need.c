// Whether a guard is needed. A proof shows that it always holds, or fails only at the ends; a sample shows that it
// fails.
#include "analysis/explain/draft.h"
#include "analysis/proofs/valuation.h"
#include "analysis/solver/prover.h"

enum { PROOF_STEPS = 400000, MAX_LOOP_DEPTH = 16, GRID_BIT = 3, LOOP_BIT = 4, CORNERS = 32, ATTEMPTS = 64 };

struct GuardProver {
  Model *model;
  Prover *prover;
  Valuations *valuations;
  Map needs; // + 1, by the conditions
};

typedef struct {
  GuardProver *guards;
  TermList given;
  const Term *truth;
  uint32_t loop;
  bool seen[2]; // to fail, and to hold
} Case;

GuardProver *guard_prover_create(Model *exact) {
  GuardProver *guards = ARENA_NEW(exact->arena, GuardProver);
  *guards = (GuardProver){.model = exact,
                          .prover = prover_create(&exact->terms, exact->grid, PROOF_STEPS),
                          .valuations = valuations_create(exact)};
  return guards;
}

// The first attempts go through the corners: a bit for each axis of the block, one for the grid and one for the loops.
// The rest are scattered.
static uint32_t pick(const Case *tried, ValuesKind kind, const ExecutionPoint *moment, const Term *extent,
                     uint32_t attempt, int bit, int salt) {
  int64_t count = 0;
  if (!extent || !term_value_at(tried->guards->valuations, kind, moment, extent, &count) || count < 1) return 0;
  count = lesser(count, INT32_MAX);
  if (attempt < CORNERS) return attempt >> bit & 1 ? (uint32_t)count - 1 : 0;
  uint64_t random = hash_mix(attempt, (uint64_t)bit << 8 | (uint64_t)salt);
  return random % 4 == 0 ? 0 : (uint32_t)((random >> 8) % (uint64_t)count);
}

static void enter_loops(const Case *tried, ValuesKind kind, uint32_t attempt, uint32_t loop, Trip *trips,
                        ExecutionPoint *moment) {
  Model *model = tried->guards->model;
  const Loop *entered = kernel_loop(model->kernel, loop);
  if (!loop) return;
  enter_loops(tried, kind, attempt, entered->parent, trips, moment);
  if (entered->depth >= MAX_LOOP_DEPTH) return;
  uint32_t trip = pick(tried, kind, moment, model_loop(model, loop)->passes, attempt, LOOP_BIT, (int)entered->depth);
  trips[entered->depth] = (Trip){loop, trip, moment->trip};
  moment->trip = &trips[entered->depth];
}

static void look_once(Case *tried, ValuesKind kind, uint32_t attempt) {
  Model *model = tried->guards->model;
  ExecutionPoint moment = {0};
  Trip trips[MAX_LOOP_DEPTH];
  for (int axis = 0; axis < 3; axis++) {
    if (attempt < CORNERS && attempt >> axis & 1 && model->kernel->block[axis] == 1) return;
    moment.thread[axis] =
        pick(tried, kind, NULL, term_constant(&model->terms, model->kernel->block[axis]), attempt, axis, 0);
    moment.block[axis] = pick(tried, kind, NULL, model->grid[axis], attempt, GRID_BIT, axis);
  }
  enter_loops(tried, kind, attempt, tried->loop, trips, &moment);
  int64_t holds = 0;
  VEC_EACH (truth, tried->given) {
    if (term_value_at(tried->guards->valuations, kind, &moment, *truth, &holds) && !holds) return;
  }
  if (term_value_at(tried->guards->valuations, kind, &moment, tried->truth, &holds)) tried->seen[holds != 0] = true;
}

// Conditions on the thread's id alone are tried for every thread.
static void look_at_threads(Case *tried) {
  Model *model = tried->guards->model;
  const Term *given = term_all(&model->terms, tried->given.items, tried->given.count);
  if ((tried->truth->depends | given->depends) & ~(uint32_t)ON_THREAD) return;
  for (uint32_t warp = 0; warp < kernel_warps(model->kernel); warp++) {
    uint64_t reaching = model_possible_lanes(model, given, warp),
             passing = model_possible_lanes(model, tried->truth, warp);
    tried->seen[false] |= (reaching & ~passing) != 0;
    tried->seen[true] |= (reaching & passing) != 0;
  }
}

static void look(Case *tried) {
  static const ValuesKind kinds[] = {VALUES_ODD, VALUES_ROUND, VALUES_SPARSE, VALUES_FALLING};
  look_at_threads(tried);
  for (size_t i = 0; i < COUNT_OF(kinds); i++) {
    for (uint32_t attempt = 0; attempt < ATTEMPTS && !tried->seen[false]; attempt++)
      look_once(tried, kinds[i], attempt);
  }
}

static bool is_impossible(const Case *tried, const Term *truth, const Term *where) {
  Model *model = tried->guards->model;
  Conjecture conjecture = {0};
  VEC_PUSH(model->arena, conjecture.truths, truth);
  VEC_PUSH(model->arena, conjecture.truths, where);
  VEC_EACH (given, tried->given) VEC_PUSH(model->arena, conjecture.truths, *given);
  VEC_EACH (premise, model->premises) VEC_PUSH(model->arena, conjecture.truths, *premise);
  return prover_refute(tried->guards->prover, &conjecture);
}

// Of the blocks and the trips that a condition depends on.
typedef struct {
  const Term *before_last, *after_first;
} Ends;

static void add_end(Terms *terms, Ends *ends, const Term *variable, const Term *count) {
  ends->before_last = term_and(terms, ends->before_last, term_less(terms, variable, term_offset(terms, count, -1)));
  ends->after_first = term_and(terms, ends->after_first, term_less(terms, terms->zero, variable));
}

static Ends ends_of(const Case *tried) {
  Model *model = tried->guards->model;
  Terms *terms = &model->terms;
  Ends ends = {terms->one, terms->one};
  for (int axis = 0; axis < 3; axis++) {
    if (term_mentions(terms, tried->truth, model->block[axis]))
      add_end(terms, &ends, model->block[axis], model->grid[axis]);
  }
  // A loop of a fixed length belongs to the block, as the elements of a tile do.
  bool is_by_block = ends.before_last != terms->one;
  for (uint32_t index = tried->loop; index; index = kernel_loop(model->kernel, index)->parent) {
    const LoopModel *loop = model_loop(model, index);
    if (loop->passes_exact && !(is_by_block && term_is_constant(loop->passes)) &&
        term_mentions(terms, tried->truth, loop->counter))
      add_end(terms, &ends, loop->counter, loop->passes);
  }
  return ends;
}

// Where the launch leaves the grid open, it is taken to end with the data: the last block starts below the limit of a
// condition such as `i + 3 < n`. NULL if the grid is known, or the condition is no such limit.
static const Term *grid_fits(Model *model, const Term *truth) {
  Terms *terms = &model->terms;
  const Atom *test = term_as_atom(truth);
  if (!test || test->kind != ATOM_NONNEGATIVE) return NULL;
  const Term *room = test->arguments[0], *start = term_part(terms, room, ON_BLOCK);
  const Term *limit =
      term_offset(terms, term_subtract(terms, room, term_part(terms, room, ON_POSITION)), -room->constant);
  for (int axis = 0; axis < 3 && start->range.high <= 0 && limit != terms->zero; axis++) {
    const Atom *size = term_as_atom(model->grid[axis]);
    if ((start->depends & ON_POSITION) != (uint32_t)ON_BLOCK_X << axis || !size || size->kind != ATOM_PARAMETER ||
        model->kernel->unknowns.items[size->value].kind != UNKNOWN_GRID)
      continue;
    start = term_substitute(terms, start, model->block[axis], term_offset(terms, size->term, -1));
    return term_less(terms, terms->zero, term_add(terms, limit, start));
  }
  return NULL;
}

static bool fails_only_in_tight_tail(const Case *tried, const Term *truth, const Ends *ends) {
  Terms *terms = &tried->guards->model->terms;
  const Term *fits = grid_fits(tried->guards->model, truth);
  return fits && is_impossible(tried, term_not(terms, truth), term_and(terms, ends->before_last, fits));
}

// Of a condition that is seen to fail.
static GuardNeed where_it_fails(const Case *tried) {
  Terms *terms = &tried->guards->model->terms;
  Ends ends = ends_of(tried);
  const Term *fails = term_not(terms, tried->truth);
  if (ends.before_last == terms->one) return GUARD_NEEDED;
  if (is_impossible(tried, fails, ends.before_last)) return GUARD_TAIL;
  if (is_impossible(tried, tried->truth, ends.before_last)) return GUARD_TAIL_ONLY;
  if (is_impossible(tried, fails, term_and(terms, ends.before_last, ends.after_first))) return GUARD_EDGES;
  if (fails_only_in_tight_tail(tried, tried->truth, &ends)) return GUARD_TIGHT_TAIL;
  return fails_only_in_tight_tail(tried, fails, &ends) ? GUARD_TIGHT_TAIL_ONLY : GUARD_NEEDED;
}

// By the instructions: the model takes a size to be positive, so that `n > 0` has a term of 1.
static bool is_about_arguments(const Kernel *kernel, ValueId id, int *budget) {
  const Instruction *instruction = kernel_at(kernel, id);
  if (instruction->op == OP_CONSTANT || instruction->op == OP_PARAMETER || instruction->op == OP_BASE_ADDRESS)
    return true;
  if (!op_is_arithmetic(instruction->op) || --*budget < 0) return false;
  for (int i = 0; i < MAX_OPERANDS && instruction->operands[i]; i++) {
    if (!is_about_arguments(kernel, instruction->operands[i], budget)) return false;
  }
  return true;
}

static const Term *truth_of(Model *model, Condition condition) {
  const Term *truth = model_value(model, condition.id);
  return condition.negated ? term_not(&model->terms, truth) : truth;
}

static GuardNeed decide(GuardProver *guards, const Condition *conditions, uint32_t count) {
  enum { ARGUMENT_STEPS = 64 };
  Model *model = guards->model;
  Condition own = conditions[count - 1];
  Case tried = {.guards = guards, .truth = truth_of(model, own)};
  if (is_about_arguments(model->kernel, own.id, &(int){ARGUMENT_STEPS})) return GUARD_UNIFORM;
  if (tried.truth == model->terms.one) return GUARD_ALWAYS_TRUE;
  if (tried.truth->depends & ON_OPAQUE) return tried.truth->depends & ON_DATA ? GUARD_DATA : GUARD_UNKNOWN;
  for (uint32_t i = 0; i < count; i++) {
    tried.loop = (uint32_t)greater(tried.loop, kernel_at(model->kernel, conditions[i].id)->loop);
    if (i + 1 < count) VEC_PUSH(model->arena, tried.given, truth_of(model, conditions[i]));
  }
  look(&tried);
  if (tried.seen[false]) return where_it_fails(&tried);
  // Contradictory assumptions prove anything, so some thread must be seen to get here.
  return tried.seen[true] && is_impossible(&tried, term_not(&model->terms, tried.truth), model->terms.one)
             ? GUARD_ALWAYS_TRUE
             : GUARD_UNKNOWN;
}

GuardNeed guard_need(GuardProver *guards, const Condition *conditions, uint32_t count) {
  uint64_t key = 0;
  for (uint32_t i = 0; i < count; i++) key = hash_mix(key, (uint64_t)conditions[i].id << 1 | conditions[i].negated);
  if (!map_get_number(&guards->needs, key))
    map_put_number(guards->model->arena, &guards->needs, key, decide(guards, conditions, count) + 1);
  return (GuardNeed)(map_get_number(&guards->needs, key) - 1);
}
