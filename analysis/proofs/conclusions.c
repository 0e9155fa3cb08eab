// From proofs and evidence to the facts: verdicts, faults, and what they assume.
#include "analysis/proofs/inquiry.h"
#include "grammar/base/text.h"

static Verdict pair_verdict(Inquiry *inquiry, uint32_t first, uint32_t second) {
  if (surely_overlap(inquiry, first, second)) return VERDICT_NO;
  const PairProof *proof = pair_proof(inquiry, first, second);
  // A proof that leans on barriers needs them to be sound.
  if (proof->apartness != APART_PROVED ||
      ((inquiry->uneven_barrier || inquiry->barrier_conditions.texts.count) &&
       (first != second || leader(inquiry, first)->loop || inquiry->groups[first].count > 1)))
    return VERDICT_UNKNOWN;
  return proof->conditions.count ? VERDICT_CONDITIONAL : VERDICT_YES;
}

static Verdict buffer_verdict(Inquiry *inquiry, const Object *object) {
  GroupIndices groups = {0};
  VEC_EACH (group, inquiry->by_storage[object->storage]) {
    if (leader(inquiry, *group)->object == object) VEC_PUSH(inquiry->model->arena, groups, *group);
  }
  VEC_EACH (collision, inquiry->witnesses.collisions) {
    if ((*collision)->overlap.doubt <= DOUBT_DATA && leader(inquiry, (*collision)->groups[0])->object == object &&
        leader(inquiry, (*collision)->groups[1])->object == object)
      return VERDICT_NO;
  }
  Verdict verdict = VERDICT_YES;
  for (uint32_t distance = 0; distance < groups.count; distance++) {
    for (uint32_t i = 0; i + distance < groups.count; i++) {
      Verdict pair = pair_verdict(inquiry, groups.items[i], groups.items[i + distance]);
      if (pair == VERDICT_UNKNOWN) return pair;
      if (pair == VERDICT_CONDITIONAL) verdict = pair;
    }
  }
  return verdict;
}

static bool is_needless_atomic(Inquiry *inquiry, uint32_t group) {
  const Access *atomic = leader(inquiry, group);
  if (atomic->site->kind != ACCESS_ATOMIC || atomic->object->kind == OBJECT_LOADED ||
      atomic->object->space == SPACE_LOCAL || !(atomic->offset->depends & ON_THREAD))
    return false;
  VEC_EACH (other, inquiry->by_storage[atomic->object->storage]) {
    if (pair_verdict(inquiry, (uint32_t)lesser(group, *other), (uint32_t)greater(group, *other)) != VERDICT_YES)
      return false;
  }
  return true;
}

void conclude_needless_atomics(Inquiry *inquiry) {
  for (uint32_t group = 0; group < inquiry->facts->accesses.count; group++)
    inquiry->facts->accesses.items[group].needless_atomic = is_needless_atomic(inquiry, group);
}

void conclude_uniqueness(Inquiry *inquiry) {
  const Kernel *kernel = inquiry->model->kernel;
  bool *is_listed = ARENA_ARRAY(inquiry->model->arena, bool, kernel->objects.count);
  for (uint32_t group = 0; group < inquiry->facts->accesses.count; group++) {
    AccessFacts *facts = &inquiry->facts->accesses.items[group];
    AccessReport *report = &facts->report;
    const Object *object = leader(inquiry, group)->object;
    report->unique = object->space == SPACE_LOCAL ? VERDICT_YES : pair_verdict(inquiry, group, group);
    if (object->space == SPACE_LOCAL) continue;
    if (report->unique == VERDICT_CONDITIONAL) {
      VEC_EACH (condition, pair_proof(inquiry, group, group)->conditions)
        string_list_add(inquiry->arena, &report->assumes, arena_strdup(inquiry->arena, *condition));
    }
    if (report->unique == VERDICT_UNKNOWN && !report->unknown)
      report->unknown = "it is not proved unique, and no two threads were seen to meet in it whatever the arguments";

    uint32_t index = (uint32_t)(object - kernel->objects.items);
    if (!is_listed[index])
      VEC_PUSH(inquiry->arena, inquiry->facts->buffers, (BufferFacts){index, buffer_verdict(inquiry, object)});
    is_listed[index] = true;
  }
}

static const char *joined(Arena *arena, StringList texts) {
  Text text = {.arena = arena};
  VEC_EACH (item, texts) text_printf(&text, "%s%s", text.length ? " and " : "", *item);
  return text.bytes;
}

void conclude_faults(Inquiry *inquiry) {
  Arena *arena = inquiry->arena;
  const Judge *judge = &inquiry->witnesses.judge;
  bool *is_noted = ARENA_ARRAY(inquiry->model->arena, bool, inquiry->model->kernel->objects.count);
  VEC_EACH (entry, inquiry->witnesses.collisions) {
    const Collision *collision = *entry;
    uint32_t first = (uint32_t)lesser(collision->groups[0], collision->groups[1]),
             second = (uint32_t)greater(collision->groups[0], collision->groups[1]);
    uint32_t storage = leader(inquiry, first)->object->storage;
    const PairProof *proof = map_get(&inquiry->pair_proofs, (uint64_t)first << 32 | second);
    Doubt doubt = collision->race.doubt;
    if (proof && proof->apartness == APART_OR_SAME_VALUE) {
      if (collision->overlap.doubt == DOUBT_NONE)
        VEC_PUSH(arena, inquiry->facts->faults,
                 describe_fault(arena, judge, FAULT_SAME_VALUE_WRITE, &collision->overlap, NULL));
      continue;
    }
    // A proof stands against a run that broke a standing assumption, as one whose index overflowed does.
    if (doubt == DOUBT_UNSEEN || (!inquiry->is_open[storage] && !inquiry->is_conditional[storage])) continue;
    if (doubt != DOUBT_NONE && (is_noted[storage] || has_sure_race(inquiry, storage))) continue;
    is_noted[storage] |= doubt != DOUBT_NONE;
    const char *condition =
        inquiry->is_open[storage]
            ? NULL
            : joined(inquiry->model->arena, proof ? proof->conditions : inquiry->race_conditions.texts);
    VEC_PUSH(arena, inquiry->facts->faults, describe_fault(arena, judge, FAULT_RACE, &collision->race, condition));
  }
  Map noted = {0};
  VEC_EACH (lapse, inquiry->witnesses.lapses) {
    const Evidence *evidence = &(*lapse)->evidence;
    const Access *access = judge->access_of[evidence->sightings[0].instruction];
    // One note says it for all the accesses of an object.
    uint64_t key = (uint64_t)(access ? access->object->storage : 0) << 8 | (*lapse)->kind;
    if (evidence->doubt == DOUBT_UNSEEN || (evidence->doubt != DOUBT_NONE && map_get(&noted, key))) continue;
    if (evidence->doubt != DOUBT_NONE) map_put(inquiry->model->arena, &noted, key, evidence);
    bool is_explained = (*lapse)->kind == FAULT_DIVERGENT_BARRIER && !inquiry->uneven_barrier;
    VEC_PUSH(arena, inquiry->facts->faults,
             describe_fault(arena, judge, (*lapse)->kind, evidence,
                            is_explained ? joined(inquiry->model->arena, inquiry->barrier_conditions.texts) : NULL));
  }
}

static void conclude_standing_assumptions(Inquiry *inquiry) {
  Model *model = inquiry->model;
  const Kernel *kernel = model->kernel;
  StringList *assumes = &inquiry->facts->assumes;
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
  if (arguments > 1) VEC_PUSH(inquiry->arena, *assumes, "pointer arguments do not overlap, unless the launch shows it");
  if (names)
    VEC_PUSH(
        inquiry->arena, *assumes,
        arena_printf(inquiry->arena, "%s %s positive, and indices do not overflow", names, count > 1 ? "are" : "is"));
  if (kernel->grid_assumed[0] || kernel->grid_assumed[1] || kernel->grid_assumed[2])
    VEC_PUSH(inquiry->arena, *assumes, "the grid is 1 along the axes that the kernel never reads");
}

// A pointer that came from memory may point anywhere; true if it could matter.
static bool assume_loaded_pointers_apart(Inquiry *inquiry) {
  const Kernel *kernel = inquiry->model->kernel;
  bool writes = false, assumed = false;
  VEC_EACH (access, inquiry->model->accesses)
    writes |= access->site->kind != ACCESS_LOAD && access->object->space != SPACE_LOCAL;
  VEC_EACH (object, kernel->objects) {
    if (!writes || object->kind != OBJECT_LOADED || !inquiry->by_storage[object->storage].count) continue;
    string_list_add(inquiry->arena, &inquiry->facts->assumes,
                    arena_printf(inquiry->arena, "`%s` overlaps no other memory of the kernel", object->name));
    assumed = true;
  }
  return assumed;
}

static const char *why_open(Inquiry *inquiry) {
  const Access *first = inquiry->witnesses.judge.access_of[inquiry->open_pair[0]],
               *second = inquiry->witnesses.judge.access_of[inquiry->open_pair[1]];
  bool has_fence = false;
  VEC_EACH (id, inquiry->model->kernel->effects) has_fence |= kernel_at(inquiry->model->kernel, *id)->op == OP_FENCE;
  const char *why = has_fence && first->object->space == SPACE_GLOBAL
                        ? "may be ordered by atomics and fences, which is not verified"
                    : proofs_are_exhausted(&inquiry->proofs) ? "were not decided within the budget"
                    : (first->offset->depends | second->offset->depends) & ON_OPAQUE
                        ? "have indices that are not known"
                        : "are not proved apart, nor seen to collide for all arguments";
  return arena_printf(inquiry->arena, "accesses to `%s` %s", first->object->name, why);
}

void conclude_race_freedom(Inquiry *inquiry) {
  Facts *facts = inquiry->facts;
  conclude_standing_assumptions(inquiry);
  VEC_EACH (fault, facts->faults) {
    if (fault->kind == FAULT_RACE && !fault->condition) facts->race_free = VERDICT_NO;
  }
  if (facts->race_free == VERDICT_NO) return;
  if (inquiry->uneven_barrier) {
    facts->unknown = "not all threads are proved to reach the barrier";
    facts->undecided[0] = inquiry->uneven_barrier;
  } else if (inquiry->open_pair[0]) {
    facts->unknown = why_open(inquiry);
    facts->undecided[0] = inquiry->open_pair[0];
    facts->undecided[1] = inquiry->open_pair[1] == inquiry->open_pair[0] ? 0 : inquiry->open_pair[1];
  } else {
    bool has_loaded_pointers = assume_loaded_pointers_apart(inquiry);
    VEC_EACH (text, inquiry->barrier_conditions.texts)
      string_list_add(inquiry->model->arena, &inquiry->race_conditions.texts, *text);
    VEC_EACH (text, inquiry->race_conditions.texts)
      string_list_add(inquiry->arena, &facts->assumes, arena_strdup(inquiry->arena, *text));
    facts->race_free = has_loaded_pointers || inquiry->race_conditions.texts.count ? VERDICT_CONDITIONAL : VERDICT_YES;
    if (has_loaded_pointers && inquiry->model->kernel->stores_pointers) {
      facts->race_free = VERDICT_UNKNOWN;
      facts->unknown = "it stores pointers in memory and follows pointers from memory";
    }
  }
}
