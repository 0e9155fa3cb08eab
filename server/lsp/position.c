#include "server/lsp/position.h"

#include "server/base/utf8.h"

#include <string.h>

static uint32_t next_units(Encoding encoding, const char **at) {
  const char *start = *at;
  uint32_t character = utf8_next(at);
  return encoding == ENCODING_UTF8 ? (uint32_t)(*at - start) : 1 + (character > 0xFFFF);
}

bool position_to_offset(Encoding encoding, const char *text, const cJSON *position, size_t *offset) {
  uint32_t line = 0, character = 0;
  if (!json_count_at(position, "line", &line) || !json_count_at(position, "character", &character)) return false;
  const char *at = text;
  for (; line && *at; line--) {
    at += strcspn(at, "\r\n");
    at += at[0] == '\r' && at[1] == '\n' ? 2 : at[0] != '\0';
  }
  for (uint32_t units = 0; units < character && *at && *at != '\r' && *at != '\n';) units += next_units(encoding, &at);
  *offset = (size_t)(at - text);
  return true;
}

cJSON *position_json(Encoding encoding, const SourceFile *file, uint32_t offset) {
  uint32_t line = source_position(file, offset).line - 1, units = 0;
  for (const char *at = file->text + file->line_starts.items[line]; at < file->text + offset;)
    units += next_units(encoding, &at);
  cJSON *position = cJSON_CreateObject();
  json_set_integer(position, "line", line);
  json_set_integer(position, "character", units);
  return position;
}

cJSON *range_json(Encoding encoding, Span span) {
  cJSON *range = cJSON_CreateObject();
  json_set(range, "start", position_json(encoding, span.file, span.begin));
  json_set(range, "end", position_json(encoding, span.file, span.end));
  return range;
}
