// Kernels with asynchronous accesses or partial barriers. Their shared memory is proved by replaying them.
#include "analysis/order/induction.h"
#include "analysis/proofs/checker.h"

enum { PROOF_STEPS = 300000000, LAST_RESORT_STEPS = 12000000 };

typedef struct {
  const Kernel *kernel;
  Obligation *hazards; // by storage
  const bool *storages;
  int64_t steps, unused_steps;
  Checker *checker;
} ProofRun;

bool needs_replay(const Checker *checker, uint32_t storage) {
  VEC_EACH (group, checker->by_storage[storage]) {
    const Access *access = leader(checker, *group);
    if (access->object->space == SPACE_SHARED && (access->site->queue || access->object->is_open_to_peers)) return true;
  }
  return false;
}

static void note_hazard(void *context, const Hazard *hazard) {
  ProofRun *run = context;
  if (hazard->kind == HAZARD_DEADLOCK) return;
  Obligation *open =
      &run->hazards[kernel_object(run->kernel, hazard->kind == HAZARD_PRODUCT ? hazard->earlier.instruction
                                                                              : hazard->later.instruction)
                        ->storage];
  if (!open->reason)
    *open = (Obligation){.reason = "they are not proved to be ordered",
                         .instructions = {hazard->later.instruction, hazard->earlier.instruction}};
  for (uint32_t storage = 0; storage < run->kernel->objects.count; storage++) {
    if (run->storages[storage] && !run->hazards[storage].reason) return;
  }
  // Nothing is left to prove.
  run->unused_steps += greater(run->steps, 0);
  run->steps = -1;
}

void note_wait(Checker *checker, ValueId wait, ValueId source) {
  const Kernel *kernel = checker->model->kernel;
  uint64_t key = (uint64_t)kernel_at(kernel, wait)->value << 32 | (uint64_t)kernel_at(kernel, source)->value;
  if (map_get(&checker->noted_waits, key)) return;
  map_put(checker->model->arena, &checker->noted_waits, key, checker);
  VEC_PUSH(checker->arena, checker->facts->waits, (WaitFacts){wait, source});
}

static void observe_wait(void *context, ValueId wait, ValueId source) {
  note_wait(((ProofRun *)context)->checker, wait, source);
}

// Discharges the races of the storages that it proves. Returns, by storage, why it does not prove the others; and in
// `gap`, what it could not follow at all.
static Obligation *replay_storages(Checker *checker, const Slice *slice, const bool *storages, int64_t budget,
                                   Gap *gap) {
  const Kernel *kernel = checker->model->kernel;
  Arena *scratch = checker->model->arena;
  ProofRun run = {kernel, ARENA_ARRAY(scratch, Obligation, kernel->objects.count), storages, .steps = budget,
                  .checker = checker};
  Gap *gaps = ARENA_ARRAY(scratch, Gap, kernel->objects.count);
  *gap = replay_all_sizes(slice,
                          &(ReplaySettings){.observe = note_hazard,
                                            .context = &run,
                                            .observe_wait = kernel->has_partial_barriers || kernel->has_pending_accesses
                                                                ? observe_wait
                                                                : NULL},
                          gaps, &run.steps);
  checker->witnesses.steps += (uint64_t)(budget - run.steps - run.unused_steps);
  for (uint32_t storage = 0; storage < kernel->objects.count; storage++) {
    Obligation *open = &run.hazards[storage];
    gap_note(&gaps[storage], gap->instruction, gap->reason);
    if (!open->reason)
      *open = (Obligation){.reason = gaps[storage].reason, .instructions = {gaps[storage].instruction}};
    if (!storages[storage] || open->reason) continue;
    checker->races[storage] = *open;
    obligation_discharge(checker->arena, &checker->races[storage], (AssumptionList){0});
  }
  return run.hazards;
}

// False if something stays open.
static bool prove_by_replay(Checker *checker, const Slice *slice, const bool *storages) {
  Gap gap;
  const Obligation *open = replay_storages(checker, slice, storages, PROOF_STEPS, &gap);
  bool is_all_proved = !gap.reason;
  for (uint32_t storage = 0; storage < checker->model->kernel->objects.count; storage++) {
    if (!storages[storage] || !open[storage].reason) continue;
    is_all_proved = false;
    checker->races[storage] = open[storage];
    checker->races[storage].reason =
        arena_printf(checker->arena, "accesses to `%s` are in a pipeline, and %s",
                     leader(checker, checker->by_storage[storage].items[0])->object->name, open[storage].reason);
  }
  return is_all_proved;
}

void replay_open_storages(Checker *checker) {
  const Kernel *kernel = checker->model->kernel;
  bool *storages = ARENA_ARRAY(checker->model->arena, bool, kernel->objects.count), has_work = false;
  if (kernel->has_partial_barriers || kernel_first_opaque(kernel) || !kernel_knows_warps(kernel) ||
      !is_proved(&checker->barriers))
    return;
  for (uint32_t storage = 0; storage < kernel->objects.count; storage++) {
    storages[storage] = !is_proved(&checker->races[storage]);
    // It is only worth the work if it can give the kernel its verdict.
    if (storages[storage] && (kernel->objects.items[storage].space != SPACE_SHARED || needs_replay(checker, storage) ||
                              has_sure_race(checker, storage)))
      return;
    has_work |= storages[storage];
  }
  if (!has_work || is_cancelled(checker)) return;
  Slice slice = slice_create(checker->model, storages, FOR_PROOF);
  replay_storages(checker, &slice, storages, LAST_RESORT_STEPS, &(Gap){0});
}

void check_pipeline(Checker *checker) {
  const Kernel *kernel = checker->model->kernel;
  obligation_discharge(checker->arena, &checker->waits, (AssumptionList){0});
  bool *storages = ARENA_ARRAY(checker->model->arena, bool, kernel->objects.count),
       has_work = kernel->has_partial_barriers;
  for (uint32_t storage = 0; storage < kernel->objects.count; storage++) {
    if (!checker->by_storage[storage].count || kernel->objects.items[storage].space != SPACE_SHARED) continue;
    storages[storage] = needs_replay(checker, storage) || (kernel->has_partial_barriers && may_race(checker, storage));
    has_work |= storages[storage];
  }
  if (!has_work || is_cancelled(checker)) return;
  Slice slice = slice_create(checker->model, storages, FOR_PROOF);
  bool is_proved_all = !kernel_first_opaque(kernel) && prove_by_replay(checker, &slice, storages);
  if (!is_proved_all && search_hazards(checker, &slice, storages))
    checker->waits = (Obligation){.reason = "a wait may never end"};
  VEC_EACH (id, kernel->effects) {
    if (kernel_at(kernel, *id)->op == OP_SYNC && kernel_site(kernel, *id)->sync == SYNC_UNKNOWN)
      checker->waits = (Obligation){.reason = "what this instruction orders is not modelled", .instructions = {*id}};
  }
}
