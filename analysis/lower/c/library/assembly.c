#include "analysis/lower/c/library.h"

const Code *assembly_lower(Arena *arena, const char *text, const AsmOperand *operands, uint32_t count, Span span) {
  (void)text, (void)operands, (void)count;
  Code *code = code_leaf(arena, CODE_OPAQUE, SCALAR_VOID);
  code->text = "inline assembly is not modelled";
  code->span = span;
  return code;
}
