// masks.h: how each token of a declaration is written in the text of disguise.h. Private to this folder.
#pragma once
#include "grammar/lexer/symbols.h"

// How one token is written.
typedef struct {
  const char *spelling;        // NULL for the usual one
  uint32_t partner;            // of a bracket or a template's `<`: the index of what closes it, or 0
  uint8_t opens, closes;       // added parentheses, before and after it
  const char *prefix, *suffix; // other added tokens, inside those parentheses
  bool in_code;                // inside a function's body or an initializer
  bool closes_angles;
} Mask;

typedef struct {
  const Token *tokens;
  uint32_t count;
  Mask *masks;
} Disguise;

// The run of tokens that the grammar could take for a type's specifiers.
typedef struct {
  uint32_t end;
  unsigned role;
} Specifiers;

// Past the token, and past all that it encloses.
uint32_t mask_step(const Disguise *self, uint32_t at);
// The next `separator` outside brackets, or `end`.
uint32_t mask_item_end(const Disguise *self, uint32_t at, uint32_t end, uint32_t separator);
Specifiers mask_specifiers(const Disguise *self, uint32_t at);
// Whether what follows the specifiers, up to `end`, makes a pointer or an array of them, as in `T *` and `T (*)[4]`.
bool mask_is_abstract_declarator(const Disguise *self, Specifiers specifiers, uint32_t end);

// Adds parentheses around the tokens from `first` up to `end`. The tree does not show them.
void mask_parenthesize(Disguise *self, uint32_t first, uint32_t end);

// Each changes the masks for what starts at this token.
void settle_ambiguity(Disguise *self, uint32_t at);
void bridge_gap(Disguise *self, uint32_t at);
