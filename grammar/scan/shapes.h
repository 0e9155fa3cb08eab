// shapes.h: questions about a run of tokens that need no parse. Every run ends with a WORD_END, so the token after
// any other may be read. An `end` is the index past the last token of a shape.
#pragma once
#include "grammar/lexer/symbols.h"

// How far a tentative match reads, so that no input makes a scan quadratic.
enum { SHAPE_LOOKAHEAD = 1024 };

Token shape_end_token(Symbols *symbols);
// A copy in the symbols' arena, with its WORD_END.
Token *tokens_copy(Symbols *symbols, const Token *tokens, uint32_t count);

// The word `distance` tokens before `at`; WORD_END before the start.
static inline uint32_t word_before(const Token *tokens, uint32_t at, uint32_t distance) {
  return at >= distance ? tokens[at - distance].word : WORD_END;
}
static inline bool identifier_before(const Token *tokens, uint32_t at, uint32_t distance) {
  return at >= distance && token_is_identifier(&tokens[at - distance]);
}
static inline bool word_is_pointer(uint32_t word) { return word == '*' || word == '&' || word == WORD_AND; }
// Whether `word` is one of these characters.
bool word_among(uint32_t word, const char *characters);
// Written in capitals, as macros and constants are.
bool name_is_capitals(const char *name);

// Of the bracket at `open`; the WORD_END's index if it is never closed.
uint32_t shape_group_end(const Token *tokens, uint32_t open);
// Of an item of a list: the next comma outside brackets, or `end`.
uint32_t shape_item_end(const Token *tokens, uint32_t first, uint32_t end);

typedef struct {
  uint32_t end;    // 0 if nothing closes the `<`
  bool closes_two; // it ends in a `>>` whose second half is left over
  bool has_logic;  // `&&`, `||` or `?` stands directly inside
} Angles;
// How the `<` at `open` would close, if it opened a template's list.
Angles shape_angles(const Token *tokens, uint32_t open);
// Of a name such as `::a<b>::template c<d>`; `at` if none starts there. `*last` is its last identifier.
uint32_t shape_name_end(const Token *tokens, uint32_t at, uint32_t *last);
// Of any number of `template <...>`.
uint32_t shape_template_heads_end(const Token *tokens, uint32_t at);
// Past the requires-clause at `at`, if there is one.
uint32_t shape_constraint_end(const Token *tokens, uint32_t at);
// Whether the `{` at `open` starts the body of a class or an enumeration.
bool shape_opens_class(const Token *tokens, uint32_t open);
