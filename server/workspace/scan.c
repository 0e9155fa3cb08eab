#include "server/workspace/scan.h"

#include <string.h>

enum { MAX_HEAD_PIECES = 1000 };

static bool is_mark(const SourceFile *file, Piece piece, const char *marks) {
  return piece.kind == PIECE_MARK && strchr(marks, file->text[piece.begin]);
}

static int bracket_step(const SourceFile *file, Piece piece) {
  return is_mark(file, piece, "([{") - is_mark(file, piece, ")]}");
}

static uint32_t indented_block_end(Span name) {
  const SourceFile *file = name.file;
  Piece last = scan_piece(file, file->line_starts.items[span_start(name).line - 1]);
  int own = piece_indentation(file, last), depth = 0;
  for (Piece piece = scan_piece(file, last.end); piece.kind; piece = scan_piece(file, piece.end)) {
    int indentation = piece_indentation(file, piece);
    if (indentation >= 0 && indentation <= own && depth <= 0) {
      if (piece.kind == PIECE_COMMENT) continue;
      if (!is_mark(file, last, "\\")) break;
    }
    depth += bracket_step(file, piece);
    last = piece;
  }
  return last.end;
}

uint32_t scan_function_end(Span name) {
  const SourceFile *file = name.file;
  if (file->dialect == DIALECT_PYTHON) return indented_block_end(name);
  int braces = 0, squares = 0;
  Piece piece = scan_piece(file, name.end);
  for (; piece.kind; piece = scan_piece(file, piece.end)) {
    braces += is_mark(file, piece, "{") - is_mark(file, piece, "}");
    squares += is_mark(file, piece, "[") - is_mark(file, piece, "]");
    if (braces <= 0 && is_mark(file, piece, squares > 0 ? "}" : "};")) break;
  }
  return piece.end;
}

// A logical line, or a whole function with its decorators, since each of its loops is a kernel.
static uint32_t logical_line_end(const SourceFile *file, uint32_t offset) {
  Piece last = {.begin = offset}, piece = scan_piece(file, offset);
  bool continues = true;
  for (int i = 0, depth = 0; i < MAX_HEAD_PIECES && piece.kind; i++, piece = scan_piece(file, piece.end)) {
    if (piece.kind == PIECE_COMMENT) continue;
    if (depth <= 0 && piece_indentation(file, piece) >= 0 && !is_mark(file, last, "\\")) {
      if (!continues) break;
      if (piece_is(file, piece, "def")) return indented_block_end((Span){file, piece.begin, piece.end}) - 1;
      continues = is_mark(file, piece, "@");
    }
    depth += bracket_step(file, piece);
    last = piece;
  }
  return last.begin;
}

uint32_t scan_head_end(const SourceFile *file, uint32_t offset) {
  if (file->dialect == DIALECT_PYTHON) return logical_line_end(file, offset);
  Piece piece = scan_piece(file, offset);
  for (int i = 0; i < MAX_HEAD_PIECES && piece.kind && !is_mark(file, piece, ";{}"); i++)
    piece = scan_piece(file, piece.end);
  return piece.begin;
}
