// needless-atomic: an atomic whose address no other thread of the launch touches.
// Harm:   it can be slower than a plain update.
// Remedy: a plain read and write, unless another kernel runs on the same memory at the same time.
// Silent: unless that is proved with nothing assumed about the arguments; and in a parallel loop, whose compiler
//         makes and demotes atomics itself.
#include "analysis/rules/rule.h"

static void check(RuleContext *context, const AccessFacts *facts, const AccessReport *access) {
  if (obligation_verdict(facts->exclusive) == VERDICT_YES && !context->is_parallel_loop && context->report->complete &&
      context->report->launch != LAUNCH_ASSUMED)
    rule_report(context, &rule_needless_atomic, facts->instruction,
                "no other thread touches this element of `%s`, so a plain update would do", access->base)
        ->cause = local_cause(context, kernel_object(context->kernel, facts->instruction)->storage);
}

const Rule rule_needless_atomic = {
    .info = {"needless-atomic", SEVERITY_NOTE, "No other thread touches an atomic's address."}, .check_access = check};
