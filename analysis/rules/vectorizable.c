// vectorizable: two or four of a thread's global accesses are neighbours, and could be one wide access.
// Harm:   each is a request of its own, which fetches the same sectors again.
// Remedy: move them through a vector type, such as float4, once the address is aligned for it.
// Silent: where the address is known not to be aligned, and about all but the first of the accesses. Also in a
//         parallel loop, whose language has no wide accesses. In a tile language, only a mask can be to blame.
#include "analysis/rules/rule.h"

static void check(RuleContext *context, const AccessFacts *facts, const AccessReport *access) {
  const TileAccess *tile = kernel_site(context->kernel, facts->instruction)->tile;
  if (tile && tile->vector_bytes < tile->unmasked_bytes)
    rule_report(
        context, &rule_vectorizable, facts->instruction,
        "the mask narrows this %s of `%s` from %u B to %u B a thread; a bound that is a multiple of 16 would not",
        access_kind_name(access->kind), access->base, tile->unmasked_bytes, tile->vector_bytes);
  if (!facts->vector_bytes || context->is_parallel_loop || tile) return;
  const char *alignment = facts->vector_is_aligned ? "which is proved to be aligned"
                                                   : "if its address is aligned to that, which is not proved";
  rule_report(context, &rule_vectorizable, facts->instruction, "%u neighbouring %ss of `%s` could be one of %u B, %s",
              facts->vector_bytes / access->size, access_kind_name(access->kind), access->base, facts->vector_bytes,
              alignment);
}

const Rule rule_vectorizable = {
    .info = {"vectorizable", SEVERITY_NOTE, "Neighbouring accesses of a thread could be one wide access."},
    .check_access = check};
