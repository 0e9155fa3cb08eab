#include "analysis/proofs/verdicts.h"

#include "analysis/facts/cost.h"
#include "analysis/facts/pattern.h"
#include "analysis/proofs/checker.h"

#include <string.h>

// What the uniqueness of loads may cost, once the verdict on races is in.
enum { UNIQUENESS_STEPS = 1500000 };

static bool is_cancelled(const Checker *checker) { return checker->cancelled && *checker->cancelled; }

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
  if (!query.in_lockstep && left.count + right.count < checker->groups[first].count + checker->groups[second].count) {
    Conditions before = *query.conditions;
    DisjointQuery by_address = query;
    by_address.accept_same_value = false;
    if (prove_members(checker, left, right, by_address) == DISJOINT_PROVED) return DISJOINT_PROVED;
    conditions_restore(query.conditions, &before);
    query.conditions->were_used = before.were_used;
  }
  return prove_members(checker, checker->groups[first], checker->groups[second], query);
}

// Whether two groups ever overlap, under conditions of their own.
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
  proof->conditions = conditions.texts;
  return proof;
}

static void note_open(Checker *checker, uint32_t first, uint32_t second) {
  checker->is_open[leader(checker, first)->object->storage] = true;
  if (checker->open_pair[0]) return;
  checker->open_pair[0] = leader(checker, first)->id;
  checker->open_pair[1] = leader(checker, second)->id;
}

static void prove_no_race(Checker *checker, uint32_t first, uint32_t second) {
  Model *model = checker->model;
  const Access *left = leader(checker, first), *right = leader(checker, second);
  const Collision *seen = witnesses_collision(&checker->witnesses, first, second);
  Conditions *conditions = &checker->race_conditions, before = *conditions;
  DisjointQuery query = {.accept_same_value = true,
                         .in_lockstep = model->kernel->target->lockstep,
                         .only_other_blocks = !accesses_conflict(left, right, false),
                         .was_seen = seen && seen->race.dependence == DEPENDS_ON_ARGUMENTS,
                         .may_skip_plain_proof = first != second,
                         .conditions = conditions};
  conditions->were_used = false;
  Disjointness disjointness = seen && seen->race.dependence == DEPENDS_ON_NOTHING
                                  ? DISJOINT_NOT_PROVED
                                  : prove_groups(checker, first, second, query);
  if (disjointness == DISJOINT_NOT_PROVED) {
    conditions_restore(conditions, &before);
    note_open(checker, first, second);
    return;
  }
  checker->is_conditional[leader(checker, first)->object->storage] |= conditions->were_used;
  if (query.in_lockstep && disjointness == DISJOINT_PROVED && (first != second || checker->groups[first].count > 1))
    return;
  // The same proof answers whether the two are unique.
  PairProof proof = {disjointness, conditions->were_used ? conditions->texts : (StringList){0}};
  if (!query.only_other_blocks)
    map_put(model->arena, &checker->pair_proofs, (uint64_t)first << 32 | second,
            arena_copy(model->arena, &proof, 1, sizeof proof));
}

static void prove_storage(Checker *checker, uint32_t storage) {
  GroupIndices groups = checker->by_storage[storage];
  // Each group with itself comes first: those proofs give the conditions that are easiest to read.
  for (uint32_t distance = 0; distance < groups.count; distance++) {
    for (uint32_t i = 0; i + distance < groups.count && !checker->is_open[storage]; i++) {
      uint32_t first = groups.items[i], second = groups.items[i + distance];
      if (!are_in_different_phases(checker, first, second) &&
          accesses_conflict(leader(checker, first), leader(checker, second),
                            leader(checker, first)->object->space != SPACE_SHARED))
        prove_no_race(checker, first, second);
    }
  }
}

static bool may_be_misaligned(Model *model, const Access *access) {
  uint32_t needed = request_width(access->site->size, access->site->alignment);
  if (access->object->space == SPACE_LOCAL || needed > access->object->alignment ||
      congruence_alignment(access->offset->congruence, needed) == needed)
    return false;
  // Offsets and strides that are passed in bytes are sure to suit the elements, so they are not worth a note.
  TERM_EACH (summand, access->offset) {
    if (summand->product->depends & ON_PARAMETER && summand->coefficient % 2) return false;
  }
  return pattern_alignment(model, access) < needed;
}

static bool needs_check(Checker *checker, ValueId id) {
  const Instruction *instruction = kernel_at(checker->model->kernel, id);
  const Access *access = checker->witnesses.context.access_of[id];
  if (access) {
    bool is_gather = access->offset->depends & ON_DATA && access->object->space == SPACE_GLOBAL;
    return !is_gather && (may_be_misaligned(checker->model, access) || !prove_in_bounds(&checker->proofs, access));
  }
  if (instruction->op == OP_BARRIER && kernel_site(checker->model->kernel, id)->scope != SCOPE_WARP) {
    checker->barrier_conditions.were_used = false;
    bool is_uniform = prove_barrier_uniform(&checker->proofs, id, &checker->barrier_conditions);
    if (!is_uniform && !checker->uneven_barrier) checker->uneven_barrier = id;
    return !is_uniform || checker->barrier_conditions.were_used;
  }
  bool has_mask =
      instruction->op == OP_BARRIER || (op_is_warp_wide(instruction->op) && instruction->op != OP_ACTIVE_MASK);
  return has_mask && !prove_mask_right(&checker->proofs, id);
}

static void watch_group(Checker *checker, uint32_t group) {
  VEC_EACH (access, checker->groups[group]) checker->witnesses.may_collide[(*access)->id] = true;
}

static void watch_storage(Checker *checker, uint32_t storage) {
  VEC_EACH (group, checker->by_storage[storage]) watch_group(checker, *group);
}

static void watch_nothing(Checker *checker) {
  memset(checker->witnesses.may_collide, 0, checker->model->kernel->graph.instructions.count * sizeof(bool));
}

bool has_sure_race(const Checker *checker, uint32_t storage) {
  VEC_EACH (collision, checker->witnesses.collisions) {
    if ((*collision)->race.dependence == DEPENDS_ON_NOTHING &&
        leader(checker, (*collision)->groups[0])->object->storage == storage)
      return true;
  }
  return false;
}

// Watches what is still undecided and worth this kind of search.
static void choose_watched(Checker *checker, SearchKind kind) {
  const Kernel *kernel = checker->model->kernel;
  watch_nothing(checker);
  for (uint32_t storage = 0; storage < kernel->objects.count; storage++) {
    bool may_race = (checker->is_open[storage] && (kind == SEARCH_WIDE || !has_sure_race(checker, storage))) ||
                    (checker->is_conditional[storage] && kind == SEARCH_ODD);
    if (may_race) watch_storage(checker, storage);
  }
  VEC_EACH (violation, checker->witnesses.violations) {
    if ((*violation)->counterexample.dependence == DEPENDS_ON_NOTHING ||
        ((*violation)->counterexample.dependence == DEPENDS_ON_ARGUMENTS && kind > SEARCH_ODD))
      checker->witnesses.may_violate[(*violation)->counterexample.steps[0].instruction] = false;
  }
}

static void list_groups(Checker *checker, const uint32_t *group_of) {
  Model *model = checker->model;
  uint32_t *indices = ARENA_ARRAY(model->arena, uint32_t, model->kernel->graph.instructions.count);
  VEC_EACH (access, model->accesses) {
    if (!group_of[access->id]) continue;
    uint32_t group = indices[access->id] = group_of[access->id] - 1;
    if (!checker->groups[group].count && access->object->space != SPACE_LOCAL)
      VEC_PUSH(model->arena, checker->by_storage[access->object->storage], group);
    VEC_PUSH(model->arena, checker->groups[group], access);
  }
  // What the launch's formulas show to be dead keeps a member, which no thread runs.
  for (uint32_t group = 0; group < checker->facts->accesses.count; group++) {
    ValueId id = checker->facts->accesses.items[group].instruction;
    Access dead = {.id = id,
                   .site = kernel_site(model->kernel, id),
                   .object = kernel_object(model->kernel, id),
                   .offset = model->terms.zero,
                   .guard = model->terms.zero};
    if (!checker->groups[group].count)
      VEC_PUSH(model->arena, checker->groups[group], arena_copy(model->arena, &dead, 1, sizeof dead));
  }
  witnesses_init(&checker->witnesses, model, indices);
  checker->witnesses.cancelled = checker->cancelled;
}

static void prove_all(Checker *checker) {
  const Kernel *kernel = checker->model->kernel;
  VEC_EACH (id, checker->proofs.barriers) checker->witnesses.may_violate[*id] = needs_check(checker, *id);
  for (uint32_t storage = 0; storage < kernel->objects.count; storage++) prove_storage(checker, storage);
  VEC_EACH (id, kernel->effects) {
    if (kernel_at(kernel, *id)->op != OP_BARRIER && !is_cancelled(checker))
      checker->witnesses.may_violate[*id] = needs_check(checker, *id);
  }
}

// A fix may move the elements of an array only if no access leaves it.
static void conclude_bounds(Checker *checker) {
  for (uint32_t group = 0; group < checker->facts->accesses.count; group++) {
    const Access *first = leader(checker, group);
    bool is_proved =
        first->object->space == SPACE_SHARED && first->object->size && first->guard != checker->model->terms.zero;
    VEC_EACH (access, checker->groups[group]) is_proved &= !checker->witnesses.may_violate[(*access)->id];
    checker->facts->accesses.items[group].report.in_bounds = is_proved;
  }
}

static bool is_written(const Checker *checker, uint32_t storage) {
  VEC_EACH (group, checker->by_storage[storage]) {
    if (leader(checker, *group)->site->kind != ACCESS_LOAD) return true;
  }
  return false;
}

// A short run of a few threads. It is cheaper than a proof that fails, and most loads are not unique.
static void glance(Checker *checker, bool at_written) {
  watch_nothing(checker);
  for (uint32_t storage = 0; storage < checker->model->kernel->objects.count; storage++) {
    if (is_written(checker, storage) == at_written) watch_storage(checker, storage);
  }
  witnesses_search(&checker->witnesses, SEARCH_GLANCE);
}

// No finding rests on this, so it goes last: a check that leaves it out then finds the same.
static void decide_uniqueness(Checker *checker) {
  memset(checker->witnesses.may_violate, 0, checker->model->kernel->graph.instructions.count * sizeof(bool));
  glance(checker, false);
  watch_nothing(checker);
  for (uint32_t group = 0; group < checker->facts->accesses.count && !is_cancelled(checker); group++) {
    const Access *access = leader(checker, group);
    if (access->object->space != SPACE_LOCAL && pair_proof(checker, group, group)->disjointness != DISJOINT_PROVED &&
        !surely_overlap(checker, group, group) && !(access->offset->depends & ON_OPAQUE))
      watch_group(checker, group);
  }
  witnesses_search(&checker->witnesses, SEARCH_WIDE);
  conclude_uniqueness(checker);
}

// A collision that needs particular arguments shows which branch or distance a condition has to rule out.
static void retry_with_witnesses(Checker *checker) {
  uint32_t objects = checker->model->kernel->objects.count;
  bool *is_explained = ARENA_ARRAY(checker->model->arena, bool, objects), all_explained = checker->open_pair[0];
  VEC_EACH (collision, checker->witnesses.collisions) {
    if ((*collision)->race.dependence == DEPENDS_ON_NOTHING) return;
    is_explained[leader(checker, (*collision)->groups[0])->object->storage] |=
        (*collision)->race.dependence == DEPENDS_ON_ARGUMENTS;
  }
  for (uint32_t storage = 0; storage < objects; storage++)
    all_explained &= is_explained[storage] || !checker->is_open[storage];
  if (!all_explained || proofs_are_exhausted(&checker->proofs)) return;
  checker->open_pair[0] = 0;
  for (uint32_t storage = 0; storage < objects; storage++) {
    if (!checker->is_open[storage]) continue;
    checker->is_open[storage] = false;
    prove_storage(checker, storage);
  }
}

void verdicts_compute(Arena *arena, Model *model, const uint32_t *group_of, Facts *facts, FactsDepth depth,
                      const atomic_bool *cancelled) {
  uint32_t objects = model->kernel->objects.count;
  Checker checker = {.arena = arena,
                     .model = model,
                     .facts = facts,
                     .depth = depth,
                     .cancelled = cancelled,
                     .groups = ARENA_ARRAY(model->arena, AccessGroup, facts->accesses.count),
                     .rolled_groups = ARENA_ARRAY(model->arena, AccessGroup, facts->accesses.count),
                     .by_storage = ARENA_ARRAY(model->arena, GroupIndices, objects),
                     .is_open = ARENA_ARRAY(model->arena, bool, objects),
                     .is_conditional = ARENA_ARRAY(model->arena, bool, objects)};
  list_groups(&checker, group_of);
  proofs_init(&checker.proofs, model);
  if (model->premises.count && proofs_refute(&checker.proofs, (TermList){0})) {
    facts->unknown = "its assumptions contradict each other";
    facts->is_impossible = true;
    return;
  }
  glance(&checker, true);
  prove_all(&checker);
  conclude_bounds(&checker);
  uint64_t for_uniqueness = prover_steps_left(checker.proofs.prover);
  if (!checker.open_pair[0] && for_uniqueness > UNIQUENESS_STEPS) for_uniqueness = UNIQUENESS_STEPS;
  for (SearchKind kind = SEARCH_WIDE; kind < SEARCH_COUNT && !is_cancelled(&checker); kind++) {
    choose_watched(&checker, kind);
    witnesses_search(&checker.witnesses, kind);
  }
  retry_with_witnesses(&checker);
  conclude_faults(&checker);
  conclude_race_freedom(&checker);
  facts->steps = prover_steps(checker.proofs.prover) + checker.witnesses.steps;
  prover_allow(checker.proofs.prover, for_uniqueness);
  if (depth != DEPTH_FAULTS) conclude_needless_atomics(&checker);
  if (depth == DEPTH_ALL) decide_uniqueness(&checker);
}
