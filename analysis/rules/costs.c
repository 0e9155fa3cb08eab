// What the rules on costs share: the words for a pattern, the weight, and the place where the change has to be made.
#include "analysis/ir/range.h"
#include "analysis/rules/rule.h"
#include "grammar/base/text.h"

#include <inttypes.h>

// A helper that makes at most this many accesses only loads, stores or copies what it is told to.
enum { ACCESSES_OF_A_COPY = 2 };

bool takes_one_field(const RuleContext *context, const AccessFacts *facts) {
  uint32_t element = kernel_object(context->kernel, facts->instruction)->element_size;
  return facts->report.stride.kind == STRIDE_CONSTANT && magnitude(facts->report.stride.bytes) == element &&
         kernel_site(context->kernel, facts->instruction)->size < element;
}

const char *waste_text(const RuleContext *context, const AccessFacts *facts) {
  Text text = {.arena = context->arena};
  Stride stride = facts->report.stride;
  if (stride.kind == STRIDE_SYMBOLIC) text_printf(&text, ": lanes are %s B apart", stride.text);
  if (stride.kind == STRIDE_CONSTANT && stride.bytes)
    text_printf(&text, ": lanes are %" PRId64 " B apart", magnitude(stride.bytes));
  const TileAccess *tile = kernel_site(context->kernel, facts->instruction)->tile;
  if (tile) return arena_printf(context->arena, "%s; it is %s", text_string(&text), tile->layout);
  if (takes_one_field(context, facts))
    text_printf(&text, ", since each takes only %u B of its element",
                kernel_site(context->kernel, facts->instruction)->size);
  else if (facts->cause && !strstr(facts->cause, "unsigned(")) // a wrap that the user did not write
    text_printf(&text, text.length ? ", because of `%s`" : ": `%s` spreads the lanes", facts->cause);
  if (facts->unit_step && !facts->swap_harms && facts->waste.excess > 0)
    text_printf(&text, "; its neighbours lie along %s", facts->unit_step);
  return text_string(&text);
}

static bool is_same_chain(const CallChain *a, const CallChain *b) {
  return a && b ? span_equals(a->span, b->span) && is_same_chain(a->caller, b->caller) : a == b;
}

static bool lies_under(const Site *site, const CallChain *call) {
  for (const CallChain *own = site->via; own; own = own->caller) {
    if (is_same_chain(own, call)) return true;
  }
  return false;
}

// Whether the call decides what the access costs: the helper is a mere accessor, or another call of it wastes nothing.
static bool is_to_blame(const RuleContext *context, const Site *site, const CallChain *call) {
  uint32_t accesses = 0;
  if (call->reads_thread) return false;
  VEC_EACH (other, context->facts->accesses) {
    const Site *its = kernel_site(context->kernel, other->instruction);
    bool is_under = lies_under(its, call);
    accesses += is_under;
    if (call == site->via && !is_under && span_equals(its->span, site->span) &&
        other->report.cost.mean < WASTEFUL * other->report.cost.ideal)
      return true;
  }
  return accesses <= ACCESSES_OF_A_COPY;
}

static const char *guesses_text(const RuleContext *context, const AccessFacts *facts) {
  const uint32_t *block = context->report->block;
  Text text = {.arena = context->arena};
  if (facts->waste.excess <= 0) return "";
  if (facts->assumed_large)
    text_printf(&text, "that %s %s large", facts->assumed_large, strstr(facts->assumed_large, " and ") ? "are" : "is");
  if (context->report->launch == LAUNCH_ASSUMED && block[1] * block[2] > 1)
    text_printf(&text, "%sa block of %u×%u×%u", text.length ? ", and " : "", block[0], block[1], block[2]);
  return text.length ? arena_printf(context->arena, " (assuming %s)", text.bytes) : "";
}

Finding *rule_report_cost(RuleContext *context, const Rule *rule, const AccessFacts *facts, const char *message) {
  const Waste *waste = &facts->waste;
  const Site *site = kernel_site(context->kernel, facts->instruction);
  Finding *finding = rule_report(context, rule, facts->instruction, "%s%s", message, guesses_text(context, facts));
  for (const CallChain *call = site->via; call && is_to_blame(context, site, call); call = call->caller)
    finding->call = call->span;
  finding->cause = local_cause(context, facts->swap_axis && waste->is_heavy ? 0 : waste->cause);
  if (waste->excess > 0) finding->weight = waste->excess / facts_traffic(context->facts);
  // The host may well run the lanes along the axis that suits the access.
  bool may_be_fine = facts->unit_axis && context->shape_is_open;
  finding->is_light = finding->severity > SEVERITY_NOTE && (!waste->is_heavy || may_be_fine);
  if (finding->is_light) finding->severity = SEVERITY_NOTE;
  finding->swap_axis = facts->swap_axis;
  if (facts->swap_axis) {
    const AccessReport *access = &context->report->accesses.items[facts - context->facts->accesses.items];
    VEC_PUSH(context->arena, finding->related, (Related){context->report->span, access->suggestion});
  }
  return finding;
}

bool could_be_wide(const RuleContext *context, const AccessFacts *facts) {
  const Site *site = kernel_site(context->kernel, facts->instruction);
  const Object *object = kernel_object(context->kernel, facts->instruction);
  if (!facts->waste.is_made_up_for) return false;
  if (context->is_parallel_loop || site->tile) return true;
  if (facts->report.cost.requests > 1) return site->alignment < WIDEST_ACCESS;
  VEC_EACH (first, context->facts->accesses) {
    if (first->vector_bytes && first->waste.pattern == facts->waste.pattern &&
        kernel_object(context->kernel, first->instruction) == object &&
        kernel_site(context->kernel, first->instruction)->kind == site->kind)
      return true;
  }
  return false;
}
