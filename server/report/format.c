#include "server/report/format.h"

#include "grammar/base/text.h"
#include "server/base/path.h"
#include "server/report/describe.h"

static const Format formats[] = {
    {"text", print_text, .shows_facts = true, .for_terminal = true},
    {"concise", print_concise, .for_terminal = true},
    {"json", print_json, .shows_facts = true},
    {"sarif", print_sarif, .shows_facts = false},
    {"github", print_github, .for_terminal = true},
    {"gitlab", print_gitlab, .shows_facts = false},
    {"html", print_html, .shows_facts = true, .needs_facts = true},
};

const Format *format_at(uint32_t index) { return index < COUNT_OF(formats) ? &formats[index] : NULL; }

const char *printer_path(const Printer *printer, Span span) {
  return path_relative(printer->arena, printer->folder, span.file->path);
}

const char *printer_full_message(const Printer *printer, const Finding *finding) {
  Text text = {.arena = printer->arena};
  text_add(&text, finding->message);
  VEC_EACH (related, finding->related) {
    text_printf(&text, "\n%s: %s", describe_place(printer->arena, related->span, printer->folder), related->message);
  }
  return text.bytes;
}
