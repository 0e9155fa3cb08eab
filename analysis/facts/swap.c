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
    if (access->waste < WASTEFUL) continue;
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

static const Cost *cost_in(const Facts *facts, const uint32_t *group_of, ValueId instruction) {
  const Cost *cost = group_of[instruction] ? &facts->accesses.items[group_of[instruction] - 1].report.cost : NULL;
  return cost && cost->known ? cost : NULL;
}

// Of the sectors and wavefronts of a block; 0 if the swap makes a cost unknown.
static double share_left(const Facts *facts, const Facts *swapped, const uint32_t *group_of) {
  double before = 0, after = 0;
  VEC_EACH (access, facts->accesses) {
    const Cost *now = &access->report.cost, *then = cost_in(swapped, group_of, access->instruction);
    if (!now->known) continue;
    if (!then) return 0;
    before += now->mean * now->per_block;
    after += then->mean * then->per_block;
  }
  return before > 0 ? after / before : 0;
}

// A warning of such an access points to the other axis, so the reader should hear that a swap is no cure.
static bool names_the_axis(const Kernel *kernel, const AccessFacts *access) {
  return access->unit_axis && kernel_object(kernel, access->instruction)->space == SPACE_GLOBAL;
}

void swap_suggest(Arena *arena, const Kernel *kernel, Facts *facts, const atomic_bool *cancelled) {
  int lanes = pattern_lane_axis(kernel), other = other_axis(kernel, facts);
  if (other <= lanes || kernel_first_opaque(kernel) || works_by_warps(kernel)) return;
  Arena *scratch = arena_create();
  const Kernel *swapped = with_axes_swapped(scratch, kernel, lanes, other);
  Facts predicted = {0};
  const uint32_t *group_of =
      lane_facts_compute(scratch, model_create(scratch, swapped, KEEP_NAMES), &predicted, DEPTH_FAST, cancelled);
  double share = share_left(facts, &predicted, group_of);
  const char *overall = share <= worthwhile_share
                            ? arena_printf(scratch, "and the kernel's accesses %.2g times cheaper in all", 1 / share)
                            : "but only move the waste to other accesses";
  VEC_EACH (access, facts->accesses) {
    const Cost *cost = share > 0 ? cost_in(&predicted, group_of, access->instruction) : NULL;
    if (!cost || access->waste < WASTEFUL || 2 * cost->mean > access->report.cost.mean ||
        (share > worthwhile_share && !names_the_axis(kernel, access)))
      continue;
    access->swap_helps = share <= worthwhile_share;
    access->report.suggestion = arena_printf(
        arena, "swapping the thread's %c and %c, with a block of %u×%u%s, would make this cost %.3g, %s", "xyz"[lanes],
        "xyz"[other], swapped -> block[0], swapped -> block[1],
        swapped -> block[2] > 1 ? arena_printf(scratch, "×%u", swapped->block[2]) : "", cost->mean, overall);
  }
  arena_destroy(scratch);
}
