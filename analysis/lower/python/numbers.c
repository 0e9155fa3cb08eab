// Arithmetic on single numbers: Python's on its own constants, and a kernel's, in which the wider type wins, on all
// else.
#include "analysis/lower/python/library.h"

#include <math.h>

// A larger formula is computed once and held, or outside all branches and loops becomes a symbol.
enum { MAX_FORMULA_SIZE = 48 };

static Value formula(const Code *code) { return (Value){.kind = VALUE_NUMBER, .code = code, .formula_size = 1}; }

static Value python_constant(Evaluator *self, Scalar type, int64_t bits) {
  Code *code = code_leaf(self->arena, CODE_CONSTANT, type);
  code->value = bits;
  return (Value){.kind = VALUE_NUMBER, .code = code, .formula_size = 1, .is_python = true};
}

Value py_integer(Evaluator *self, int64_t value) { return python_constant(self, SCALAR_I64, value); }
Value py_boolean(Evaluator *self, bool value) { return python_constant(self, SCALAR_BOOL, value); }

Value py_float(Evaluator *self, double value) {
  return python_constant(self, SCALAR_F64, scalar_from_double(SCALAR_F64, value));
}

bool py_is_integer(Value value, int64_t *integer) {
  if (!py_is_constant(value) || scalar_is_float(value.code->type)) return false;
  *integer = value.code->value;
  return true;
}

Value py_symbol(Evaluator *self, Scalar type, const char *name) {
  return formula(step_symbol(self->arena, SYMBOL_ARGUMENT, type, name));
}

Value py_computed(Evaluator *self, const Code *code) {
  if (!self->kernel) return py_number(self, py_unknown(self));
  return (Value){.kind = VALUE_NUMBER, .code = steps_hold(self->arena, &self->kernel->steps, code)};
}

static bool is_unconditional(const Evaluator *self) { return !self->kernel || !self->kernel->nesting; }

// The result of an operation. A size that comes from floats or from an unknown function reads better as a symbol.
static Value derive(Evaluator *self, const Code *code, const Value *operands, uint32_t count) {
  Value result = formula(code);
  bool is_formula = true, is_opaque = code->op == OP_APPLY;
  self->steps_left--;
  if (code->kind == CODE_CONSTANT) return result;
  for (const Value *operand = operands; operand < operands + count; operand++) {
    if (operand->untyped > result.untyped) result.untyped = operand->untyped;
    is_formula &= operand->formula_size > 0;
    is_opaque |= scalar_is_float(operand->code->type);
    result.formula_size += operand->formula_size;
  }
  Untyped untyped = code->type == SCALAR_BOOL && !is_opaque ? UNTYPED_NOT : result.untyped;
  is_opaque &= code->type > SCALAR_BOOL && !scalar_is_float(code->type);
  if (is_formula && is_unconditional(self) && (is_opaque || result.formula_size > MAX_FORMULA_SIZE))
    result = py_symbol(self, code->type, py_unknown(self).unknown->name);
  else if (!is_formula || result.formula_size > MAX_FORMULA_SIZE)
    result = py_computed(self, code);
  result.untyped = untyped;
  return result;
}

static Value summarise(Evaluator *self, Value aggregate) {
  ValueVector scalars = {0};
  py_scalars(self, aggregate, &scalars);
  Value result = scalars.count ? py_number(self, scalars.items[0]) : py_integer(self, 0);
  for (uint32_t i = 1; i < scalars.count; i++)
    result = py_apply(self, "a vector", SCALAR_F32, result, scalars.items[i]);
  return result;
}

Value py_number(Evaluator *self, Value value) {
  if (value.kind == VALUE_NUMBER) return value;
  if (value.kind == VALUE_SLOT) return py_load(self, value);
  Value index = value.kind >= VALUE_FOREIGN_DATA && value.kind < VALUE_TYPE
                    ? PY_ASK(self, member, value, "__index__", false)
                    : PY_ABSENT;
  if (index.kind) return index;
  if (py_is_aggregate(value)) return summarise(self, value);
  if (value.kind == VALUE_NONE) value = py_unknown(self); // code that was not run sets it
  if (value.kind != VALUE_UNKNOWN) return py_number(self, py_fail(self, "a number is needed here"));
  UnknownValue *unknown = value.unknown;
  py_rely(self, unknown->resolved.guess);
  if (unknown->resolved.kind) return unknown->resolved;
  if (!unknown->symbol) unknown->symbol = py_symbol(self, SCALAR_I32, unknown->name).code;
  value = formula(unknown->symbol);
  value.untyped = UNTYPED_SYMBOL;
  return value;
}

Scalar py_scalar_of(const Evaluator *self, Value number) {
  Scalar type = number.code->type;
  if (!number.is_python || type == SCALAR_BOOL) return type;
  if (type == SCALAR_F64) return self->default_float;
  return number.code->value >= INT32_MIN && number.code->value <= UINT32_MAX ? self->default_integer : SCALAR_I64;
}

// Scalar is in the order of promotion.
Scalar py_common_scalar(Scalar a, Scalar b) { return a > b ? a : b; }

Value py_cast(Evaluator *self, Scalar type, Value value) {
  value = py_number(self, value);
  value.is_python = false;
  if (value.code->type == type) return value;
  return derive(self, code_cast(self->arena, type, value.code), &value, 1);
}

static double as_double(Value constant) {
  return scalar_is_float(constant.code->type) ? scalar_to_double(constant.code->value) : (double)constant.code->value;
}

static Value python_math(Evaluator *self, Op op, Value left, Value right) {
  bool compares = op >= OP_EQUAL && op <= OP_LESS_EQUAL;
  bool is_float = op == OP_DIVIDE || left.code->type == SCALAR_F64 || right.code->type == SCALAR_F64;
  double a = as_double(left), b = as_double(right);
  if (b == 0 && (op == OP_DIVIDE || op == OP_FLOOR_DIVIDE || op == OP_MODULO)) return py_number(self, py_unknown(self));
  if (is_float && op == OP_FLOOR_DIVIDE) return py_float(self, floor(a / b));
  if (is_float && op == OP_MODULO) return py_float(self, a - floor(a / b) * b);
  Scalar type = is_float ? SCALAR_F64 : SCALAR_I64;
  int64_t bits =
      op_evaluate(op, compares ? SCALAR_BOOL : type, type, is_float ? scalar_from_double(type, a) : left.code->value,
                  is_float ? scalar_from_double(type, b) : right.code->value, 0);
  bool is_logical = op >= OP_AND && op <= OP_XOR && left.code->type == SCALAR_BOOL && right.code->type == SCALAR_BOOL;
  return python_constant(self, compares || is_logical ? SCALAR_BOOL : type, bits);
}

static Scalar operand_type(const Evaluator *self, Op op, Value left, Value right) {
  Scalar type = py_common_scalar(py_scalar_of(self, left), py_scalar_of(self, right));
  if (op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT) type = py_scalar_of(self, left);
  if (op == OP_DIVIDE && !scalar_is_float(type)) return self->default_float;
  return type == SCALAR_BOOL && (op < OP_AND || op > OP_XOR) ? SCALAR_I32 : type;
}

// Leaves out the operations by 0 and 1 that layouts are full of.
static bool is_neutral(Op op, Value operand) {
  int64_t constant = 0;
  if (!py_is_integer(operand, &constant)) return false;
  return constant == 0 ? op == OP_ADD || op == OP_SUBTRACT
                       : constant == 1 && (op == OP_MULTIPLY || op == OP_FLOOR_DIVIDE);
}

Value py_math(Evaluator *self, Op op, Value left, Value right) {
  left = py_number(self, left);
  right = py_number(self, right);
  if (left.is_python && right.is_python) return python_math(self, op, left, right);
  Scalar type = operand_type(self, op, left, right);
  bool compares = op >= OP_EQUAL && op <= OP_LESS_EQUAL, is_float = scalar_is_float(type);
  bool is_integral = op == OP_FLOOR_DIVIDE || op == OP_MODULO || (op >= OP_AND && op <= OP_SHIFT_RIGHT);
  // What is true of integers need not be of untyped data: a float may lie between 0 and 1.
  if ((is_float && is_integral) || (compares && (left.untyped == UNTYPED_DATA || right.untyped == UNTYPED_DATA)))
    return py_apply(self, op_name(op), compares ? SCALAR_BOOL : type, left, right);
  Value operands[] = {py_cast(self, type, left), py_cast(self, type, right)};
  if (is_neutral(op, operands[1])) return operands[0];
  if ((op == OP_ADD || op == OP_MULTIPLY) && is_neutral(op, operands[0])) return operands[1];
  return derive(self, code_binary(self->arena, op, compares ? SCALAR_BOOL : type, operands[0].code, operands[1].code),
                operands, 2);
}

Value py_power(Evaluator *self, Value base, Value exponent) {
  enum { MOST_FACTORS = 64, MOST_RUN_TIME_FACTORS = 4 };
  int64_t count = 0, two = 0;
  base = py_number(self, base);
  exponent = py_number(self, exponent);
  if (py_is_integer(exponent, &count) && count >= 0 &&
      count <= (py_is_constant(base) ? MOST_FACTORS : MOST_RUN_TIME_FACTORS)) {
    Value product = count ? base : py_integer(self, 1);
    while (--count > 0) product = py_math(self, OP_MULTIPLY, product, base);
    return product;
  }
  if (base.is_python && exponent.is_python) return py_float(self, pow(as_double(base), as_double(exponent)));
  Scalar type = operand_type(self, OP_MULTIPLY, base, exponent);
  if (py_is_integer(base, &two) && two == 2 && !scalar_is_float(type) && !exponent.untyped)
    return py_math(self, OP_SHIFT_LEFT, py_cast(self, type, py_integer(self, 1)), exponent);
  return py_apply(self, "pow", type, base, exponent);
}

Value py_unary(Evaluator *self, Op op, Scalar type, Value operand) {
  operand = py_number(self, operand);
  operand = py_cast(self, py_scalar_of(self, operand), operand);
  return derive(self, code_unary(self->arena, op, type, operand.code), &operand, 1);
}

Value py_not(Evaluator *self, Value value) {
  int truth = py_truth(value);
  return truth >= 0 ? py_boolean(self, !truth) : py_unary(self, OP_NOT, SCALAR_BOOL, py_cast(self, SCALAR_BOOL, value));
}

Value py_operate(Evaluator *self, Op op, Scalar type, const Value *operands, uint32_t count, const char *name) {
  const Code *codes[3];
  for (uint32_t i = 0; i < count; i++) codes[i] = operands[i].code;
  Code *code = step_operate(self->arena, op, type, count, codes);
  code->text = name;
  return derive(self, code, operands, count);
}

Value py_select(Evaluator *self, Value condition, Value if_true, Value if_false) {
  if (py_truth(condition) >= 0) return py_truth(condition) ? if_true : if_false;
  if_true = py_number(self, if_true);
  if_false = py_number(self, if_false);
  Scalar type = py_common_scalar(py_scalar_of(self, if_true), py_scalar_of(self, if_false));
  Value operands[] = {py_cast(self, SCALAR_BOOL, condition), PY_ABSENT, PY_ABSENT};
  operands[1] = py_cast(self, type, if_true);
  operands[2] = py_cast(self, type, if_false);
  return py_operate(self, OP_SELECT, type, operands, 3, NULL);
}

Value py_apply(Evaluator *self, const char *name, Scalar type, Value first, Value second) {
  Value operands[] = {py_number(self, first), PY_ABSENT};
  if (second.kind) operands[1] = py_number(self, second);
  return py_operate(self, OP_APPLY, type, operands, second.kind ? 2 : 1, name);
}

Value py_untyped_part(Evaluator *self, Value whole, const char *name) {
  whole = py_number(self, whole);
  if (!whole.formula_size || whole.untyped != UNTYPED_SYMBOL)
    return py_apply(self, arena_printf(self->arena, "component %s", name), whole.code->type, whole, PY_ABSENT);
  uint64_t key = hash_bytes(map_key(whole.code), name, strlen(name));
  const Code *part = map_get(&self->untyped_parts, key);
  if (!part) part = py_symbol(self, whole.code->type, py_unknown(self).unknown->name).code;
  map_put(self->arena, &self->untyped_parts, key, part);
  return (Value){.kind = VALUE_NUMBER, .untyped = UNTYPED_SYMBOL, .formula_size = 1, .code = part};
}
