#include "analysis/facts/swap.h"

#include "analysis/facts/lane_facts.h"
#include "analysis/facts/pattern.h"

// A swap must save a quarter of all sectors and wavefronts to be worth the edit.
static const double worthwhile_share = 0.75;

// Which threads share a warp is then part of the algorithm.
static bool works_by_warps(const Kernel *kernel) {
  for (ValueId id = 1; id < kernel->graph.instructions.count; id++) {
    Op op = kernel_at(kernel, id)->op;
    if (op == OP_LANE_ID || op_is_warp_wide(op) || (op == OP_BARRIER && kernel_site(kernel, id)->scope == SCOPE_WARP))
      return true;
  }
  return false;
}

// 0 if there is no waste, or no other axis.
static int other_axis(const Kernel *kernel, const Facts *facts) {
  int axis = 0;
  VEC_EACH (access, facts->accesses) {
    if (access->waste.excess <= 0) continue;
    if (access->unit_axis) return access->unit_axis;
    if (kernel->block[0] > 1 && kernel->block[1] > 1) axis = 1;
  }
  return axis;
}

// The same threads, with the same instructions, in other warps.
static const Kernel *with_axes_swapped(Arena *arena, const Kernel *kernel, int first, int second) {
  Kernel *swapped = arena_copy(arena, kernel, 1, sizeof *kernel);
  VEC_DETACH(arena, swapped->graph.instructions);
  VEC_EACH (instruction, swapped->graph.instructions) {
    if (instruction->op == OP_THREAD_ID && (instruction->value == first || instruction->value == second))
      instruction->value = first + second - instruction->value;
  }
  swapped->block[first] = kernel->block[second];
  swapped->block[second] = kernel->block[first];
  return swapped;
}

static const AccessFacts *access_in(const Facts *facts, const uint32_t *group_of, ValueId instruction) {
  return group_of[instruction] ? &facts->accesses.items[group_of[instruction] - 1] : NULL;
}

static double traffic_of(const AccessFacts *access) { return access->waste.paid * access->report.cost.per_block; }

typedef struct {
  double share_left; // of the traffic; 0 if the swap makes a cost unknown
  ValueId harmed;    // the access whose waste grows most, or 0
} Outcome;

static Outcome compare(const Facts *facts, const Facts *swapped, const uint32_t *group_of) {
  double saved = 0, most_harm = 0;
  Outcome outcome = {0};
  VEC_EACH (now, facts->accesses) {
    const AccessFacts *then = access_in(swapped, group_of, now->instruction);
    if (!now->report.cost.known) continue;
    if (!then || !then->report.cost.known) return (Outcome){0};
    saved += traffic_of(now) - traffic_of(then);
    if (now->waste.excess > 0 || then->waste.excess <= most_harm) continue;
    most_harm = then->waste.excess;
    outcome.harmed = now->instruction;
  }
  outcome.share_left = 1 - saved / facts_traffic(facts);
  // What would only be a note is a fair price.
  if (most_harm < WORTH_A_WARNING * outcome.share_left * facts_traffic(facts)) outcome.harmed = 0;
  return outcome;
}

void swap_suggest(Arena *arena, const Kernel *kernel, Facts *facts, const atomic_bool *cancelled) {
  int lanes = pattern_lane_axis(kernel), other = other_axis(kernel, facts);
  if (other <= lanes || kernel_first_opaque(kernel) || works_by_warps(kernel)) return;
  Arena *scratch = arena_create();
  const Kernel *swapped = with_axes_swapped(scratch, kernel, lanes, other);
  Facts predicted = {0};
  const uint32_t *group_of =
      lane_facts_compute(scratch, model_create(scratch, swapped, KEEP_NAMES), &predicted, DEPTH_FAST, cancelled);
  Outcome outcome = compare(facts, &predicted, group_of);
  bool helps = outcome.share_left <= worthwhile_share && !outcome.harmed;
  const char *overall =
      helps ? arena_printf(scratch, "and the kernel's accesses %.2g times cheaper in all", 1 / outcome.share_left)
      : outcome.harmed ? arena_printf(scratch, "but only move the waste to `%s`; a shared tile would serve both",
                                      kernel_object(kernel, outcome.harmed)->name)
                       : "but save little in all";
  VEC_EACH (access, facts->accesses) {
    const AccessFacts *then = outcome.share_left > 0 ? access_in(&predicted, group_of, access->instruction) : NULL;
    bool is_global = kernel_object(kernel, access->instruction)->space == SPACE_GLOBAL;
    if (!then || access->waste.excess <= 0 || 2 * then->report.cost.mean > access->report.cost.mean ||
        !(helps || is_global))
      continue;
    access->swap_axis = helps ? other : 0;
    access->swap_harms = outcome.harmed;
    access->report.suggestion =
        arena_printf(arena, "swapping the thread's %c and %c, with a block of %u×%u%s, would make this cost %.3g, %s",
                     "xyz"[lanes], "xyz"[other], swapped -> block[0], swapped -> block[1],
                     swapped -> block[2] > 1 ? arena_printf(scratch, "×%u", swapped->block[2]) : "",
                     then->report.cost.mean, overall);
  }
  arena_destroy(scratch);
}
