// Proofs that two groups of accesses do not overlap, and from those that an allocation has no race.
#include "analysis/proofs/checker.h"

bool surely_overlap(const Checker *checker, uint32_t first, uint32_t second) {
  const Collision *collision = witnesses_collision(&checker->witnesses, first, second);
  return collision && collision->overlap.dependence <= DEPENDS_ON_DATA;
}

// Most pairs of a long, unrolled kernel are like this, and need neither a proof nor a record of one.
static bool are_in_different_phases(const Checker *checker, uint32_t first, uint32_t second) {
  const uint32_t *phases = checker->proofs.phases;
  return leader(checker, first)->object->space == SPACE_SHARED &&
         phases[VEC_LAST(checker->groups[first])->id] < phases[leader(checker, second)->id];
}

static Disjointness prove_members(Checker *checker, AccessGroup left, AccessGroup right, DisjointQuery query) {
  Disjointness result = DISJOINT_PROVED;
  for (uint32_t i = 0; i < left.count; i++) {
    for (uint32_t j = left.items == right.items ? i : 0; j < right.count; j++) {
      Disjointness proved = is_cancelled(checker)
                                ? DISJOINT_NOT_PROVED
                                : prove_disjoint(&checker->proofs, left.items[i], right.items[j], query);
      if (proved == DISJOINT_NOT_PROVED) return proved;
      if (proved < result) result = proved;
    }
  }
  return result;
}

static AccessGroup rolled_group(Checker *checker, uint32_t group) {
  if (!checker->rolled_groups[group].count)
    checker->rolled_groups[group] = roll_copies(&checker->proofs, checker->groups[group]);
  return checker->rolled_groups[group];
}

static Disjointness prove_groups(Checker *checker, uint32_t first, uint32_t second, DisjointQuery query) {
  AccessGroup left = rolled_group(checker, first), right = rolled_group(checker, second);
  // Rolling hides which copies are one instruction, and only those race within a warp that runs in step.
  bool in_lockstep = query.is_for_race && checker->model->kernel->target->lockstep;
  bool is_pending = leader(checker, first)->site->queue || leader(checker, second)->site->queue;
  if (!in_lockstep && !(query.is_for_race && is_pending) &&
      left.count + right.count < checker->groups[first].count + checker->groups[second].count) {
    Conditions before = *query.conditions;
    DisjointQuery by_address = query;
    by_address.accept_same_value = false;
    if (prove_members(checker, left, right, by_address) == DISJOINT_PROVED) return DISJOINT_PROVED;
    conditions_restore(query.conditions, &before);
    query.conditions->were_used = before.were_used;
  }
  return prove_members(checker, checker->groups[first], checker->groups[second], query);
}

const PairProof *pair_proof(Checker *checker, uint32_t first, uint32_t second) {
  static const PairProof by_barrier = {.disjointness = DISJOINT_PROVED};
  if (are_in_different_phases(checker, first, second)) return &by_barrier;
  uint64_t key = (uint64_t)first << 32 | second;
  PairProof *proof = map_get(&checker->pair_proofs, key);
  if (proof) return proof;
  proof = ARENA_NEW(checker->model->arena, PairProof);
  map_put(checker->model->arena, &checker->pair_proofs, key, proof);
  Conditions conditions = {0};
  if (!surely_overlap(checker, first, second))
    proof->disjointness = prove_groups(checker, first, second, (DisjointQuery){.conditions = &conditions});
  proof->assumes = conditions_pruned(&checker->proofs, &conditions, conditions.assumes);
  return proof;
}

bool has_sure_race(const Checker *checker, uint32_t storage) {
  VEC_EACH (collision, checker->witnesses.collisions) {
    if ((*collision)->race.dependence == DEPENDS_ON_NOTHING &&
        leader(checker, (*collision)->groups[0])->object->storage == storage)
      return true;
  }
  return false;
}

bool may_race(const Checker *checker, uint32_t storage) {
  return !is_proved(&checker->races[storage]) || checker->races[storage].assumes.count;
}

// Adds what the proof assumes to `assumes`.
static bool prove_no_race(Checker *checker, uint32_t first, uint32_t second, AssumptionList *assumes) {
  Model *model = checker->model;
  const Collision *seen = witnesses_collision(&checker->witnesses, first, second);
  if (seen && seen->race.dependence == DEPENDS_ON_NOTHING) return false;
  Conditions *conditions = &checker->race_conditions, before = *conditions;
  DisjointQuery query = {.accept_same_value = true,
                         .is_for_race = true,
                         .was_seen =
                             seen && seen->race.dependence == DEPENDS_ON_ARGUMENTS && !seen->race.chooses_contents,
                         .may_skip_plain_proof = first != second,
                         .conditions = conditions};
  conditions->were_used = false;
  PairProof proof = {.disjointness = prove_groups(checker, first, second, query)};
  if (proof.disjointness == DISJOINT_NOT_PROVED) {
    conditions_restore(conditions, &before);
    return false;
  }
  if (conditions->were_used) assumptions_extend(model->arena, &proof.assumes, conditions->assumes);
  assumptions_extend(model->arena, assumes, proof.assumes);
  // The same proof answers whether the two are unique, unless it let some threads off.
  bool is_single = first == second && checker->groups[first].count == 1;
  if (!checker->proofs.turns.count &&
      (proof.disjointness == DISJOINT_OR_SAME_VALUE ||
       !excuses_some_threads(model, leader(checker, first), leader(checker, second), is_single)))
    map_put(model->arena, &checker->pair_proofs, (uint64_t)first << 32 | second,
            arena_copy(model->arena, &proof, 1, sizeof proof));
  return true;
}

void prove_storage(Checker *checker, uint32_t storage) {
  GroupIndices groups = checker->by_storage[storage];
  AssumptionList assumes = {0};
  if (needs_replay(checker, storage)) {
    if (!checker->races[storage].reason) checker->races[storage].instructions[0] = leader(checker, groups.items[0])->id;
    return;
  }
  // Each group with itself comes first: those proofs give the conditions that are easiest to read.
  for (uint32_t distance = 0; distance < groups.count; distance++) {
    for (uint32_t i = 0; i + distance < groups.count; i++) {
      uint32_t first = groups.items[i], second = groups.items[i + distance];
      const Access *left = leader(checker, first), *right = leader(checker, second);
      if (are_in_different_phases(checker, first, second) ||
          !accesses_conflict(left, right, left->object->space == SPACE_SHARED ? SCOPE_BLOCK : SCOPE_GRID) ||
          prove_no_race(checker, first, second, &assumes))
        continue;
      checker->races[storage] = (Obligation){.instructions = {left->id, first == second ? 0 : right->id}};
      return;
    }
  }
  obligation_discharge(checker->arena, &checker->races[storage], assumes);
}

void retry_with_witnesses(Checker *checker) {
  uint32_t objects = checker->model->kernel->objects.count;
  bool *is_explained = ARENA_ARRAY(checker->model->arena, bool, objects);
  VEC_EACH (collision, checker->witnesses.collisions) {
    if ((*collision)->race.dependence == DEPENDS_ON_NOTHING) return;
    is_explained[leader(checker, (*collision)->groups[0])->object->storage] |=
        (*collision)->race.dependence == DEPENDS_ON_ARGUMENTS;
  }
  for (uint32_t storage = 0; storage < objects; storage++) {
    if (!is_explained[storage] && !is_proved(&checker->races[storage])) return;
  }
  for (uint32_t storage = 0; storage < objects && !proofs_are_exhausted(&checker->proofs); storage++) {
    if (!is_proved(&checker->races[storage])) prove_storage(checker, storage);
  }
}

void prune_race_conditions(Checker *checker) {
  Model *model = checker->model;
  AssumptionList all = {0};
  for (uint32_t storage = 0; storage < model->kernel->objects.count; storage++)
    assumptions_extend(model->arena, &all, checker->races[storage].assumes);
  AssumptionList needed = conditions_pruned(&checker->proofs, &checker->race_conditions, all);
  // A condition of one storage may follow from that of another, which it then rests on.
  for (uint32_t storage = 0; storage < model->kernel->objects.count && needed.count < all.count; storage++) {
    if (assumptions_have(checker->races[storage].assumes, ASSUMES_CONDITION))
      obligation_discharge(checker->arena, &checker->races[storage], needed);
  }
}
