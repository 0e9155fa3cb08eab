// scan.h: from the preprocessor's tokens to the unit's declarations, each with its namespace, names and attributes.
// Memory: declarations and their tokens are copied to the symbols' arena; `tokens` is released.
#pragma once
#include "grammar/base/map.h"
#include "grammar/lexer/lexer.h"

typedef struct {
  Namespace *global;
  Map by_name; // and by parent
} Namespaces;

typedef enum { SOURCE_PRELUDE, SOURCE_CPP, SOURCE_C } SourceKind;

typedef struct {
  Unit *unit;
  Symbols *symbols;
  Namespaces namespaces;
  bool is_in_prefix; // what is scanned now
} Reading;

// Of a unit in `unit_arena` that has only its root so far.
Reading reading_start(Arena *arena, Arena *unit_arena, const SourceFile *root, Syntax syntax);
void scan_declarations(Reading *reading, TokenBuffer *tokens, SourceKind kind);
