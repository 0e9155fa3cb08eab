// One self-contained page: the source, a heat map of waste, and each access's facts. It has no script and loads
// nothing.
#include "server/base/strings.h"
#include "server/base/utf8.h"
#include "server/report/describe.h"
#include "server/report/format.h"
#include "server/report/picture.h"
#include "server/report/sites.h"

#include <math.h>

// The waste that gets the deepest colour.
static const double hottest_waste = 8;

static const char page_head[] =
    "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>\n"
    "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<meta name='viewport' content='width=device-width, initial-scale=1'><title>lanewise report</title>\n<style>\n"
    ":root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }\n"
    "body { max-width: 72rem; margin: 2rem auto; padding: 0 1rem }\n"
    "h2 { font-size: 1.1rem; margin-top: 2.5rem; border-bottom: 1px solid #8885 }\n"
    "td, th { text-align: left; vertical-align: top; padding: .1rem 1rem .1rem 0 }\n"
    "code, .line { font: 13px/1.5 ui-monospace, monospace }\n"
    ".line { display: block; white-space: pre-wrap; overflow-wrap: anywhere; padding-left: 7ch; text-indent: -7ch }\n"
    ".line::before { content: attr(data-line); display: inline-block; width: 5ch; margin-right: 2ch; text-indent: 0;"
    " text-align: right; color: #888 }\n"
    "summary.line { cursor: pointer; background: rgb(47 158 143 / .14) }\n"
    "summary.unknown { background: #8882 } summary.hot { background: rgb(232 131 58 / var(--heat)) }\n"
    ".card { margin: .3rem 0 .3rem 7ch; padding: .3rem .7rem; border-left: 3px solid #888; background: #8881;"
    " white-space: pre-line }\n"
    ".card svg { display: block; margin-top: .3rem } .card.error { border-color: #e5484d }\n"
    ".card.warning { border-color: #e8833a } :target { outline: 2px solid #3b82f6 }\n"
    "</style></head><body>\n<h1>lanewise report</h1>\n";

typedef struct {
  const Printer *printer;
  FILE *stream;
  SiteList sites;
  uint32_t next_site, next_issue, next_kernel;
} Page;

static void put_text(const Page *page, const char *text, size_t length) {
  Arena *scratch = arena_create();
  for (const char *at = utf8_printable(scratch, text, length); *at; at++) {
    if (strchr("<>&'\"", *at))
      fprintf(page->stream, "&#%d;", *at);
    else
      fputc(*at, page->stream);
  }
  arena_destroy(scratch);
}

// Our markup, then the user's text.
static void put(const Page *page, const char *markup, const char *text) {
  fputs(markup, page->stream);
  put_text(page, text, strlen(text));
}

static void put_findings_table(const Page *page) {
  const Printer *printer = page->printer;
  const Results *results = printer->results;
  if (!results->issues.count) return;
  fputs("<table id='findings'><tr><th>Place<th>Severity<th>Rule<th>Finding\n", page->stream);
  for (uint32_t i = 0; i < results->issues.count; i++) {
    const Finding *finding = &results->issues.items[i].finding;
    fprintf(page->stream, "<tr><td><a href='#finding-%u'>", i);
    put(page, "", describe_place(printer->arena, finding->span, printer->folder));
    put(page, "</a><td>", severity_name(finding->severity));
    put(page, "<td>", finding->rule->id);
    put(page, "<td>", finding->message);
    fputc('\n', page->stream);
  }
  fputs("</table>\n", page->stream);
}

static void put_site(const Page *page, const Site *site) {
  Arena *arena = arena_create();
  const AccessReport *access = site->access;
  put(page, "<div class='card'><code>", access->text);
  put(page, "</code> ", describe_operation(arena, access));
  put(page, "\n", describe_pattern(arena, access, true));
  put(page, "\n<b>", describe_cost(arena, access, site->kernel->target));
  put(page, "</b> in ", site->kernel->instance);
  if (access->assumes.count) put(page, "\nassumes ", string_list_join(arena, access->assumes, "; "));
  if (access->unknown) put(page, "\nunknown: ", access->unknown);
  const Picture *picture = access_waste(access) > 1 ? picture_create(arena, access, site->kernel->target) : NULL;
  fprintf(page->stream, "%s</div>", picture ? picture_svg(arena, picture) : "");
  arena_destroy(arena);
}

static bool is_on(Span span, Span line) {
  return span_is_in(span, line.file->path) && span_start(span).line <= span_start(line).line;
}

static void put_line_with_accesses(Page *page, Span line, uint32_t number) {
  const Site *first = &page->sites.items[page->next_site], *end = first;
  double waste = 0;
  for (; end < page->sites.items + page->sites.count && is_on(end->access->span, line); end++, page->next_site++)
    waste = fmax(waste, access_waste(end->access));
  const char *heat = waste > 1.1 ? " hot" : waste > 0 ? "" : " unknown";
  fprintf(page->stream, "<details><summary class='line%s' data-line='%u' style='--heat:%.2f'>", heat, number,
          0.1 + 0.4 * log(fmin(fmax(waste, 1), hottest_waste)) / log(hottest_waste));
  put_text(page, line.file->text + line.begin, line.end - line.begin);
  fputs("</summary>", page->stream);
  unsigned kinds_shown = 0;
  for (const Site *site = first; site < end; site++) {
    if (site > first && !sites_share_place(site, site - 1)) kinds_shown = 0;
    if (!(kinds_shown >> site->access->kind & 1)) put_site(page, site);
    kinds_shown |= 1U << site->access->kind;
  }
  fputs("</details>\n", page->stream);
}

static void put_remarks(Page *page, Span line) {
  const Printer *printer = page->printer;
  const Results *results = printer->results;
  for (; page->next_kernel < results->kernels.count && is_on(results->kernels.items[page->next_kernel]->span, line);
       page->next_kernel++) {
    const KernelReport *kernel = results->kernels.items[page->next_kernel];
    put(page, "<div class='card'><code>", kernel->instance);
    put(page, "</code> ", describe_launch(printer->arena, kernel, printer->folder));
    put(page, " · ", describe_verdict(kernel));
    fputs("</div>\n", page->stream);
  }
  for (; page->next_issue < results->issues.count && is_on(results->issues.items[page->next_issue].finding.span, line);
       page->next_issue++) {
    const Finding *finding = &results->issues.items[page->next_issue].finding;
    fprintf(page->stream, "<div class='card %s' id='finding-%u'><b>%s</b>", severity_name(finding->severity),
            page->next_issue, finding->rule->id);
    for (char *rest = arena_strdup(printer->arena, printer_full_message(printer, finding)); rest;)
      put(page, "\n", strsep(&rest, "\n"));
    fputs("</div>\n", page->stream);
  }
}

static void put_file(Page *page, const SourceFile *file) {
  put(page, "<h2>", printer_path(page->printer, (Span){file, 0, 0}));
  fputs("</h2>\n", page->stream);
  for (uint32_t number = 1; number <= file->line_starts.count; number++) {
    Span line = line_span(file, number);
    if (page->next_site < page->sites.count && is_on(page->sites.items[page->next_site].access->span, line)) {
      put_line_with_accesses(page, line, number);
    } else {
      fprintf(page->stream, "<div class='line' data-line='%u'>", number);
      put_text(page, file->text + line.begin, line.end - line.begin);
      fputs("</div>\n", page->stream);
    }
    put_remarks(page, line);
  }
}

// Sites, kernels and issues are each sorted by place, so the next file is the least of their three heads.
static const SourceFile *next_file(const Page *page) {
  const Results *results = page->printer->results;
  Span heads[3] = {0}, least = {0};
  if (page->next_site < page->sites.count) heads[0] = page->sites.items[page->next_site].access->span;
  if (page->next_kernel < results->kernels.count) heads[1] = results->kernels.items[page->next_kernel]->span;
  if (page->next_issue < results->issues.count) heads[2] = results->issues.items[page->next_issue].finding.span;
  for (size_t i = 0; i < COUNT_OF(heads); i++) {
    if (span_compare(heads[i], least) < 0) least = heads[i];
  }
  return least.file;
}

void print_html(const Printer *printer) {
  const Results *results = printer->results;
  Page page = {.printer = printer, .stream = printer->stream};
  page.sites = sites_collect(printer->arena, results->kernels.items, results->kernels.count, (Span){0});
  fputs(page_head, page.stream);
  put(&page, "<p id='summary'>", describe_results(printer->arena, results));
  fputs("</p>\n<p>Green lines cost their ideal, orange lines more, and grey lines are unknown. "
        "Click one for the facts of its accesses.</p>\n",
        page.stream);
  put_findings_table(&page);
  for (const SourceFile *file = NULL; (file = next_file(&page));) put_file(&page, file);
  fputs("</body></html>\n", page.stream);
}
