#include "analysis/ir/code.h"

#include "analysis/ir/verify.h"

const Code *function_body(Function *function) {
  void (*lower)(Function *) = function->lower;
  // Cleared first: a constant expression inside the body may call the function itself.
  function->lower = NULL;
  if (!lower) return function->body;
  lower(function);
  ASSERT_VERIFIED(function->name, function_verify(function));
  return function->body;
}

Code *code_new(Arena *arena, CodeKind kind, Scalar type, uint32_t count, const Code *const *operands) {
  Code *code = code_leaf(arena, kind, type);
  code->operands = arena_copy(arena, operands, count, sizeof *operands);
  code->operand_count = count;
  return code;
}

Code *code_leaf(Arena *arena, CodeKind kind, Scalar type) {
  Code *code = ARENA_NEW(arena, Code);
  code->kind = kind;
  code->type = type;
  return code;
}

Code *code_integer(Arena *arena, Scalar type, int64_t value) {
  Code *code = code_leaf(arena, CODE_CONSTANT, type);
  code->value = scalar_wrap(type, value);
  return code;
}

Code *code_unknown(Arena *arena, Scalar type, Scope agreeing, const char *reason) {
  Code *code = code_leaf(arena, CODE_UNKNOWN, type);
  code->value = agreeing;
  code->text = reason;
  return code;
}

Code *code_address(Arena *arena, const Variable *variable) {
  Code *code = code_leaf(arena, CODE_ADDRESS, SCALAR_POINTER);
  code->variable = variable;
  return code;
}

Code *code_sequence(Arena *arena, CodeList steps) {
  return code_new(arena, CODE_SEQUENCE, steps.count ? VEC_LAST(steps)->type : SCALAR_VOID, steps.count, steps.items);
}

const Code *code_unary(Arena *arena, Op op, Scalar type, const Code *operand) {
  if (op_is_arithmetic(op) && operand->kind == CODE_CONSTANT)
    return code_integer(arena, type, op_evaluate(op, type, operand->type, operand->value, 0, 0));
  Code *code = CODE_NEW(arena, CODE_OPERATE, type, operand);
  code->op = op;
  return code;
}

const Code *code_binary(Arena *arena, Op op, Scalar type, const Code *left, const Code *right) {
  if (op_is_arithmetic(op) && left->kind == CODE_CONSTANT && right->kind == CODE_CONSTANT)
    return code_integer(arena, type, op_evaluate(op, type, left->type, left->value, right->value, 0));
  Code *code = CODE_NEW(arena, CODE_OPERATE, type, left, right);
  code->op = op;
  return code;
}

const Code *code_cast(Arena *arena, Scalar type, const Code *operand) {
  return operand->type == type ? operand : code_unary(arena, OP_CAST, type, operand);
}

const Code *code_offset(Arena *arena, const Code *pointer, const Code *bytes) {
  if (bytes->kind == CODE_CONSTANT && bytes->value == 0) return pointer;
  return CODE_NEW(arena, CODE_OFFSET, SCALAR_POINTER, pointer, code_cast(arena, SCALAR_I64, bytes));
}
