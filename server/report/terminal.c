// The formats that people read in a terminal.
#include "grammar/base/text.h"
#include "server/base/strings.h"
#include "server/base/utf8.h"
#include "server/config/rules.h"
#include "server/report/describe.h"
#include "server/report/explanation_text.h"
#include "server/report/format.h"
#include "server/report/summary.h"

#include <stdarg.h>
#include <stdlib.h>

// How much of a long line is shown on each side of the start of a mark.
enum { EXCERPT_BYTES = 120 };

static const char plain[] = "0", bold[] = "1", faint[] = "2", blue[] = "34";
static const char *const severity_styles[] = {
    [SEVERITY_NOTE] = "1;36", [SEVERITY_WARNING] = "1;33", [SEVERITY_ERROR] = "1;31"};

// All text goes through here, so that none can move the cursor or start a line.
__attribute__((format(printf, 3, 4))) static void say(const Printer *printer, const char *style, const char *format,
                                                      ...) {
  Text text = {.arena = arena_create()};
  va_list arguments;
  va_start(arguments, format);
  text_vprintf(&text, format, arguments);
  va_end(arguments);
  const char *printable = utf8_printable(text.arena, text.bytes, text.length);
  if (printer->colour && style != plain)
    fprintf(printer->stream, "\033[%sm%s\033[0m", style, printable);
  else
    fputs(printable, printer->stream);
  arena_destroy(text.arena);
}

static void end_line(const Printer *printer) { fputc('\n', printer->stream); }

// The part of the mark's first line that is worth showing.
static Span visible_part(Span mark) {
  Span line = line_span(mark.file, span_start(mark).line);
  if (mark.begin > line.begin + EXCERPT_BYTES) line.begin = mark.begin - EXCERPT_BYTES / 2;
  if (line.end > mark.begin + EXCERPT_BYTES) line.end = mark.begin + EXCERPT_BYTES;
  while (line.begin < mark.begin && (line.file->text[line.begin] & 0xC0) == 0x80) line.begin++;
  return line;
}

static const char *printable_part(const Printer *printer, const SourceFile *file, uint32_t begin, uint32_t end) {
  return utf8_printable(printer->arena, file->text + begin, end > begin ? end - begin : 0);
}

static void print_source_line(const Printer *printer, Span mark, int gutter) {
  Span part = visible_part(mark);
  uint32_t number = span_start(mark).line;
  Span line = line_span(mark.file, number);
  say(printer, blue, "%*u | ", gutter, number);
  say(printer, plain, "%s%s%s", part.begin > line.begin ? "…" : "",
      printable_part(printer, mark.file, part.begin, part.end), part.end < line.end ? "…" : "");
  end_line(printer);
}

static void print_underline(const Printer *printer, Span mark, int gutter, const char *style, char sign) {
  Span part = visible_part(mark);
  bool cut = part.begin > line_span(mark.file, span_start(mark).line).begin;
  uint32_t indent = cut + utf8_width(printable_part(printer, mark.file, part.begin, mark.begin));
  uint32_t width =
      utf8_width(printable_part(printer, mark.file, mark.begin, mark.end < part.end ? mark.end : part.end));
  width += !width;
  say(printer, blue, "%*s | ", gutter, "");
  say(printer, style, "%*s%s", (int)indent, "", (char *)memset(arena_alloc(printer->arena, width + 1, 1), sign, width));
}

static int gutter_for(Span span) { return snprintf(NULL, 0, " %u", span_start(span).line); }

static void print_headline(const Printer *printer, const Finding *finding) {
  Position position = character_position(finding->span.file, finding->span.begin);
  say(printer, bold, "%s:%u:%u: ", printer_path(printer, finding->span), position.line, position.column);
  say(printer, severity_styles[finding->severity], "%s[%s]", severity_name(finding->severity), finding->rule->id);
  say(printer, plain, " %s", finding->message);
  end_line(printer);
}

static void print_detail(const Printer *printer, int gutter, const char *label, const char *text) {
  say(printer, blue, "%*s = ", gutter, "");
  say(printer, plain, "%s: %s", label, text);
  end_line(printer);
}

static void print_finding(const Printer *printer, const Finding *finding) {
  print_headline(printer, finding);
  int gutter = gutter_for(finding->span);
  if (finding->span.end) {
    print_source_line(printer, finding->span, gutter);
    print_underline(printer, finding->span, gutter, severity_styles[finding->severity], '^');
    end_line(printer);
  }
  if (finding->witness) print_detail(printer, gutter, "witness", describe_witness(printer->arena, finding->witness));
  VEC_EACH (related, finding->related) {
    print_detail(printer, gutter, describe_place(printer->arena, related->span, printer->folder), related->message);
  }
  end_line(printer);
}

static void print_calls(const Printer *printer, int gutter, SpanList via) {
  StringList calls = {0};
  VEC_EACH (call, via) VEC_PUSH(printer->arena, calls, describe_place(printer->arena, *call, printer->folder));
  if (calls.count) print_detail(printer, gutter, "via", string_list_join(printer->arena, calls, ", "));
}

static void print_explanation(const Printer *printer, int gutter, const Explanation *explanation) {
  DetailList details = explanation ? describe_explanation(printer->arena, explanation) : (DetailList){0};
  VEC_EACH (detail, details) print_detail(printer, gutter, detail->label, detail->text);
}

static void print_summary(const Printer *printer, int gutter, const KernelReport *kernel) {
  Arena *arena = printer->arena;
  Summary summary = summary_of(arena, kernel);
  print_detail(printer, gutter, "summary", describe_summary(arena, kernel, &summary));
  for (uint32_t i = 0; i < summary.ranked.count && i < MAX_RANKED; i++) {
    const AccessReport *access = summary.ranked.items[i].access;
    print_detail(printer, gutter, describe_place(arena, access->span, printer->folder),
                 arena_printf(arena, "%s of `%s`, %s", access_kind_name(access->kind), access->text,
                              describe_share(arena, &summary, access)));
  }
}

static void print_access(const Printer *printer, const KernelReport *kernel, const AccessReport *access, int gutter) {
  Arena *arena = printer->arena;
  const char *style = access_is_wasteful(access) ? severity_styles[SEVERITY_WARNING] : plain;
  print_underline(printer, access->span, gutter, style, '^');
  say(printer, style, " %s", describe_operation(arena, access));
  end_line(printer);
  say(printer, blue, "%*s = ", gutter, "");
  say(printer, plain, "%s · ", describe_pattern(arena, access, true));
  say(printer, style, "%s", describe_cost(arena, access, kernel->target));
  end_line(printer);
  print_calls(printer, gutter, access->via);
  print_explanation(printer, gutter, access->index);
  if (access->layout) print_detail(printer, gutter, "layout", access->layout);
  if (access->suggestion) print_detail(printer, gutter, "suggestion", access->suggestion);
  if (access->assumes.count) print_detail(printer, gutter, "assumes", string_list_join(arena, access->assumes, "; "));
  if (access->unknown) print_detail(printer, gutter, "unknown", access->unknown);
}

static void print_kernel(const Printer *printer, const KernelReport *kernel) {
  Arena *arena = printer->arena;
  int gutter = gutter_for(kernel->span);
  VEC_EACH (access, kernel->accesses) gutter = gutter_for(access->span) > gutter ? gutter_for(access->span) : gutter;
  say(printer, bold, "%s: %s", describe_place(arena, kernel->span, printer->folder), kernel->instance);
  end_line(printer);
  print_detail(printer, gutter, kernel->target->name, describe_launch(arena, kernel, printer->folder));
  print_detail(printer, gutter, "verdict", describe_verdict(kernel));
  print_summary(printer, gutter, kernel);
  if (kernel->assumes.count) print_detail(printer, gutter, "assumes", string_list_join(arena, kernel->assumes, "; "));
  if (kernel->unknown) print_detail(printer, gutter, "unknown", kernel->unknown);
  Span shown = {kernel->span.file, UINT32_MAX, 0};
  VEC_EACH (access, kernel->accesses) {
    if (access->span.file != shown.file) {
      say(printer, faint, "%*s in %s", gutter, "", printer_path(printer, access->span));
      end_line(printer);
    }
    if (span_compare(visible_part(access->span), shown) != 0) print_source_line(printer, access->span, gutter);
    shown = visible_part(access->span);
    print_access(printer, kernel, access, gutter);
  }
  end_line(printer);
}

void print_text(const Printer *printer) {
  for (uint32_t i = 0; printer->facts && i < printer->results->kernels.count; i++) {
    Printer each = *printer;
    each.arena = arena_create();
    print_kernel(&each, printer->results->kernels.items[i]);
    arena_destroy(each.arena);
  }
  VEC_EACH (issue, printer->results->issues)
    (printer->facts ? print_headline : print_finding)(printer, &issue->finding);
}

void print_concise(const Printer *printer) {
  VEC_EACH (issue, printer->results->issues) print_headline(printer, &issue->finding);
}

typedef struct {
  const RuleInfo *rule;
  uint32_t count;
} RuleCount;

static int compare_counts(const void *left, const void *right) {
  const RuleCount *a = left, *b = right;
  return a->count != b->count ? (a->count < b->count) - (a->count > b->count) : strcmp(a->rule->id, b->rule->id);
}

void print_statistics(const Printer *printer) {
  VEC(RuleCount) counts = {0};
  for (uint32_t i = 0; known_rule_at(i); i++) {
    RuleCount tally = {known_rule_at(i), 0};
    VEC_EACH (issue, printer->results->issues) tally.count += string_equal(issue->finding.rule->id, tally.rule->id);
    if (tally.count) VEC_PUSH(printer->arena, counts, tally);
  }
  if (counts.count) qsort(counts.items, counts.count, sizeof *counts.items, compare_counts);
  VEC_EACH (tally, counts) {
    say(printer, bold, "%5u  %-18s", tally->count, tally->rule->id);
    say(printer, plain, "  %s", tally->rule->summary);
    end_line(printer);
  }
}
