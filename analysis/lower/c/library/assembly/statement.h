// statement.h: the text of inline assembly, cut into instructions and operands.
// Bad input: never fails; what is no instruction gets an opcode that nothing knows.
#pragma once
#include "grammar/base/vec.h"

#include <stdbool.h>

typedef struct {
  StringList parts; // "%0"; the members of "{%0, %1}" or "%0|p"; the base and any offset of "[%1+16]"
  bool is_address;
} Operand;

// @!p ld.global.v2.f32 {%0, %1}, [%2+8];
typedef struct {
  const char *guard; // "!p", or NULL
  const char *opcode;
  StringList modifiers;
  VEC(Operand) operands;
} Statement;

typedef VEC(Statement) StatementList;

// Leaves out labels, declarations and the braces of scopes.
StatementList statements_read(Arena *arena, const char *text);
// Any of these, which have spaces between them.
bool statement_has(const Statement *statement, const char *modifiers);
