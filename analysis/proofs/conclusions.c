// From proofs and counterexamples to the facts: verdicts, faults, and what they assume.
#include "analysis/proofs/checker.h"
#include "grammar/base/text.h"

static Verdict pair_verdict(Checker *checker, uint32_t first, uint32_t second) {
  if (surely_overlap(checker, first, second)) return VERDICT_NO;
  const PairProof *proof = pair_proof(checker, first, second);
  // A proof that leans on barriers needs them to be sound.
  if (proof->disjointness != DISJOINT_PROVED ||
      ((checker->uneven_barrier || checker->barrier_conditions.texts.count) &&
       (first != second || leader(checker, first)->loop || checker->groups[first].count > 1)))
    return VERDICT_UNKNOWN;
  return proof->conditions.count ? VERDICT_CONDITIONAL : VERDICT_YES;
}

static Verdict buffer_verdict(Checker *checker, const Object *object) {
  GroupIndices groups = {0};
  VEC_EACH (group, checker->by_storage[object->storage]) {
    if (leader(checker, *group)->object == object) VEC_PUSH(checker->model->arena, groups, *group);
  }
  VEC_EACH (collision, checker->witnesses.collisions) {
    if ((*collision)->overlap.dependence <= DEPENDS_ON_DATA &&
        leader(checker, (*collision)->groups[0])->object == object &&
        leader(checker, (*collision)->groups[1])->object == object)
      return VERDICT_NO;
  }
  Verdict verdict = VERDICT_YES;
  for (uint32_t distance = 0; distance < groups.count; distance++) {
    for (uint32_t i = 0; i + distance < groups.count; i++) {
      Verdict pair = pair_verdict(checker, groups.items[i], groups.items[i + distance]);
      if (pair == VERDICT_UNKNOWN) return pair;
      if (pair == VERDICT_CONDITIONAL) verdict = pair;
    }
  }
  return verdict;
}

static bool is_needless_atomic(Checker *checker, uint32_t group) {
  const Access *atomic = leader(checker, group);
  if (atomic->site->kind != ACCESS_ATOMIC || atomic->object->kind == OBJECT_LOADED ||
      atomic->object->space == SPACE_LOCAL || !(atomic->offset->depends & ON_THREAD))
    return false;
  VEC_EACH (other, checker->by_storage[atomic->object->storage]) {
    if (pair_verdict(checker, (uint32_t)lesser(group, *other), (uint32_t)greater(group, *other)) != VERDICT_YES)
      return false;
  }
  return true;
}

void conclude_needless_atomics(Checker *checker) {
  for (uint32_t group = 0; group < checker->facts->accesses.count; group++)
    checker->facts->accesses.items[group].needless_atomic = is_needless_atomic(checker, group);
}

void conclude_uniqueness(Checker *checker) {
  const Kernel *kernel = checker->model->kernel;
  bool *is_listed = ARENA_ARRAY(checker->model->arena, bool, kernel->objects.count);
  for (uint32_t group = 0; group < checker->facts->accesses.count; group++) {
    AccessFacts *facts = &checker->facts->accesses.items[group];
    AccessReport *report = &facts->report;
    const Object *object = leader(checker, group)->object;
    report->unique = object->space == SPACE_LOCAL ? VERDICT_YES : pair_verdict(checker, group, group);
    if (object->space == SPACE_LOCAL) continue;
    if (report->unique == VERDICT_CONDITIONAL) {
      VEC_EACH (condition, pair_proof(checker, group, group)->conditions)
        string_list_add(checker->arena, &report->assumes, arena_strdup(checker->arena, *condition));
    }
    if (report->unique == VERDICT_UNKNOWN && !report->unknown)
      report->unknown = "it is not proved unique, and no two threads were seen to meet in it whatever the arguments";

    uint32_t index = (uint32_t)(object - kernel->objects.items);
    if (!is_listed[index])
      VEC_PUSH(checker->arena, checker->facts->buffers, (BufferFacts){index, buffer_verdict(checker, object)});
    is_listed[index] = true;
  }
}

static const char *joined(Arena *arena, StringList texts) {
  Text text = {.arena = arena};
  VEC_EACH (item, texts) text_printf(&text, "%s%s", text.length ? " and " : "", *item);
  return text.bytes;
}

void conclude_faults(Checker *checker) {
  Arena *arena = checker->arena;
  const RunContext *context = &checker->witnesses.context;
  bool *is_noted = ARENA_ARRAY(checker->model->arena, bool, checker->model->kernel->objects.count);
  VEC_EACH (entry, checker->witnesses.collisions) {
    const Collision *collision = *entry;
    uint32_t first = (uint32_t)lesser(collision->groups[0], collision->groups[1]),
             second = (uint32_t)greater(collision->groups[0], collision->groups[1]);
    uint32_t storage = leader(checker, first)->object->storage;
    const PairProof *proof = map_get(&checker->pair_proofs, (uint64_t)first << 32 | second);
    Dependence dependence = collision->race.dependence;
    if (proof && proof->disjointness == DISJOINT_OR_SAME_VALUE) {
      if (collision->overlap.dependence == DEPENDS_ON_NOTHING)
        VEC_PUSH(arena, checker->facts->faults,
                 describe_fault(arena, context, FAULT_SAME_VALUE_WRITE, &collision->overlap, NULL));
      continue;
    }
    // A proof stands against a run that broke a standing assumption, as one whose index overflowed does.
    if (dependence == NOT_OBSERVED || (!checker->is_open[storage] && !checker->is_conditional[storage])) continue;
    if (dependence != DEPENDS_ON_NOTHING && (is_noted[storage] || has_sure_race(checker, storage))) continue;
    is_noted[storage] |= dependence != DEPENDS_ON_NOTHING;
    const char *condition =
        checker->is_open[storage]
            ? NULL
            : joined(checker->model->arena, proof ? proof->conditions : checker->race_conditions.texts);
    VEC_PUSH(arena, checker->facts->faults, describe_fault(arena, context, FAULT_RACE, &collision->race, condition));
  }
  Map noted = {0};
  VEC_EACH (violation, checker->witnesses.violations) {
    const Counterexample *counterexample = &(*violation)->counterexample;
    const Access *access = context->access_of[counterexample->steps[0].instruction];
    // One note says it for all the accesses of an object.
    uint64_t key = (uint64_t)(access ? access->object->storage : 0) << 8 | (*violation)->kind;
    if (counterexample->dependence == NOT_OBSERVED ||
        (counterexample->dependence != DEPENDS_ON_NOTHING && map_get(&noted, key)))
      continue;
    if (counterexample->dependence != DEPENDS_ON_NOTHING) map_put(checker->model->arena, &noted, key, counterexample);
    bool is_explained = (*violation)->kind == FAULT_DIVERGENT_BARRIER && !checker->uneven_barrier;
    VEC_PUSH(arena, checker->facts->faults,
             describe_fault(arena, context, (*violation)->kind, counterexample,
                            is_explained ? joined(checker->model->arena, checker->barrier_conditions.texts) : NULL));
  }
}

static void conclude_standing_assumptions(Checker *checker) {
  Model *model = checker->model;
  const Kernel *kernel = model->kernel;
  StringList *assumes = &checker->facts->assumes;
  uint32_t arguments = 0, count = 0;
  const Term *sizes = model->terms.zero;
  VEC_EACH (object, kernel->objects) arguments += object->kind == OBJECT_ARGUMENT && object->space != SPACE_SHARED;
  for (ValueId id = 1; id < kernel->graph.instructions.count; id++) {
    const Instruction *unknown = kernel_at(kernel, id);
    if (unknown->op == OP_PARAMETER && !unknown->operands[0] && model->unknowns[unknown->value].is_size &&
        kernel->unknowns.items[unknown->value].kind != UNKNOWN_GRID)
      sizes = term_add(&model->terms, sizes, model_value(model, id));
  }
  const char *names = unknowns_text(model->arena, model, sizes, &count);
  if (arguments > 1) VEC_PUSH(checker->arena, *assumes, "pointer arguments do not overlap, unless the launch shows it");
  if (names)
    VEC_PUSH(
        checker->arena, *assumes,
        arena_printf(checker->arena, "%s %s positive, and indices do not overflow", names, count > 1 ? "are" : "is"));
  if (kernel->grid_assumed[0] || kernel->grid_assumed[1] || kernel->grid_assumed[2])
    VEC_PUSH(checker->arena, *assumes, "the grid is 1 along the axes that the kernel never reads");
}

// A pointer that came from memory may point anywhere; true if it could matter.
static bool assume_loaded_pointers_apart(Checker *checker) {
  const Kernel *kernel = checker->model->kernel;
  bool writes = false, assumed = false;
  VEC_EACH (access, checker->model->accesses)
    writes |= access->site->kind != ACCESS_LOAD && access->object->space != SPACE_LOCAL;
  VEC_EACH (object, kernel->objects) {
    if (!writes || object->kind != OBJECT_LOADED || !checker->by_storage[object->storage].count) continue;
    string_list_add(checker->arena, &checker->facts->assumes,
                    arena_printf(checker->arena, "`%s` overlaps no other memory of the kernel", object->name));
    assumed = true;
  }
  return assumed;
}

static const char *why_open(Checker *checker) {
  const Access *first = checker->witnesses.context.access_of[checker->open_pair[0]],
               *second = checker->witnesses.context.access_of[checker->open_pair[1]];
  bool has_fence = false;
  VEC_EACH (id, checker->model->kernel->effects) has_fence |= kernel_at(checker->model->kernel, *id)->op == OP_FENCE;
  const char *why = has_fence && first->object->space == SPACE_GLOBAL
                        ? "may be ordered by atomics and fences, which is not verified"
                    : proofs_are_exhausted(&checker->proofs) ? "were not decided within the budget"
                    : (first->offset->depends | second->offset->depends) & ON_OPAQUE
                        ? "have indices that are not known"
                        : "are not proved apart, nor seen to collide for all arguments";
  return arena_printf(checker->arena, "accesses to `%s` %s", first->object->name, why);
}

void conclude_race_freedom(Checker *checker) {
  Facts *facts = checker->facts;
  conclude_standing_assumptions(checker);
  VEC_EACH (fault, facts->faults) {
    if (fault->kind == FAULT_RACE && !fault->condition) facts->race_free = VERDICT_NO;
  }
  if (facts->race_free == VERDICT_NO) return;
  if (checker->uneven_barrier) {
    facts->unknown = "not all threads are proved to reach the barrier";
    facts->undecided[0] = checker->uneven_barrier;
  } else if (checker->open_pair[0]) {
    facts->unknown = why_open(checker);
    facts->undecided[0] = checker->open_pair[0];
    facts->undecided[1] = checker->open_pair[1] == checker->open_pair[0] ? 0 : checker->open_pair[1];
  } else {
    bool has_loaded_pointers = assume_loaded_pointers_apart(checker);
    VEC_EACH (text, checker->barrier_conditions.texts)
      string_list_add(checker->model->arena, &checker->race_conditions.texts, *text);
    VEC_EACH (text, checker->race_conditions.texts)
      string_list_add(checker->arena, &facts->assumes, arena_strdup(checker->arena, *text));
    facts->race_free = has_loaded_pointers || checker->race_conditions.texts.count ? VERDICT_CONDITIONAL : VERDICT_YES;
    if (has_loaded_pointers && checker->model->kernel->stores_pointers) {
      facts->race_free = VERDICT_UNKNOWN;
      facts->unknown = "it stores pointers in memory and follows pointers from memory";
    }
  }
}
