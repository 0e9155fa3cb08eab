// The findings, as people read them in a terminal.
#include "grammar/base/text.h"
#include "server/base/strings.h"
#include "server/base/utf8.h"
#include "server/check/causes.h"
#include "server/config/rules.h"
#include "server/report/describe.h"
#include "server/report/facts_text.h"
#include "server/report/screen.h"

#include <stdlib.h>

static void print_headline(const Printer *printer, const Finding *finding) {
  Position position = character_position(finding->span.file, finding->span.begin);
  say(printer, bold, "%s:%u:%u: ", printer_path(printer, finding->span), position.line, position.column);
  say(printer, severity_styles[finding->severity], "%s[%s]", severity_name(finding->severity), finding->rule->id);
  say(printer, plain, " %s", finding->message);
  end_line(printer);
}

// A fault's places each have their own threads to tell of. For any other cause, the lines will do.
static void print_others(const Printer *printer, int gutter, const Issue *issue) {
  Text lines = {.arena = printer->arena};
  Span last = {0};
  for (uint32_t i = 0; i < issue->other_count; i++) {
    const Finding *other = &issue->others[i].finding;
    const char *place = describe_place(printer->arena, other->span, printer->folder);
    if (other->witness && other->severity > SEVERITY_NOTE)
      print_detail(printer, gutter, place, arena_printf(printer->arena, "same cause: %s", other->message));
    else if (!last.file || !span_is_in(other->span, last.file->path))
      text_printf(&lines, "%s%s", last.file ? "; " : "", place);
    else if (span_start(other->span).line != span_start(last).line)
      text_printf(&lines, ", %u", span_start(other->span).line);
    if (lines.length) last = other->span;
  }
  if (lines.length) print_detail(printer, gutter, "same cause", lines.bytes);
}

static void print_issue(const Printer *printer, const Issue *issue) {
  const Finding *finding = &issue->finding;
  print_headline(printer, finding);
  int gutter = gutter_for(finding->span);
  if (finding->span.end) {
    print_source_line(printer, finding->span, gutter);
    print_underline(printer, finding->span, gutter, severity_styles[finding->severity], '^');
    end_line(printer);
  }
  print_others(printer, gutter, issue);
  for (uint32_t i = 0; i < issue->own_related; i++) {
    const Related *related = &finding->related.items[i];
    print_detail(printer, gutter, describe_place(printer->arena, related->span, printer->folder), related->message);
  }
  end_line(printer);
}

typedef struct {
  const RuleInfo *rule;
  uint32_t count;
} RuleCount;

typedef VEC(RuleCount) RuleCounts;

static int compare_counts(const void *left, const void *right) {
  const RuleCount *a = left, *b = right;
  return a->count != b->count ? (a->count < b->count) - (a->count > b->count) : strcmp(a->rule->id, b->rule->id);
}

// A file that could not be read at all is never passed over in silence.
static bool is_only_counted(const Printer *printer, const Finding *finding) {
  return finding->severity == SEVERITY_NOTE && !printer->notes && finding->span.end;
}

// The commonest rule first.
static RuleCounts count_rules(const Printer *printer, bool all) {
  RuleCounts counts = {0};
  for (uint32_t i = 0; known_rule_at(i); i++) {
    RuleCount tally = {known_rule_at(i), 0};
    VEC_EACH (issue, printer->results->issues)
      tally.count +=
          (all || is_only_counted(printer, &issue->finding)) && string_equal(issue->finding.rule->id, tally.rule->id);
    if (tally.count) VEC_PUSH(printer->arena, counts, tally);
  }
  if (counts.count) qsort(counts.items, counts.count, sizeof *counts.items, compare_counts);
  return counts;
}

static void print_note_counts(const Printer *printer) {
  RuleCounts counts = count_rules(printer, false);
  StringList parts = {0};
  VEC_EACH (tally, counts)
    VEC_PUSH(printer->arena, parts, arena_printf(printer->arena, "%u %s", tally->count, tally->rule->id));
  if (!parts.count) return;
  say(printer, faint, "Notes, which --notes prints: %s.", string_list_join(printer->arena, parts, ", "));
  end_line(printer);
}

void print_text(const Printer *printer) {
  for (uint32_t i = 0; printer->facts && i < printer->results->kernels.count; i++)
    print_kernel_facts(printer, printer->results->kernels.items[i]);
  IssueList ranked = causes_ranked(printer->arena, printer->results->issues);
  VEC_EACH (issue, ranked) {
    if (is_only_counted(printer, &issue->finding)) continue;
    if (printer->facts)
      print_headline(printer, &issue->finding);
    else
      print_issue(printer, issue);
  }
  print_note_counts(printer);
}

void print_concise(const Printer *printer) {
  IssueList ranked = causes_ranked(printer->arena, printer->results->issues);
  VEC_EACH (issue, ranked) print_headline(printer, &issue->finding);
}

void print_statistics(const Printer *printer) {
  RuleCounts counts = count_rules(printer, true);
  VEC_EACH (tally, counts) {
    say(printer, bold, "%5u  %-18s", tally->count, tally->rule->id);
    say(printer, plain, "  %s", tally->rule->summary);
    end_line(printer);
  }
}
