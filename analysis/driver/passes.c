#include "analysis/driver/passes.h"

#include "analysis/explain/explain.h"
#include "analysis/facts/swap.h"
#include "analysis/proofs/prove.h"

static bool has_formulas(const Kernel *kernel) {
  VEC_EACH (instruction, kernel->graph.instructions) {
    if (instruction->op == OP_STAND_IN || (instruction->op == OP_PARAMETER && instruction->operands[0])) return true;
  }
  return false;
}

static bool has_waste(const Facts *facts) {
  VEC_EACH (access, facts->accesses) {
    if (access->waste.ratio >= WASTEFUL) return true;
  }
  return false;
}

static void explain_accesses(Explainer *explainer, Model *model, const uint32_t *group_of, Facts *facts,
                             const atomic_bool *cancelled) {
  AccessGroupList groups = group_accesses(model);
  VEC_EACH (group, groups) {
    uint32_t position = group_of[group->items[0]->id];
    if (!position || (cancelled && *cancelled)) continue;
    AccessFacts *access = &facts->accesses.items[position - 1];
    if (access->waste.ratio >= WASTEFUL) access->cause = explain_cause(explainer, group->items[0]);
    if (model->kernel->is_explained) access->report.index = explain_access(explainer, *group);
  }
}

Facts *facts_compute(Arena *arena, const Kernel *kernel, FactsDepth depth, const atomic_bool *cancelled) {
  Facts *facts = ARENA_NEW(arena, Facts);
  Arena *scratch = arena_create();
  // A stride reads best in the kernel's own names, but a proof needs to know that the launch passed one size twice.
  Model *model = model_create(scratch, kernel, KEEP_NAMES);
  const uint32_t *group_of = lane_facts_compute(arena, model, facts, depth, cancelled);
  Model *exact = NULL;
  if (depth != DEPTH_FAST && !(cancelled && *cancelled)) {
    exact = has_formulas(kernel) ? model_create(scratch, kernel, USE_FORMULAS) : model;
    prove_kernel(arena, exact, group_of, facts, depth, cancelled);
  }
  if (depth_has_costs(depth)) swap_suggest(arena, kernel, facts, cancelled);
  // Last, so that the terms that it makes cannot change the order of a proof.
  if (depth_has_costs(depth) && (kernel->is_explained || has_waste(facts)))
    explain_accesses(explainer_create(arena, model, kernel->is_explained ? exact : NULL), model, group_of, facts,
                     cancelled);
  arena_destroy(scratch);
  return facts;
}
