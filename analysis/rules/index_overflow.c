// index-overflow: 32-bit arithmetic wraps on its way to a global address.
// Harm:   once a buffer passes 2^31 elements, threads touch the wrong ones, or fault.
// Remedy: cast a factor to 64 bits before the product, and keep the result in 64-bit variables.
// Silent: unless known sizes or --max-elements reach it, or the code shows that it means to be 64-bit.
#include "analysis/rules/rule.h"

#include <inttypes.h>

static const char *reason_text(const RuleContext *context, OverflowCause cause, const char *base) {
  Arena *arena = context->arena;
  switch (cause) {
  case OVERFLOW_WITHIN_MAXIMUM:
    return arena_printf(arena, "this 32-bit index cannot reach %" PRId64 " elements of `%s`",
                        context->kernel->max_elements, base);
  case OVERFLOW_WIDENED_LATE:
    return arena_printf(arena, "this index of `%s` is widened only after its 32-bit product", base);
  case OVERFLOW_NARROWED: return arena_printf(arena, "this 64-bit index of `%s` is narrowed to 32 bits", base);
  default: return arena_printf(arena, "this 32-bit index of `%s` wraps", base);
  }
}

// Moves the finding from the access to the first product, where the change has to be made.
static void place_at_products(RuleContext *context, Finding *finding, const Overflow *overflow) {
  const Kernel *kernel = context->kernel;
  VEC_EACH (product, overflow->products) {
    VEC_EACH (written, kernel->arithmetic) {
      if (written->value == *product && !written->is_widened)
        VEC_PUSH(context->arena, finding->widenings,
                 (Widening){written->span, scalar_size(kernel_at(kernel, *product)->type) < 8});
    }
  }
  if (!finding->widenings.count) return;
  RelatedList related = {0};
  VEC_PUSH(context->arena, related, (Related){finding->span, "the access"});
  VEC_EACH (place, finding->related) VEC_PUSH(context->arena, related, *place);
  VEC_EACH (widening, finding->widenings) {
    if (widening != finding->widenings.items)
      VEC_PUSH(context->arena, related, (Related){widening->span, "this product needs 64 bits too"});
  }
  finding->related = related;
  finding->span = finding->widenings.items[0].span;
}

// A guessed template argument may be the index's own type, and a guessed block is a factor of it.
static bool rests_on_guess(const RuleContext *context, OverflowCause cause) {
  return context->guessed_instance || (cause == OVERFLOW_AT_KNOWN_SIZES && context->report->launch == LAUNCH_ASSUMED);
}

// Whether the index only numbers the threads, so that it takes billions of them to wrap it.
static bool counts_threads(const RuleContext *context, const Fault *fault) {
  double threads = kernel_threads(context->kernel);
  for (int axis = 0; axis < 3; axis++) threads *= fault->witness.threads.items[0].block[axis] + 1.0;
  return threads >= (double)fault->detail;
}

static void check(RuleContext *context) {
  VEC_EACH (overflow, context->facts->overflows) {
    const Fault *fault = &overflow->fault;
    bool is_guess = rests_on_guess(context, overflow->cause);
    if (is_guess && overflow->cause != OVERFLOW_WITHIN_MAXIMUM) continue;
    const char *message =
        arena_printf(context->arena, "%s: %s gets %" PRId64 " for %" PRId64,
                     reason_text(context, overflow->cause, kernel_object(context->kernel, fault->instruction)->name),
                     thread_text(context, fault, 0), overflow->wrapped, fault->detail);
    Finding *finding = rule_report_fault(context, &rule_index_overflow, fault, message);
    if (is_guess || overflow->cause > OVERFLOW_WITHIN_MAXIMUM) finding->severity = SEVERITY_WARNING;
    // Either habit runs through a file.
    if (overflow->cause > OVERFLOW_WITHIN_MAXIMUM) finding->cause = overflow->cause;
    if (overflow->cause == OVERFLOW_WIDENED_LATE && counts_threads(context, fault)) finding->severity = SEVERITY_NOTE;
    place_at_products(context, finding, overflow);
  }
}

const Rule rule_index_overflow = {
    .info = {"index-overflow", SEVERITY_ERROR, "32-bit arithmetic wraps on its way to an address."},
    .check_kernel = check};
