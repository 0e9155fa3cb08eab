// vectorizable: a thread's global accesses are neighbours, or the pieces of a struct, and could be one wide access.
// Harm:   each is a request of its own, which fetches the same sectors again.
// Remedy: move them through a vector type, such as float4, once the address is aligned for it; or align the struct.
// Silent: where the address is known not to be aligned. Also in a parallel loop, whose language has no wide accesses.
#include "analysis/rules/rule.h"

// A kernel is vectorised as a whole, so it gets one note of each kind.
enum { CAUSE_MASK = 1, CAUSE_SCALARS, CAUSE_STRUCT };

static Finding *report(RuleContext *context, const AccessFacts *facts, uint64_t cause, const char *message) {
  Finding *finding = rule_report_cost(context, &rule_vectorizable, facts, message);
  finding->cause = cause;
  finding->weight = 0; // what it wastes is another rule's
  return finding;
}

static void report_struct(RuleContext *context, const AccessFacts *facts, const AccessReport *access) {
  uint32_t alignment = WIDEST_ACCESS;
  while (alignment / 2 >= access->size) alignment /= 2;
  uint32_t padded = (access->size + alignment - 1) / alignment * alignment;
  const char *message = arena_printf(
      context->arena,
      "this %s of `%s` moves its %u B in %u requests; with `alignas(%u)` on the type it would take %u%s",
      access_kind_name(access->kind), access->base, access->size, access->cost.requests, alignment, padded / alignment,
      padded > access->size ? arena_printf(context->arena, ", and grow to %u B", padded) : "");
  Finding *finding = report(context, facts, hash_mix(CAUSE_STRUCT, access->size), message);
  const Object *object = kernel_object(context->kernel, facts->instruction);
  finding->alignment = alignment;
  if (object->element_size == access->size && object->element_struct.file && !object->element_struct.file->built_in)
    finding->struct_span = object->element_struct;
}

static void check(RuleContext *context, const AccessFacts *facts, const AccessReport *access) {
  Arena *arena = context->arena;
  const TileAccess *tile = kernel_site(context->kernel, facts->instruction)->tile;
  const char *kind = access_kind_name(access->kind);
  if (tile && tile->vector_bytes < tile->unmasked_bytes)
    report(
        context, facts, CAUSE_MASK,
        arena_printf(
            arena,
            "the mask narrows this %s of `%s` from %u B to %u B a thread; a bound that is a multiple of 16 would not",
            kind, access->base, tile->unmasked_bytes, tile->vector_bytes));
  else if (tile && tile->layout && could_be_wide(context, facts))
    report(context, facts, CAUSE_SCALARS,
           arena_printf(arena, "this %s of `%s` could be wider; it is %s", kind, access->base, tile->layout));
  if (context->is_parallel_loop || tile || access->space != SPACE_GLOBAL) return;
  if (facts->vector_bytes)
    report(context, facts, CAUSE_SCALARS,
           arena_printf(arena, "%u neighbouring %ss of `%s` could be one of %u B, %s",
                        facts->vector_bytes / access->size, kind, access->base, facts->vector_bytes,
                        facts->vector_is_aligned ? "which is proved to be aligned"
                                                 : "if its address is aligned to that, which is not proved"));
  else if (could_be_wide(context, facts) && access->cost.requests > 1)
    report_struct(context, facts, access);
}

static void check_kernel(RuleContext *context) {
  const AccessFacts *all = context->facts->accesses.items;
  const AccessReport *accesses = context->report->accesses.items;
  for (uint32_t i = 0; i < context->facts->accesses.count; i++) check(context, &all[i], &accesses[i]);
  // The later parts of a vector come last, so that its first speaks for them.
  for (uint32_t i = 0; i < context->facts->accesses.count; i++) {
    bool is_ours = !context->is_parallel_loop && !kernel_site(context->kernel, all[i].instruction)->tile;
    if (is_ours && !all[i].vector_bytes && accesses[i].cost.requests == 1 && could_be_wide(context, &all[i]))
      report(context, &all[i], CAUSE_SCALARS,
             arena_printf(context->arena, "this %s of `%s` could be part of a wider one",
                          access_kind_name(accesses[i].kind), accesses[i].base));
  }
}

const Rule rule_vectorizable = {
    .info = {"vectorizable", SEVERITY_NOTE, "Neighbouring accesses of a thread could be one wide access."},
    .check_kernel = check_kernel};
