// uninitialized: a shared or private value that nobody wrote reaches global memory, an address or a branch.
// Harm:   the result depends on what an earlier block left behind, so it is often right in tests.
// Remedy: write a neutral value on the path that skips the write, or read only what was written.
// Silent: where the value is discarded, and where other arguments, data or guesses could have it written.
#include "analysis/rules/rule.h"

static void report_masked_load(RuleContext *context, const Fault *fault, const char *use) {
  const char *message =
      arena_printf(context->arena, "this load has no `other`, so in %s a masked-off element is undefined, and %s",
                   thread_text(context, fault, 0), use);
  Finding *finding = rule_report_fault(context, &rule_uninitialized, fault, message);
  finding->related.items[0].message = use;
  VEC_EACH (site, context->kernel->sites) {
    if (site->tile && site->tile->neutral && span_equals(site->span, finding->span))
      finding->neutral = arena_strdup(context->arena, site->tile->neutral);
  }
}

static void check(RuleContext *context, const Fault *fault) {
  static const char *const uses[] = {[UNSET_STORED] = "it goes into what is stored to",
                                     [UNSET_IN_ADDRESS] = "it goes into an index of",
                                     [UNSET_IN_BRANCH] = "it decides whether there is a store to"};
  if (!fault_is_certain(fault, FAULT_UNINITIALIZED) || context->guessed_instance) return;
  const char *use =
      arena_printf(context->arena, "%s `%s`", uses[fault->detail], kernel_object(context->kernel, fault->other)->name);
  if (kernel_site(context->kernel, fault->other)->tile) {
    report_masked_load(context, fault, use);
    return;
  }
  const char *message = arena_printf(context->arena, "%s reads %s, which nothing has written, and %s",
                                     thread_text(context, fault, 0), fault->witness.element, use);
  rule_report_fault(context, &rule_uninitialized, fault, message)->related.items[0].message = use;
}

const Rule rule_uninitialized = {
    .info = {"uninitialized", SEVERITY_ERROR, "A value that nothing wrote reaches a store, an address or a branch."},
    .check_fault = check};
