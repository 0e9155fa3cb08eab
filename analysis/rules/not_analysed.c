// not-analysed: code that was not understood, or that is past a limit.
// Harm:   the kernel's other facts stand, but it is never called race-free.
// Remedy: fix the syntax, or supply the missing header or macro.
#include "analysis/rules/rule.h"

static void check(RuleContext *context) {
  const Kernel *kernel = context->kernel;
  ValueId opaque = kernel_first_opaque(kernel), trap = kernel_certain_trap(kernel);
  if (opaque)
    rule_report(context, &rule_not_analysed, opaque, "`%s` is not analysed in full: %s", context->report->name,
                kernel_site(kernel, opaque)->reason);
  else if (trap && context->launch_fault->kind != LAUNCH_CONTRADICTED)
    rule_report(context, &rule_not_analysed, trap, "`%s` is not analysed: on %s, %s at once", context->report->name,
                kernel->target->name, kernel_site(kernel, trap)->reason);
}

const Rule rule_not_analysed = {
    .info = {"not-analysed", SEVERITY_NOTE, "Some code was not understood, or is past a limit."},
    .check_kernel = check};
