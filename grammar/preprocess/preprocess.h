// preprocess.h: from files to one run of tokens, with macros expanded and every token's place kept.
// Pragmas that matter come out as markers (WORD_UNROLL or WORD_PACK, then arguments in parentheses); see words.h.
// Memory:    between these calls, a preprocessor and its macros lie wholly in its arena. The caller releases each
//            TokenBuffer.
// Bad input: a missing header and #error are ignored. A macro use that passes a limit becomes WORD_POISON.
#pragma once
#include "grammar/lexer/lexer.h"

typedef struct Preprocessor Preprocessor;

// Reads what comes before the unit's first file: the options' macros, the part of the prelude that every unit has into
// `prelude`, and the leading files into `user`. It adds files and problems to `unit`.
Preprocessor *preprocess_start(Arena *arena, Unit *unit, Symbols *symbols, const UnitOptions *options,
                               TokenBuffer *prelude, TokenBuffer *user);
// Reads `includes`, which has that file's path and only its leading #includes.
void preprocess_prefix(Preprocessor *self, const SourceFile *includes, TokenBuffer *user);
// Reads that file, apart from the #includes before `prefix_end`. Returns a hash of what it needs of the prelude.
uint64_t preprocess_root(Preprocessor *self, const UnitOptions *options, uint32_t prefix_end, TokenBuffer *user);
// Adds that to `prelude`.
void preprocess_finish(Preprocessor *self, TokenBuffer *prelude);
// Expands one line with the macros that the unit ended with. Directives are not obeyed.
void preprocess_line(Unit *unit, Symbols *symbols, const SourceFile *line, TokenBuffer *output);
