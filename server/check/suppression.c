#include "server/check/suppression.h"

#include "server/base/span.h"
#include "server/base/strings.h"
#include "server/config/rules.h"

static uint64_t use_key(const Directive *directive, const char *rule) {
  return hash_string(span_hash(directive->span), rule);
}

static bool hides_at(Suppressions *suppressions, const RuleInfo *rule, Span place) {
  bool hidden = false;
  VEC_EACH (directive, snapshot_of(place.file)->directives) {
    if (!directive_covers(directive, place)) continue;
    VEC_EACH (id, directive->rules) {
      if (!string_equal(*id, rule->id)) continue;
      map_put(suppressions->arena, &suppressions->used, use_key(directive, *id), rule);
      hidden = true;
    }
  }
  return hidden;
}

bool suppressions_hide(Suppressions *suppressions, const Finding *finding, const KernelReport *kernel) {
  bool hidden = hides_at(suppressions, finding->rule, finding->span);
  VEC_EACH (related, finding->related) hidden |= hides_at(suppressions, finding->rule, related->span);
  if (kernel) hidden |= hides_at(suppressions, finding->rule, kernel->span);
  return hidden;
}

void suppressions_note_kernel(Suppressions *suppressions, const KernelReport *kernel) {
  DirectiveList all = snapshot_of(kernel->span.file)->directives;
  DirectiveList directives = directives_for_kernel(suppressions->arena, all, kernel->span);
  VEC_EACH (directive, directives) map_put(suppressions->arena, &suppressions->used, use_key(directive, ""), kernel);
}

static Finding finding_at(const Directive *directive, const RuleInfo *rule, const char *message) {
  return (Finding){.rule = rule, .severity = rule->severity, .span = directive->span, .message = message};
}

// Whether there is a proof to lose depends on the baseline, so a comment about that is never called unused.
static void review_ignore(Suppressions *suppressions, const Directive *directive, bool judge_use,
                          FindingList *findings) {
  Arena *arena = suppressions->arena;
  StringList unused = {0};
  VEC_EACH (id, directive->rules) {
    if (!known_rule_find(*id))
      VEC_PUSH(arena, *findings, finding_at(directive, &rule_bad_directive, unknown_rule(arena, *id)));
    else if (known_rule_find(*id) != &rule_lost_proof && !map_get(&suppressions->used, use_key(directive, *id)))
      VEC_PUSH(arena, unused, *id);
  }
  if (!judge_use || !unused.count) return;
  const char *message = arena_printf(arena, "nothing here is reported as %s", string_list_join(arena, unused, " or "));
  VEC_PUSH(arena, *findings, finding_at(directive, &rule_unused_suppression, message));
}

FindingList suppressions_review(Suppressions *suppressions, const Snapshot *snapshot, bool judge_use) {
  FindingList findings = {0};
  VEC_EACH (directive, snapshot->directives) {
    if (directive->kind == DIRECTIVE_IGNORE) {
      review_ignore(suppressions, directive, judge_use, &findings);
    } else if (directive->kind == DIRECTIVE_MALFORMED) {
      VEC_PUSH(suppressions->arena, findings, finding_at(directive, &rule_bad_directive, directive->text));
    } else if (judge_use && !map_get(&suppressions->used, use_key(directive, ""))) {
      // Only a note, as the kernel may be under an #if.
      Finding stray =
          finding_at(directive, &rule_bad_directive, "this comment is not above or inside an analysed kernel");
      stray.severity = SEVERITY_NOTE;
      VEC_PUSH(suppressions->arena, findings, stray);
    }
  }
  return findings;
}
