// GitHub's workflow annotations and GitLab's code quality report.
#include "server/base/json.h"
#include "server/base/utf8.h"
#include "server/check/baseline.h"
#include "server/check/causes.h"
#include "server/report/format.h"

#include <inttypes.h>
#include <string.h>

static void print_escaped(const Printer *printer, const char *text, const char *reserved) {
  for (text = utf8_repair(printer->arena, text); *text; text++) {
    if (strchr(reserved, *text))
      fprintf(printer->stream, "%%%02X", *text);
    else
      fputc((unsigned char)*text < ' ' ? ' ' : *text, printer->stream);
  }
}

void print_github(const Printer *printer) {
  static const char *const commands[] = {
      [SEVERITY_NOTE] = "notice", [SEVERITY_WARNING] = "warning", [SEVERITY_ERROR] = "error"};
  // GitHub shows only the first ten of each level.
  IssueList ranked = causes_ranked(printer->arena, printer->results->issues);
  VEC_EACH (issue, ranked) {
    const Finding *finding = &issue->finding;
    Span span = finding->span;
    Position start = character_position(span.file, span.begin), end = character_position(span.file, span.end);
    fprintf(printer->stream, "::%s file=", commands[finding->severity]);
    print_escaped(printer, printer_path(printer, span), "%\r\n:,");
    fprintf(printer->stream, ",line=%u,endLine=%u", start.line, end.line);
    // GitHub refuses columns on an annotation of several lines.
    if (start.line == end.line) fprintf(printer->stream, ",col=%u,endColumn=%u", start.column, end.column);
    fprintf(printer->stream, ",title=lanewise (%s)::", finding->rule->id);
    print_escaped(printer, printer_full_message(printer, finding), "%\r\n");
    fputc('\n', printer->stream);
  }
}

void print_gitlab(const Printer *printer) {
  static const char *const levels[] = {
      [SEVERITY_NOTE] = "info", [SEVERITY_WARNING] = "minor", [SEVERITY_ERROR] = "critical"};
  const uint64_t *fingerprints = issue_fingerprints(printer->arena, printer->results, printer->folder);
  cJSON *report = cJSON_CreateArray();
  VEC_EACH (issue, printer->results->issues) {
    const Finding *finding = &issue->finding;
    cJSON *entry = json_push_object(report);
    json_set_string(entry, "check_name", finding->rule->id);
    json_set_string(entry, "description", printer_full_message(printer, finding));
    json_set_string(entry, "severity", levels[finding->severity]);
    json_set_string(entry, "fingerprint", arena_printf(printer->arena, "%016" PRIx64, *fingerprints++));
    cJSON *location = json_set_object(entry, "location");
    json_set_string(location, "path", printer_path(printer, finding->span));
    json_set_integer(json_set_object(location, "lines"), "begin", span_start(finding->span).line);
  }
  json_write(printer->stream, report);
  fputc('\n', printer->stream);
}
