#include "analysis/facts/facts.h"

Facts *facts_compute(Arena *arena, const Kernel *kernel, FactsDepth depth, const atomic_bool *cancelled) {
  (void)depth;
  (void)cancelled;
  Facts *facts = ARENA_NEW(arena, Facts);
  Map seen = {0};
  VEC_EACH (effect, kernel->effects) {
    const Instruction *access = kernel_at(kernel, *effect);
    uint64_t key = (uint64_t)access->value << 32 | access->operands[0];
    if (access->op != OP_ACCESS || map_get(&seen, key)) continue;
    map_put(arena, &seen, key, access);
    VEC_PUSH(arena, facts->accesses, (AccessFacts){.instruction = *effect});
  }
  return facts;
}
