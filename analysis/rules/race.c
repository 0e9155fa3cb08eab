// race: two threads touch a byte with nothing to order them, and one of them writes.
// Harm:   the result depends on the schedule.
// Remedy: a barrier between the accesses, an atomic, or an element for each thread.
// Silent: without a witness that the interpreter has run.
#include "analysis/ir/range.h"
#include "analysis/rules/rule.h"

// Where a barrier would order the two sides: after instruction `after`, and no later than just before `before`.
typedef struct {
  ValueId after, before;
} Gap;

static ValueId next_barrier(const Kernel *kernel, ValueId after) {
  VEC_EACH (id, kernel->effects) {
    if (*id > after && kernel_at(kernel, *id)->op == OP_BARRIER && kernel_site(kernel, *id)->scope >= SCOPE_BLOCK)
      return *id;
  }
  return UINT32_MAX;
}

static bool lacks_barrier(const RuleContext *context, const Fault *fault) {
  const WitnessThread *threads = fault->witness.threads.items;
  return fault_is_certain(fault, FAULT_RACE) && fault->other && fault->witness.threads.count == 2 &&
         !context->is_parallel_loop &&
         kernel_site(context->kernel, fault->other) != kernel_site(context->kernel, fault->instruction) &&
         memcmp(threads[0].block, threads[1].block, sizeof threads->block) == 0;
}

// Sides that have a barrier between them meet around the back of a loop.
static Gap gap_of(const Kernel *kernel, const Fault *fault) {
  Gap gap = {(ValueId)lesser(fault->instruction, fault->other), (ValueId)greater(fault->instruction, fault->other)};
  bool goes_round = fault->hazard != HAZARD_PENDING && next_barrier(kernel, gap.after) < gap.before;
  return goes_round ? (Gap){gap.before, next_barrier(kernel, gap.before)} : gap;
}

// The fewest barriers that order all the races go each at the end of the first gap that is still open.
static ValueId barrier_for(const RuleContext *context, const Fault *fault) {
  ValueId placed = 0;
  for (Gap own = gap_of(context->kernel, fault); placed <= own.after;) {
    ValueId next = own.before;
    VEC_EACH (other, context->facts->faults) {
      if (!lacks_barrier(context, other) || other->hazard != fault->hazard) continue;
      Gap gap = gap_of(context->kernel, other);
      if (gap.after >= placed && gap.before < next) next = gap.before;
    }
    placed = next;
  }
  return placed;
}

static const char *wait_for(const Kernel *kernel, const Fault *fault) {
  static const char *const waits[QUEUE_COUNT] = {[QUEUE_COPY] = "cp.async.wait_all",
                                                 [QUEUE_BULK_STORE] = "cp.async.bulk.wait_group 0",
                                                 [QUEUE_MATRIX] = "wgmma.wait_group.sync.aligned 0"};
  if (fault->hazard == HAZARD_PROXY) return "fence.proxy.async";
  Queue queue = kernel_site(kernel, fault->other)->queue;
  if (!queue) queue = kernel_site(kernel, fault->instruction)->queue;
  return fault->hazard == HAZARD_PENDING || fault->hazard == HAZARD_PRODUCT ? waits[queue] : NULL;
}

// The variable that tells when a side's bulk load has arrived, or NULL.
static const Object *mbarrier_for(const Kernel *kernel, const Fault *fault) {
  ValueId copy = kernel_site(kernel, fault->other)->queue ? fault->other : fault->instruction;
  if (fault->hazard > HAZARD_PENDING || kernel_site(kernel, copy)->queue != QUEUE_BULK_LOAD) return NULL;
  VEC_EACH (id, kernel->effects) {
    if (*id < copy || kernel_at(kernel, *id)->op != OP_ACCESS || kernel_site(kernel, *id)->sync != SYNC_SIGNAL)
      continue;
    const Object *object = kernel_object(kernel, *id);
    return object->element_size == MBARRIER_BYTES && object->extents.count <= 1 && !object->is_dynamic ? object : NULL;
  }
  return NULL;
}

// Whether a whole warp writes one address there, which no barrier puts right.
static bool is_common_store(const RuleContext *context, ValueId instruction) {
  const Site *site = kernel_site(context->kernel, instruction);
  VEC_EACH (access, context->facts->accesses) {
    const AccessReport *report = &access->report;
    if (kernel_site(context->kernel, access->instruction) == site)
      return site->kind == ACCESS_STORE && report->stride.kind == STRIDE_CONSTANT && !report->stride.bytes &&
             __builtin_popcountll(report->picture.active) > 1;
  }
  return false;
}

static void check(RuleContext *context, const Fault *fault) {
  if (!fault_is_certain(fault, FAULT_RACE)) return;
  Finding *finding = rule_report_fault(context, &rule_race, fault, fault_text(context, fault));
  const Kernel *kernel = context->kernel;
  // Blocks that work on a buffer in place need another buffer, wherever they meet in it.
  if (fault->other && kernel_site(kernel, fault->other) != kernel_site(kernel, fault->instruction) &&
      kernel_at(kernel, fault->instruction)->op == OP_ACCESS)
    finding->cause = local_cause(context, kernel_object(kernel, fault->instruction)->storage);
  if (!lacks_barrier(context, fault)) return;
  bool is_common = kernel_at(kernel, fault->instruction)->op == OP_ACCESS &&
                   kernel_object(kernel, fault->instruction)->space == SPACE_GLOBAL &&
                   (is_common_store(context, fault->instruction) || is_common_store(context, fault->other));
  if (!is_common) finding->cause = local_cause(context, hash_mix(barrier_for(context, fault), fault->hazard));
  finding->lacks_barrier = true;
  finding->wait = wait_for(kernel, fault);
  const Object *mbarrier = mbarrier_for(kernel, fault);
  if (!mbarrier) return;
  finding->mbarrier = arena_strdup(context->arena, mbarrier->name);
  finding->stages = mbarrier->extents.count ? (uint32_t)mbarrier->extents.items[0] : 0;
}

const Rule rule_race = {.info = {"race", SEVERITY_ERROR, "Two threads touch a byte unordered, and one of them writes."},
                        .check_fault = check};
