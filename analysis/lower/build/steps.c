#include "analysis/lower/build/steps.h"

const Code *steps_hold(Arena *arena, CodeList *steps, const Code *code) {
  if (code->kind == CODE_CONSTANT || code->kind == CODE_SYMBOL || code->kind == CODE_HELD || code->kind == CODE_ADDRESS)
    return code;
  Code *held = code_leaf(arena, CODE_HELD, code->type);
  held->target = CODE_NEW(arena, CODE_HOLD, code->type, code);
  VEC_PUSH(arena, *steps, held->target);
  return held;
}

const Code *steps_declare(Arena *arena, CodeList *steps, const Variable *variable) {
  Code *declare = code_leaf(arena, CODE_DECLARE, SCALAR_VOID);
  declare->variable = variable;
  VEC_PUSH(arena, *steps, declare);
  return code_address(arena, variable);
}

// The flattener takes names from the variables that values are first stored in.
void steps_name(Arena *arena, CodeList *steps, const char *name, const Code *value) {
  if (value->kind == CODE_CONSTANT || value->type <= SCALAR_BOOL || value->type >= SCALAR_F32) return;
  uint32_t size = scalar_size(value->type);
  Variable variable = {.name = name, .size = size, .alignment = size, .element_size = size};
  const Code *address = steps_declare(arena, steps, arena_copy(arena, &variable, 1, sizeof variable));
  VEC_PUSH(arena, *steps, CODE_NEW(arena, CODE_STORE, SCALAR_VOID, address, value));
}

void steps_offer(Arena *arena, CodeList *steps, const Probe *probe, Span span, const Code *value) {
  if (!probe_hits(probe, PROBE_VALUE, span)) return;
  Code *placed = CODE_NEW(arena, CODE_SEQUENCE, value->type, value);
  placed->span = span;
  VEC_PUSH(arena, *steps, placed);
}

Code *step_nothing(Arena *arena) { return code_sequence(arena, (CodeList){0}); }

Code *step_region(Arena *arena) { return CODE_NEW(arena, CODE_BLOCK, SCALAR_VOID, step_nothing(arena)); }

Code *step_leave(Arena *arena, const Code *region) {
  Code *code = code_leaf(arena, CODE_LEAVE, SCALAR_VOID);
  code->target = region;
  return code;
}

Code *step_opaque(Arena *arena, Span span, const char *reason) {
  Code *code = code_leaf(arena, CODE_OPAQUE, SCALAR_VOID);
  code->text = reason;
  code->span = span;
  return code;
}

Code *step_barrier(Arena *arena, Scope scope, uint32_t fences, Span span) {
  Code *code = CODE_NEW(arena, CODE_BARRIER, SCALAR_VOID, code_integer(arena, SCALAR_I64, scope),
                        code_integer(arena, SCALAR_I64, fences), code_integer(arena, SCALAR_I64, -1));
  code->span = span;
  return code;
}

Code *step_argument_named(Arena *arena, Scalar type, const char *name) {
  Code *code = code_leaf(arena, CODE_SYMBOL, type);
  code->value = SYMBOL_ARGUMENT;
  code->text = name;
  return code;
}

Code *step_operate(Arena *arena, Op op, Scalar type, uint32_t count, const Code *const *operands) {
  Code *code = code_new(arena, CODE_OPERATE, type, count, operands);
  code->op = op;
  return code;
}

Code *step_apply(Arena *arena, const char *name, Scalar type, CodeList operands) {
  Code *code = step_operate(arena, OP_APPLY, type, operands.count, operands.items);
  code->text = name;
  return code;
}

const Code *step_first_lane(Arena *arena, const Code *mask) {
  const Code *reversed = code_unary(arena, OP_REVERSE_BITS, SCALAR_U64, mask);
  return code_cast(arena, SCALAR_U32, code_unary(arena, OP_LEADING_ZEROS, SCALAR_U64, reversed));
}
