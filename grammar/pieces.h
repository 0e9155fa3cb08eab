// pieces.h: a quick walk over source text that tells comments and strings from code. It expands nothing.
// Bad input: an unclosed comment runs to the end of the text. So does a string that may span lines; any other runs to
//            the end of its line.
#pragma once
#include "grammar/source.h"

typedef enum { PIECE_END, PIECE_NAME, PIECE_COMMENT, PIECE_LITERAL, PIECE_MARK } PieceKind;

// A mark is one byte of punctuation.
typedef struct {
  PieceKind kind;
  uint32_t begin, end;
} Piece;

// The first piece at or after `offset`, which must not be inside one. It follows the file's dialect.
Piece scan_piece(const SourceFile *file, uint32_t offset);
bool piece_is(const SourceFile *file, Piece piece, const char *text);
// The bytes of white space before the piece on its line, or -1 if something else precedes it there.
int piece_indentation(const SourceFile *file, Piece piece);
