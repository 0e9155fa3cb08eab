// same-value-write: threads store one value to one place, unordered.
// Harm:   none in practice, though the vendors call it a race. It is a common way to raise a flag.
// Remedy: let one thread write, if the stores are not deliberate.
// Silent: unless the values are proved to be the same term.
#include "analysis/rules/rule.h"

static void check(RuleContext *context, const Fault *fault) {
  if (fault_is_certain(fault, FAULT_SAME_VALUE_WRITE) && !context->guessed_instance)
    rule_report_fault(context, &rule_same_value_write, fault,
                      arena_printf(context->arena, "%s, with the same value", fault_text(context, fault)));
}

const Rule rule_same_value_write = {
    .info = {"same-value-write", SEVERITY_NOTE, "Several threads store the same value to one place."},
    .check_fault = check};
