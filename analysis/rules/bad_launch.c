// bad-launch: a launch passes a limit of the target or of its own kernel.
// Harm:   the kernel does not run, and unless the host asks for the error, its output is silently stale.
// Remedy: cap the extent and loop in the kernel, move the long axis to x, or opt in to more shared memory.
// Silent: where a check, a minimum or an assertion bounds the size, or the size is not plainly one of the data's.
#include "analysis/rules/rule.h"

#include <inttypes.h>

static const char *excess_text(const RuleContext *context, const LaunchFault *fault) {
  Arena *arena = context->arena;
  const char *chip = context->kernel->target->name, *name = context->report->name;
  int64_t amount = fault->amount, limit = fault->limit;
  switch (fault->kind) {
  case LAUNCH_TOO_MANY_THREADS:
    return arena_printf(arena, "the block of `%s` has %" PRId64 " threads, and the limit is %" PRId64, name, amount,
                        limit);
  case LAUNCH_BLOCK_TOO_DEEP:
    return arena_printf(arena, "the block of `%s` has %" PRId64 " threads along z, and the limit is %" PRId64, name,
                        amount, limit);
  case LAUNCH_PAST_BOUNDS:
    return arena_printf(arena, "the block has %" PRId64 " threads, and the launch bounds of `%s` allow %" PRId64,
                        amount, name, limit);
  case LAUNCH_CONTRADICTED:
    return arena_printf(arena, "a block of %" PRId64 " threads fails the check in `%s` at %s", amount, name,
                        place_text(arena, fault->assertion));
  case LAUNCH_GRID_TOO_LONG:
    return arena_printf(arena, "the grid of `%s` has %" PRId64 " blocks along %c, and the limit is %" PRId64, name,
                        amount, "xyz"[fault->axis], limit);
  case LAUNCH_CLUSTER_TOO_LARGE:
    return arena_printf(arena, "the cluster of `%s` has %" PRId64 " blocks, and the limit is %" PRId64, name, amount,
                        limit);
  case LAUNCH_PARTIAL_CLUSTER:
    return arena_printf(arena,
                        "the grid of `%s` has %" PRId64 " blocks along %c, which clusters of %" PRId64 " do not divide",
                        name, amount, "xyz"[fault->axis], limit);
  case LAUNCH_TOO_MUCH_SHARED:
    return arena_printf(arena, "`%s` needs %" PRId64 " B of shared memory, and %s gives a block %" PRId64, name, amount,
                        chip, limit);
  default:
    return arena_printf(arena,
                        "`%s` needs %" PRId64 " B of shared memory, and gets %" PRId64
                        " unless cudaFuncSetAttribute raises its limit",
                        name, amount, limit);
  }
}

// It names the first block that cannot be, if that is what is wrong, and else the first thread.
static const Witness *witness_of(Arena *arena, const LaunchFault *fault, const char *size_name) {
  Witness *witness = ARENA_NEW(arena, Witness);
  WitnessThread thread = {0};
  const char *unit = fault->kind < LAUNCH_GRID_TOO_LONG     ? "threads"
                     : fault->kind < LAUNCH_TOO_MUCH_SHARED ? "blocks"
                                                            : "bytes";
  bool is_grid = fault->kind == LAUNCH_GRID_TOO_LONG;
  if (is_grid) thread.block[fault->axis] = (uint32_t)fault->limit;
  VEC_PUSH(arena, witness->threads, thread);
  if (fault->growth) VEC_PUSH(arena, witness->values, (NamedValue){size_name, fault->growth->size});
  VEC_PUSH(arena, witness->values, (NamedValue){unit, fault->amount});
  return witness;
}

static void check(RuleContext *context) {
  const LaunchFault *fault = context->launch_fault;
  if (!fault->kind) return;
  Arena *arena = context->arena;
  const Growth *growth = fault->growth;
  const char *size_name = growth && growth->name ? arena_strdup(arena, growth->name) : "size";
  Finding finding = {.rule = &rule_bad_launch.info,
                     .severity = growth ? SEVERITY_WARNING : SEVERITY_ERROR,
                     .span = context->report->launch_span,
                     .message = excess_text(context, fault),
                     .witness = witness_of(arena, fault, size_name)};
  if (growth)
    finding.message = arena_printf(arena, "nothing bounds %s: %s %" PRId64 ", %s",
                                   growth->name ? arena_printf(arena, "`%s`", size_name) : "the size",
                                   growth->has_others ? "with each size at" : "at", growth->size, finding.message);
  // Putting sizes on the grid's short axes is a habit of a whole project, and whoever has it needs telling once.
  finding.is_widespread = growth && fault->kind == LAUNCH_GRID_TOO_LONG;
  if (growth) finding.cause = finding.is_widespread ? fault->kind : hash_string(fault->kind, size_name);
  VEC_PUSH(arena, finding.related, (Related){context->report->span, "the kernel"});
  if (fault->assertion.file) VEC_PUSH(arena, finding.related, (Related){fault->assertion, "the check"});
  VEC_PUSH(arena, context->report->findings, finding);
}

const Rule rule_bad_launch = {
    .info = {"bad-launch", SEVERITY_ERROR, "A launch passes a limit of the target or of its kernel."},
    .check_kernel = check};
