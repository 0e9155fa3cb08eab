// Whether two threads ever touch one byte through an access, or through any of a buffer's, in one barrier interval.
#include "analysis/proofs/checker.h"

static Obligation pair_is_unique(Checker *checker, uint32_t first, uint32_t second) {
  if (surely_overlap(checker, first, second)) return (Obligation){.state = OBLIGATION_REFUTED};
  const PairProof *proof = pair_proof(checker, first, second);
  Obligation unique = {
      .reason = "it is not proved unique, and no two threads were seen to meet in it whatever the arguments"};
  if (proof->disjointness != DISJOINT_PROVED || leader(checker, first)->object->is_open_to_peers ||
      leader(checker, first)->site->has_length || leader(checker, second)->site->has_length)
    return unique;
  obligation_discharge(checker->arena, &unique, proof->assumes);
  // An instruction that runs once has no barrier between it and itself.
  bool runs_once = first == second && !leader(checker, first)->loop && checker->groups[first].count == 1;
  return runs_once ? unique : obligation_join(checker->arena, unique, checker->barriers);
}

static Obligation buffer_is_unique(Checker *checker, const Object *object) {
  VEC_EACH (collision, checker->witnesses.collisions) {
    if ((*collision)->overlap.dependence <= DEPENDS_ON_DATA &&
        leader(checker, (*collision)->groups[0])->object == object &&
        leader(checker, (*collision)->groups[1])->object == object)
      return (Obligation){.state = OBLIGATION_REFUTED};
  }
  GroupIndices groups = {0};
  VEC_EACH (group, checker->by_storage[object->storage]) {
    if (leader(checker, *group)->object == object) VEC_PUSH(checker->model->arena, groups, *group);
  }
  Obligation all = checker->premises;
  for (uint32_t distance = 0; distance < groups.count; distance++) {
    for (uint32_t i = 0; i + distance < groups.count && is_proved(&all); i++)
      all = obligation_join(checker->arena, all, pair_is_unique(checker, groups.items[i], groups.items[i + distance]));
  }
  return all;
}

void prove_atomics_exclusive(Checker *checker) {
  for (uint32_t group = 0; group < checker->facts->accesses.count; group++) {
    const Access *atomic = leader(checker, group);
    if (atomic->site->kind != ACCESS_ATOMIC || atomic->site->sync || atomic->object->kind == OBJECT_LOADED ||
        atomic->object->space == SPACE_LOCAL || !(atomic->offset->depends & ON_THREAD))
      continue;
    Obligation all = checker->premises;
    VEC_EACH (other, checker->by_storage[atomic->object->storage]) {
      if (obligation_verdict(all) != VERDICT_YES) break;
      all = obligation_join(checker->arena, all,
                            pair_is_unique(checker, (uint32_t)lesser(group, *other), (uint32_t)greater(group, *other)));
    }
    checker->facts->accesses.items[group].exclusive = all;
  }
}

void prove_uniqueness(Checker *checker) {
  const Kernel *kernel = checker->model->kernel;
  bool *is_listed = ARENA_ARRAY(checker->model->arena, bool, kernel->objects.count);
  for (uint32_t group = 0; group < checker->facts->accesses.count; group++) {
    Obligation *unique = &checker->facts->accesses.items[group].unique;
    const Object *object = leader(checker, group)->object;
    if (object->space == SPACE_LOCAL) {
      obligation_discharge(checker->arena, unique, (AssumptionList){0});
      continue;
    }
    *unique = pair_is_unique(checker, group, group);
    uint32_t index = (uint32_t)(object - kernel->objects.items);
    if (!is_listed[index])
      VEC_PUSH(checker->arena, checker->facts->buffers, (BufferFacts){index, buffer_is_unique(checker, object)});
    is_listed[index] = true;
  }
}
