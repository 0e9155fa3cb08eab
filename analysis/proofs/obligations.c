// What a kernel must meet besides its access pairs, and the list of all that race freedom needs.
#include "analysis/facts/cost.h"
#include "analysis/facts/pattern.h"
#include "analysis/proofs/checker.h"
#include "analysis/proofs/early_start.h"
#include "analysis/proofs/releases.h"

static void assume(Model *model, AssumptionList *list, AssumptionKind kind, const char *text) {
  assumptions_add(model->arena, list, (Assumption){.kind = kind, .text = text});
}

static AssumptionList standing_assumptions(Model *model) {
  const Kernel *kernel = model->kernel;
  AssumptionList assumes = {0};
  uint32_t arguments = 0, count = 0;
  const Term *sizes = model->terms.zero;
  VEC_EACH (object, kernel->objects) arguments += object->kind == OBJECT_ARGUMENT && object->space != SPACE_SHARED;
  for (ValueId id = 1; id < kernel->graph.instructions.count; id++) {
    const Instruction *unknown = kernel_at(kernel, id);
    if (unknown->op == OP_PARAMETER && !unknown->operands[0] && model->unknowns[unknown->value].is_size &&
        kernel->unknowns.items[unknown->value].kind != UNKNOWN_GRID &&
        kernel->unknowns.items[unknown->value].kind != UNKNOWN_BLOCK)
      sizes = term_add(&model->terms, sizes, model_value(model, id));
  }
  const char *names = unknowns_text(model->arena, model, sizes, &count);
  if (arguments > 1)
    assume(model, &assumes, ASSUMES_STANDING, "pointer arguments do not overlap, unless the launch shows it");
  if (names)
    assume(model, &assumes, ASSUMES_STANDING,
           arena_printf(model->arena, "%s %s positive, and indices do not overflow", names, count > 1 ? "are" : "is"));
  if (kernel->grid_assumed[0] || kernel->grid_assumed[1] || kernel->grid_assumed[2])
    assume(model, &assumes, ASSUMES_STANDING, "the grid is 1 along the axes that the kernel never reads");
  return assumes;
}

// An assertion about the thread's id alone is true or false for the launch, and one that is false would make any proof
// about the threads that break it vacuous.
static ValueId failing_assertion(Checker *checker) {
  Model *model = checker->model;
  VEC_EACH (id, model->assumptions) {
    const Term *fails =
        term_and(&model->terms, model_guard(model, *id),
                 term_not(&model->terms, model_value(model, kernel_at(model->kernel, *id)->operands[0])));
    if (!kernel_knows_warps(model->kernel)) continue;
    for (uint32_t warp = 0; !(fails->depends & ~(uint32_t)ON_THREAD) && warp < kernel_warps(model->kernel); warp++) {
      if (model_possible_lanes(model, fails, warp)) return *id;
    }
  }
  return 0;
}

bool prove_premises(Checker *checker) {
  checker->premises.reason = "its assumptions contradict each other";
  if (checker->model->premises.count && proofs_refute(&checker->proofs, (TermList){0})) return false;
  ValueId assertion = failing_assertion(checker);
  checker->premises =
      (Obligation){.reason = "some threads of the block fail an assertion", .instructions = {assertion}};
  if (assertion) return false;
  obligation_discharge(checker->arena, &checker->premises, standing_assumptions(checker->model));
  return true;
}

void prove_barriers(Checker *checker) {
  const Kernel *kernel = checker->model->kernel;
  Conditions conditions = {0};
  ValueId uneven = 0;
  VEC_EACH (id, checker->proofs.barriers) {
    conditions.were_used = false;
    bool is_uniform = kernel_site(kernel, *id)->scope == SCOPE_WARP
                          ? prove_mask_right(&checker->proofs, *id)
                          : prove_barrier_uniform(&checker->proofs, *id, &conditions);
    checker->witnesses.may_violate[*id] = !is_uniform || conditions.were_used;
    if (!is_uniform && !uneven) uneven = *id;
  }
  checker->barriers =
      (Obligation){.reason = "not all threads are proved to reach the barrier", .instructions = {uneven}};
  if (!uneven) obligation_discharge(checker->arena, &checker->barriers, conditions.assumes);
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

// False unless it is proved. A gather is taken on trust, since no witness could show its index.
static bool check_access(Checker *checker, const Access *access) {
  if (access->offset->depends & ON_DATA && access->object->space == SPACE_GLOBAL) return false;
  bool is_in_bounds = prove_in_bounds(&checker->proofs, access);
  checker->witnesses.may_violate[access->id] =
      (access->object->size && !is_in_bounds) || may_be_misaligned(checker->model, access);
  return is_in_bounds;
}

void prove_single_instructions(Checker *checker) {
  const Kernel *kernel = checker->model->kernel;
  bool *is_in_bounds = ARENA_ARRAY(checker->model->arena, bool, kernel->graph.instructions.count);
  VEC_EACH (id, kernel->effects) {
    const Access *access = checker->witnesses.context.access_of[*id];
    Op op = kernel_at(kernel, *id)->op;
    if (is_cancelled(checker)) break;
    if (access) is_in_bounds[*id] = check_access(checker, access);
    if (op_is_warp_wide(op) && op != OP_ACTIVE_MASK)
      checker->witnesses.may_violate[*id] = !prove_mask_right(&checker->proofs, *id);
  }
  for (uint32_t group = 0; group < checker->facts->accesses.count; group++) {
    bool all = true;
    VEC_EACH (member, checker->groups[group]) all &= is_in_bounds[(*member)->id];
    if (all)
      obligation_discharge(checker->arena, &checker->facts->accesses.items[group].in_bounds, (AssumptionList){0});
  }
}

// A pointer that came from memory may point anywhere, which matters if anything is written.
static Obligation loaded_pointers_apart(Checker *checker) {
  Model *model = checker->model;
  AssumptionList assumes = {0};
  bool writes = false;
  VEC_EACH (access, model->accesses)
    writes |= access->site->kind != ACCESS_LOAD && access->object->space != SPACE_LOCAL;
  VEC_EACH (object, model->kernel->objects) {
    if (writes && object->kind == OBJECT_LOADED && checker->by_storage[object->storage].count)
      assume(model, &assumes, ASSUMES_DATA,
             arena_printf(model->arena, "`%s` overlaps no other memory of the kernel", object->name));
  }
  Obligation apart = {.reason = "it stores pointers in memory and follows pointers from memory"};
  if (!assumes.count || !model->kernel->stores_pointers) obligation_discharge(checker->arena, &apart, assumes);
  return apart;
}

static Obligation previous_grid_is_awaited(Checker *checker) {
  Model *model = checker->model;
  AssumptionList assumes = {0};
  AccessGroup early = early_accesses(model);
  VEC_EACH (access, early)
    assume(model, &assumes, ASSUMES_DATA,
           arena_printf(model->arena, "the launch before does not %s `%s`",
                        (*access)->site->kind == ACCESS_LOAD ? "write" : "touch", (*access)->object->name));
  Obligation awaited;
  obligation_discharge(checker->arena, &awaited, assumes);
  return awaited;
}

static const char *why_open(Checker *checker, const Obligation *pair) {
  const Access *const *access_of = checker->witnesses.context.access_of;
  const Access *first = access_of[pair->instructions[0]],
               *second = pair->instructions[1] ? access_of[pair->instructions[1]] : first;
  bool has_fence = false;
  VEC_EACH (id, checker->model->kernel->effects)
    has_fence |= kernel_at(checker->model->kernel, *id)->op == OP_SYNC &&
                 kernel_site(checker->model->kernel, *id)->sync == SYNC_FENCE;
  const char *why = has_fence && first->object->space == SPACE_GLOBAL && kernel_takes_turns(checker->model->kernel)
                        ? "may be ordered by atomics and fences, which is not verified"
                    : proofs_are_exhausted(&checker->proofs) ? "were not decided within the budget"
                    : (first->offset->depends | second->offset->depends) & ON_OPAQUE
                        ? "have indices that are not known"
                        : "are not proved apart, nor seen to collide for all arguments";
  return arena_printf(checker->arena, "accesses to `%s` %s", first->object->name, why);
}

void list_obligations(Checker *checker) {
  Arena *arena = checker->arena;
  ObligationList *list = &checker->facts->obligations;
  VEC_PUSH(arena, *list, checker->premises);
  VEC_PUSH(arena, *list, checker->barriers);
  for (uint32_t storage = 0; storage < checker->model->kernel->objects.count; storage++) {
    Obligation pairs = checker->races[storage];
    if (!is_proved(&pairs) && !pairs.reason) pairs.reason = why_open(checker, &pairs);
    if (checker->by_storage[storage].count) VEC_PUSH(arena, *list, pairs);
  }
  VEC_PUSH(arena, *list, loaded_pointers_apart(checker));
  VEC_PUSH(arena, *list, checker->waits);
  VEC_PUSH(arena, *list, previous_grid_is_awaited(checker));
}

// At most this many bytes, over all threads and trips.
static double bytes_stored(Model *model, const Access *store) {
  double bytes = store->site->size * (store->offset->depends & ON_THREAD ? kernel_threads(model->kernel) : 1.0);
  for (uint32_t loop = store->loop; loop; loop = kernel_loop(model->kernel, loop)->parent)
    bytes *= (double)model_loop(model, loop)->counter->range.high + 1;
  return bytes;
}

// The stores must be enough for the array, and reach its end: 16×32 threads do the second in a tile[32][33], but not
// the first. An eighth is allowed for padding.
void count_filled_arrays(Checker *checker) {
  const Kernel *kernel = checker->model->kernel;
  for (uint32_t index = 0; index < kernel->objects.count; index++) {
    const Object *array = &kernel->objects.items[index];
    int64_t size = 0, reach = 0;
    double bytes = 0;
    if (!object_is_static_shared(kernel, array, &size) || !array->extents.count) continue;
    VEC_EACH (access, checker->model->accesses) {
      if (access->object != array || access->site->kind == ACCESS_LOAD) continue;
      reach = greater(reach, lesser(access->offset->range.high, size) + access->site->size);
      bytes += bytes_stored(checker->model, access);
    }
    int64_t enough = size - size / 8;
    checker->facts->filled_arrays += reach >= enough && bytes >= (double)enough;
  }
}
