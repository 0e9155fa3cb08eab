// generator.h: random programs, grown from the rules in grammars/. They need not be valid C++: clang weeds them.
//
//   name:            starts a rule. Each indented line below it is one way to write it, and the first must not recurse
//   $name            one of those ways, at random
//   $name{2,4}       two to four of them
//   $$name           the same text wherever it stands in one program
//   $#               a number that the program has not used yet
//   `a|b|`           one of these
//   \n               a line break. A declaration or a probe has a line to itself, since clang's errors drop whole lines
#pragma once
#include "grammar/base/map.h"

typedef struct {
  Map rules; // a StringList by name
} Grammar;

// The rules of grammars/common.txt and of grammars/THEME.txt.
Grammar grammar_read(Arena *arena, const char *theme);
// Expands the rule `program`.
const char *grammar_generate(Arena *arena, const Grammar *grammar, uint64_t seed);

StringList split_text(Arena *arena, const char *text, const char *separator);
