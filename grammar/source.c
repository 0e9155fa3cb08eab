#include "grammar/source.h"

#include "grammar/base/map.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

Dialect dialect_of(const char *path) {
  const char *suffix = strrchr(path, '.');
  if (suffix && strcasecmp(suffix, ".py") == 0) return DIALECT_PYTHON;
  return suffix && strcasecmp(suffix, ".rs") == 0 ? DIALECT_RUST : DIALECT_C;
}

SourceFile *source_create(Arena *arena, const char *path, const char *text, uint32_t size) {
  SourceFile *file = ARENA_NEW(arena, SourceFile);
  *file = (SourceFile){
      .path = path, .text = text, .size = size, .hash = hash_bytes(0, text, size), .dialect = dialect_of(path)};
  VEC_PUSH(arena, file->line_starts, strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
  for (uint32_t i = 0; i < size; i++) {
    if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n')) VEC_PUSH(arena, file->line_starts, i + 1);
  }
  return file;
}

Position source_position(const SourceFile *file, uint32_t offset) {
  uint32_t low = 0, high = file->line_starts.count;
  while (high - low > 1) {
    uint32_t middle = low + (high - low) / 2;
    *(file->line_starts.items[middle] <= offset ? &low : &high) = middle;
  }
  uint32_t start = file->line_starts.items[low];
  return (Position){low + 1, offset < start ? 1 : offset - start + 1};
}

const char *span_text(Arena *arena, Span span) {
  if (!span.file || span.end < span.begin) return "";
  char *text = arena_alloc(arena, span.end - span.begin + 1, 1);
  size_t length = 0;
  for (uint32_t i = span.begin; i < span.end; i++) {
    char byte = span.file->text[i];
    if (!isspace((unsigned char)byte))
      text[length++] = byte;
    else if (length && text[length - 1] != ' ')
      text[length++] = ' ';
  }
  return text;
}
