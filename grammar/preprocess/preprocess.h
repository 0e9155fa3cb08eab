// preprocess.h: from files to one run of tokens, with macros expanded and every token's place kept.
// Pragmas that matter come out as markers (WORD_UNROLL or WORD_PACK, then arguments in parentheses); see words.h.
// Memory:    macros live in the symbols' arena. The caller releases each TokenBuffer.
// Bad input: a missing header and #error are ignored. A macro use that passes a limit becomes WORD_POISON.
#pragma once
#include "grammar/lexer/lexer.h"

// Reads `root` into `user`, and as much of the prelude as that needs into `prelude`. Adds files and problems to `unit`.
void preprocess_unit(Unit *unit, Symbols *symbols, const SourceFile *root, const UnitOptions *options,
                     TokenBuffer *prelude, TokenBuffer *user);
// Expands one line with the macros that the unit ended with. Directives are not obeyed.
void preprocess_line(Unit *unit, Symbols *symbols, const SourceFile *line, TokenBuffer *output);
