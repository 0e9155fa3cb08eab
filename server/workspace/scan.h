// scan.h: a quick walk over C-family text that tells comments and strings from code. It expands nothing.
// Bad input: an unclosed comment runs to the end of the text, and an unclosed string to the end of its line.
#pragma once
#include "grammar/source.h"

typedef enum { PIECE_END, PIECE_NAME, PIECE_COMMENT, PIECE_LITERAL, PIECE_MARK } PieceKind;

// A mark is one byte of punctuation.
typedef struct {
  PieceKind kind;
  uint32_t begin, end;
} Piece;

// The first piece at or after `offset`, which must not be inside one.
Piece scan_piece(const SourceFile *file, uint32_t offset);
// The offset after the body, or the semicolon, of the function with this name.
uint32_t scan_function_end(Span name);
