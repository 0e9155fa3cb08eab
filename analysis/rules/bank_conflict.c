// bank-conflict: a shared access that costs at least twice its ideal.
// Harm:   lanes that want different words of one bank are served one after another.
// Remedy: pad the rows, or swizzle the index.
// Silent: where the index comes from memory, and where the conflict rests on a guess at an unknown pitch.
#include "analysis/ir/range.h"
#include "analysis/rules/rule.h"

enum { BANK_BYTES = 4 };

static void check(RuleContext *context, const AccessFacts *facts, const AccessReport *access) {
  if (access->space != SPACE_SHARED || facts->waste.ratio < WASTEFUL) return;
  // With lanes side by side, it is the rows of the warp that meet in a bank.
  bool are_adjacent = access->stride.kind == STRIDE_CONSTANT &&
                      magnitude(access->stride.bytes) <= greater(access->size, BANK_BYTES) &&
                      access->cost.requests == 1;
  const char *cause =
      are_adjacent ? ": the rows that one warp covers fall into the same banks" : waste_text(context, facts);
  if (!*cause)
    cause = arena_printf(context->arena, ": the %s takes %.3g wavefronts, ideal %.3g", access_kind_name(access->kind),
                         access->cost.mean, access->cost.ideal);
  rule_report_cost(context, &rule_bank_conflict, facts,
                   arena_printf(context->arena, "%.3g-way bank conflict on `%s`%s",
                                access->cost.mean / access->cost.ideal, access->base, cause));
}

const Rule rule_bank_conflict = {
    .info = {"bank-conflict", SEVERITY_WARNING, "A shared access costs at least twice its ideal."},
    .check_access = check};
