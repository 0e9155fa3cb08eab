// The order of the work: a short search, the proofs, longer searches for what they left open, and uniqueness.
#include "analysis/proofs/prove.h"

#include "analysis/proofs/checker.h"
#include "analysis/proofs/contents.h"

#include <string.h>

// What the uniqueness of loads may cost, once the verdict on races is in.
enum { UNIQUENESS_STEPS = 1500000 };
enum { SHORT_TRY_STEPS = 400000, STEPS_FOR_ANY_TILE = 2000000 };

static void watch_group(Checker *checker, uint32_t group) {
  VEC_EACH (access, checker->groups[group]) checker->witnesses.may_collide[(*access)->id] = true;
}

static void watch_storage(Checker *checker, uint32_t storage) {
  VEC_EACH (group, checker->by_storage[storage]) watch_group(checker, *group);
}

static void watch_nothing(Checker *checker) {
  memset(checker->witnesses.may_collide, 0, checker->model->kernel->graph.instructions.count * sizeof(bool));
}

static bool has_tally(const Checker *checker, uint32_t storage) {
  VEC_EACH (group, checker->by_storage[storage]) {
    if (is_tally(checker->model, leader(checker, *group))) return true;
  }
  return false;
}

// Shared memory, if a barrier may be all that the two accesses lack at which its proof stopped.
static void watch_if_promising(Checker *checker, uint32_t storage) {
  const Witnesses *witnesses = &checker->witnesses;
  const ValueId *pair = checker->races[storage].instructions;
  const Access *first = witnesses->context.access_of[pair[0]],
               *second = pair[1] ? witnesses->context.access_of[pair[1]] : first;
  if (!first || !second || first->object->space != SPACE_SHARED || checker->model->kernel->has_partial_barriers ||
      ((first->offset->depends | second->offset->depends) & ON_OPAQUE) || proofs_are_exhausted(&checker->proofs))
    return;
  watch_storage(checker, storage);
}

// Watches what is still undecided and worth this kind of search.
static void choose_watched(Checker *checker, SearchKind kind) {
  const Kernel *kernel = checker->model->kernel;
  watch_nothing(checker);
  for (uint32_t storage = 0; storage < kernel->objects.count; storage++) {
    bool is_worth_it =
        is_proved(&checker->races[storage])
            ? may_race(checker, storage) && (kind == SEARCH_ODD || (kind == SEARCH_DATA && has_tally(checker, storage)))
            : kind == SEARCH_WIDE || !has_sure_race(checker, storage);
    if (is_worth_it)
      (kind == SEARCH_DEEP || kind == SEARCH_AGAIN ? watch_if_promising : watch_storage)(checker, storage);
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
  prove_uniqueness(checker);
}

// False if one stays open.
static bool prove_races(Checker *checker) {
  bool all_proved = true;
  for (uint32_t storage = 0; storage < checker->model->kernel->objects.count; storage++) {
    prove_storage(checker, storage);
    all_proved &= is_proved(&checker->races[storage]);
  }
  return all_proved;
}

// A block that is too large for one shared array would run into the next.
static bool fits_shared_arrays(Checker *checker) {
  int64_t size = 0;
  VEC_EACH (access, checker->model->accesses) {
    if (object_is_static_shared(checker->model->kernel, access->object, &size) &&
        !prove_in_bounds(&checker->proofs, access))
      return false;
  }
  return true;
}

// It lists no obligations if it gives up.
static void prove_races_alone(Checker *checker) {
  const Kernel *kernel = checker->model->kernel;
  // Each axis of a tile of any length is one more product of unknowns.
  prover_allow(checker->proofs.prover, kernel->block[0] > MAX_BLOCK_THREADS ? STEPS_FOR_ANY_TILE : SHORT_TRY_STEPS);
  checker->proofs.enumeration_budget = 0;
  checker->race_conditions.are_barred = true;
  prove_barriers(checker);
  if (kernel->has_partial_barriers || kernel->has_pending_accesses || !is_proved(&checker->barriers) ||
      !fits_shared_arrays(checker) || !prove_races(checker))
    return;
  check_pipeline(checker);
  list_obligations(checker);
}

void prove_kernel(Arena *arena, Model *model, const uint32_t *group_of, Facts *facts, FactsDepth depth,
                  const atomic_bool *cancelled) {
  uint32_t objects = model->kernel->objects.count;
  Checker checker = {.arena = arena,
                     .model = model,
                     .facts = facts,
                     .cancelled = cancelled,
                     .groups = ARENA_ARRAY(model->arena, AccessGroup, facts->accesses.count),
                     .rolled_groups = ARENA_ARRAY(model->arena, AccessGroup, facts->accesses.count),
                     .by_storage = ARENA_ARRAY(model->arena, GroupIndices, objects),
                     .races = ARENA_ARRAY(model->arena, Obligation, objects)};
  list_groups(&checker, group_of);
  proofs_init(&checker.proofs, model);
  facts->is_impossible = !prove_premises(&checker);
  if (facts->is_impossible) {
    VEC_PUSH(arena, facts->obligations, checker.premises);
    return;
  }
  if (depth == DEPTH_RACES) {
    prove_races_alone(&checker);
    return;
  }
  glance(&checker, true);
  prove_barriers(&checker);
  bool has_no_race = prove_races(&checker);
  check_pipeline(&checker);
  prove_single_instructions(&checker);
  uint64_t for_uniqueness = prover_steps_left(checker.proofs.prover);
  if (has_no_race && for_uniqueness > UNIQUENESS_STEPS) for_uniqueness = UNIQUENESS_STEPS;
  for (SearchKind kind = SEARCH_WIDE; kind < SEARCH_COUNT && !is_cancelled(&checker); kind++) {
    choose_watched(&checker, kind);
    witnesses_search(&checker.witnesses, kind);
  }
  search_stretches(&checker);
  retry_with_witnesses(&checker);
  replay_open_storages(&checker);
  prune_race_conditions(&checker);
  list_faults(&checker);
  list_obligations(&checker);
  count_filled_arrays(&checker);
  facts->steps = prover_steps(checker.proofs.prover) + checker.witnesses.steps;
  prover_allow(checker.proofs.prover, for_uniqueness);
  if (depth != DEPTH_FAULTS) prove_atomics_exclusive(&checker);
  if (depth != DEPTH_FAULTS) find_overflows(&checker);
  if (depth != DEPTH_FAULTS) find_unwritten_reads(&checker);
  if (depth == DEPTH_ALL) decide_uniqueness(&checker);
}
