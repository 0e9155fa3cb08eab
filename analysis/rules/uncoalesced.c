// uncoalesced: a global access that costs at least twice its ideal.
// Harm:   most of the bytes that the warp fetches are thrown away.
// Remedy: let neighbouring lanes touch neighbouring elements, by swapping the axes or staging through shared memory.
// Silent: where the thread's neighbouring accesses use the other bytes, where the index comes from memory, and where
//         the waste rests on a multiplier that the code does not show to be a size.
#include "analysis/rules/rule.h"

static void check(RuleContext *context, const AccessFacts *facts, const AccessReport *access) {
  if (access->space != SPACE_GLOBAL || facts->waste < WASTEFUL) return;
  const char *cause = stride_text(context->arena, access->stride);
  rule_report(context, &rule_uncoalesced, facts->instruction,
              "%s of `%s` takes %.3g sectors per request, ideal %.3g%s%s", access_kind_name(access->kind), access->base,
              access->cost.mean, access->cost.ideal, cause ? ": " : "", cause ? cause : "");
}

const Rule rule_uncoalesced = {
    .info = {"uncoalesced", SEVERITY_WARNING, "A global access costs at least twice its ideal."},
    .check_access = check};
