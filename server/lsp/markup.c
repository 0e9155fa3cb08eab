#include "server/lsp/markup.h"

#include "server/base/memory.h"
#include "server/base/path.h"
#include "server/base/utf8.h"

#include <ctype.h>
#include <string.h>

// Only what could start markup is escaped, since some editors show the backslashes.
static bool needs_escape(const char *start, const char *at) {
  if (*at == '_') return at == start || !isalnum((unsigned char)at[-1]) || !isalnum((unsigned char)at[1]);
  if (*at == '<' || *at == '&' || *at == '*') return at[1] != ' ' || at == start || at[-1] != ' ';
  return strchr("\\`[]~$", *at);
}

void markup_text(Markup *markup, const char *text) {
  text = utf8_printable(markup->text.arena, text, strlen(text));
  for (const char *at = text; *at; at++) {
    if (markup->markdown && needs_escape(text, at)) text_add(&markup->text, "\\");
    text_append(&markup->text, at, 1);
  }
}

void markup_prose(Markup *markup, const char *text) {
  char *rest = arena_strdup(markup->text.arena, text);
  for (bool quoted = false; rest; quoted = !quoted) {
    const char *part = strsep(&rest, markup->markdown ? "`" : "");
    (quoted && *part ? markup_code : markup_text)(markup, part);
  }
}

void markup_bold(Markup *markup, const char *text) {
  if (markup->markdown) text_add(&markup->text, "**");
  markup_text(markup, text);
  if (markup->markdown) text_add(&markup->text, "**");
}

void markup_code(Markup *markup, const char *text) {
  Text fence = {.arena = markup->text.arena};
  text_add(&fence, "`");
  while (strstr(text, fence.bytes)) text_add(&fence, "`");
  const char *printable = utf8_printable(fence.arena, text, strlen(text)), *gap = fence.length > 1 ? " " : "";
  if (markup->markdown)
    text_printf(&markup->text, "%s%s%s%s%s", fence.bytes, gap, printable, gap, fence.bytes);
  else
    text_add(&markup->text, printable);
}

void markup_line(Markup *markup) { text_add(&markup->text, markup->markdown ? "  \n" : "\n"); }
void markup_paragraph(Markup *markup) { text_add(&markup->text, "\n\n"); }

void markup_command(Markup *markup, const char *label, const char *command, cJSON *argument) {
  char *text = must_have(cJSON_PrintUnformatted(argument));
  // VS Code decodes a link once as a URI, and its query once more.
  const char *query = path_escape(markup->text.arena, path_escape(markup->text.arena, text));
  text_printf(&markup->text, "[%s](command:%s?%s)", label, command, query);
  cJSON_free(text);
  cJSON_Delete(argument);
}

void markup_block(Markup *markup, const char *lines) {
  text_printf(&markup->text, markup->markdown ? "\n```text\n%s\n```\n" : "\n%s\n", lines);
}

void markup_image(Markup *markup, const char *description, const char *svg) {
  text_printf(&markup->text, "\n\n![%s](data:image/svg+xml,%s)\n\n", description, path_escape(markup->text.arena, svg));
}

cJSON *markup_json(const Markup *markup) {
  cJSON *content = cJSON_CreateObject();
  json_set_string(content, "kind", markup->markdown ? "markdown" : "plaintext");
  json_set_string(content, "value", text_string(&markup->text));
  return content;
}
