#include "analysis/facts/lane_facts.h"

Facts *facts_compute(Arena *arena, const Kernel *kernel, FactsDepth depth, const atomic_bool *cancelled) {
  (void)depth;
  Facts *facts = ARENA_NEW(arena, Facts);
  Arena *scratch = arena_create();
  lane_facts_compute(arena, model_create(scratch, kernel), facts, cancelled);
  arena_destroy(scratch);
  return facts;
}
