// needs-assumption: a fault that only some arguments, data or block shapes cause.
// Harm:   none, if every caller avoids them.
// Remedy: assert what the callers promise, which also tells the next reader.
// Silent: without a witness; and about guessed template arguments.
#include "analysis/rules/rule.h"
#include "grammar/base/text.h"

#include <stdlib.h>

// All that a kernel needs goes into one assertion.
enum { THE_CAUSE = 1 };

static void add_conjuncts(Arena *arena, StringList *conjuncts, const char *assertion) {
  for (const char *joint = NULL; !strstr(assertion, "||") && (joint = strstr(assertion, " && "));
       assertion = joint + strlen(" && "))
    string_list_add(arena, conjuncts, arena_string(arena, assertion, (size_t)(joint - assertion)));
  string_list_add(arena, conjuncts, assertion);
}

// As `n % 2 == 0` follows from `n % 4 == 0`.
static bool follows_from(const char *weak, const char *strong) {
  const char *sign = strrchr(weak, '%');
  if (!sign || strncmp(weak, strong, (size_t)(sign + 1 - weak)) != 0) return false;
  char *weak_end = NULL, *strong_end = NULL;
  long small = strtol(sign + 1, &weak_end, 10), large = strtol(strong + (sign + 1 - weak), &strong_end, 10);
  return strcmp(weak_end, " == 0") == 0 && strcmp(strong_end, " == 0") == 0 && small > 0 && large > small &&
         large % small == 0;
}

static const char *whole_assertion(const RuleContext *context) {
  StringList conjuncts = {0};
  VEC_EACH (fault, context->facts->faults) {
    if (fault->assertion && fault->kind != FAULT_SAME_VALUE_WRITE)
      add_conjuncts(context->arena, &conjuncts, fault->assertion);
  }
  Text text = {.arena = context->arena};
  VEC_EACH (conjunct, conjuncts) {
    bool is_needed = true;
    VEC_EACH (other, conjuncts) is_needed &= !follows_from(*conjunct, *other);
    if (is_needed)
      text_printf(&text, conjuncts.count > 1 && strstr(*conjunct, "||") ? "%s(%s)" : "%s%s", text.length ? " && " : "",
                  *conjunct);
  }
  return text.bytes;
}

static void check(RuleContext *context, const Fault *fault) {
  if (!fault->condition || fault->kind == FAULT_SAME_VALUE_WRITE || context->guessed_instance) return;
  // Every array of a parallel loop has a size, and nearly every argument is an index into one.
  if (context->is_parallel_loop && fault->kind == FAULT_OUT_OF_BOUNDS &&
      kernel_object(context->kernel, fault->instruction)->space == SPACE_GLOBAL)
    return;
  const char *assertion = fault->assertion ? whole_assertion(context) : NULL, *what = fault_text(context, fault);
  const char *proviso =
      assertion && fault->proviso ? arena_printf(context->arena, " and see that %s", fault->proviso) : "";
  Finding *finding =
      rule_report_fault(context, &rule_needs_assumption, fault,
                        assertion ? arena_printf(context->arena, "assert `%s`%s, or else %s", assertion, proviso, what)
                                  : arena_printf(context->arena, "unless %s, %s", fault->condition, what));
  finding->assertion = *proviso ? NULL : assertion; // it would not remove the note
  finding->cause = THE_CAUSE;
}

const Rule rule_needs_assumption = {.info = {"needs-assumption", SEVERITY_NOTE,
                                             "The kernel is correct only for some arguments, and does not say which."},
                                    .check_fault = check};
