// deadlock: a wait at an mbarrier or a named barrier that can never end.
// Harm:   the kernel hangs.
// Remedy: make the barrier's count, its bytes and the parity agree with what the other threads do.
// Silent: unless a replay has every thread of the cluster blocked or ended.
#include "analysis/rules/rule.h"

static void check(RuleContext *context, const Fault *fault) {
  if (fault_is_certain(fault, FAULT_DEADLOCK))
    rule_report_fault(context, &rule_deadlock, fault, fault_text(context, fault));
}

const Rule rule_deadlock = {.info = {"deadlock", SEVERITY_ERROR, "A wait can never end."}, .check_fault = check};
