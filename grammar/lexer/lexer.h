// lexer.h: preprocessing tokens, read one at a time straight from a file's text.
// Bad input: a literal that is not closed leaves its quote as punctuation, and a stray byte is WORD_POISON.
#pragma once
#include "grammar/lexer/symbols.h"

typedef struct {
  Symbols *symbols;
  const SourceFile *file;
  const char *text; // the file's, or another of its length
  uint32_t offset, end;
  bool at_line_start;
  bool in_directive; // the end of the line ends the input
} Lexer;

// Starts after any byte-order mark.
Lexer lexer_open(Symbols *symbols, const SourceFile *file);
// WORD_END at the end, any number of times.
Token lexer_next(Lexer *lexer);
// The next byte that is no white space or comment; 0 at the end.
char lexer_peek(Lexer *lexer);
// Moves to the end of the logical line, and leaves any directive.
void lexer_skip_line(Lexer *lexer);
// Moves past the `#` of the next directive, and enters it. False at the end.
bool lexer_skip_to_directive(Lexer *lexer);

// Growable, and on the heap: a unit's tokens are too many to leave the outgrown copies in an arena.
typedef struct {
  Token *items;
  uint32_t count, capacity;
} TokenBuffer;

void token_buffer_grow(TokenBuffer *buffer);
void token_buffer_release(TokenBuffer *buffer);
static inline void token_buffer_push(TokenBuffer *buffer, Token token) {
  if (buffer->count == buffer->capacity) token_buffer_grow(buffer);
  buffer->items[buffer->count++] = token;
}
