// race: two threads touch a byte with nothing to order them, and one of them writes.
// Harm:   the result depends on the schedule.
// Remedy: a barrier between the accesses, an atomic, or an element for each thread.
// Silent: without a witness that the interpreter has run.
#include "analysis/rules/rule.h"

static void check(RuleContext *context, const Fault *fault) {
  if (fault_is_certain(fault, FAULT_RACE)) rule_report_fault(context, &rule_race, fault, fault_text(context, fault));
}

const Rule rule_race = {.info = {"race", SEVERITY_ERROR, "Two threads touch a byte unordered, and one of them writes."},
                        .check_fault = check};
