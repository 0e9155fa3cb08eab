// needs-assumption: a fault that only some arguments, data or block shapes cause.
// Harm:   none, if every caller avoids them.
// Remedy: assert what the callers promise, which also tells the next reader.
// Silent: without a witness; and about guessed template arguments.
#include "analysis/rules/rule.h"

static void check(RuleContext *context, const Fault *fault) {
  if (!fault->condition || fault->kind == FAULT_SAME_VALUE_WRITE || context->guessed_instance) return;
  // Every array of a parallel loop has a size, and nearly every argument is an index into one.
  if (context->is_parallel_loop && fault->kind == FAULT_OUT_OF_BOUNDS &&
      kernel_object(context->kernel, fault->instruction)->space == SPACE_GLOBAL)
    return;
  rule_report_fault(context, &rule_needs_assumption, fault,
                    arena_printf(context->arena, "unless %s, %s", fault->condition, fault_text(context, fault)));
}

const Rule rule_needs_assumption = {.info = {"needs-assumption", SEVERITY_NOTE,
                                             "The kernel is correct only for some arguments, and does not say which."},
                                    .check_fault = check};
