#include "analysis/rules/rule.h"

#include "grammar/base/text.h"

static const Rule *const rules[] = {
    &rule_race,          &rule_deadlock,         &rule_misaligned,       &rule_out_of_bounds,     &rule_shuffle_mask,
    &rule_uninitialized, &rule_index_overflow,   &rule_bad_launch,       &rule_divergent_barrier, &rule_uncoalesced,
    &rule_bank_conflict, &rule_same_value_write, &rule_needs_assumption, &rule_vectorizable,      &rule_needless_atomic,
    &rule_not_analysed};

const RuleInfo *rule_at(uint32_t index) { return index < COUNT_OF(rules) ? &rules[index]->info : NULL; }

// The front ends tell two variables of one name apart by a number after `#`.
static const char *in_users_names(Arena *arena, const char *message) {
  if (!message || !strchr(message, '#')) return message;
  Text text = {.arena = arena};
  for (const char *at = message; *at; at++) {
    size_t digits = *at == '#' ? strspn(at + 1, "0123456789") : 0;
    if (!digits) text_append(&text, at, 1);
    at += digits;
  }
  return text.bytes;
}

void rules_run(RuleContext *context) {
  const Facts *facts = context->facts;
  context->report->traffic = !facts->shared_traffic ? "global" : facts->global_traffic ? "global and shared" : "shared";
  for (size_t i = 0; i < COUNT_OF(rules); i++) {
    const Rule *rule = rules[i];
    if (rule->check_kernel) rule->check_kernel(context);
    for (uint32_t j = 0; rule->check_access && j < facts->accesses.count; j++)
      rule->check_access(context, &facts->accesses.items[j], &context->report->accesses.items[j]);
    for (uint32_t j = 0; rule->check_fault && j < facts->faults.count; j++)
      rule->check_fault(context, &facts->faults.items[j]);
  }
  VEC_EACH (finding, context->report->findings) finding->message = in_users_names(context->arena, finding->message);
  context->report->instance = in_users_names(context->arena, context->report->instance);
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

// The branch around a barrier, or an access's buffer and pattern. Two places need a rule that knows more.
static uint64_t cause_of(const RuleContext *context, const Fault *fault) {
  const Kernel *kernel = context->kernel;
  if (fault->kind == FAULT_RACE || fault->kind == FAULT_DEADLOCK || fault->kind == FAULT_INDEX_OVERFLOW) return 0;
  if (fault->kind == FAULT_DIVERGENT_BARRIER || fault->kind == FAULT_SHUFFLE_MASK)
    return local_cause(context, kernel_at(kernel, fault->instruction)->guard);
  VEC_EACH (access, context->facts->accesses) {
    if (kernel_site(kernel, access->instruction) == kernel_site(kernel, fault->instruction))
      return local_cause(context, hash_mix(kernel_object(kernel, access->instruction)->storage, access->waste.pattern));
  }
  return 0;
}

Finding *rule_report_fault(RuleContext *context, const Rule *rule, const Fault *fault, const char *message) {
  Arena *arena = context->arena;
  Witness *witness = ARENA_NEW(arena, Witness);
  if (fault->witness.element) witness->element = arena_strdup(arena, fault->witness.element);
  VEC_EACH (thread, fault->witness.threads) VEC_PUSH(arena, witness->threads, *thread);
  VEC_EACH (value, fault->witness.values)
    VEC_PUSH(arena, witness->values, (NamedValue){arena_strdup(arena, value->name), value->value});
  Finding *finding = rule_report(context, rule, fault->instruction, "%s%s", message, values_text(context, fault));
  finding->cause = cause_of(context, fault);
  finding->witness = witness;
  if (rule == &rule_race) finding->timeline = race_timeline(context, fault);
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
