#include "server/workspace/scan.h"

#include <string.h>

enum { LONGEST_RAW_DELIMITER = 16 };

static bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

static bool is_name_byte(char byte) {
  return ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') || is_digit(byte) || byte == '_' || (byte & 0x80);
}

static const char *past(const char *at, const char *end, const char *closer, size_t length) {
  const char *found = memmem(at, (size_t)(end - at), closer, length);
  return found ? found + length : end;
}

static const char *past_string(const char *at, const char *end) {
  char quote = *at++;
  while (at < end && *at != quote && *at != '\n' && *at != '\r') {
    if (*at == '\\') at += at[1] == '\r' && at[2] == '\n' ? 2 : 1;
    at++;
  }
  return at < end ? at + (*at == quote) : end;
}

// R"tag(...)tag"
static const char *past_raw_string(const char *quote, const char *end) {
  const char *open = memchr(quote, '(', strnlen(quote, LONGEST_RAW_DELIMITER + 2));
  if (!open) return past_string(quote, end);
  size_t length = (size_t)(open - quote);
  char closer[LONGEST_RAW_DELIMITER + 2] = ")";
  memcpy(closer + 1, quote + 1, length - 1);
  closer[length] = '"';
  return past(open, end, closer, length + 1);
}

static PieceKind read_piece(const char **cursor, const char *end) {
  const char *start = *cursor, *at = start;
  if (is_name_byte(*at)) {
    bool number = is_digit(*at);
    while (is_name_byte(*at) || (number && *at == '\'')) at++;
    bool raw = *at == '"' && at[-1] == 'R' && at - start <= 3;
    *cursor = raw ? past_raw_string(at, end) : at;
    return number || raw ? PIECE_LITERAL : PIECE_NAME;
  }
  if (at[0] == '/' && (at[1] == '/' || at[1] == '*')) {
    *cursor = at[1] == '/' ? at + strcspn(at, "\r\n") : past(at + 2, end, "*/", 2);
    return PIECE_COMMENT;
  }
  bool quoted = *at == '"' || *at == '\'';
  *cursor = quoted ? past_string(at, end) : at + 1;
  return quoted ? PIECE_LITERAL : PIECE_MARK;
}

Piece scan_piece(const SourceFile *file, uint32_t offset) {
  const char *at = file->text + offset, *end = file->text + file->size;
  while (at < end && (unsigned char)*at <= ' ') at++;
  Piece piece = {PIECE_END, (uint32_t)(at - file->text), file->size};
  if (at < end) piece.kind = read_piece(&at, end);
  piece.end = (uint32_t)(at - file->text);
  return piece;
}

uint32_t scan_function_end(Span name) {
  int depth = 0;
  Piece piece = scan_piece(name.file, name.end);
  for (; piece.kind; piece = scan_piece(name.file, piece.end)) {
    const char *mark = piece.kind == PIECE_MARK ? &name.file->text[piece.begin] : "";
    depth += (*mark == '{') - (*mark == '}');
    if (depth <= 0 && (*mark == '}' || *mark == ';')) break;
  }
  return piece.end;
}
