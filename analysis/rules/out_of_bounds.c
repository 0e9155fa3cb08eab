// out-of-bounds: an access leaves an array, or an allocation whose size the launch shows.
// Harm:   it corrupts or leaks other data, or faults.
// Remedy: guard the index, or enlarge the array.
// Silent: where the index comes from memory, or the size is not known or unrelated to what bounds the index.
#include "analysis/rules/rule.h"

static void check(RuleContext *context, const Fault *fault) {
  if (fault_is_certain(fault, FAULT_OUT_OF_BOUNDS))
    rule_report_fault(context, &rule_out_of_bounds, fault, fault_text(context, fault));
}

const Rule rule_out_of_bounds = {.info = {"out-of-bounds", SEVERITY_ERROR, "An access leaves its array or allocation."},
                                 .check_fault = check};
