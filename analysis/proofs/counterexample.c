// A run only shows a fault for the values that it used. The fault is certain if the same threads, in the same trips,
// also make it for huge and unrelated values; then the run merely picked values that let its loops and guards pass.
#include "analysis/proofs/counterexample.h"

#include "analysis/facts/lane_facts.h"
#include "analysis/proofs/contents.h"
#include "analysis/proofs/extents.h"
#include "grammar/base/text.h"

#include <inttypes.h>
#include <string.h>

static const Term *guard_of(const RunContext *context, const ThreadStep *step) {
  return model_guard(context->model, step->instruction);
}

// 1 or 0, or -1 if only opaque data could make it false.
static int guard_holds(const RunContext *context, ValuesKind values, const ThreadStep *step) {
  const Term *guard = guard_of(context, step);
  TermList conjuncts = term_conjuncts(&guard);
  int result = 1;
  for (int axis = 0; axis < 3; axis++) {
    int64_t blocks = 0;
    if (term_value_at(context->valuations, values, &step->point, context->model->grid[axis], &blocks) && blocks > 0 &&
        step->point.block[axis] >= blocks)
      return 0;
  }
  VEC_EACH (conjunct, conjuncts) {
    int64_t holds = 0;
    if (!term_value_at(context->valuations, values, &step->point, *conjunct, &holds))
      result = -1;
    else if (!holds)
      return 0;
  }
  return result;
}

static const Term *replace_position(Rewrite *rewrite, const Atom *atom) {
  const ThreadStep *step = rewrite->context;
  if (atom->kind == ATOM_THREAD) return term_constant(rewrite->terms, step->point.thread[atom->value]);
  if (atom->kind == ATOM_BLOCK) return term_constant(rewrite->terms, step->point.block[atom->value]);
  return atom->kind == ATOM_COUNTER ? term_constant(rewrite->terms, point_trip(&step->point, atom->value)) : NULL;
}

// The first address less the second. Data that both threads read from one place cancels.
static const Term *distance_between(const RunContext *context, const Counterexample *counterexample) {
  Terms *terms = &context->model->terms;
  const Term *offsets[2];
  for (int i = 0; i < 2; i++) {
    Rewrite rewrite = {
        .terms = terms, .mask = ON_POSITION, .replace = replace_position, .context = &counterexample->steps[i]};
    offsets[i] = term_rewrite(&rewrite, context->access_of[counterexample->steps[i].instruction]->offset);
  }
  return term_subtract(terms, offsets[0], offsets[1]);
}

// Whether it is written between the two, or in a loop of which they are not in one trip.
static bool may_lie_between(const Kernel *kernel, ValueId barrier, const ThreadStep *first, const ThreadStep *second) {
  for (int side = 0; side < 2; side++) {
    const ThreadStep *own = side ? second : first, *other = side ? first : second;
    for (const Trip *trip = own->point.trip; trip; trip = trip->outer) {
      bool is_shared = graph_loop_within(&kernel->graph, kernel_at(kernel, other->instruction)->loop, trip->loop) &&
                       point_trip(&other->point, trip->loop) == trip->number;
      if (!is_shared && graph_loop_within(&kernel->graph, kernel_at(kernel, barrier)->loop, trip->loop)) return true;
    }
  }
  return (barrier > first->instruction) != (barrier > second->instruction);
}

// Whether, under these values, a barrier runs that the run which saw the fault went without.
static bool gains_barrier(const RunContext *context, const Counterexample *counterexample, ValuesKind values) {
  const Kernel *kernel = context->model->kernel;
  const ThreadStep *first = counterexample->steps, *second = first + 1;
  VEC_EACH (id, kernel->effects) {
    if (kernel_at(kernel, *id)->op != OP_BARRIER || !may_lie_between(kernel, *id, first, second) ||
        !(model_guard(context->model, *id)->depends & ON_PARAMETER))
      continue;
    for (const ThreadStep *step = first; step <= second; step++) {
      ThreadStep barrier = {.instruction = *id, .point = step->point};
      if (!guard_holds(context, counterexample->values, &barrier) && guard_holds(context, values, &barrier))
        return true;
    }
  }
  return false;
}

static bool overlap_recurs(const RunContext *context, const Counterexample *counterexample, ValuesKind values) {
  const ThreadStep *first = counterexample->steps, *second = first + 1;
  const Kernel *kernel = context->model->kernel;
  int64_t distance = 0;
  return guard_holds(context, values, second) &&
         term_value_at(context->valuations, values, &first->point, distance_between(context, counterexample),
                       &distance) &&
         distance < kernel_site(kernel, second->instruction)->size &&
         distance > -(int64_t)kernel_site(kernel, first->instruction)->size &&
         !gains_barrier(context, counterexample, values);
}

static bool has_barrier_between(const Kernel *kernel, ValueId first, ValueId second) {
  for (int64_t id = lesser(first, second); id < greater(first, second); id++) {
    if (kernel_at(kernel, (ValueId)id)->op == OP_BARRIER) return true;
  }
  return false;
}

// The same access through a pointer that may point to several objects, where it points to another. 0 if there is none.
static ValueId alternative_in(const RunContext *context, ValueId id, uint32_t storage) {
  const Access *own = context->access_of[id];
  for (int direction = -1; direction <= 1; direction += 2) {
    const Access *first = context->model->accesses.items, *end = first + context->model->accesses.count;
    for (const Access *next = own + direction; next >= first && next < end && next->site == own->site;
         next += direction) {
      if (next->object == own->object || next->loop != own->loop ||
          has_barrier_between(context->model->kernel, id, next->id))
        break;
      if (next->object->storage == storage) return next->id;
    }
  }
  return 0;
}

// Where a flag picks the buffer, the race may simply move to the other one.
static bool overlap_moves(const RunContext *context, const Counterexample *counterexample, ValuesKind values) {
  for (uint32_t storage = 0; storage < context->model->kernel->objects.count; storage++) {
    Counterexample moved = *counterexample;
    for (int i = 0; i < 2; i++)
      moved.steps[i].instruction = alternative_in(context, counterexample->steps[i].instruction, storage);
    if (moved.steps[0].instruction && moved.steps[1].instruction && guard_holds(context, values, moved.steps) &&
        overlap_recurs(context, &moved, values))
      return true;
  }
  return false;
}

static bool recurs(const RunContext *context, FaultKind kind, const Counterexample *counterexample, ValuesKind values) {
  const ThreadStep *first = &counterexample->steps[0], *second = &counterexample->steps[1];
  const Kernel *kernel = context->model->kernel;
  int64_t offset = 0;
  if (!guard_holds(context, values, first)) return kind == FAULT_RACE && overlap_moves(context, counterexample, values);
  if (kind == FAULT_DIVERGENT_BARRIER || kind == FAULT_SHUFFLE_MASK) {
    const Term *mask = model_value(context->model, kernel_at(kernel, first->instruction)->operands[0]);
    return !(mask->depends & (ON_PARAMETER | ON_OPAQUE)) &&
           (counterexample->count == 1 || guard_holds(context, values, second) == 0);
  }
  if (kind == FAULT_RACE) return overlap_recurs(context, counterexample, values);
  if (!term_value_at(context->valuations, values, &first->point, context->access_of[first->instruction]->offset,
                     &offset))
    return false;
  return kind == FAULT_MISALIGNED ? offset % kernel_site(kernel, first->instruction)->alignment != 0
                                  : offset == first->offset;
}

bool shares_a_variable(Model *model, const Term *left, const Term *right) {
  AtomList atoms = {0};
  term_atoms(model->arena, left, ON_POSITION, &(Map){0}, &atoms);
  VEC_EACH (atom, atoms) {
    if ((*atom)->kind <= ATOM_COUNTER && term_mentions(&model->terms, right, (*atom)->term)) return true;
  }
  return false;
}

// In `if (t < n) tile[t]`, callers may well keep n small enough. In `if (i < n) tile[t]` with a grid-wide i, n only
// ends the last block, so an overrun in the first does not depend on it.
static bool unknown_limits_index(const RunContext *context, const Access *access) {
  Model *model = context->model;
  if (model_value(model, access->object->size)->depends) return true;
  for (int axis = 0; axis < 3; axis++) {
    if (model->grid[axis]->depends && (access->offset->depends & (uint32_t)ON_BLOCK_X << axis)) return true;
  }
  TermList conjuncts = term_conjuncts(&access->guard);
  VEC_EACH (conjunct, conjuncts) {
    bool is_launch_wide = ((*conjunct)->depends & ON_BLOCK) && !(access->offset->depends & ON_BLOCK);
    if (((*conjunct)->depends & ON_PARAMETER) && !is_launch_wide && shares_a_variable(model, *conjunct, access->offset))
      return true;
  }
  return false;
}

enum { FIRST_FEW = 3 };

// A loop to an unknown size may be taken to run, but not to run until its index reaches another thread's part.
static bool needs_long_loop(const RunContext *context, const Counterexample *counterexample) {
  for (const ThreadStep *step = counterexample->steps; step < counterexample->steps + counterexample->count; step++) {
    for (const Trip *trip = step->point.trip; trip; trip = trip->outer) {
      const LoopModel *loop = model_loop(context->model, trip->loop);
      bool is_open = loop->passes && (loop->passes->depends & ON_PARAMETER);
      if (trip->number >= FIRST_FEW && is_open &&
          term_mentions(&context->model->terms, context->access_of[step->instruction]->offset, loop->counter))
        return true;
    }
  }
  return false;
}

// The same for a grid: in `x[64 * blockIdx.x + blockIdx.y]`, callers may well keep it to 64 blocks along y.
static bool needs_long_grid(const RunContext *context, const Counterexample *counterexample) {
  const uint32_t *first = counterexample->steps[0].point.block, *second = counterexample->steps[1].point.block;
  int differing = 0;
  bool is_far = false;
  for (int axis = 0; axis < 3; axis++) {
    differing += first[axis] != second[axis];
    is_far |= context->model->grid[axis]->depends && magnitude((int64_t)first[axis] - second[axis]) >= FIRST_FEW;
  }
  return is_far && differing > 1;
}

// Where a kernel picks its task by `blockIdx.z == 0 ? a : blockIdx.z == 1 ? b : c`, a grid of unknown size may be taken
// to reach the last task, but not to go past it. Nor need it have a second block, if the id only picks the first.
static bool needs_spare_block(const RunContext *context, const Counterexample *counterexample) {
  const ExecutionPoint *first = &counterexample->steps[0].point, *second = &counterexample->steps[1].point;
  const Term *guard = guard_of(context, counterexample->steps);
  TermList conjuncts = term_conjuncts(&guard);
  for (int axis = 0; axis < 3; axis++) {
    if (!context->model->grid[axis]->depends || first->block[axis] == second->block[axis]) continue;
    if (term_as_atom(context->model->grid[axis]) && kernel_only_tests_zero(context->model->kernel, OP_BLOCK_ID, axis))
      return true;
    if (lesser(first->block[axis], second->block[axis]) < 2) continue;
    VEC_EACH (conjunct, conjuncts) {
      const Atom *test = term_negated_atom(*conjunct);
      if (test && test->kind == ATOM_ZERO && (test->depends & ON_POSITION) == (uint32_t)ON_BLOCK_X << axis) return true;
    }
  }
  return false;
}

// In `if (lane < k) s[8 * warp + lane] = x`, two threads only meet if k is past what the index has room for, and so do
// two stores to neighbouring parts of dynamic shared memory. Callers may well keep k small, so such a collision must
// also happen at the smallest sizes.
static bool needs_large_limit(const RunContext *context, const Counterexample *counterexample) {
  const ThreadStep *steps = counterexample->steps;
  const Access *first = context->access_of[steps[0].instruction], *second = context->access_of[steps[1].instruction];
  bool are_parts = first->object->is_dynamic && first->site->kind == ACCESS_STORE && second->site->kind == ACCESS_STORE;
  for (int side = 0; side < 2 && (first->site == second->site || are_parts); side++) {
    const Access *access = side ? second : first;
    TermList conjuncts = term_conjuncts(&access->guard);
    VEC_EACH (conjunct, conjuncts) {
      int64_t holds = 1;
      if (((*conjunct)->depends & ON_PARAMETER) && !((*conjunct)->depends & ~(uint32_t)(ON_PARAMETER | ON_THREAD)) &&
          shares_a_variable(context->model, *conjunct, access->offset))
        term_value_at(context->valuations, VALUES_SPARSE, &steps[side].point, *conjunct, &holds);
      if (!holds) return true;
    }
  }
  return false;
}

// Since Volta, lanes in different branches may meet in two warp operations of one kind with one mask.
static bool meets_in_other_branch(const RunContext *context, const Counterexample *counterexample) {
  const Kernel *kernel = context->model->kernel;
  const Instruction *own = kernel_at(kernel, counterexample->steps[0].instruction);
  VEC_EACH (id, kernel->effects) {
    const Instruction *other = kernel_at(kernel, *id);
    if (other == own || other->op != own->op || other->loop != own->loop || other->operands[0] != own->operands[0] ||
        kernel_site(kernel, *id)->scope != kernel_site(kernel, counterexample->steps[0].instruction)->scope)
      continue;
    ThreadStep caller = {.instruction = *id, .point = counterexample->steps[0].point},
               absent = {.instruction = *id, .point = counterexample->steps[1].point};
    if (guard_holds(context, counterexample->values, &absent) &&
        guard_holds(context, counterexample->values, &caller) < 1)
      return true;
  }
  return false;
}

// As in `WIDTH == 8`: a constant that is not in sight may well have the one value that no run tries.
static bool tests_a_symbol(const Model *model, const Atom *atom) {
  if (atom->kind != ATOM_ZERO || atom->arguments[0]->count != 1) return false;
  const Atom *tested = atom->arguments[0]->summands[0].product->atoms[0];
  return tested->kind == ATOM_PARAMETER && model->kernel->unknowns.items[tested->value].kind == UNKNOWN_SYMBOL;
}

static bool has_integer_unknowns(const Kernel *kernel) {
  VEC_EACH (unknown, kernel->unknowns) {
    if (!scalar_is_float(unknown->type) && unknown->kind != UNKNOWN_GRID) return true;
  }
  return false;
}

// The step's guard, but for what the run took to hold.
static void add_guard_atoms(const RunContext *context, const Counterexample *counterexample, const ThreadStep *step,
                            Map *seen, AtomList *atoms) {
  const Term *guard = guard_of(context, step);
  TermList conjuncts = term_conjuncts(&guard);
  VEC_EACH (conjunct, conjuncts) {
    bool is_given = false;
    VEC_EACH (test, counterexample->passing) is_given |= term_implies(model_value(context->model, *test), *conjunct);
    if (!is_given || !((*conjunct)->depends & ON_OPAQUE))
      term_atoms(context->model->arena, *conjunct, UINT32_MAX, seen, atoms);
  }
}

// Those of the fault's guards and addresses, and the unknowns that decide whether a barrier lies between a race's
// sides.
static void involved_atoms(const RunContext *context, FaultKind kind, const Counterexample *counterexample,
                           AtomList *atoms) {
  Model *model = context->model;
  Map seen = {0};
  for (const ThreadStep *step = counterexample->steps; step < counterexample->steps + counterexample->count; step++) {
    const Access *access = context->access_of[step->instruction];
    term_atoms(model->arena,
               access ? access->offset : model_value(model, kernel_at(model->kernel, step->instruction)->operands[0]),
               UINT32_MAX, &seen, atoms);
    add_guard_atoms(context, counterexample, step, &seen, atoms);
    if (access && kind == FAULT_OUT_OF_BOUNDS)
      term_atoms(model->arena, model_value(model, access->object->size), UINT32_MAX, &seen, atoms);
  }
  VEC_EACH (id, model->kernel->effects) {
    if (kind != FAULT_RACE || kernel_at(model->kernel, *id)->op != OP_BARRIER) continue;
    if (may_lie_between(model->kernel, *id, counterexample->steps, counterexample->steps + 1))
      term_atoms(model->arena, model_guard(model, *id), ON_PARAMETER, &seen, atoms);
  }
}

static bool needs_large_arguments(const RunContext *context, const Counterexample *counterexample) {
  return needs_long_loop(context, counterexample) || needs_long_grid(context, counterexample) ||
         needs_spare_block(context, counterexample) || needs_large_limit(context, counterexample);
}

// Whatever the sizes and the flags, both threads get there, and no barrier comes between.
static bool is_always_reached(const RunContext *context, const Counterexample *counterexample, bool tests_guards) {
  for (ValuesKind values = VALUES_RISING; values <= VALUES_FORMER; values++) {
    if (!valuation_of(context->valuations, values)) continue;
    bool is_reached =
        guard_holds(context, values, counterexample->steps) && guard_holds(context, values, counterexample->steps + 1);
    if ((!is_reached && (tests_guards || values == VALUES_FORMER)) || gains_barrier(context, counterexample, values))
      return false;
  }
  return !needs_large_arguments(context, counterexample);
}

static bool is_led_by_data(const RunContext *context, const Counterexample *counterexample) {
  const Access *first = context->access_of[counterexample->steps[0].instruction],
               *second = context->access_of[counterexample->steps[1].instruction];
  return may_be_led_to(context->model, first, second) || may_be_led_to(context->model, second, first);
}

static bool is_same_point(const ExecutionPoint *a, const ExecutionPoint *b) {
  const Trip *left = a->trip, *right = b->trip;
  while (left && right && left->number == right->number) left = left->outer, right = right->outer;
  return !left && !right && memcmp(a->thread, b->thread, sizeof a->thread) == 0 &&
         memcmp(a->block, b->block, sizeof a->block) == 0;
}

static bool is_in_one_block(const Counterexample *counterexample) {
  const ThreadStep *steps = counterexample->steps;
  return memcmp(steps[0].point.block, steps[1].point.block, sizeof steps->point.block) == 0;
}

// Whether no argument sets the two addresses apart, as `used` does in `x[used + i] = x[sources[i]]`.
static bool share_their_start(const RunContext *context, const Counterexample *counterexample) {
  const Term *distance = distance_between(context, counterexample);
  Terms *terms = &context->model->terms;
  return !(term_subtract(terms, distance, term_part(terms, distance, ON_OPAQUE))->depends & ON_PARAMETER);
}

bool race_is_ordinary(const RunContext *context, const Counterexample *round, const Counterexample *odd,
                      uint8_t taint) {
  if (round->values != VALUES_ROUND || odd->values != VALUES_ODD || round->dependence != DEPENDS_ON_ARGUMENTS ||
      odd->dependence != DEPENDS_ON_ARGUMENTS)
    return false;
  // Other sizes move the chosen contents, and with them the threads of a block that meet.
  bool any_threads = round->chooses_contents && odd->chooses_contents && is_in_one_block(round) &&
                     is_in_one_block(odd) && share_their_start(context, round);
  for (int i = 0; i < 2; i++) {
    if (round->steps[i].instruction != odd->steps[i].instruction ||
        !(any_threads || is_same_point(&round->steps[i].point, &odd->steps[i].point)))
      return false;
  }
  const Access *first = context->access_of[odd->steps[0].instruction],
               *second = context->access_of[odd->steps[1].instruction];
  bool lacks_barrier =
      first->object->space == SPACE_SHARED && first->site != second->site && !(taint & (TAINT_CHOICE | TAINT_DATA));
  return (lacks_barrier || round->chooses_contents) && is_always_reached(context, round, false);
}

static bool chooses_contents(const RunContext *context, const Counterexample *counterexample, uint8_t taint) {
  return (taint & (TAINT_DATA | TAINT_CHOICE)) && !(taint & (TAINT_TICKET | TAINT_TURN)) &&
         (is_led_by_data(context, counterexample) ||
          are_one_tally(context->model, context->access_of[counterexample->steps[0].instruction],
                        context->access_of[counterexample->steps[1].instruction]));
}

static Dependence dependence_beside_contents(const RunContext *context, const Counterexample *counterexample) {
  uint32_t distance = distance_between(context, counterexample)->depends;
  bool is_gather = (distance & ON_OPAQUE) && is_led_by_data(context, counterexample);
  bool may_move = is_gather ? has_integer_unknowns(context->model->kernel) : distance & ON_PARAMETER;
  return !may_move && is_always_reached(context, counterexample, true) ? DEPENDS_ON_NOTHING : DEPENDS_ON_ARGUMENTS;
}

static bool share_a_ticket(const RunContext *context, const Counterexample *counterexample) {
  const ThreadStep *steps = counterexample->steps;
  const Access *store = context->access_of[steps[0].instruction];
  return steps[0].instruction == steps[1].instruction && !(store->offset->depends & ON_PARAMETER) &&
         is_placed_by_ticket(context->model, store, is_in_one_block(counterexample)) &&
         is_always_reached(context, counterexample, true);
}

Dependence counterexample_dependence(const RunContext *context, FaultKind kind, Counterexample *counterexample,
                                     uint8_t taint) {
  if (taint & TAINT_INVENTED) return NOT_OBSERVED;
  counterexample->chooses_contents = kind == FAULT_RACE && chooses_contents(context, counterexample, taint);
  if (counterexample->chooses_contents) return dependence_beside_contents(context, counterexample);
  if (kind == FAULT_RACE && (taint & TAINT_TICKET) && share_a_ticket(context, counterexample))
    return DEPENDS_ON_NOTHING;
  // Other made-up data never decides an address, unless it moves both threads' addresses alike.
  if (taint & TAINT_DATA && (kind != FAULT_RACE || distance_between(context, counterexample)->depends & ON_OPAQUE))
    return NOT_OBSERVED;
  if (kind == FAULT_SHUFFLE_MASK && counterexample->count == 2 &&
      context->model->kernel->target->version >= FIRST_INDEPENDENT_LANES &&
      meets_in_other_branch(context, counterexample))
    return NOT_OBSERVED;
  if (kind == FAULT_OUT_OF_BOUNDS && !taint && overruns_own_extent(context, counterexample)) return DEPENDS_ON_NOTHING;
  if (kind == FAULT_OUT_OF_BOUNDS &&
      unknown_limits_index(context, context->access_of[counterexample->steps[0].instruction]))
    return DEPENDS_ON_ARGUMENTS;
  if (kind == FAULT_RACE && needs_large_arguments(context, counterexample)) return DEPENDS_ON_ARGUMENTS;
  AtomList atoms = {0};
  involved_atoms(context, kind, counterexample, &atoms);
  // What the model could not follow may hide an unknown.
  VEC_EACH (atom, atoms) {
    bool may_hide = (*atom)->kind == ATOM_UNKNOWN || ((*atom)->kind == ATOM_LOAD && !taint);
    if (tests_a_symbol(context->model, *atom)) return DEPENDS_ON_ARGUMENTS;
    if (may_hide && has_integer_unknowns(context->model->kernel)) return DEPENDS_ON_ARGUMENTS;
  }
  int confirmed = 0;
  bool has_unknowns = false;
  VEC_EACH (atom, atoms) has_unknowns |= (*atom)->kind == ATOM_PARAMETER || (*atom)->kind == ATOM_BASE;
  for (ValuesKind values = VALUES_RISING; has_unknowns && values <= VALUES_FORMER; values++) {
    if (!valuation_of(context->valuations, values)) continue;
    if (!recurs(context, kind, counterexample, values)) return DEPENDS_ON_ARGUMENTS;
    confirmed += values != VALUES_FORMER;
  }
  if (has_unknowns && confirmed < 2) return DEPENDS_ON_ARGUMENTS;
  // A simulation often keeps its data off the border of a grid, as a level set does.
  bool spares_border = kind == FAULT_OUT_OF_BOUNDS && (taint & TAINT_ORDER) &&
                       context->access_of[counterexample->steps[0].instruction]->object->space == SPACE_GLOBAL;
  return (taint & TAINT_CHOICE) || spares_border ? DEPENDS_ON_DATA : DEPENDS_ON_NOTHING;
}

const char *element_text(Arena *arena, const Object *object, int64_t offset) {
  Text text = {.arena = arena};
  int64_t size = object->element_size ? object->element_size : 1, index = floor_divide(offset, size), row = 1;
  text_add(&text, object->name);
  for (uint32_t i = 1; i < object->extents.count; i++)
    row = object->extents.items[i] > 0 && row < INT32_MAX && object->extents.items[i] < INT32_MAX
              ? row * object->extents.items[i]
              : 0;
  for (uint32_t i = 1; row && index >= 0 && i < object->extents.count; i++) {
    text_printf(&text, "[%" PRId64 "]", index / row);
    index %= row;
    row /= object->extents.items[i];
  }
  if (object->extents.count || object->kind != OBJECT_VARIABLE || index || object->is_dynamic)
    text_printf(&text, "[%" PRId64 "]", index);
  return text.bytes;
}

static void add_value(Arena *arena, Witness *witness, const char *name, int64_t value) {
  VEC_EACH (known, witness->values) {
    if (strcmp(known->name, name) != 0) continue;
    // The second thread's variable gets a prime where the two differ.
    if (known->value != value)
      add_value(arena, witness, arena_printf(arena, witness->threads.count > 1 ? "%s'" : "inner %s", name), value);
    return;
  }
  VEC_PUSH(arena, witness->values, (NamedValue){arena_strdup(arena, name), value});
}

static void add_trips(Arena *arena, const RunContext *context, const Counterexample *counterexample,
                      const ExecutionPoint *point, const Trip *trip, Witness *witness) {
  if (!trip) return;
  add_trips(arena, context, counterexample, point, trip->outer, witness);
  Model *model = context->model;
  if (kernel_loop(model->kernel, trip->loop)->is_of_library) return;
  ValueId variable = kernel_loop_variable(model->kernel, trip->loop);
  const Instruction *carried = kernel_at(model->kernel, variable);
  int64_t value = 0;
  // The loops over a tile's elements are not the user's.
  for (const ThreadStep *step = counterexample->steps; step < counterexample->steps + counterexample->count; step++) {
    const Site *site = kernel_site(model->kernel, step->instruction);
    if (site->tile && span_equals(site->span, kernel_loop(model->kernel, trip->loop)->span)) return;
  }
  if (carried->text && !scalar_is_float(carried->type) &&
      term_value_at(context->valuations, counterexample->values, point, model_exact(model, variable), &value))
    add_value(arena, witness, carried->text, value);
  else
    add_value(arena, witness, "trip", trip->number);
}

Fault describe_fault(Arena *arena, const RunContext *context, FaultKind kind, const Counterexample *counterexample) {
  Model *model = context->model;
  const Kernel *kernel = model->kernel;
  const ThreadStep *first = counterexample->steps;
  const Access *access = context->access_of[first->instruction];
  Fault fault = {.kind = kind,
                 .instruction = first->instruction,
                 .other = kind <= FAULT_SAME_VALUE_WRITE ? counterexample->steps[1].instruction : 0,
                 .detail = counterexample->detail,
                 .hazard = counterexample->hazard};
  if (access) {
    fault.offset = (fault.other ? greater(first->offset, first[1].offset) : first->offset) - access->object->start;
    fault.witness.element = element_text(arena, access->object, fault.offset);
  }
  AtomList atoms = {0};
  involved_atoms(context, kind, counterexample, &atoms);
  const Term *unknowns = model->terms.zero;
  VEC_EACH (atom, atoms) {
    if ((*atom)->kind == ATOM_PARAMETER) unknowns = term_add(&model->terms, unknowns, (*atom)->term);
    if ((*atom)->kind == ATOM_PARAMETER && !scalar_is_float(kernel->unknowns.items[(*atom)->value].type))
      add_value(arena, &fault.witness, (*atom)->name,
                valuation_of(context->valuations, counterexample->values)[(*atom)->value]);
  }
  for (const ThreadStep *step = first; step < first + counterexample->count; step++) {
    WitnessThread thread;
    memcpy(thread.block, step->point.block, sizeof thread.block);
    memcpy(thread.thread, step->point.thread, sizeof thread.thread);
    VEC_PUSH(arena, fault.witness.threads, thread);
    if (step == first || fault.other)
      add_trips(arena, context, counterexample, &step->point, step->point.trip, &fault.witness);
    if (counterexample->chooses_contents) add_chosen_contents(arena, context, counterexample, step, &fault.witness);
  }
  uint32_t count = 0;
  const char *names = unknowns_text(model->arena, model, unknowns, &count);
  if (counterexample->dependence == DEPENDS_ON_DATA) fault.condition = "the data rules it out";
  if (counterexample->dependence == DEPENDS_ON_ARGUMENTS)
    fault.condition = names && count <= 3 ? arena_printf(arena, "callers rule out such values of %s", names)
                                          : "callers rule out such arguments";
  return fault;
}
