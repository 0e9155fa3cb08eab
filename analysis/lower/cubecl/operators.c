// Arithmetic and comparisons.
#include "analysis/lower/cubecl/expander.h"

const Code *cube_not(Expander *expander, const Code *condition) {
  return code_unary(expander->arena, OP_NOT, SCALAR_BOOL, condition);
}

const Code *cube_both(Expander *expander, const Code *left, const Code *right) {
  if (left->kind == CODE_CONSTANT) return left->value ? right : left;
  if (right->kind == CODE_CONSTANT) return right->value ? left : right;
  expander->work++;
  return step_if(expander->arena, left, right, code_integer(expander->arena, SCALAR_BOOL, false));
}

// Rust gives both operands one type; this says which of them knows it better.
static int certainty(const Value *value) {
  if (value->kind != VALUE_NUMBER) return 0;
  if (value->type->is_literal) return scalar_is_float(value->type->scalar) ? 2 : 1;
  if (value->type->kind == TYPE_VECTOR && cube_lanes(value->type) != 1) return cube_size(value->type) ? 6 : 3;
  return scalar_is_signed(cube_code_type(value->type)) ? 4 : 5;
}

static const Type *common_type(Expander *expander, Op op, const Value *left, const Value *right) {
  bool shifts = (op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT) && left->kind == VALUE_NUMBER &&
                !left->type->is_literal && cube_lanes(right->type) == 1;
  const Value *better = shifts || certainty(left) >= certainty(right) ? left : right,
              *other = better == left ? right : left;
  if (certainty(better) <= 1 && !certainty(other)) return &cube_u32;
  // A scalar that meets a vector of unknown size is spread over it.
  if (certainty(other) == 3 && better->type->kind == TYPE_SCALAR)
    return cube_vector(expander, better->type, &cube_unknown_type);
  return better->type;
}

const Value *cube_combine(Expander *expander, Op op, const Value *left, const Value *right) {
  left = cube_get(expander, left);
  right = cube_get(expander, right);
  const Type *type = common_type(expander, op, left, right), *result = op >= OP_EQUAL ? &cube_bool : type;
  if (!cube_is_exact(type)) return cube_pure(expander, op_name(op), result, VALUES(expander, left, right));
  const Code *first = cube_code(expander, left, type), *second = cube_code(expander, right, type);
  Value value = *cube_number(expander, result, code_binary(expander->arena, op, cube_code_type(result), first, second));
  value.loop = !right->loop || (left->loop && left->loop->depth > right->loop->depth) ? left->loop : right->loop;
  value.cell = left->cell ? left->cell : right->cell;
  return cube_value(expander, value);
}

static const Code *equal(Expander *expander, const Value *left, const Value *right);

static const Code *equal_parts(Expander *expander, const Value *left, const Value *right) {
  const Code *same = code_integer(expander->arena, SCALAR_BOOL, left->parts.count == right->parts.count);
  if (left->code) same = code_binary(expander->arena, OP_EQUAL, SCALAR_BOOL, left->code, right->code);
  for (uint32_t i = 0; i < left->parts.count && i < right->parts.count; i++) {
    const Value *a = left->parts.items[i],
                *b = i < left->names.count ? cube_part(right, left->names.items[i]) : right->parts.items[i];
    if (!a || !b) continue;
    const Code *differs = cube_not(expander, equal(expander, a, b));
    if (left->code)
      differs = cube_both(
          expander,
          code_binary(expander->arena, OP_EQUAL, SCALAR_BOOL, left->code, code_integer(expander->arena, SCALAR_U32, i)),
          differs);
    same = cube_both(expander, same, cube_not(expander, differs));
  }
  return same;
}

static const Code *equal(Expander *expander, const Value *left, const Value *right) {
  left = cube_get(expander, left);
  right = cube_get(expander, right);
  if (left->kind == right->kind && (left->kind == VALUE_RECORD || left->kind == VALUE_CHOICE) &&
      cube_descend(expander)) {
    const Code *same = equal_parts(expander, left, right);
    expander->depth--;
    return same;
  }
  if (left->kind == VALUE_NUMBER || right->kind == VALUE_NUMBER || left->kind == VALUE_FAILED ||
      right->kind == VALUE_FAILED)
    return cube_combine(expander, OP_EQUAL, left, right)->code;
  if (left->kind == VALUE_UNKNOWN && right->name && name_is(left->name, right->name))
    return code_integer(expander->arena, SCALAR_BOOL, true);
  return cube_code(expander, cube_derived(expander, left, " == ", &VALUES(expander, right)), &cube_bool);
}

const Value *cube_binary(Expander *expander, const char *spelling, const Value *left, const Value *right) {
  const Operator *rule = operator_of(spelling);
  left = cube_get(expander, left);
  right = cube_get(expander, right);
  if (left->kind == VALUE_FAILED || right->kind == VALUE_FAILED) return &cube_failed;
  if (rule && rule->op != OP_EQUAL) {
    if (left->kind > VALUE_NUMBER || right->kind > VALUE_NUMBER)
      return cube_fail(expander, expander->here, "`%s` is not applied to numbers here", spelling);
    return cube_combine(expander, rule->op, rule->swaps ? right : left, rule->swaps ? left : right);
  }
  const Code *same = equal(expander, left, right);
  return cube_number(expander, &cube_bool, *spelling == '!' ? cube_not(expander, same) : same);
}

const Value *cube_unary(Expander *expander, char spelling, const Value *operand) {
  operand = cube_get(expander, operand);
  if (operand->kind == VALUE_FAILED) return operand;
  if (spelling == '-')
    return cube_binary(expander, "-",
                       cube_integer(expander, operand->kind == VALUE_NUMBER ? &cube_integer_literal : &cube_i32, 0),
                       operand);
  if (operand->kind == VALUE_NUMBER && cube_code_type(operand->type) != SCALAR_BOOL)
    return cube_binary(expander, "^", operand, cube_integer(expander, &cube_integer_literal, -1));
  return cube_number(expander, &cube_bool, cube_not(expander, cube_code(expander, operand, &cube_bool)));
}
