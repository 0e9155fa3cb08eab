// A run only shows a fault for the values that it used. The fault is certain if the same threads, in the same trips,
// also make it for huge and unrelated values; then the run merely picked values that let its loops and guards pass.
#include "analysis/proofs/evidence.h"

#include "analysis/facts/lane_facts.h"
#include "grammar/base/text.h"

#include <inttypes.h>
#include <string.h>

static const Term *guard_of(const Judge *judge, const Sighting *sighting) {
  return model_guard(judge->model, sighting->instruction);
}

// 1 or 0, or -1 if only opaque data could make it false.
static int guard_holds(const Judge *judge, ValuesKind values, const Sighting *sighting) {
  const Term *guard = guard_of(judge, sighting);
  TermList conjuncts = term_conjuncts(&guard);
  int result = 1;
  for (int axis = 0; axis < 3; axis++) {
    int64_t blocks = 0;
    if (term_value_at(judge->valuations, values, &sighting->moment, judge->model->grid[axis], &blocks) && blocks > 0 &&
        sighting->moment.block[axis] >= blocks)
      return 0;
  }
  VEC_EACH (conjunct, conjuncts) {
    int64_t holds = 0;
    if (!term_value_at(judge->valuations, values, &sighting->moment, *conjunct, &holds))
      result = -1;
    else if (!holds)
      return 0;
  }
  return result;
}

static const Term *replace_position(Rewrite *rewrite, const Atom *atom) {
  const Sighting *sighting = rewrite->context;
  if (atom->kind == ATOM_THREAD) return term_constant(rewrite->terms, sighting->moment.thread[atom->value]);
  if (atom->kind == ATOM_BLOCK) return term_constant(rewrite->terms, sighting->moment.block[atom->value]);
  return atom->kind == ATOM_COUNTER ? term_constant(rewrite->terms, moment_trip(&sighting->moment, atom->value)) : NULL;
}

// The first address less the second. Data that both threads read from one place cancels.
static const Term *distance_between(const Judge *judge, const Evidence *evidence) {
  Terms *terms = &judge->model->terms;
  const Term *offsets[2];
  for (int i = 0; i < 2; i++) {
    Rewrite rewrite = {
        .terms = terms, .mask = ON_POSITION, .replace = replace_position, .context = &evidence->sightings[i]};
    offsets[i] = term_rewrite(&rewrite, judge->access_of[evidence->sightings[i].instruction]->offset);
  }
  return term_subtract(terms, offsets[0], offsets[1]);
}

// Whether, under these values, a barrier runs that the run which saw the fault went without.
static bool gains_barrier(const Judge *judge, const Evidence *evidence, ValuesKind values) {
  const Kernel *kernel = judge->model->kernel;
  const Sighting *first = evidence->sightings, *second = first + 1;
  VEC_EACH (id, kernel->effects) {
    bool may_lie_between =
        (*id > first->instruction) != (*id > second->instruction) || first->moment.trip || second->moment.trip;
    if (kernel_at(kernel, *id)->op != OP_BARRIER || !may_lie_between ||
        !(model_guard(judge->model, *id)->depends & ON_PARAMETER))
      continue;
    for (const Sighting *sighting = first; sighting <= second; sighting++) {
      Sighting barrier = {.instruction = *id, .moment = sighting->moment};
      if (!guard_holds(judge, evidence->values, &barrier) && guard_holds(judge, values, &barrier)) return true;
    }
  }
  return false;
}

static bool overlap_recurs(const Judge *judge, const Evidence *evidence, ValuesKind values) {
  const Sighting *first = evidence->sightings, *second = first + 1;
  const Kernel *kernel = judge->model->kernel;
  int64_t distance = 0;
  return guard_holds(judge, values, second) &&
         term_value_at(judge->valuations, values, &first->moment, distance_between(judge, evidence), &distance) &&
         distance < kernel_site(kernel, second->instruction)->size &&
         distance > -(int64_t)kernel_site(kernel, first->instruction)->size && !gains_barrier(judge, evidence, values);
}

static bool has_barrier_between(const Kernel *kernel, ValueId first, ValueId second) {
  for (int64_t id = lesser(first, second); id < greater(first, second); id++) {
    if (kernel_at(kernel, (ValueId)id)->op == OP_BARRIER) return true;
  }
  return false;
}

// The same access through a pointer that may point to several objects, where it points to another. 0 if there is none.
static ValueId alternative_in(const Judge *judge, ValueId id, uint32_t storage) {
  const Access *own = judge->access_of[id];
  for (int direction = -1; direction <= 1; direction += 2) {
    const Access *first = judge->model->accesses.items, *end = first + judge->model->accesses.count;
    for (const Access *next = own + direction; next >= first && next < end && next->site == own->site;
         next += direction) {
      if (next->object == own->object || next->loop != own->loop ||
          has_barrier_between(judge->model->kernel, id, next->id))
        break;
      if (next->object->storage == storage) return next->id;
    }
  }
  return 0;
}

// Where a flag picks the buffer, the race may simply move to the other one.
static bool overlap_moves(const Judge *judge, const Evidence *evidence, ValuesKind values) {
  for (uint32_t storage = 0; storage < judge->model->kernel->objects.count; storage++) {
    Evidence moved = *evidence;
    for (int i = 0; i < 2; i++)
      moved.sightings[i].instruction = alternative_in(judge, evidence->sightings[i].instruction, storage);
    if (moved.sightings[0].instruction && moved.sightings[1].instruction &&
        guard_holds(judge, values, moved.sightings) && overlap_recurs(judge, &moved, values))
      return true;
  }
  return false;
}

static bool recurs(const Judge *judge, FaultKind kind, const Evidence *evidence, ValuesKind values) {
  const Sighting *first = &evidence->sightings[0], *second = &evidence->sightings[1];
  const Kernel *kernel = judge->model->kernel;
  int64_t offset = 0;
  if (!guard_holds(judge, values, first)) return kind == FAULT_RACE && overlap_moves(judge, evidence, values);
  if (kind == FAULT_DIVERGENT_BARRIER || kind == FAULT_SHUFFLE_MASK) {
    const Term *mask = model_value(judge->model, kernel_at(kernel, first->instruction)->operands[0]);
    return !(mask->depends & (ON_PARAMETER | ON_OPAQUE)) &&
           (evidence->count == 1 || guard_holds(judge, values, second) == 0);
  }
  if (kind == FAULT_RACE) return overlap_recurs(judge, evidence, values);
  if (!term_value_at(judge->valuations, values, &first->moment, judge->access_of[first->instruction]->offset, &offset))
    return false;
  return kind == FAULT_MISALIGNED ? offset % kernel_site(kernel, first->instruction)->alignment != 0
                                  : offset == first->offset;
}

static bool shares_a_variable(Model *model, const Term *left, const Term *right) {
  AtomList atoms = {0};
  term_atoms(model->arena, left, ON_POSITION, &(Map){0}, &atoms);
  VEC_EACH (atom, atoms) {
    if ((*atom)->kind <= ATOM_COUNTER && term_mentions(&model->terms, right, (*atom)->term)) return true;
  }
  return false;
}

// An unknown that limits the index itself may well be small enough, unlike one that limits the whole launch.
static bool unknown_limits_index(const Judge *judge, const Access *access) {
  Model *model = judge->model;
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

// A loop to an unknown size may be taken to run, but not to run until its index reaches another thread's part.
static bool needs_long_loop(const Judge *judge, const Evidence *evidence) {
  enum { FIRST_TRIPS = 3 };
  for (const Sighting *sighting = evidence->sightings; sighting < evidence->sightings + evidence->count; sighting++) {
    for (const Trip *trip = sighting->moment.trip; trip; trip = trip->outer) {
      const LoopModel *loop = model_loop(judge->model, trip->loop);
      bool is_open = loop->passes && (loop->passes->depends & ON_PARAMETER);
      if (trip->number >= FIRST_TRIPS && is_open &&
          term_mentions(&judge->model->terms, judge->access_of[sighting->instruction]->offset, loop->counter))
        return true;
    }
  }
  return false;
}

// Where a kernel picks its task by `blockIdx.z == 0 ? a : blockIdx.z == 1 ? b : c`, a grid of unknown size may be taken
// to reach the last task, but not to go past it. Nor need it have a second block, if the id only picks the first.
static bool needs_spare_block(const Judge *judge, const Evidence *evidence) {
  const Moment *first = &evidence->sightings[0].moment, *second = &evidence->sightings[1].moment;
  const Term *guard = guard_of(judge, evidence->sightings);
  TermList conjuncts = term_conjuncts(&guard);
  for (int axis = 0; axis < 3; axis++) {
    if (!judge->model->grid[axis]->depends || first->block[axis] == second->block[axis]) continue;
    if (term_as_atom(judge->model->grid[axis]) && kernel_only_tests_zero(judge->model->kernel, OP_BLOCK_ID, axis))
      return true;
    if (lesser(first->block[axis], second->block[axis]) < 2) continue;
    VEC_EACH (conjunct, conjuncts) {
      const Atom *test = term_negated_atom(*conjunct);
      if (test && test->kind == ATOM_ZERO && (test->depends & ON_POSITION) == (uint32_t)ON_BLOCK_X << axis) return true;
    }
  }
  return false;
}

static bool has_integer_unknowns(const Kernel *kernel) {
  VEC_EACH (unknown, kernel->unknowns) {
    if (!scalar_is_float(unknown->type) && unknown->kind != UNKNOWN_GRID) return true;
  }
  return false;
}

// Those of the fault's guards and addresses, and the unknowns that decide whether a barrier lies between a race's
// sides.
static void involved_atoms(const Judge *judge, FaultKind kind, const Evidence *evidence, AtomList *atoms) {
  Model *model = judge->model;
  Map seen = {0};
  for (const Sighting *sighting = evidence->sightings; sighting < evidence->sightings + evidence->count; sighting++) {
    const Access *access = judge->access_of[sighting->instruction];
    term_atoms(model->arena,
               access ? access->offset
                      : model_value(model, kernel_at(model->kernel, sighting->instruction)->operands[0]),
               UINT32_MAX, &seen, atoms);
    term_atoms(model->arena, guard_of(judge, sighting), UINT32_MAX, &seen, atoms);
    if (access && kind == FAULT_OUT_OF_BOUNDS)
      term_atoms(model->arena, model_value(model, access->object->size), UINT32_MAX, &seen, atoms);
  }
  ValueId first = evidence->sightings[0].instruction, second = evidence->sightings[1].instruction;
  VEC_EACH (id, model->kernel->effects) {
    if (kind != FAULT_RACE || kernel_at(model->kernel, *id)->op != OP_BARRIER) continue;
    if ((*id > first) != (*id > second) || evidence->sightings[0].moment.trip || evidence->sightings[1].moment.trip)
      term_atoms(model->arena, model_guard(model, *id), ON_PARAMETER, &seen, atoms);
  }
}

Doubt judge_evidence(const Judge *judge, FaultKind kind, const Evidence *evidence, uint8_t taint) {
  if (taint & TAINT_INVENTED) return DOUBT_UNSEEN;
  // Made-up data never decides an address, unless it moves both threads' addresses alike.
  if (taint & TAINT_DATA && (kind != FAULT_RACE || distance_between(judge, evidence)->depends & ON_OPAQUE))
    return DOUBT_UNSEEN;
  if (kind == FAULT_OUT_OF_BOUNDS && unknown_limits_index(judge, judge->access_of[evidence->sightings[0].instruction]))
    return DOUBT_ARGUMENTS;
  if (kind == FAULT_RACE && (needs_long_loop(judge, evidence) || needs_spare_block(judge, evidence)))
    return DOUBT_ARGUMENTS;
  AtomList atoms = {0};
  involved_atoms(judge, kind, evidence, &atoms);
  // What the model could not follow may hide an unknown.
  VEC_EACH (atom, atoms) {
    bool may_hide = (*atom)->kind == ATOM_UNKNOWN || ((*atom)->kind == ATOM_LOAD && !taint);
    if (may_hide && has_integer_unknowns(judge->model->kernel)) return DOUBT_ARGUMENTS;
  }
  int confirmed = 0;
  bool has_unknowns = false;
  VEC_EACH (atom, atoms) has_unknowns |= (*atom)->kind == ATOM_PARAMETER || (*atom)->kind == ATOM_BASE;
  for (ValuesKind values = VALUES_RISING; has_unknowns && values < VALUES_COUNT; values++) {
    if (!valuation_of(judge->valuations, values)) continue;
    if (!recurs(judge, kind, evidence, values)) return DOUBT_ARGUMENTS;
    confirmed++;
  }
  if (has_unknowns && confirmed < 2) return DOUBT_ARGUMENTS;
  // A simulation often keeps its data off the border of a grid, as a level set does.
  bool spares_border = kind == FAULT_OUT_OF_BOUNDS && (taint & TAINT_ORDER) &&
                       judge->access_of[evidence->sightings[0].instruction]->object->space == SPACE_GLOBAL;
  return (taint & TAINT_CHOICE) || spares_border ? DOUBT_DATA : DOUBT_NONE;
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
    if (known->value != value) add_value(arena, witness, arena_printf(arena, "%s'", name), value);
    return;
  }
  VEC_PUSH(arena, witness->values, (NamedValue){arena_strdup(arena, name), value});
}

static void add_trips(Arena *arena, const Judge *judge, const Evidence *evidence, const Moment *moment,
                      const Trip *trip, Witness *witness) {
  if (!trip) return;
  add_trips(arena, judge, evidence, moment, trip->outer, witness);
  Model *model = judge->model;
  ValueId variable = kernel_loop_variable(model->kernel, trip->loop);
  const Instruction *carried = kernel_at(model->kernel, variable);
  int64_t value = 0;
  if (carried->text && !scalar_is_float(carried->type) &&
      term_value_at(judge->valuations, evidence->values, moment, model_exact(model, variable), &value))
    add_value(arena, witness, carried->text, value);
  else
    add_value(arena, witness, "trip", trip->number);
}

Fault describe_fault(Arena *arena, const Judge *judge, FaultKind kind, const Evidence *evidence,
                     const char *condition) {
  Model *model = judge->model;
  const Kernel *kernel = model->kernel;
  const Sighting *first = evidence->sightings;
  const Access *access = judge->access_of[first->instruction];
  Fault fault = {.kind = kind,
                 .instruction = first->instruction,
                 .other = kind <= FAULT_SAME_VALUE_WRITE ? evidence->sightings[1].instruction : 0,
                 .detail = evidence->detail};
  if (access) {
    fault.offset = (fault.other ? greater(first->offset, first[1].offset) : first->offset) - access->object->start;
    fault.witness.element = element_text(arena, access->object, fault.offset);
  }
  AtomList atoms = {0};
  involved_atoms(judge, kind, evidence, &atoms);
  const Term *unknowns = model->terms.zero;
  VEC_EACH (atom, atoms) {
    if ((*atom)->kind == ATOM_PARAMETER) unknowns = term_add(&model->terms, unknowns, (*atom)->term);
    if ((*atom)->kind == ATOM_PARAMETER && !scalar_is_float(kernel->unknowns.items[(*atom)->value].type))
      add_value(arena, &fault.witness, (*atom)->name,
                valuation_of(judge->valuations, evidence->values)[(*atom)->value]);
  }
  for (const Sighting *sighting = first; sighting < first + evidence->count; sighting++) {
    WitnessThread thread;
    memcpy(thread.block, sighting->moment.block, sizeof thread.block);
    memcpy(thread.thread, sighting->moment.thread, sizeof thread.thread);
    VEC_PUSH(arena, fault.witness.threads, thread);
    if (sighting == first || fault.other)
      add_trips(arena, judge, evidence, &sighting->moment, sighting->moment.trip, &fault.witness);
  }
  uint32_t count = 0;
  const char *names = unknowns_text(model->arena, model, unknowns, &count);
  if (evidence->doubt == DOUBT_DATA) fault.condition = "the data rules it out";
  if (evidence->doubt == DOUBT_ARGUMENTS)
    fault.condition = condition ? arena_strdup(arena, condition)
                      : names   ? arena_printf(arena, "callers rule out such values of %s", names)
                                : "the arguments rule it out";
  return fault;
}
