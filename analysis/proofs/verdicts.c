#include "analysis/proofs/verdicts.h"

#include "analysis/facts/pattern.h"
#include "analysis/proofs/inquiry.h"
#include "analysis/targets/cost.h"

#include <string.h>

// What the uniqueness of loads may cost, once the verdict on races is in.
enum { UNIQUENESS_STEPS = 1500000 };

static bool is_cancelled(const Inquiry *inquiry) { return inquiry->cancelled && *inquiry->cancelled; }

bool surely_overlap(const Inquiry *inquiry, uint32_t first, uint32_t second) {
  const Collision *collision = witnesses_collision(&inquiry->witnesses, first, second);
  return collision && collision->overlap.doubt <= DOUBT_DATA;
}

// Most pairs of a long, unrolled kernel are like this, and need neither a proof nor a record of one.
static bool are_in_different_phases(const Inquiry *inquiry, uint32_t first, uint32_t second) {
  const uint32_t *phases = inquiry->proofs.phases;
  return leader(inquiry, first)->object->space == SPACE_SHARED &&
         phases[VEC_LAST(inquiry->groups[first])->id] < phases[leader(inquiry, second)->id];
}

static Apartness prove_members(Inquiry *inquiry, AccessGroup left, AccessGroup right, ApartQuery query) {
  Apartness result = APART_PROVED;
  for (uint32_t i = 0; i < left.count; i++) {
    for (uint32_t j = left.items == right.items ? i : 0; j < right.count; j++) {
      Apartness proved = is_cancelled(inquiry) ? APART_NOT_PROVED
                                               : prove_apart(&inquiry->proofs, left.items[i], right.items[j], query);
      if (proved == APART_NOT_PROVED) return proved;
      if (proved < result) result = proved;
    }
  }
  return result;
}

static AccessGroup rolled_group(Inquiry *inquiry, uint32_t group) {
  if (!inquiry->rolled_groups[group].count)
    inquiry->rolled_groups[group] = roll_copies(&inquiry->proofs, inquiry->groups[group]);
  return inquiry->rolled_groups[group];
}

static Apartness prove_groups(Inquiry *inquiry, uint32_t first, uint32_t second, ApartQuery query) {
  AccessGroup left = rolled_group(inquiry, first), right = rolled_group(inquiry, second);
  if (!query.in_lockstep && left.count + right.count < inquiry->groups[first].count + inquiry->groups[second].count) {
    Conditions before = *query.conditions;
    ApartQuery by_address = query;
    by_address.accept_same_value = false;
    if (prove_members(inquiry, left, right, by_address) == APART_PROVED) return APART_PROVED;
    conditions_restore(query.conditions, &before);
    query.conditions->were_used = before.were_used;
  }
  return prove_members(inquiry, inquiry->groups[first], inquiry->groups[second], query);
}

// Whether two groups ever overlap, under conditions of their own.
const PairProof *pair_proof(Inquiry *inquiry, uint32_t first, uint32_t second) {
  static const PairProof by_barrier = {.apartness = APART_PROVED};
  if (are_in_different_phases(inquiry, first, second)) return &by_barrier;
  uint64_t key = (uint64_t)first << 32 | second;
  PairProof *proof = map_get(&inquiry->pair_proofs, key);
  if (proof) return proof;
  proof = ARENA_NEW(inquiry->model->arena, PairProof);
  map_put(inquiry->model->arena, &inquiry->pair_proofs, key, proof);
  Conditions conditions = {0};
  if (!surely_overlap(inquiry, first, second))
    proof->apartness = prove_groups(inquiry, first, second, (ApartQuery){.conditions = &conditions});
  proof->conditions = conditions.texts;
  return proof;
}

static void note_open(Inquiry *inquiry, uint32_t first, uint32_t second) {
  inquiry->is_open[leader(inquiry, first)->object->storage] = true;
  if (inquiry->open_pair[0]) return;
  inquiry->open_pair[0] = leader(inquiry, first)->id;
  inquiry->open_pair[1] = leader(inquiry, second)->id;
}

static void prove_no_race(Inquiry *inquiry, uint32_t first, uint32_t second) {
  Model *model = inquiry->model;
  const Access *left = leader(inquiry, first), *right = leader(inquiry, second);
  const Collision *seen = witnesses_collision(&inquiry->witnesses, first, second);
  Conditions *conditions = &inquiry->race_conditions, before = *conditions;
  ApartQuery query = {.accept_same_value = true,
                      .in_lockstep = model->kernel->target->lockstep,
                      .only_other_blocks = !accesses_conflict(left, right, false),
                      .was_seen = seen && seen->race.doubt == DOUBT_ARGUMENTS,
                      .may_skip_plain_proof = first != second,
                      .conditions = conditions};
  conditions->were_used = false;
  Apartness apartness =
      seen && seen->race.doubt == DOUBT_NONE ? APART_NOT_PROVED : prove_groups(inquiry, first, second, query);
  if (apartness == APART_NOT_PROVED) {
    conditions_restore(conditions, &before);
    note_open(inquiry, first, second);
    return;
  }
  inquiry->is_conditional[leader(inquiry, first)->object->storage] |= conditions->were_used;
  if (query.in_lockstep && apartness == APART_PROVED && (first != second || inquiry->groups[first].count > 1)) return;
  // The same proof answers whether the two are unique.
  PairProof proof = {apartness, conditions->were_used ? conditions->texts : (StringList){0}};
  if (!query.only_other_blocks)
    map_put(model->arena, &inquiry->pair_proofs, (uint64_t)first << 32 | second,
            arena_copy(model->arena, &proof, 1, sizeof proof));
}

static void prove_storage(Inquiry *inquiry, uint32_t storage) {
  GroupIndices groups = inquiry->by_storage[storage];
  // Each group with itself comes first: those proofs give the conditions that are easiest to read.
  for (uint32_t distance = 0; distance < groups.count; distance++) {
    for (uint32_t i = 0; i + distance < groups.count && !inquiry->is_open[storage]; i++) {
      uint32_t first = groups.items[i], second = groups.items[i + distance];
      if (!are_in_different_phases(inquiry, first, second) &&
          accesses_conflict(leader(inquiry, first), leader(inquiry, second),
                            leader(inquiry, first)->object->space != SPACE_SHARED))
        prove_no_race(inquiry, first, second);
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

static bool needs_check(Inquiry *inquiry, ValueId id) {
  const Instruction *instruction = kernel_at(inquiry->model->kernel, id);
  const Access *access = inquiry->witnesses.judge.access_of[id];
  if (access) {
    bool is_gather = access->offset->depends & ON_DATA && access->object->space == SPACE_GLOBAL;
    return !is_gather && (may_be_misaligned(inquiry->model, access) || !prove_in_bounds(&inquiry->proofs, access));
  }
  if (instruction->op == OP_BARRIER && kernel_site(inquiry->model->kernel, id)->scope != SCOPE_WARP) {
    inquiry->barrier_conditions.were_used = false;
    bool is_uniform = prove_barrier_uniform(&inquiry->proofs, id, &inquiry->barrier_conditions);
    if (!is_uniform && !inquiry->uneven_barrier) inquiry->uneven_barrier = id;
    return !is_uniform || inquiry->barrier_conditions.were_used;
  }
  bool has_mask =
      instruction->op == OP_BARRIER || (op_is_warp_wide(instruction->op) && instruction->op != OP_ACTIVE_MASK);
  return has_mask && !prove_mask_right(&inquiry->proofs, id);
}

static void watch_group(Inquiry *inquiry, uint32_t group) {
  VEC_EACH (access, inquiry->groups[group]) inquiry->witnesses.may_collide[(*access)->id] = true;
}

static void watch_storage(Inquiry *inquiry, uint32_t storage) {
  VEC_EACH (group, inquiry->by_storage[storage]) watch_group(inquiry, *group);
}

static void watch_nothing(Inquiry *inquiry) {
  memset(inquiry->witnesses.may_collide, 0, inquiry->model->kernel->graph.instructions.count * sizeof(bool));
}

bool has_sure_race(const Inquiry *inquiry, uint32_t storage) {
  VEC_EACH (collision, inquiry->witnesses.collisions) {
    if ((*collision)->race.doubt == DOUBT_NONE && leader(inquiry, (*collision)->groups[0])->object->storage == storage)
      return true;
  }
  return false;
}

// Watches what is still undecided and worth this kind of search.
static void choose_watched(Inquiry *inquiry, SearchKind kind) {
  const Kernel *kernel = inquiry->model->kernel;
  watch_nothing(inquiry);
  for (uint32_t storage = 0; storage < kernel->objects.count; storage++) {
    bool may_race = (inquiry->is_open[storage] && (kind == SEARCH_WIDE || !has_sure_race(inquiry, storage))) ||
                    (inquiry->is_conditional[storage] && kind == SEARCH_ODD);
    if (may_race) watch_storage(inquiry, storage);
  }
  VEC_EACH (lapse, inquiry->witnesses.lapses) {
    if ((*lapse)->evidence.doubt == DOUBT_NONE || ((*lapse)->evidence.doubt == DOUBT_ARGUMENTS && kind > SEARCH_ODD))
      inquiry->witnesses.may_lapse[(*lapse)->evidence.sightings[0].instruction] = false;
  }
}

static void list_groups(Inquiry *inquiry, const uint32_t *group_of) {
  Model *model = inquiry->model;
  uint32_t *indices = ARENA_ARRAY(model->arena, uint32_t, model->kernel->graph.instructions.count);
  VEC_EACH (access, model->accesses) {
    if (!group_of[access->id]) continue;
    uint32_t group = indices[access->id] = group_of[access->id] - 1;
    if (!inquiry->groups[group].count && access->object->space != SPACE_LOCAL)
      VEC_PUSH(model->arena, inquiry->by_storage[access->object->storage], group);
    VEC_PUSH(model->arena, inquiry->groups[group], access);
  }
  // What the launch's formulas show to be dead keeps a member, which no thread runs.
  for (uint32_t group = 0; group < inquiry->facts->accesses.count; group++) {
    ValueId id = inquiry->facts->accesses.items[group].instruction;
    Access dead = {.id = id,
                   .site = kernel_site(model->kernel, id),
                   .object = kernel_object(model->kernel, id),
                   .offset = model->terms.zero,
                   .guard = model->terms.zero};
    if (!inquiry->groups[group].count)
      VEC_PUSH(model->arena, inquiry->groups[group], arena_copy(model->arena, &dead, 1, sizeof dead));
  }
  witnesses_init(&inquiry->witnesses, model, indices);
  inquiry->witnesses.cancelled = inquiry->cancelled;
}

static void prove_all(Inquiry *inquiry) {
  const Kernel *kernel = inquiry->model->kernel;
  VEC_EACH (id, inquiry->proofs.barriers) inquiry->witnesses.may_lapse[*id] = needs_check(inquiry, *id);
  for (uint32_t storage = 0; storage < kernel->objects.count; storage++) prove_storage(inquiry, storage);
  VEC_EACH (id, kernel->effects) {
    if (kernel_at(kernel, *id)->op != OP_BARRIER && !is_cancelled(inquiry))
      inquiry->witnesses.may_lapse[*id] = needs_check(inquiry, *id);
  }
}

static bool is_written(const Inquiry *inquiry, uint32_t storage) {
  VEC_EACH (group, inquiry->by_storage[storage]) {
    if (leader(inquiry, *group)->site->kind != ACCESS_LOAD) return true;
  }
  return false;
}

// A glance is cheaper than a proof that fails, and most loads are not unique.
static void glance(Inquiry *inquiry, bool at_written) {
  watch_nothing(inquiry);
  for (uint32_t storage = 0; storage < inquiry->model->kernel->objects.count; storage++) {
    if (is_written(inquiry, storage) == at_written) watch_storage(inquiry, storage);
  }
  witnesses_search(&inquiry->witnesses, SEARCH_GLANCE);
}

// No finding rests on this, so it goes last: a check that leaves it out then finds the same.
static void inquire_into_uniqueness(Inquiry *inquiry) {
  memset(inquiry->witnesses.may_lapse, 0, inquiry->model->kernel->graph.instructions.count * sizeof(bool));
  glance(inquiry, false);
  watch_nothing(inquiry);
  for (uint32_t group = 0; group < inquiry->facts->accesses.count && !is_cancelled(inquiry); group++) {
    const Access *access = leader(inquiry, group);
    if (access->object->space != SPACE_LOCAL && pair_proof(inquiry, group, group)->apartness != APART_PROVED &&
        !surely_overlap(inquiry, group, group) && !(access->offset->depends & ON_OPAQUE))
      watch_group(inquiry, group);
  }
  witnesses_search(&inquiry->witnesses, SEARCH_WIDE);
  conclude_uniqueness(inquiry);
}

// A collision that needs particular arguments shows which branch or distance a condition has to rule out.
static void retry_with_witnesses(Inquiry *inquiry) {
  uint32_t objects = inquiry->model->kernel->objects.count;
  bool *is_explained = ARENA_ARRAY(inquiry->model->arena, bool, objects), all_explained = inquiry->open_pair[0];
  VEC_EACH (collision, inquiry->witnesses.collisions) {
    if ((*collision)->race.doubt == DOUBT_NONE) return;
    is_explained[leader(inquiry, (*collision)->groups[0])->object->storage] |=
        (*collision)->race.doubt == DOUBT_ARGUMENTS;
  }
  for (uint32_t storage = 0; storage < objects; storage++)
    all_explained &= is_explained[storage] || !inquiry->is_open[storage];
  if (!all_explained || proofs_are_exhausted(&inquiry->proofs)) return;
  inquiry->open_pair[0] = 0;
  for (uint32_t storage = 0; storage < objects; storage++) {
    if (!inquiry->is_open[storage]) continue;
    inquiry->is_open[storage] = false;
    prove_storage(inquiry, storage);
  }
}

void verdicts_compute(Arena *arena, Model *model, const uint32_t *group_of, Facts *facts, FactsDepth depth,
                      const atomic_bool *cancelled) {
  uint32_t objects = model->kernel->objects.count;
  Inquiry inquiry = {.arena = arena,
                     .model = model,
                     .facts = facts,
                     .depth = depth,
                     .cancelled = cancelled,
                     .groups = ARENA_ARRAY(model->arena, AccessGroup, facts->accesses.count),
                     .rolled_groups = ARENA_ARRAY(model->arena, AccessGroup, facts->accesses.count),
                     .by_storage = ARENA_ARRAY(model->arena, GroupIndices, objects),
                     .is_open = ARENA_ARRAY(model->arena, bool, objects),
                     .is_conditional = ARENA_ARRAY(model->arena, bool, objects)};
  list_groups(&inquiry, group_of);
  proofs_init(&inquiry.proofs, model);
  if (model->premises.count && proofs_refute(&inquiry.proofs, (TermList){0})) {
    facts->unknown = "its assumptions contradict each other";
    facts->is_impossible = true;
    return;
  }
  glance(&inquiry, true);
  prove_all(&inquiry);
  uint64_t for_uniqueness = prover_steps_left(inquiry.proofs.prover);
  if (!inquiry.open_pair[0] && for_uniqueness > UNIQUENESS_STEPS) for_uniqueness = UNIQUENESS_STEPS;
  for (SearchKind kind = SEARCH_WIDE; kind < SEARCH_COUNT && !is_cancelled(&inquiry); kind++) {
    choose_watched(&inquiry, kind);
    witnesses_search(&inquiry.witnesses, kind);
  }
  retry_with_witnesses(&inquiry);
  conclude_faults(&inquiry);
  conclude_race_freedom(&inquiry);
  facts->steps = prover_steps(inquiry.proofs.prover) + inquiry.witnesses.steps;
  prover_allow(inquiry.proofs.prover, for_uniqueness);
  if (depth != DEPTH_FAULTS) conclude_needless_atomics(&inquiry);
  if (depth == DEPTH_ALL) inquire_into_uniqueness(&inquiry);
}
