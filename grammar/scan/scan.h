// scan.h: from the preprocessor's tokens to the unit's declarations, each with its namespace, names and attributes.
// Memory: declarations and their tokens are copied to the symbols' arena; `tokens` is left in disorder.
#pragma once
#include "grammar/base/map.h"
#include "grammar/lexer/lexer.h"

typedef struct {
  Namespace *global;
  Map by_name; // and by parent
} Namespaces;

typedef enum { SOURCE_PRELUDE, SOURCE_CPP, SOURCE_C } SourceKind;

void scan_declarations(Unit *unit, Symbols *symbols, Namespaces *namespaces, TokenBuffer *tokens, SourceKind kind);
