// uncoalesced: a global access that costs at least twice its ideal.
// Harm:   most of the bytes that the warp fetches are thrown away.
// Remedy: let neighbouring lanes touch neighbouring elements, by swapping the axes or staging through shared memory.
// Silent: where the index comes from memory, and where the waste rests on a macro or on a multiplier that the code does
//         not show to be a size.
#include "analysis/facts/pattern.h"
#include "analysis/rules/rule.h"

static const char *reason_text(const RuleContext *context, const AccessFacts *facts, const AccessReport *access) {
  uint32_t row = context->kernel->block[pattern_lane_axis(context->kernel)];
  bool has_short_rows = access->stride.kind == STRIDE_CONSTANT && magnitude(access->stride.bytes) == access->size &&
                        access->cost.requests == 1 && row < context->kernel->target->lanes;
  return has_short_rows
             ? arena_printf(context->arena, ": a warp covers several rows, and only %u B of each", row * access->size)
             : waste_text(context, facts);
}

static const char *advice_text(const RuleContext *context, const AccessFacts *facts, const AccessReport *access) {
  if (facts->swap_harms)
    return arena_printf(context->arena,
                        "; stage it through a shared tile, since swapping the axes would only move the waste to `%s`",
                        kernel_object(context->kernel, facts->swap_harms)->name);
  if (facts->waste.excess > 0) {
    if (facts->swap_axis || context->is_parallel_loop || kernel_site(context->kernel, facts->instruction)->tile)
      return "";
    if (facts->unit_step) return "; let the lanes run that way, or stage it through a shared tile";
    return takes_one_field(context, facts) ? "; keep that part in an array of its own" : "";
  }
  if (facts->waste.is_column) return "; it takes one element of each row, so only another layout would help";
  return WASTEFUL * facts->waste.paid <= access->cost.mean ? "; the warp's next accesses use the rest"
                                                           : "; rearranging it would save little";
}

static void check(RuleContext *context, const AccessFacts *facts, const AccessReport *access) {
  if (access->space != SPACE_GLOBAL || facts->waste.ratio < WASTEFUL || could_be_wide(context, facts)) return;
  rule_report_cost(context, &rule_uncoalesced, facts,
                   arena_printf(context->arena, "%s of `%s` takes %.3g %ss per request, ideal %.3g%s%s",
                                access_kind_name(access->kind), access->base, access->cost.mean,
                                target_fetch_unit(context->kernel->target), access->cost.ideal,
                                reason_text(context, facts, access), advice_text(context, facts, access)));
}

const Rule rule_uncoalesced = {
    .info = {"uncoalesced", SEVERITY_WARNING, "A global access costs at least twice its ideal."},
    .check_access = check};
