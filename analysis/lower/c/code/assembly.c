#include "analysis/lower/c/expressions.h"
#include "analysis/lower/c/library.h"
#include "analysis/lower/c/syntax.h"

#include <string.h>

typedef VEC(AsmOperand) AsmOperands;

// A register may hold a struct's bits, such as a half's.
static Value as_register(Env *env, Value value) {
  if (value.kind != VALUE_PLACE || value.type->scalar != SCALAR_VOID || value.type->kind == TYPE_ARRAY) return value;
  value.type = type_scalar(env, scalar_integer((uint32_t)type_size(value.type), false));
  return value;
}

static void add_operands(Env *env, const Node *list, bool are_outputs, AsmOperands *operands, CodeList *steps) {
  EACH_NAMED(node, list) {
    AsmOperand operand = {.constraint = string_contents(env, field_of(node, "constraint"))};
    Value value = as_register(env, lower_expression(env, field_of(node, "value")));
    if (are_outputs) {
      value = value_pin(env, steps, value_materialize(env, value));
      operand.place = value.code;
    }
    if (!are_outputs || strchr(operand.constraint, '+')) {
      value = value_read(env, value);
      operand.value = hold(env, steps, value.code);
    }
    operand.type = value.type->scalar;
    VEC_PUSH(env->arena, *operands, operand);
  }
}

Value lower_assembly(Env *env, const Node *node) {
  AsmOperands operands = {0};
  CodeList steps = {0};
  Span span = span_of(env, node);
  add_operands(env, field_of(node, "output_operands"), true, &operands, &steps);
  add_operands(env, field_of(node, "input_operands"), false, &operands, &steps);
  const char *text = string_contents(env, field_of(node, "assembly_code"));
  emit(env, &steps, assembly_lower(env->arena, text, operands.items, operands.count, span));
  return value_void(env, code_after(env, steps, NULL), span);
}
