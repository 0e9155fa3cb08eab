// cut.h: where a declaration at namespace scope ends.
// Bad input: where braces do not balance, indentation decides, so that a half-typed function costs only itself.
#pragma once
#include "grammar/lexer/symbols.h"

typedef struct {
  const Token *tokens; // with a WORD_END past the last
  uint32_t count;
  uint32_t *partners; // of each `{`, the index of its `}`, or 0
  bool balanced;
} Cutter;

typedef struct {
  uint32_t end;
  bool has_body;
} Cut;

Cutter cutter_create(Arena *scratch, const Token *tokens, uint32_t count);
// The declaration that starts at `first`, which is no `}`. It has at least one token.
Cut cutter_cut(const Cutter *self, uint32_t first);
