// The source in the HTML report: a heat map of waste, each access's facts, and each finding under its line.
#include "server/base/strings.h"
#include "server/base/utf8.h"
#include "server/report/describe.h"
#include "server/report/html_page.h"
#include "server/report/picture.h"
#include "server/report/sites.h"

#include <math.h>
#include <stdlib.h>

// Of a file that is only linked to, this much is shown around each place.
enum { CONTEXT_LINES = 4 };
// The waste that gets the deepest colour.
static const double hottest_waste = 8;

typedef enum { MARK_ACCESS, MARK_KERNEL, MARK_ISSUE, MARK_SAME_CAUSE, MARK_OTHER_SIDE, MARK_LINKED } MarkKind;

// Something to show at a line.
typedef struct {
  Span span;
  uint32_t line, rank;
  MarkKind kind;
  const Site *site;
  const KernelReport *kernel;
  const Issue *issue, *cause;
  const char *remark;
} Mark;

typedef VEC(Mark) MarkList;

static void add_mark(Arena *arena, MarkList *marks, Mark mark) {
  mark.line = span_start(mark.span).line;
  mark.rank = marks->count;
  VEC_PUSH(arena, *marks, mark);
}

static void add_issue(Arena *arena, MarkList *marks, const Issue *issue, const Issue *cause) {
  add_mark(arena, marks,
           (Mark){issue->finding.span, .kind = issue == cause ? MARK_ISSUE : MARK_SAME_CAUSE, .issue = issue,
                  .cause = cause});
  for (uint32_t i = 0; i < issue->own_related; i++) {
    const Related *related = &issue->finding.related.items[i];
    bool is_side = string_starts_with(related->message, "the other ") && issue->finding.severity > SEVERITY_NOTE &&
                   span_compare(related->span, issue->finding.span) != 0;
    add_mark(arena, marks,
             (Mark){related->span, .kind = is_side ? MARK_OTHER_SIDE : MARK_LINKED, .issue = issue, .cause = issue,
                    .remark = related->message});
  }
}

static int compare_marks(const void *left, const void *right) {
  const Mark *a = left, *b = right;
  int order = strcmp(a->span.file->path, b->span.file->path);
  if (order || a->line != b->line) return order ? order : a->line < b->line ? -1 : 1;
  return a->kind != b->kind ? (a->kind < b->kind ? -1 : 1) : (a->rank > b->rank) - (a->rank < b->rank);
}

static MarkList collect_marks(Arena *arena, const Results *results) {
  MarkList marks = {0};
  SiteList sites = sites_collect(arena, results->kernels.items, results->kernels.count, (Span){0});
  VEC_EACH (site, sites) add_mark(arena, &marks, (Mark){site->access->span, .kind = MARK_ACCESS, .site = site});
  VEC_EACH (kernel, results->kernels)
    add_mark(arena, &marks, (Mark){(*kernel)->span, .kind = MARK_KERNEL, .kernel = *kernel});
  VEC_EACH (kernel, results->checked) add_mark(arena, &marks, (Mark){kernel->span, .kind = MARK_LINKED});
  VEC_EACH (issue, results->issues) {
    add_issue(arena, &marks, issue, issue);
    for (uint32_t i = 0; i < issue->other_count; i++) add_issue(arena, &marks, &issue->others[i], issue);
  }
  if (marks.count) qsort(marks.items, marks.count, sizeof *marks.items, compare_marks);
  return marks;
}

static void put_site(const Printer *printer, const Site *site) {
  Arena *arena = arena_create();
  const AccessReport *access = site->access;
  put(printer, "<div class='card'><code>", access->text);
  put(printer, "</code> ", describe_operation(arena, access));
  put(printer, "<br>", describe_pattern(arena, access, true));
  put(printer, "<br><b>", describe_cost(arena, access, site->kernel->target));
  put(printer, "</b> in ", site->kernel->instance);
  if (access->assumes.count) put_prose(printer, "<br>assumes ", string_list_join(arena, access->assumes, "; "));
  if (access->unknown) put_prose(printer, "<br>unknown: ", access->unknown);
  const Picture *picture = access_waste(access) > 1 ? picture_create(arena, access, site->kernel->target) : NULL;
  fprintf(printer->stream, "%s</div>", picture ? picture_svg(arena, picture) : "");
  arena_destroy(arena);
}

static void put_sites(const Printer *printer, MarkList marks) {
  unsigned kinds_shown = 0;
  VEC_EACH (mark, marks) {
    if (mark->kind != MARK_ACCESS) break;
    if (mark > marks.items && !sites_share_place(mark->site, mark[-1].site)) kinds_shown = 0;
    if (!(kinds_shown >> mark->site->access->kind & 1)) put_site(printer, mark->site);
    kinds_shown |= 1U << mark->site->access->kind;
  }
}

static void put_related(const Printer *printer, Span span, const char *remark) {
  fputs("<li>", printer->stream);
  put_link(printer, span);
  put_prose(printer, " ", remark);
}

static void put_issue(const Printer *printer, const Mark *mark) {
  const Issue *issue = mark->issue;
  fprintf(printer->stream, "<div class='card %s'>", severity_name(issue->finding.severity));
  put_labels(printer, &issue->finding);
  put_prose(printer, "", mark->kind == MARK_OTHER_SIDE ? mark->remark : issue->finding.message);
  fputs("<ul>", printer->stream);
  if (mark->kind != MARK_ISSUE)
    put_related(printer, mark->cause->finding.span,
                mark->kind == MARK_OTHER_SIDE ? "the finding" : "has the same cause");
  for (uint32_t i = 0; mark->kind != MARK_OTHER_SIDE && i < issue->own_related; i++)
    put_related(printer, issue->finding.related.items[i].span, issue->finding.related.items[i].message);
  for (uint32_t i = 0; mark->kind == MARK_ISSUE && i < issue->other_count; i++)
    put_related(printer, issue->others[i].finding.span, "has the same cause");
  fputs("</ul></div>\n", printer->stream);
}

static void put_kernel(const Printer *printer, const KernelReport *kernel) {
  put(printer, "<div class='card'><code>", kernel->instance);
  put(printer, "</code> ", describe_launch(printer->arena, kernel, printer->folder));
  put(printer, " · ", describe_verdict(kernel));
  fputs("</div>\n", printer->stream);
}

// A fault outweighs what the line's accesses cost.
static const char *line_class(MarkList marks, double waste) {
  const char *class = marks.items->kind != MARK_ACCESS ? "" : waste > 1.1 ? " hot" : waste > 0 ? " ideal" : " unknown";
  VEC_EACH (mark, marks) {
    if (!mark->issue || mark->kind == MARK_LINKED) continue;
    if (mark->issue->finding.severity == SEVERITY_ERROR) return " error";
    if (mark->issue->finding.severity == SEVERITY_WARNING && waste <= 1.1) class = " warning";
  }
  return class;
}

static void put_marked_line(const Printer *printer, Span line, MarkList marks) {
  double waste = 0;
  VEC_EACH (mark, marks) waste = mark->site ? fmax(waste, access_waste(mark->site->access)) : waste;
  bool opens = marks.items->kind == MARK_ACCESS;
  fprintf(printer->stream, "<div class='place' id='%s'>%s class='line%s' data-line='%u' style='--heat:%.2f'>",
          line_id(printer, line), opens ? "<details><summary" : "<div", line_class(marks, waste), marks.items->line,
          0.1 + 0.4 * log(fmin(fmax(waste, 1), hottest_waste)) / log(hottest_waste));
  put_bytes(printer, line.file->text + line.begin, line.end - line.begin);
  fputs(opens ? "</summary>" : "</div>", printer->stream);
  put_sites(printer, marks);
  if (opens) fputs("</details>", printer->stream);
  VEC_EACH (mark, marks) {
    if (mark->kernel) put_kernel(printer, mark->kernel);
    if (mark->issue && mark->kind != MARK_LINKED) put_issue(printer, mark);
  }
  fputs("</div>\n", printer->stream);
}

static void put_file(const Printer *printer, MarkList marks) {
  const SourceFile *file = marks.items->span.file;
  const Mark *next = marks.items, *end = next + marks.count;
  bool is_whole = false, was_shown = true;
  VEC_EACH (mark, marks) is_whole |= mark->kind <= MARK_KERNEL;
  put(printer, "<section class='file'><h3>", printer_path(printer, next->span));
  fputs("</h3>\n", printer->stream);
  for (uint32_t number = 1; number <= file->line_starts.count; number++) {
    MarkList here = {.items = marks.items + (next - marks.items)};
    for (; next < end && next->line <= number; next++) here.count++;
    bool is_shown = is_whole || (next < end && next->line <= number + CONTEXT_LINES) ||
                    (next > marks.items && next[-1].line + CONTEXT_LINES >= number);
    Span line = line_span(file, number);
    if (here.count) {
      put_marked_line(printer, line, here);
    } else if (is_shown || was_shown) {
      fprintf(printer->stream, "<div class='line' data-line='%s'>",
              is_shown ? arena_printf(printer->arena, "%u", number) : "…");
      put_bytes(printer, file->text + line.begin, is_shown ? line.end - line.begin : 0);
      fputs("</div>\n", printer->stream);
    }
    was_shown = is_shown;
  }
  fputs("</section>\n", printer->stream);
}

void put_sources(const Printer *printer) {
  MarkList marks = collect_marks(printer->arena, printer->results);
  for (uint32_t first = 0, end = 0; first < marks.count; first = end) {
    while (end < marks.count && span_is_in(marks.items[end].span, marks.items[first].span.file->path)) end++;
    put_file(printer, (MarkList){marks.items + first, end - first, end - first});
  }
}
