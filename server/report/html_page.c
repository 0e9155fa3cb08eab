#include "server/report/html_page.h"

#include "server/base/utf8.h"
#include "server/report/describe.h"

#include <inttypes.h>

void put_bytes(const Printer *printer, const char *text, size_t length) {
  Arena *scratch = arena_create();
  for (const char *at = utf8_printable(scratch, text, length); *at; at++) {
    if (strchr("<>&'\"", *at))
      fprintf(printer->stream, "&#%d;", *at);
    else
      fputc(*at, printer->stream);
  }
  arena_destroy(scratch);
}

void put(const Printer *printer, const char *markup, const char *text) {
  fputs(markup, printer->stream);
  put_bytes(printer, text, strlen(text));
}

void put_prose(const Printer *printer, const char *markup, const char *text) {
  fputs(markup, printer->stream);
  for (const char *open = NULL, *close = NULL; (open = strchr(text, '`')) && (close = strchr(open + 1, '`'));
       text = close + 1) {
    put_bytes(printer, text, (size_t)(open - text));
    fputs("<code>", printer->stream);
    put_bytes(printer, open + 1, (size_t)(close - open - 1));
    fputs("</code>", printer->stream);
  }
  put(printer, "", text);
}

const char *line_id(const Printer *printer, Span span) {
  return arena_printf(printer->arena, "f%" PRIx64 "-%u", hash_string(0, printer_path(printer, span)) >> 16,
                      span_start(span).line);
}

void put_link(const Printer *printer, Span span) {
  fprintf(printer->stream, "<a href='#%s'>", line_id(printer, span));
  put(printer, "", describe_place(printer->arena, span, printer->folder));
  fputs("</a>", printer->stream);
}

void put_labels(const Printer *printer, const Finding *finding) {
  const char *severity = severity_name(finding->severity);
  fprintf(printer->stream, "<span class='badge %s'>%s</span> <b>%s</b> ", severity, severity, finding->rule->id);
}
