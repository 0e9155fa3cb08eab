// misaligned: an address is no multiple of what its access needs.
// Harm:   the kernel faults, or silently drops the address's low bits. A chip that tolerates it only slows down.
// Remedy: pad the pitch or the offset, or use a narrower type.
// Silent: where only some values of an unknown argument cause it; that is a needs-assumption note.
#include "analysis/rules/rule.h"

static void check(RuleContext *context, const Fault *fault) {
  if (!fault_is_certain(fault, FAULT_MISALIGNED)) return;
  Finding *finding = rule_report_fault(context, &rule_misaligned, fault, fault_text(context, fault));
  if (context->kernel->target->tolerates_misaligned &&
      kernel_site(context->kernel, fault->instruction)->kind != ACCESS_ATOMIC)
    finding->severity = SEVERITY_WARNING;
}

const Rule rule_misaligned = {
    .info = {"misaligned", SEVERITY_ERROR, "An address is no multiple of what its access needs."},
    .check_fault = check};
