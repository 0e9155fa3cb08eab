// Vectors and matrices, which are taken apart into their scalars.
#include "analysis/lower/python/library.h"

// A longer product of floats is not worth following term by term.
enum { MAX_EXACT_PRODUCTS = 16 };

Value py_tensor(Evaluator *self, ValueVector values, uint32_t columns) {
  Value tensor = py_items(self, VALUE_TENSOR, values);
  tensor.items->columns = columns;
  return tensor;
}

uint32_t py_rows(Value tensor) {
  return tensor.items->values.count / (tensor.items->columns ? tensor.items->columns : 1);
}

Value py_as_tensor(Evaluator *self, Value value) {
  if (value.kind != VALUE_LIST || !value.items->values.count) return value;
  Value first = value.items->values.items[0];
  uint32_t columns = py_is_sequence(first) ? first.items->values.count : 0;
  ValueVector scalars = {0};
  py_scalars(self, value, &scalars);
  if (scalars.count != value.items->values.count * (columns ? columns : 1)) return value;
  return py_tensor(self, scalars, columns);
}

// An untyped number beside a tensor may be a tensor too.
static Value component_of(Evaluator *self, Value operand, uint32_t position) {
  if (py_is_aggregate(operand)) return operand.items->values.items[position];
  if (operand.kind == VALUE_UNKNOWN) operand = py_number(self, operand);
  bool may_differ = operand.kind == VALUE_NUMBER && operand.untyped == UNTYPED_DATA;
  return may_differ ? py_untyped_part(self, operand, arena_printf(self->arena, "%u", position)) : operand;
}

Value py_map(Evaluator *self, ScalarFunction function, const void *context, Value a, Value b, Value c) {
  Value operands[] = {a, b, c}, model = PY_ABSENT;
  for (int i = 0; i < 3; i++) {
    if (operands[i].kind == VALUE_LIST) operands[i] = py_as_tensor(self, operands[i]);
    if (!py_is_aggregate(operands[i])) continue;
    if (model.kind && model.items->values.count != operands[i].items->values.count)
      return py_fail(self, "the operands have different shapes");
    if (!model.kind) model = operands[i];
  }
  if (!model.kind) return function(self, context, operands);
  if (!py_enter(self)) return py_unknown(self);
  ValueVector results = {0};
  for (uint32_t position = 0; position < model.items->values.count; position++) {
    Value parts[3];
    for (int i = 0; i < 3; i++) parts[i] = component_of(self, operands[i], position);
    VEC_PUSH(self->arena, results, py_map(self, function, context, parts[0], parts[1], parts[2]));
  }
  py_leave(self);
  return py_items_like(self, model, results);
}

static Value math(Evaluator *self, const void *op, const Value *operands) {
  return py_math(self, *(const Op *)op, operands[0], operands[1]);
}

Value py_elementwise(Evaluator *self, Op op, Value left, Value right) {
  // In module code, an unknown beside a tensor or a float is most likely no integer.
  bool has_unknown = left.kind == VALUE_UNKNOWN || right.kind == VALUE_UNKNOWN;
  if (!self->kernel && has_unknown && (py_is_aggregate(left) || py_is_aggregate(right))) return py_unknown(self);
  Value result = py_map(self, math, &op, left, right, PY_ABSENT);
  bool is_vague = result.kind == VALUE_NUMBER && !py_is_constant(result) && scalar_is_float(result.code->type);
  if (!is_vague || self->kernel) return result;
  result = py_symbol(self, self->default_float, py_unknown(self).unknown->name);
  result.untyped = UNTYPED_SYMBOL;
  return result;
}

// Rounding untyped data changes it, although it has an integer's type here.
static Value cast(Evaluator *self, const void *type, const Value *operands) {
  Scalar scalar = *(const Scalar *)type;
  Value number = py_number(self, operands[0]);
  bool may_round = number.untyped && !number.formula_size && scalar > SCALAR_BOOL && !scalar_is_float(scalar);
  return may_round ? py_apply(self, "int", scalar, number, PY_ABSENT) : py_cast(self, scalar, number);
}

Value py_cast_each(Evaluator *self, Scalar type, Value value) {
  return py_map(self, cast, &type, value, PY_ABSENT, PY_ABSENT);
}

static Value select_one(Evaluator *self, const void *context, const Value *operands) {
  (void)context;
  if (operands[1].kind == VALUE_RANGE && operands[2].kind == VALUE_RANGE) {
    Value bounds = py_select_each(self, operands[0], py_items(self, VALUE_LIST, operands[1].items->values),
                                  py_items(self, VALUE_LIST, operands[2].items->values));
    if (bounds.kind == VALUE_TENSOR) bounds.kind = VALUE_RANGE;
    bounds.is_grouped = operands[1].is_grouped;
    return bounds;
  }
  if (operands[1].kind >= VALUE_TYPE || operands[1].kind == VALUE_STRING || operands[1].kind == VALUE_NONE) {
    Value chosen = py_merge(self, NULL, operands[1], operands[2]);
    if (chosen.guess) py_fail(self, "it chooses between objects at run time");
    return chosen;
  }
  return py_select(self, operands[0], operands[1], operands[2]);
}

Value py_select_each(Evaluator *self, Value condition, Value if_true, Value if_false) {
  return py_map(self, select_one, NULL, condition, if_true, if_false);
}

static Value product_entry(Evaluator *self, const Value *row, const Value *column, uint32_t length, uint32_t step) {
  Value sum = py_math(self, OP_MULTIPLY, row[0], column[0]);
  for (size_t i = 1; i < length; i++)
    sum = py_math(self, OP_ADD, sum, py_math(self, OP_MULTIPLY, row[i], column[i * step]));
  return sum;
}

static Value untyped_product(Evaluator *self, Value left, Value right) {
  Value product = py_apply(self, "@", self->default_float, left, right);
  product.untyped = UNTYPED_DATA;
  return product;
}

// A vector is a row on the left and a column on the right.
Value py_matrix_product(Evaluator *self, Value left, Value right) {
  left = py_as_tensor(self, left);
  right = py_as_tensor(self, right);
  if (left.kind != VALUE_TENSOR || right.kind != VALUE_TENSOR)
    return self->kernel ? untyped_product(self, left, right) : py_unknown(self);
  uint32_t length = py_rows(right), columns = right.items->columns ? right.items->columns : 1;
  uint32_t rows = left.items->columns ? py_rows(left) : 1;
  if (!length || left.items->values.count != rows * length || rows * columns > MAX_SCALARS)
    return py_fail(self, "the shapes of the product do not fit");
  Value first = py_number(self, left.items->values.items[0]);
  bool is_exact = rows * columns * length <= MAX_EXACT_PRODUCTS ||
                  (!scalar_is_float(first.code->type) && rows * columns * length <= MAX_SCALARS);
  Value whole = is_exact ? PY_ABSENT : py_apply(self, "@", self->default_float, left, right);
  ValueVector entries = {0};
  for (size_t i = 0; i < (size_t)rows * columns; i++) {
    VEC_PUSH(self->arena, entries,
             is_exact ? product_entry(self, left.items->values.items + i / columns * length,
                                      right.items->values.items + i % columns, length, columns)
                      : py_untyped_part(self, whole, arena_printf(self->arena, "%zu", i)));
  }
  return py_tensor(self, entries, left.items->columns ? right.items->columns : 0);
}

Value py_choose(Evaluator *self, ValueVector choices, Value index) {
  int64_t position = 0;
  if (!choices.count) return PY_ABSENT;
  if (index.kind == VALUE_TENSOR && index.items->values.count == 1) index = index.items->values.items[0];
  if (py_is_integer(index, &position)) {
    if (position < 0) position += choices.count;
    return position >= 0 && position < choices.count ? choices.items[position] : PY_ABSENT;
  }
  Value first = choices.items[0];
  if (first.kind >= VALUE_TYPE) {
    first.guess = py_guess(self, true, "`%s` is the first item of its list", py_unknown(self).unknown->name);
    return first;
  }
  return self->kernel ? self->library->code.choose(self, choices, index) : PY_ABSENT;
}
