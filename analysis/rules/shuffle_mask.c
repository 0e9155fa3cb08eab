// shuffle-mask: a warp operation's mask disagrees with the lanes that reach it.
// Harm:   the result is undefined, and the warp can hang.
// Remedy: name exactly the lanes that take part, from a ballot before the branch if need be.
// Silent: about lanes that have returned, which may stay named.
#include "analysis/rules/rule.h"

static void check(RuleContext *context, const Fault *fault) {
  if (fault_is_certain(fault, FAULT_SHUFFLE_MASK))
    rule_report_fault(context, &rule_shuffle_mask, fault, fault_text(context, fault));
}

const Rule rule_shuffle_mask = {
    .info = {"shuffle-mask", SEVERITY_ERROR, "A warp operation's mask disagrees with the lanes that reach it."},
    .check_fault = check};
