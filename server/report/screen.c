#include "server/report/screen.h"

#include "grammar/base/text.h"
#include "server/base/utf8.h"

#include <stdarg.h>

// How much of a long line is shown on each side of the start of a mark.
enum { EXCERPT_BYTES = 120 };

const char plain[] = "0", bold[] = "1", faint[] = "2", blue[] = "34";
const char *const severity_styles[] = {
    [SEVERITY_NOTE] = "1;36", [SEVERITY_WARNING] = "1;33", [SEVERITY_ERROR] = "1;31"};

void say(const Printer *printer, const char *style, const char *format, ...) {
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

void end_line(const Printer *printer) { fputc('\n', printer->stream); }

Span visible_part(Span mark) {
  Span line = line_span(mark.file, span_start(mark).line);
  if (mark.begin > line.begin + EXCERPT_BYTES) line.begin = mark.begin - EXCERPT_BYTES / 2;
  if (line.end > mark.begin + EXCERPT_BYTES) line.end = mark.begin + EXCERPT_BYTES;
  while (line.begin < mark.begin && (line.file->text[line.begin] & 0xC0) == 0x80) line.begin++;
  return line;
}

static const char *printable_part(const Printer *printer, const SourceFile *file, uint32_t begin, uint32_t end) {
  return utf8_printable(printer->arena, file->text + begin, end > begin ? end - begin : 0);
}

void print_source_line(const Printer *printer, Span mark, int gutter) {
  Span part = visible_part(mark);
  uint32_t number = span_start(mark).line;
  Span line = line_span(mark.file, number);
  say(printer, blue, "%*u | ", gutter, number);
  say(printer, plain, "%s%s%s", part.begin > line.begin ? "…" : "",
      printable_part(printer, mark.file, part.begin, part.end), part.end < line.end ? "…" : "");
  end_line(printer);
}

void print_underline(const Printer *printer, Span mark, int gutter, const char *style, char sign) {
  Span part = visible_part(mark);
  bool cut = part.begin > line_span(mark.file, span_start(mark).line).begin;
  uint32_t indent = cut + utf8_width(printable_part(printer, mark.file, part.begin, mark.begin));
  uint32_t width =
      utf8_width(printable_part(printer, mark.file, mark.begin, mark.end < part.end ? mark.end : part.end));
  width += !width;
  say(printer, blue, "%*s | ", gutter, "");
  say(printer, style, "%*s%s", (int)indent, "", (char *)memset(arena_alloc(printer->arena, width + 1, 1), sign, width));
}

int gutter_for(Span span) { return snprintf(NULL, 0, " %u", span_start(span).line); }

void print_detail(const Printer *printer, int gutter, const char *label, const char *text) {
  say(printer, blue, "%*s = ", gutter, "");
  say(printer, plain, "%s: %s", label, text);
  end_line(printer);
}
