#include "grammar/embedded.h"

#include <string.h>

static bool holds(const char *begin, const char *end, const char *text) {
  return memmem(begin, (size_t)(end - begin), text, strlen(text));
}

static bool starts_kernel(const char *begin, const char *end) {
  return holds(begin, end, "__kernel") || holds(begin, end, "kernel void");
}

bool literal_may_embed(const SourceFile *file, Piece literal) {
  return literal.end - literal.begin > strlen("__kernel") &&
         starts_kernel(file->text + literal.begin, file->text + literal.end);
}

static bool is_string(const SourceFile *file, Piece piece) {
  return piece.kind == PIECE_LITERAL && piece.end - piece.begin >= 2 && file->text[piece.begin] != '\'' &&
         file->text[piece.end - 1] == '"';
}

static void copy_contents(const SourceFile *file, Piece literal, char *code) {
  const char *text = file->text, *quote = strchr(text + literal.begin, '"');
  uint32_t begin = (uint32_t)(quote + 1 - text), end = literal.end - 1;
  if (text[literal.begin] != '"') {
    uint32_t fence = (uint32_t)strcspn(quote + 1, "(\"") + 1;
    if (begin + 2 * fence <= end) memcpy(code + begin + fence, text + begin + fence, end - begin - 2 * fence);
    return;
  }
  for (uint32_t at = begin; at < end; at++) {
    bool escaped = text[at] == '\\';
    at += escaped;
    if (!escaped || strchr("\\\"'", text[at]))
      code[at] = text[at];
    else if (text[at] == 'n')
      code[at - (at > begin + 1 && code[at - 2] == '\\')] = '\n';
    else if (text[at] == '\r')
      at++;
  }
}

const char *embedded_code(Arena *arena, const SourceFile *file) {
  char *code = NULL;
  for (Piece piece = scan_piece(file, 0), next; piece.kind; piece = next) {
    next = scan_piece(file, piece.end);
    if (piece_is(file, piece, "__kernel") || (piece_is(file, piece, "kernel") && piece_is(file, next, "void")))
      return NULL;
    if (!is_string(file, piece)) continue;
    while (is_string(file, next) || next.kind == PIECE_COMMENT ||
           (next.kind == PIECE_MARK && file->text[next.begin] == '\\'))
      next = scan_piece(file, next.end);
    const char *begin = file->text + piece.begin, *end = file->text + next.begin;
    // Metal's kernels start with the same words.
    if (!starts_kernel(begin, end) || !(holds(begin, end, "get_global_id") || holds(begin, end, "get_local_id")))
      continue;
    if (!code) code = memset(arena_string(arena, file->text, file->size), ' ', file->size);
    code[piece.begin] = '\n';
    for (; piece.begin < next.begin; piece = scan_piece(file, piece.end)) {
      if (is_string(file, piece)) copy_contents(file, piece, code);
    }
  }
  return code;
}
