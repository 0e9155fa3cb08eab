#include "analysis/rules/rule.h"

#include "analysis/ir/range.h"
#include "grammar/base/text.h"

#include <inttypes.h>

static const Rule *const rules[] = {
    &rule_race,          &rule_deadlock,         &rule_misaligned,       &rule_out_of_bounds,     &rule_shuffle_mask,
    &rule_uninitialized, &rule_index_overflow,   &rule_bad_launch,       &rule_divergent_barrier, &rule_uncoalesced,
    &rule_bank_conflict, &rule_same_value_write, &rule_needs_assumption, &rule_vectorizable,      &rule_needless_atomic,
    &rule_not_analysed};

const RuleInfo *rule_at(uint32_t index) { return index < COUNT_OF(rules) ? &rules[index]->info : NULL; }

void rules_run(RuleContext *context) {
  const Facts *facts = context->facts;
  for (size_t i = 0; i < COUNT_OF(rules); i++) {
    const Rule *rule = rules[i];
    if (rule->check_kernel) rule->check_kernel(context);
    for (uint32_t j = 0; rule->check_access && j < facts->accesses.count; j++)
      rule->check_access(context, &facts->accesses.items[j], &context->report->accesses.items[j]);
    for (uint32_t j = 0; rule->check_fault && j < facts->faults.count; j++)
      rule->check_fault(context, &facts->faults.items[j]);
  }
}

Finding *rule_report(RuleContext *context, const Rule *rule, ValueId instruction, const char *format, ...) {
  KernelReport *report = context->report;
  const Site *site = kernel_site(context->kernel, instruction);
  Finding finding = {.rule = &rule->info,
                     .severity = rule->info.severity,
                     .span = rule->check_fault ? telling_span(site) : site->span,
                     .message = FORMATTED(context->arena, format)};
  bool is_at_call = site->via && !span_equals(finding.span, site->span);
  if (is_at_call) VEC_PUSH(context->arena, finding.related, (Related){site->span, "the instruction"});
  for (const CallChain *call = is_at_call ? site->via->caller : site->via; call; call = call->caller)
    VEC_PUSH(context->arena, finding.related, (Related){call->span, "called from here"});
  if (report->launch_span.file && rule != &rule_not_analysed) {
    const char *shape = arena_printf(context->arena, "launched here, %s block %u×%u×%u",
                                     report->launch == LAUNCH_FROM_SOURCE ? "with" : "analysed with", report->block[0],
                                     report->block[1], report->block[2]);
    VEC_PUSH(context->arena, finding.related, (Related){report->launch_span, shape});
  }
  VEC_PUSH(context->arena, report->findings, finding);
  return &VEC_LAST(report->findings);
}

Finding *rule_report_fault(RuleContext *context, const Rule *rule, const Fault *fault, const char *message) {
  Arena *arena = context->arena;
  Witness *witness = ARENA_NEW(arena, Witness);
  Text values = {.arena = arena};
  if (fault->witness.element) witness->element = arena_strdup(arena, fault->witness.element);
  VEC_EACH (thread, fault->witness.threads) VEC_PUSH(arena, witness->threads, *thread);
  VEC_EACH (value, fault->witness.values) {
    VEC_PUSH(arena, witness->values, (NamedValue){arena_strdup(arena, value->name), value->value});
    text_printf(&values, "%s%s = %" PRId64, values.length ? ", " : " (with ", value->name, value->value);
  }
  Finding *finding =
      rule_report(context, rule, fault->instruction, "%s%s%s", message, text_string(&values), values.length ? ")" : "");
  finding->witness = witness;
  if (fault->assertion) finding->assertion = arena_strdup(arena, fault->assertion);
  if (fault->elsewhere.file)
    VEC_PUSH(arena, finding->related, (Related){fault->elsewhere, "the store of the launch before"});
  if (fault->hazard == HAZARD_PENDING && fault->wait)
    VEC_PUSH(arena, finding->related,
             (Related){telling_span(kernel_site(context->kernel, fault->wait)), "this wait does not cover it"});
  if (fault->other) {
    const Site *other = kernel_site(context->kernel, fault->other);
    VEC_PUSH(arena, finding->related,
             (Related){telling_span(other),
                       arena_printf(arena, "the other %s's %s",
                                    context->is_parallel_loop ? "iteration"
                                    : other->tile             ? "tile"
                                                              : "thread",
                                    fault->kind == FAULT_DEADLOCK ? "wait" : access_kind_name(other->kind))});
    for (uint32_t i = finding->related.count - 1; i > 0; i--) {
      Related later = finding->related.items[i];
      finding->related.items[i] = finding->related.items[i - 1];
      finding->related.items[i - 1] = later;
    }
  }
  return finding;
}

void rule_suggest(RuleContext *context, Finding *finding, const AccessFacts *facts, const AccessReport *access) {
  if (facts->swap_helps)
    VEC_PUSH(context->arena, finding->related, (Related){context->report->span, access->suggestion});
}

const char *waste_text(const RuleContext *context, const AccessFacts *facts) {
  Text text = {.arena = context->arena};
  Stride stride = facts->report.stride;
  if (stride.kind == STRIDE_SYMBOLIC) text_printf(&text, ": lanes are %s B apart", stride.text);
  if (stride.kind == STRIDE_CONSTANT && stride.bytes)
    text_printf(&text, ": lanes are %" PRId64 " B apart", magnitude(stride.bytes));
  const TileAccess *tile = kernel_site(context->kernel, facts->instruction)->tile;
  if (tile) return arena_printf(context->arena, "%s; it is %s", text_string(&text), tile->layout);
  uint32_t element = kernel_object(context->kernel, facts->instruction)->element_size,
           size = kernel_site(context->kernel, facts->instruction)->size;
  if (stride.kind == STRIDE_CONSTANT && magnitude(stride.bytes) == element && size < element)
    text_printf(&text, ", since each takes only %u B of its element", size);
  else if (facts->cause)
    text_printf(&text, text.length ? ", because of `%s`" : ": `%s` spreads the lanes", facts->cause);
  if (facts->unit_step) text_printf(&text, "; its neighbours lie along %s", facts->unit_step);
  return text_string(&text);
}
