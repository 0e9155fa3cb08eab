// sections.h: parts of the prelude that are read only if the unit needs them, which keeps a large prelude cheap.
//
//   #pragma lanewise when cub __half* *fp8*     read once, if the unit uses a name that matches a pattern
//   #pragma lanewise each sinf cosf vload*      read once for each name that the unit uses and that matches
//   #pragma lanewise end
//
// In `each`, macros take the name apart. For convert_float4_rte, LANEWISE_NAME is all of it, LANEWISE_TYPE is float4,
// LANEWISE_WIDTH is 4 (1 without a number), and LANEWISE_HAS_SUFFIX is 1. Names that one section uses call up others.
// Sections do not nest. They are read last, so a macro that the user's file needs must be defined outside them; they
// see none of the user's macros, and their tokens take their place in the prelude's order.
#pragma once
#include "grammar/preprocess/preprocessor.h"

// `line` is the prelude's lexer, just after "#pragma lanewise". It is moved into the line that ends the section.
void section_defer(Preprocessor *self, Lexer *line);
// Notes a name that the output holds for the first time.
void sections_note_name(Preprocessor *self, Symbol *name);
// A hash of the sections that the names so far call up themselves.
uint64_t sections_match(Preprocessor *self);
// Reads the sections that are needed, and merges them into what was read of the prelude at first.
void sections_read(Preprocessor *self, TokenBuffer *prelude);
