// not-analysed: code that was not understood, or that is past a limit.
// Harm:   the kernel's other facts stand, but it is never called race-free.
// Remedy: fix the syntax, or supply the missing header or macro.
#include "analysis/rules/rule.h"

// The front ends give their reasons as text. The first row whose words are in it applies.
static const struct {
  const char *words, *remedy;
  bool may_be_header; // a missing one would explain it
} remedies[] = {
    {"past the limit on the work", "check the files that launch it one at a time, or give one shape with --block",
     false},
    {"UTF-16", "save it as UTF-8", false},
    {"this file was not", "mend it, or list it in `excludes`", false},
    {"limit", "split it, or check a smaller configuration with -D", false},
    {"could not be followed", "check the file that launches it alone, or give its shape with --block", false},
    {"leaves its code out for", "pass --target for a chip that has it", false},
    {"at once", "pass --target for a chip that has it", false},
    {"does not read", "check it by other means, and list its file in `excludes`", false},
    {"nothing launches this template", "name an instance with --instantiate", true},
    {"nothing defines", "define that with -D, or pass -I with the folder of its header", true},
    {"on the target", "name the kernel's chip with --target", false},
    {"syntax", "mend the syntax, or define the macros in it with -D", true},
    {"not declared", "pass -I with the folder of its header, or define it with -D", true},
    {"not found", "pass -I with the folder of its header, or define it with -D", true},
    {"not defined", "pass -I with the folder of its definition", true},
    {"no definition", "pass -I with the folder of its definition", true},
    {"only declared", "pass -I with the folder of its definition", true},
    {"no body", "pass -I with the folder of its definition", true},
    {"only partly known", "pass -I with the folders of the headers that it needs", true},
    {"has no member", "pass -I with the folders of the headers that it needs", true},
    {"no known", "pass -I with the folders of the headers that it needs", true},
    {"", "rewrite that part more plainly, or check it by other means and suppress this note", false},
};

static const char *remedy_text(Arena *arena, const char *reason, const char *missing_header) {
  static const char opening[] = "leaves its code out while ";
  const char *macro = strstr(reason, opening);
  if (macro)
    return arena_printf(arena, "pass -D%.*s to check it", (int)strcspn(macro + strlen(opening), " "),
                        macro + strlen(opening));
  size_t row = 0;
  while (!strstr(reason, remedies[row].words)) row++;
  return missing_header && remedies[row].may_be_header
             ? arena_printf(arena, "%s was not found, so pass -I with its folder", missing_header)
             : remedies[row].remedy;
}

Finding not_analysed_note(Arena *arena, Span span, const char *message, const char *missing_header) {
  const char *colon = *message == '`' ? strstr(message, ": ") : NULL, *reason = colon ? colon : message;
  const char *remedy = remedy_text(arena, reason, missing_header);
  // One header may explain many names, and one limit many counts.
  bool is_general = (missing_header && strstr(remedy, missing_header)) || remedy == remedies[0].remedy;
  return (Finding){.rule = &rule_not_analysed.info,
                   .severity = rule_not_analysed.info.severity,
                   .span = span,
                   .message = arena_printf(arena, "%s; %s", message, remedy),
                   .cause = hash_string(1, is_general ? remedy : reason)};
}

static void report(RuleContext *context, ValueId id, const char *extent, const char *reason) {
  const char *message =
      arena_printf(context->arena, "`%s` is not analysed%s: %s", context->report->name, extent, reason);
  Finding note = not_analysed_note(context->arena, (Span){0}, message, context->missing_header);
  rule_report(context, &rule_not_analysed, id, "%s", note.message)->cause = note.cause;
}

static void check(RuleContext *context) {
  const Kernel *kernel = context->kernel;
  ValueId opaque = kernel_first_opaque(kernel), trap = kernel_certain_trap(kernel);
  if (opaque)
    report(context, opaque, " in full", kernel_site(kernel, opaque)->reason);
  else if (trap && context->launch_fault->kind != LAUNCH_CONTRADICTED)
    report(context, trap, "",
           arena_printf(context->arena, "on %s, %s at once", kernel->target->name, kernel_site(kernel, trap)->reason));
}

const Rule rule_not_analysed = {
    .info = {"not-analysed", SEVERITY_NOTE, "Some code was not understood, or is past a limit."},
    .check_kernel = check};
