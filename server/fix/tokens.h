// tokens.h: finding one's way among tokens as they are written. Private to fix/.
#pragma once
#include "grammar/lexer/words.h"

// The first and the last are WORD_END, so every real token has neighbours.
typedef VEC(Token) TokenList;

// Tokens `first` up to `end`.
typedef struct {
  const Token *first, *end;
} TokenRange;

bool token_is(const Token *token, const char *text);
// An identifier that is no member's name.
bool token_is_free_name(const Token *token);
// The first token that starts at or after `offset`, or the last.
const Token *token_at(TokenList tokens, uint32_t offset);
// The bracket that closes this one; NULL if there is none.
const Token *token_closer(const Token *opener);
// The innermost bracket of any kind that is open at this token; NULL if there is none.
const Token *token_opener(const Token *token);
// The name before a call's parenthesis, or before the template arguments there; NULL if there is none.
const Token *token_callee(const Token *opener);
// From the token to the next `;`, or to the bracket that closes around it.
TokenRange tokens_to_end_of_statement(const Token *token);
// The statement directly inside the braces at `block` that holds the token, with its `else` branches.
TokenRange tokens_of_statement(const Token *block, const Token *token);
// The innermost `{` that is open at this token; NULL if there is none.
const Token *token_block(const Token *token);
// On one line and without comments.
const char *tokens_text(Arena *arena, TokenRange range);
