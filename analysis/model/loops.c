// Closed forms: a loop's variables and its number of trips, as formulas of its counter. The recurrence is read from
// the open form of the next value, in which each variable of the loop is a placeholder.
#include "analysis/model/model.h"

enum { MAX_CONDITION_DEPTH = 64 };

typedef struct {
  Model *model;
  const Term *counter;
} TripContext;

// A value as its loop's open forms see it.
static const Term *open_in(Model *model, uint32_t loop, ValueId id) {
  return kernel_at(model->kernel, id)->loop == loop ? model_open_value(model, id) : model_value(model, id);
}

static const Term *next_of(Model *model, ValueId carried) {
  const Instruction *variable = kernel_at(model->kernel, carried);
  return open_in(model, variable->loop, variable->operands[1]);
}

static const Term *change_of(Model *model, ValueId carried) {
  return term_subtract(&model->terms, next_of(model, carried), model_placeholder(model, carried));
}

static bool is_invariant(const Term *term) { return !(term->depends & ON_PLACEHOLDER); }

// The factor of `next = variable * factor`, or the divisor of `next = variable / divisor`, if it is a power of two.
static int64_t scaling_of(Model *model, ValueId carried, bool *divides) {
  const Graph *graph = &model->kernel->graph;
  const Instruction *variable = graph_at(graph, carried), *next = graph_without_casts(graph, variable->operands[1]);
  int64_t operand = 0;
  if (scalar_is_float(variable->type) || !op_is_arithmetic(next->op) ||
      graph_without_casts(graph, next->operands[0]) != variable)
    return 0;
  *divides = next->op == OP_DIVIDE || next->op == OP_SHIFT_RIGHT;
  if (next->op == OP_ADD) return next->operands[0] == next->operands[1] ? 2 : 0;
  if (!graph_is_constant(graph, next->operands[1], &operand)) return 0;
  if (next->op == OP_SHIFT_LEFT || next->op == OP_SHIFT_RIGHT)
    return operand > 0 && operand < 32 ? (int64_t)1 << operand : 0;
  return (next->op == OP_MULTIPLY || next->op == OP_DIVIDE) && is_power_of_two(operand) ? operand : 0;
}

static const Term *scaled_form(Model *model, ValueId carried, const Term *first, const Term *counter) {
  Terms *terms = &model->terms;
  bool divides = false;
  int64_t factor = scaling_of(model, carried, &divides);
  if (!factor) return NULL;
  const Term *power = term_power_of_two(terms, term_scale(terms, counter, __builtin_ctzll((uint64_t)factor)));
  if (!divides) return term_multiply(terms, first, power);
  first = translate_wrapped(terms, first, kernel_at(model->kernel, carried)->type);
  return first->range.low >= 0 ? term_divide(terms, first, power) : NULL;
}

// `stage == last ? 0 : stage + 1` and `flip = 1 - flip` alike: a value that comes round within a few trips.
static const Term *cyclic_form(Model *model, ValueId carried, const Term *first, const Term *counter) {
  enum { MAX_PERIOD = 16 };
  Terms *terms = &model->terms;
  const Term *next = next_of(model, carried), *values[MAX_PERIOD + 1] = {first};
  int period = 0;
  do {
    if (period == (term_is_constant(first) ? MAX_PERIOD : 2)) return NULL;
    values[period + 1] = term_substitute(terms, next, model_placeholder(model, carried), values[period]);
    if (!is_invariant(values[++period])) return NULL;
  } while (values[period] != first);
  const Term *size = term_constant(terms, period), *phase = term_modulo(terms, counter, size),
             *table = values[period - 1];
  bool counts_up = term_is_constant(first), is_even = true;
  const Term *step = term_subtract(terms, values[1], first);
  for (int i = 0; i < period; i++) {
    counts_up &= values[i] == term_modulo(terms, term_offset(terms, first, i), size);
    is_even &= values[i] == term_add_scaled(terms, first, i, step);
  }
  if (is_even) return term_add(terms, first, term_multiply(terms, phase, step));
  if (counts_up) return term_modulo(terms, term_add(terms, first, counter), size);
  for (int i = period - 2; i >= 0; i--)
    table = term_select(terms, term_equal(terms, phase, term_constant(terms, i)), values[i], table);
  return table;
}

// `s = (s + step) % size` and `s = (s + step) & (size - 1)`, from a first value below the size.
static const Term *wrapping_form(Model *model, ValueId carried, const Term *first, const Term *counter) {
  Terms *terms = &model->terms;
  const Instruction *next = graph_without_casts(&model->kernel->graph, kernel_at(model->kernel, carried)->operands[1]);
  uint32_t loop = kernel_at(model->kernel, carried)->loop;
  if (next->op != OP_AND && next->op != OP_REMAINDER) return NULL;
  const Term *size = term_offset(terms, open_in(model, loop, next->operands[1]), next->op == OP_AND);
  const Term *step = term_subtract(terms, open_in(model, loop, next->operands[0]), model_placeholder(model, carried));
  if (!is_invariant(step) || !is_invariant(size) || size->range.low < 1 || first->range.low < 0 ||
      first->range.high >= size->range.low)
    return NULL;
  if (next->op == OP_AND ? !term_is_constant(size) || !is_power_of_two(size->constant) : step->range.low < 0)
    return NULL;
  return term_modulo(terms, term_add(terms, first, term_multiply(terms, step, counter)), size);
}

// Two variables that trade places each trip, as the pointers of a double buffer do.
static const Term *swapped_form(Model *model, ValueId carried, const Term *first, const Term *counter) {
  const Instruction *variable = kernel_at(model->kernel, carried),
                    *partner = kernel_at(model->kernel, variable->operands[1]);
  if (partner->op != OP_CARRIED || partner->loop != variable->loop || partner->operands[1] != carried) return NULL;
  Terms *terms = &model->terms;
  const Term *gap = term_subtract(terms, model_value(model, partner->operands[0]), first);
  return term_add(terms, first, term_multiply(terms, gap, term_modulo(terms, counter, term_constant(terms, 2))));
}

// The variable in trip `counter`, where it follows from its own first value; else NULL.
static const Term *closed_form(Model *model, ValueId carried, const Term *counter) {
  const Instruction *variable = kernel_at(model->kernel, carried);
  if (scalar_is_float(variable->type) || variable->type == SCALAR_VOID) return NULL;
  const Term *first = model_value(model, variable->operands[0]), *change = change_of(model, carried), *form = NULL;
  if (is_invariant(change)) return term_add(&model->terms, first, term_multiply(&model->terms, change, counter));
  const Term *(*const forms[])(Model *, ValueId, const Term *, const Term *) = {scaled_form, wrapping_form,
                                                                                swapped_form, cyclic_form};
  for (size_t i = 0; !form && i < COUNT_OF(forms); i++) form = forms[i](model, carried, first, counter);
  return form;
}

static const Term *replace_closed(Rewrite *rewrite, const Atom *atom) {
  const TripContext *trip = rewrite->context;
  bool is_variable = atom->kind == ATOM_PLACEHOLDER && atom->value > 0 &&
                     kernel_at(trip->model->kernel, (ValueId)atom->value)->op == OP_CARRIED;
  return is_variable ? closed_form(trip->model, (ValueId)atom->value, trip->counter) : NULL;
}

static const Term *in_trip(Model *model, const Term *open, const Term *counter) {
  return term_rewrite(&(Rewrite){.terms = &model->terms,
                                 .mask = ON_PLACEHOLDER,
                                 .replace = replace_closed,
                                 .context = &(TripContext){model, counter}},
                      open);
}

// For how many trips from the first a test holds, where it is linear in the counter; else NULL.
static const Term *passes_of(Model *model, const Term *test, const Term *counter, bool *needs_bound) {
  Terms *terms = &model->terms;
  const Atom *unequal = term_negated_atom(test), *atom = unequal ? unequal : term_as_atom(test);
  if (!atom || atom->kind != (unequal ? ATOM_ZERO : ATOM_NONNEGATIVE)) return NULL;
  const Term *slope = NULL, *room = NULL;
  term_split(terms, atom->arguments[0], counter, &slope, &room);
  if (!is_invariant(slope) || !is_invariant(room)) return NULL;
  if (unequal) {
    if (!term_is_constant(slope) || magnitude(slope->constant) != 1) return NULL;
    // A loop that started past its end would only stop by overflowing.
    *needs_bound = true;
    return term_extreme(terms, ATOM_MAX, term_scale(terms, room, -slope->constant), terms->zero);
  }
  const Term *step = term_scale(terms, slope, -1);
  if (step->range.high < 1) return NULL;
  if (step->range.low < 1) {
    // A step that the launch fixes is taken to lead towards the end, but only as the code writes it: `i += n`, not `i
    // += -n`.
    if (step->depends != ON_PARAMETER || step->count != 1 || step->summands[0].coefficient < 0) return NULL;
    VEC_PUSH(model->arena, model->divisors, step);
  }
  return term_extreme(terms, ATOM_MAX, term_offset(terms, term_divide(terms, room, step), 1), terms->zero);
}

static bool has_conjunct(const Kernel *kernel, ValueId guard, ValueId conjunct) {
  for (int depth = 0; guard != conjunct && kernel_at(kernel, guard)->op == OP_AND && depth < MAX_CONDITION_DEPTH;
       depth++) {
    if (kernel_at(kernel, guard)->operands[1] == conjunct) return true;
    guard = kernel_at(kernel, guard)->operands[0];
  }
  return guard == conjunct;
}

static bool guards_every_effect(const Kernel *kernel, const Loop *loop, ValueId test) {
  VEC_EACH (id, loop->body) {
    if (kernel_at(kernel, *id)->guard && !has_conjunct(kernel, kernel_at(kernel, *id)->guard, test)) return false;
  }
  return true;
}

// Whether the loop's narrow variable leaves its type before the bound that was worked out for it.
static bool wraps_within(Model *model, uint32_t index, const Term *passes) {
  ValueId variable = kernel_loop_variable(model->kernel, index);
  Range allowed = scalar_range(kernel_at(model->kernel, variable)->type);
  const Term *last = variable && range_is_bounded(allowed) ? closed_form(model, variable, passes) : NULL;
  return last && (last->range.low > allowed.high || last->range.high < allowed.low);
}

// Takes the loop's bound from the first of its own conditions that has one.
static void find_bound(Model *model, uint32_t index, LoopModel *solved) {
  const Kernel *kernel = model->kernel;
  const Loop *loop = kernel_loop(kernel, index);
  ValueId entry = kernel_at(kernel, loop->start)->guard;
  const Term *counter =
      term_atom(&model->terms, (Atom){.kind = ATOM_PLACEHOLDER, .value = -(int64_t)index, .range = RANGE_NATURAL});
  uint32_t tests = 0, bounds = 0;
  const Term *least = NULL;
  for (ValueId rest = loop->again; rest && rest != entry;) {
    const Instruction *both = kernel_at(kernel, rest);
    ValueId condition = both->op == OP_AND ? both->operands[1] : rest;
    rest = both->op == OP_AND ? both->operands[0] : 0;
    const Term *truth = in_trip(model, open_in(model, index, condition), counter);
    TermList conjuncts = term_conjuncts(&truth);
    tests += conjuncts.count;
    VEC_EACH (test, conjuncts) {
      bool needs_bound = false;
      const Term *passes = *test == model->terms.zero ? *test : passes_of(model, *test, counter, &needs_bound);
      if (passes && range_is_bounded(passes->range) && wraps_within(model, index, passes)) continue;
      bounds += passes && !needs_bound;
      if (passes) least = least ? term_extreme(&model->terms, ATOM_MIN, least, passes) : passes;
      if (!passes || (solved->passes && solved->passes->range.high < passes->range.high)) continue;
      solved->passes = passes;
      solved->tests_first = guards_every_effect(kernel, loop, condition);
      solved->needs_bound = needs_bound || !solved->tests_first;
    }
  }
  solved->passes_exact = solved->passes && tests == 1;
  solved->least_passes = solved->passes_exact || bounds == tests ? least : NULL;
}

static void solve_bound(Model *model, uint32_t index) {
  LoopModel *loop = &model->loops[index];
  if (loop->progress != LOOP_UNSOLVED) return;
  loop->progress = LOOP_SOLVING;
  LoopModel solved = {.progress = LOOP_SOLVED};
  find_bound(model, index, &solved);
  // If the search needed the counter itself, that one stays, and it has no bound.
  if (!loop->counter) *loop = solved;
}

// A loop that halves its variable until it is 0, or doubles it up to a limit, runs out of bits.
static int64_t scaling_trips(Model *model, uint32_t index) {
  const Graph *graph = &model->kernel->graph;
  const Instruction *again = graph_at(graph, kernel_loop(model->kernel, index)->again),
                    *test = again->op == OP_AND ? graph_at(graph, again->operands[1]) : again;
  ValueId variable = kernel_loop_variable(model->kernel, index);
  bool divides = false, negated = test->op == OP_NOT;
  if (negated) test = graph_at(graph, test->operands[0]);
  if (!variable || test->op != OP_LESS || scaling_of(model, variable, &divides) < 2) return INT64_MAX;
  int side = divides != negated;
  const Instruction *limit = graph_at(graph, test->operands[!side]);
  Scalar type = graph_type(graph, variable);
  int64_t bits = (int64_t)scalar_size(type) * 8;
  if (graph_without_casts(graph, test->operands[side]) != graph_at(graph, variable)) return INT64_MAX;
  if (divides) return limit->op == OP_CONSTANT && limit->value >= negated ? bits : INT64_MAX;
  int64_t first = limit->loop != index ? model_value(model, graph_at(graph, variable)->operands[0])->range.low : 0;
  if (first < 1) return INT64_MAX;
  // Once it has lost its top bit, it is 0 or has overflowed, and the loop would not end.
  int64_t room = bits - scalar_is_signed(type) - (64 - __builtin_clzll((uint64_t)first));
  return greater(room, 0) / __builtin_ctzll((uint64_t)scaling_of(model, variable, &divides));
}

const LoopModel *model_loop(Model *model, uint32_t index) {
  LoopModel *loop = &model->loops[index];
  solve_bound(model, index);
  if (loop->counter) return loop;
  int64_t most = loop->passes ? loop->passes->range.high : scaling_trips(model, index);

  const char *name = kernel_loop_name(model->kernel, index);
  Atom counter = {.kind = ATOM_COUNTER,
                  .value = index,
                  .name = name ? arena_printf(model->arena, "trip(%s)", name) : "trip",
                  .range = {0, most == INT64_MAX ? most : greater(most - loop->tests_first, 0)}};
  loop->counter = term_atom(&model->terms, counter);
  return loop;
}

static Scope narrower(Scope a, Scope b) { return a < b ? a : b; }

// The scope that agrees on a value of loop `outer` or of one inside it, through however many trips.
static Scope recurrence_scope(Model *model, uint32_t outer, ValueId start) {
  const Kernel *kernel = model->kernel;
  Scope scope = SCOPE_GRID;
  Map seen = {0};
  ValueList pending = {0};
  VEC_PUSH(model->arena, pending, start);
  while (pending.count && scope != SCOPE_THREAD) {
    ValueId id = pending.items[--pending.count];
    const Instruction *instruction = kernel_at(kernel, id);
    if (!id || map_get(&seen, id)) continue;
    map_put(model->arena, &seen, id, instruction);
    int first = 0, end = MAX_OPERANDS;
    if (!graph_loop_within(&kernel->graph, instruction->loop, outer)) {
      scope = narrower(scope, model_scope(model, model_value(model, id)));
      continue;
    }
    if (instruction->op == OP_UNKNOWN) scope = narrower(scope, (Scope)instruction->value);
    if (instruction->op == OP_LOOP_RESULT)
      VEC_PUSH(model->arena, pending, kernel_loop(kernel, (uint32_t)instruction->value)->again);
    if (instruction->op == OP_ACCESS) {
      const Site *site = kernel_site(kernel, id);
      bool is_private =
          site->kind == ACCESS_ATOMIC || (site->is_volatile && kernel_object(kernel, id)->space != SPACE_SHARED);
      scope = narrower(scope, is_private ? SCOPE_THREAD
                              : model->written[kernel_object(kernel, id)->storage]
                                  ? model_written_scope(model, kernel_object(kernel, id))
                                  : SCOPE_GRID);
    } else if (butterfly_at(kernel, id).lanes == kernel->target->lanes) {
      scope = narrower(scope, SCOPE_WARP);
      VEC_PUSH(model->arena, pending, butterfly_at(kernel, id).guard);
      end = 0;
    } else if (op_is_warp_wide(instruction->op)) {
      bool differs = instruction->op == OP_MATCH ||
                     (instruction->op <= OP_SHUFFLE_XOR &&
                      (instruction->op != OP_SHUFFLE_INDEX ||
                       !graph_equals(&kernel->graph, instruction->operands[3], kernel->target->lanes)));
      scope = narrower(scope, differs ? SCOPE_THREAD : SCOPE_WARP);
      first = instruction->op == OP_SHUFFLE_INDEX ? 2 : 0;
      end = first + 1;
    }
    for (int i = first; i < end; i++) VEC_PUSH(model->arena, pending, instruction->operands[i]);
  }
  return scope;
}

static Scope open_scope(Model *model, uint32_t loop, const Term *open) {
  Scope scope = model_scope(model, open);
  AtomList atoms = {0};
  term_atoms(model->arena, open, ON_PLACEHOLDER, &(Map){0}, &atoms);
  VEC_EACH (atom, atoms) {
    bool is_value =
        (*atom)->kind == ATOM_PLACEHOLDER && kernel_at(model->kernel, (ValueId)(*atom)->value)->op != OP_LOOP;
    if (is_value) scope = narrower(scope, recurrence_scope(model, loop, (ValueId)(*atom)->value));
  }
  return scope;
}

// Without a closed form, the variable is still its first value plus a sum of changes, whose sign, divisor and
// uniformity are those of one change.
static const Term *accumulated(Model *model, ValueId carried, const Term *counter) {
  Terms *terms = &model->terms;
  const Kernel *kernel = model->kernel;
  const Instruction *variable = kernel_at(kernel, carried);
  const Term *change = change_of(model, carried), *first = model_value(model, variable->operands[0]);
  const char *reason =
      arena_printf(model->arena, "the loop changes `%s` by no fixed step", variable->text ? variable->text : "it");
  Atom atom = {.kind = ATOM_UNKNOWN, .value = carried, .name = reason, .range = scalar_range(variable->type)};
  uint32_t parent = kernel_loop(kernel, variable->loop)->parent;
  if (scalar_is_float(variable->type) || variable->type <= SCALAR_BOOL ||
      term_coefficient(change, model_placeholder(model, carried)->summands[0].product)) {
    Range next = next_of(model, carried)->range;
    if (variable->type > SCALAR_BOOL && !scalar_is_float(variable->type)) atom.range = range_union(first->range, next);
    return model_opaque(model, atom, counter, recurrence_scope(model, variable->loop, carried), parent, false);
  }
  atom.range = range_multiply(range_union(change->range, (Range){0, 0}),
                              (Range){0, counter->range.high == INT64_MAX ? INT64_MAX : counter->range.high + 1});
  atom.congruence = (Congruence){greatest_divisor(change->congruence.modulus, change->congruence.residue), 0};
  return term_add(terms, first,
                  model_opaque(model, atom, counter, open_scope(model, variable->loop, change), parent, false));
}

static const Term *carried_in_trip(Model *model, ValueId carried, const Term *counter) {
  Terms *terms = &model->terms;
  const Term *form = closed_form(model, carried, counter);
  if (form) return form;
  // A variable that only remembers the last trip's value of others.
  const Term *previous = term_offset(terms, counter, -1), *next = next_of(model, carried);
  if (!term_mentions(terms, next, model_placeholder(model, carried)) &&
      is_invariant(next = in_trip(model, next, previous)))
    return term_select(terms, term_zero(terms, counter),
                       model_value(model, kernel_at(model->kernel, carried)->operands[0]), next);
  return accumulated(model, carried, counter);
}

const Term *translate_carried(Model *model, ValueId id) {
  return carried_in_trip(model, id, model_loop(model, kernel_at(model->kernel, id)->loop)->counter);
}

static const Term *last_trip(Model *model, uint32_t index) {
  const LoopModel *solved = model_loop(model, index);
  const Loop *loop = kernel_loop(model->kernel, index);
  if (solved->least_passes) return solved->least_passes;
  Atom trips = {.kind = ATOM_UNKNOWN,
                .value = loop->start,
                .name = "the loop's number of trips is not known",
                .range = {0, solved->passes ? solved->passes->range.high : INT64_MAX}};
  return model_opaque(model, trips, NULL, recurrence_scope(model, index, loop->again), loop->parent, false);
}

static const Term *replace_in_trip(Rewrite *rewrite, const Atom *atom) {
  const TripContext *trip = rewrite->context;
  if (atom->kind != ATOM_PLACEHOLDER) return NULL;
  const Instruction *variable = kernel_at(trip->model->kernel, (ValueId)atom->value);
  if (variable->op != OP_CARRIED) return NULL;
  const Term *value = carried_in_trip(trip->model, (ValueId)atom->value, trip->counter);
  return range_is_bounded(atom->range) ? translate_wrapped(rewrite->terms, value, variable->type) : value;
}

// Whether a value, with the loops that it runs through, is the same in every trip of `outer`.
static bool is_independent(const Kernel *kernel, uint32_t outer, uint32_t inner, ValueId id, int depth) {
  const Instruction *instruction = kernel_at(kernel, id);
  if (!id || !graph_loop_within(&kernel->graph, instruction->loop, outer)) return true;
  if (instruction->loop != inner || depth > 8) return false;
  if (instruction->op == OP_CARRIED) {
    const Instruction *next = kernel_at(kernel, instruction->operands[1]);
    return next->op == OP_ADD && next->operands[0] == id &&
           is_independent(kernel, outer, 0, instruction->operands[0], 0) &&
           is_independent(kernel, outer, 0, next->operands[1], 0);
  }
  return op_is_arithmetic(instruction->op) &&
         is_independent(kernel, outer, inner, instruction->operands[0], depth + 1) &&
         is_independent(kernel, outer, inner, instruction->operands[1], depth + 1) && !instruction->operands[2];
}

// An outer loop sees through an inner one that adds a fixed amount, as `for (...) for (...) p += n` does.
static const Term *open_result(Model *model, ValueId id) {
  const Kernel *kernel = model->kernel;
  const Instruction *result = kernel_at(kernel, id), *variable = kernel_at(kernel, result->operands[0]),
                    *next = kernel_at(kernel, variable->operands[1]);
  uint32_t inner = (uint32_t)result->value;
  const Loop *loop = kernel_loop(kernel, inner);
  const Instruction *again = kernel_at(kernel, loop->again);
  bool adds = variable->op == OP_CARRIED && !scalar_is_float(variable->type) && next->op == OP_ADD &&
              next->operands[0] == result->operands[0] && is_independent(kernel, result->loop, 0, next->operands[1], 0);
  bool has_one_test = again->op == OP_AND && again->operands[0] == kernel_at(kernel, loop->start)->guard;
  if (!adds || !is_independent(kernel, result->loop, inner, has_one_test ? again->operands[1] : loop->again, 0))
    return model_placeholder(model, id);
  solve_bound(model, inner);
  if (!model->loops[inner].passes_exact) return model_placeholder(model, id);
  const Term *total = term_multiply(&model->terms, model->loops[inner].passes, model_value(model, next->operands[1]));
  return term_add(&model->terms, open_in(model, result->loop, variable->operands[0]), total);
}

const Term *translate_loop_result(Model *model, ValueId id, bool open) {
  if (open) return open_result(model, id);
  const Instruction *result = kernel_at(model->kernel, id);
  uint32_t loop = (uint32_t)result->value;
  if (!scalar_is_float(result->type) && result->type != SCALAR_VOID) {
    Rewrite last = {.terms = &model->terms,
                    .mask = ON_PLACEHOLDER,
                    .replace = replace_in_trip,
                    .context = &(TripContext){model, last_trip(model, loop)}};
    const Term *value = term_rewrite(&last, open_in(model, loop, result->operands[0]));
    if (is_invariant(value)) return value;
  }
  Scope scope = narrower(recurrence_scope(model, loop, result->operands[0]),
                         recurrence_scope(model, loop, kernel_loop(model->kernel, loop)->again));
  return model_opaque(
      model,
      (Atom){.kind = ATOM_UNKNOWN, .value = id, .name = "a loop computes it", .range = scalar_range(result->type)},
      NULL, scope, result->loop, false);
}
