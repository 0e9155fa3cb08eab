#include "server/base/utf8.h"

#include "grammar/base/text.h"

#include <wchar.h>

enum { REPLACEMENT = 0xFFFD };
static const char replacement[] = "\xEF\xBF\xBD";

uint32_t utf8_next(const char **text) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  const unsigned char *bytes = (const unsigned char *)(*text)++;
  if (bytes[0] < 0x80) return bytes[0];
  if (bytes[0] < 0xC0 || bytes[0] > 0xF4) return REPLACEMENT;
  int length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
  uint32_t character = bytes[0] & 0x7FU >> length;
  for (int i = 1; i < length; i++) {
    if ((bytes[i] & 0xC0) != 0x80) return REPLACEMENT;
    character = character << 6 | (bytes[i] & 0x3FU);
  }
  if (character < least[length] || character > 0x10FFFF || (character >= 0xD800 && character < 0xE000))
    return REPLACEMENT;
  *text += length - 1;
  return character;
}

const char *utf8_repair(Arena *arena, const char *text) {
  Text repaired = {.arena = arena};
  const char *copied = text;
  for (const char *at = text; *at;) {
    const char *start = at;
    if (utf8_next(&at) != REPLACEMENT) continue;
    text_append(&repaired, copied, (size_t)(start - copied));
    text_add(&repaired, replacement);
    copied = at;
  }
  if (copied == text) return text;
  text_add(&repaired, copied);
  return repaired.bytes;
}

static bool is_control(uint32_t character) {
  bool reorders = (character >= 0x202A && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
  return character < ' ' || (character >= 0x7F && character < 0xA0) || reorders;
}

const char *utf8_printable(Arena *arena, const char *text, size_t length) {
  Text printable = {.arena = arena};
  for (const char *at = text; at < text + length;) {
    const char *start = at;
    uint32_t character = utf8_next(&at);
    if (character == '\t')
      text_add(&printable, "    ");
    else if (character == REPLACEMENT || is_control(character))
      text_add(&printable, replacement);
    else
      text_append(&printable, start, (size_t)(at - start));
  }
  return text_string(&printable);
}

uint32_t utf8_width(const char *text) {
  uint32_t width = 0;
  while (*text) {
    int columns = wcwidth((int32_t)utf8_next(&text));
    width += columns < 0 ? 1 : (uint32_t)columns;
  }
  return width;
}

Position character_position(const SourceFile *file, uint32_t offset) {
  Position position = {source_position(file, offset).line, 1};
  const char *at = file->text + file->line_starts.items[position.line - 1];
  for (; at < file->text + offset; position.column++) utf8_next(&at);
  return position;
}

Span line_span(const SourceFile *file, uint32_t line) {
  Span span = {file, file->line_starts.items[line - 1], file->size};
  if (line < file->line_starts.count) span.end = file->line_starts.items[line];
  while (span.end > span.begin && (file->text[span.end - 1] == '\n' || file->text[span.end - 1] == '\r')) span.end--;
  return span;
}
