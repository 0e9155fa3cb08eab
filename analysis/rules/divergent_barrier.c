// divergent-barrier: a barrier that only some threads of its scope reach.
// Harm:   the block can hang, or read shared memory too early.
// Remedy: move the barrier out of the branch.
// Silent: about threads that have returned, where the language excuses them.
#include "analysis/rules/rule.h"

static void check(RuleContext *context, const Fault *fault) {
  if (fault_is_certain(fault, FAULT_DIVERGENT_BARRIER))
    rule_report_fault(context, &rule_divergent_barrier, fault, fault_text(context, fault));
}

const Rule rule_divergent_barrier = {
    .info = {"divergent-barrier", SEVERITY_WARNING, "Only some threads of a barrier's scope reach it."},
    .check_fault = check};
