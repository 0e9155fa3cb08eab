// One self-contained page: the errors, the ranked causes, an index of the kernels, and then the source. It has no
// script and loads nothing.
#include "server/base/strings.h"
#include "server/check/causes.h"
#include "server/report/describe.h"
#include "server/report/html_page.h"

static const char page_head[] =
    "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>\n"
    "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<meta name='viewport' content='width=device-width, initial-scale=1'><title>lanewise report</title>\n<style>\n"
    ":root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }\n"
    "body { max-width: 72rem; margin: 1.5rem auto; padding: 0 .75rem; overflow-wrap: anywhere }\n"
    "h1 { font-size: 1.5rem; margin: 0 } h2 { font-size: 1.2rem; margin: 2rem 0 .5rem }\n"
    "nav a { margin-right: 1rem; display: inline-block } summary { cursor: pointer }\n"
    "h3 { position: sticky; top: 0; margin: 2rem 0 .3rem; padding: .4rem 0; font-size: 1rem; background: Canvas;"
    " border-bottom: 1px solid #8886 }\n"
    "ol, ul { list-style: none; margin: 0; padding: 0 } li p { margin: .2rem 0 0 } small { opacity: .75 }\n"
    "code, .line { font: 13px/1.5 ui-monospace, monospace } code { background: #8882; border-radius: 3px }\n"
    ".error, .racy { --tone: 209 36 47 } .warning, .not_analysed { --tone: 178 88 0 }\n"
    ".note, .unknown { --tone: 101 109 118 } .proved { --tone: 26 127 85 } .conditional { --tone: 9 105 218 }\n"
    ".badge { padding: 0 .45rem; border-radius: .6rem; font-size: .85rem; color: #fff; background: rgb(var(--tone));"
    " white-space: nowrap }\n"
    ".card, .finding { margin: .4rem 0; padding: .35rem .7rem; border-left: 4px solid rgb(var(--tone, 136 136 136));"
    " background: rgb(var(--tone, 136 136 136) / .1) }\n"
    ".card svg { display: block; max-width: 100%; height: auto; margin-top: .3rem }\n"
    "@media (min-width: 40rem) { .card { margin-left: 7ch } }\n"
    "#kernels li { padding: .25rem 0; border-bottom: 1px solid #8883 } meter { width: 4rem }\n"
    ".line { display: block; white-space: pre-wrap; padding-left: 7ch; text-indent: -7ch }\n"
    ".line::before { content: attr(data-line); display: inline-block; width: 5ch; margin-right: 2ch; text-indent: 0;"
    " text-align: right; color: #888 }\n"
    ".line.ideal { background: rgb(47 158 143 / .14) } .line.unknown { background: #8882 }\n"
    ".line.hot { background: rgb(232 131 58 / var(--heat)) } .line.warning { background: rgb(232 131 58 / .3) }\n"
    ".line.error { background: rgb(229 52 62 / .35) }\n"
    ".place { scroll-margin-top: 9rem } .place:target { outline: 2px solid #3b82f6 }\n"
    "</style></head><body>\n<h1>lanewise report</h1>\n";

static void put_finding(const Printer *printer, const Issue *issue) {
  const Finding *finding = &issue->finding;
  FILE *stream = printer->stream;
  fprintf(stream, "<li class='finding %s'>", severity_name(finding->severity));
  put_labels(printer, finding);
  put_link(printer, finding->span);
  if (issue->other_count)
    fprintf(stream, " <small>and %u more place%s</small>", issue->other_count, plural(issue->other_count));
  if (issue->kernel) put(printer, " <small>in</small> <code>", issue->kernel->name);
  if (issue->kernel) fputs("</code>", stream);
  if (finding->weight >= 0.005)
    fprintf(stream,
            " <meter value='%.2f' low='.1' high='.5' optimum='0' aria-label='share of the traffic wasted'></meter>",
            finding->weight);
  put_prose(printer, "<p>", finding->message);
  fputs("</p></li>\n", stream);
}

static uint32_t count_of(IssueList issues, Severity severity) {
  uint32_t count = 0;
  VEC_EACH (issue, issues) count += issue->finding.severity == severity;
  return count;
}

static const char *const headings[] = {
    [SEVERITY_NOTE] = "Notes", [SEVERITY_WARNING] = "Warnings", [SEVERITY_ERROR] = "Errors"};

static void put_findings(const Printer *printer, IssueList ranked, Severity severity) {
  uint32_t count = count_of(ranked, severity);
  if (!count) return;
  fprintf(printer->stream, "<section id='%ss'><h2>%s</h2>\n", severity_name(severity), headings[severity]);
  if (severity == SEVERITY_NOTE)
    fprintf(printer->stream, "<details><summary>Show %u note%s</summary>", count, plural(count));
  fputs("<ol>\n", printer->stream);
  VEC_EACH (issue, ranked) {
    if (issue->finding.severity == severity) put_finding(printer, issue);
  }
  fprintf(printer->stream, "</ol>%s</section>\n", severity == SEVERITY_NOTE ? "</details>" : "");
}

// The notes on what was not analysed, by the line that names their kernel.
static Map gaps_by_kernel(const Printer *printer) {
  Map gaps = {0};
  VEC_EACH (issue, printer->results->kernel_issues) {
    if (string_equal(issue->finding.rule->id, "not-analysed"))
      map_put(printer->arena, &gaps, kernel_line_key(issue->kernel ? issue->kernel->span : issue->finding.span),
              issue->finding.message);
  }
  return gaps;
}

static const char *why_not_proved(const CheckedKernel *kernel, const Map *gaps) {
  const char *why = map_get(gaps, kernel_line_key(kernel->span));
  for (uint32_t i = 0; i < kernel->count && !why; i++) why = kernel->items[i]->unknown;
  return why;
}

static void put_kernels(const Printer *printer) {
  Map gaps = gaps_by_kernel(printer);
  fputs("<section id='kernels'><h2>Kernels</h2><ol>\n", printer->stream);
  for (int status = STATUS_COUNT; status-- > 0;) {
    VEC_EACH (kernel, printer->results->checked) {
      if (kernel->status != (KernelStatus)status) continue;
      fprintf(printer->stream, "<li><span class='badge %s'>%s</span>", status_name(kernel->status),
              describe_kernel_status(kernel->status));
      put(printer, " <code>", kernel->name);
      fputs("</code> ", printer->stream);
      put_link(printer, kernel->span);
      const char *why = why_not_proved(kernel, &gaps);
      if (why) put_prose(printer, "<p><small>", why);
      fprintf(printer->stream, "%s</li>\n", why ? "</small></p>" : "");
    }
  }
  fputs("</ol></section>\n", printer->stream);
}

void print_html(const Printer *printer) {
  const Results *results = printer->results;
  FILE *stream = printer->stream;
  IssueList ranked = causes_ranked(printer->arena, results->issues);
  fputs(page_head, stream);
  put(printer, "<p id='summary'>", describe_results(printer->arena, results));
  fputs("</p>\n<nav>", stream);
  for (int severity = SEVERITY_ERROR; severity >= SEVERITY_NOTE; severity--) {
    uint32_t count = count_of(ranked, (Severity)severity);
    if (count)
      fprintf(stream, "<a href='#%ss'>%s (%u)</a> ", severity_name((Severity)severity), headings[severity], count);
  }
  fprintf(stream, "<a href='#kernels'>Kernels (%u)</a> <a href='#source'>Source</a></nav>\n", results->checked.count);
  for (int severity = SEVERITY_ERROR; severity >= SEVERITY_NOTE; severity--)
    put_findings(printer, ranked, (Severity)severity);
  put_kernels(printer);
  fputs("<h2 id='source'>Source</h2>\n<p>Red lines have an error. Green lines cost their ideal, orange lines more, and "
        "grey lines are unknown. "
        "Click one for the facts of its accesses.</p>\n",
        stream);
  put_sources(printer);
  fputs("</body></html>\n", stream);
}
