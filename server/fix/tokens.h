// tokens.h: a file's tokens as they are written, so that a fix also sees the code that an #if leaves out.
#pragma once
#include "grammar/lexer/words.h"

// The first and the last are WORD_END, so every real token has neighbours.
typedef VEC(Token) TokenList;

// Tokens `first` up to `end`.
typedef struct {
  const Token *first, *end;
} TokenRange;

typedef struct {
  const char *name;
  TokenList parameters, body;
} MacroDefinition;

typedef VEC(MacroDefinition) MacroList;

TokenList tokens_read(Arena *arena, const SourceFile *file);
void macros_read(Arena *arena, const SourceFile *file, MacroList *macros);

bool token_is(const Token *token, const char *text);
// The first token that starts at or after `offset`, or the last.
const Token *token_at(TokenList tokens, uint32_t offset);
// The bracket that closes this one; NULL if there is none.
const Token *token_closer(const Token *opener);
// The innermost brace that is open at this token; NULL if there is none.
const Token *token_enclosing_brace(const Token *token);
// On one line and without comments.
const char *tokens_text(Arena *arena, TokenRange range);
// Whether the expression can be evaluated twice at no cost in memory traffic and with no change in meaning.
bool tokens_are_pure(TokenRange range, MacroList macros);
