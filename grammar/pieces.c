#include "grammar/pieces.h"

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

// A string that may span lines, from inside its opening quote.
static const char *past_long_string(const char *at, const char *end, const char *closer, size_t length) {
  while (at < end && strncmp(at, closer, length) != 0) at += *at == '\\' ? 2 : 1;
  return at < end ? at + length : end;
}

// PIECE_END if neither a comment nor a string starts at the cursor.
static PieceKind read_python_text(const char **cursor, const char *end) {
  const char *at = *cursor;
  if (*at == '#') {
    *cursor = at + strcspn(at, "\r\n");
    return PIECE_COMMENT;
  }
  if (*at != '"' && *at != '\'') return PIECE_END;
  *cursor = at[1] == *at && at[2] == *at ? past_long_string(at + 3, end, at, 3) : past_string(at, end);
  return PIECE_LITERAL;
}

static const char *past_nested_comment(const char *at, const char *end) {
  for (int depth = 0; at < end; at++) {
    int step = (at[0] == '/' && at[1] == '*') - (at[0] == '*' && at[1] == '/');
    at += step != 0;
    if (!(depth += step)) return at + 1;
  }
  return end;
}

// r#"..."#; NULL if this is something else.
static const char *past_rust_raw_string(const char *at, const char *end) {
  at += *at == 'b' || *at == 'c';
  if (*at++ != 'r') return NULL;
  size_t hashes = strspn(at, "#");
  if (at[hashes] != '"') return NULL;
  for (at += hashes + 1; at < end; at++) {
    if (*at == '"' && strspn(at + 1, "#") >= hashes) return at + 1 + hashes;
  }
  return end;
}

// A lifetime has no closing quote.
static bool starts_rust_character(const char *quote) {
  return quote[1] == '\\' || (quote[1] & 0x80) || (quote[1] && quote[2] == '\'');
}

static PieceKind read_rust_text(const char **cursor, const char *end) {
  const char *at = *cursor, *after = past_rust_raw_string(at, end);
  if (at[0] == '/' && (at[1] == '/' || at[1] == '*')) {
    *cursor = at[1] == '/' ? at + strcspn(at, "\r\n") : past_nested_comment(at, end);
    return PIECE_COMMENT;
  }
  if (*at == '"') after = past_long_string(at + 1, end, at, 1);
  if (*at == '\'' && starts_rust_character(at)) after = past_string(at, end);
  if (after) *cursor = after;
  return after ? PIECE_LITERAL : PIECE_END;
}

static PieceKind read_python_or_rust_piece(Dialect dialect, const char **cursor, const char *end) {
  PieceKind kind = (dialect == DIALECT_PYTHON ? read_python_text : read_rust_text)(cursor, end);
  if (kind) return kind;
  char first = *(*cursor)++;
  if (!is_name_byte(first)) return PIECE_MARK;
  while (is_name_byte(**cursor)) ++*cursor;
  return is_digit(first) ? PIECE_LITERAL : PIECE_NAME;
}

static PieceKind read_c_piece(const char **cursor, const char *end) {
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
  if (at < end)
    piece.kind =
        file->dialect == DIALECT_C ? read_c_piece(&at, end) : read_python_or_rust_piece(file->dialect, &at, end);
  piece.end = (uint32_t)(at - file->text);
  return piece;
}

bool piece_is(const SourceFile *file, Piece piece, const char *text) {
  size_t length = piece.end - piece.begin;
  return file->text[piece.begin] == *text && strncmp(file->text + piece.begin, text, length) == 0 && !text[length];
}

int piece_indentation(const SourceFile *file, Piece piece) {
  uint32_t first = file->line_starts.items[0], at = piece.begin;
  while (at > first && (file->text[at - 1] == ' ' || file->text[at - 1] == '\t')) at--;
  return at <= first || file->text[at - 1] == '\n' || file->text[at - 1] == '\r' ? (int)(piece.begin - at) : -1;
}
