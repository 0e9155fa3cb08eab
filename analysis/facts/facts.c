#include "analysis/facts/lane_facts.h"
#include "analysis/proofs/verdicts.h"

static bool has_derived_unknowns(const Kernel *kernel) {
  VEC_EACH (instruction, kernel->graph.instructions) {
    if (instruction->op == OP_PARAMETER && instruction->operands[0]) return true;
  }
  return false;
}

Facts *facts_compute(Arena *arena, const Kernel *kernel, FactsDepth depth, const atomic_bool *cancelled) {
  Facts *facts = ARENA_NEW(arena, Facts);
  Arena *scratch = arena_create();
  // A stride reads best in the kernel's own names, but a proof needs to know that the launch passed one size twice.
  Model *model = model_create(scratch, kernel, KEEP_NAMES);
  const uint32_t *group_of = lane_facts_compute(arena, model, facts, depth, cancelled);
  if (depth != DEPTH_FAST && !(cancelled && *cancelled))
    verdicts_compute(arena, has_derived_unknowns(kernel) ? model_create(scratch, kernel, USE_FORMULAS) : model,
                     group_of, facts, depth, cancelled);
  arena_destroy(scratch);
  return facts;
}
