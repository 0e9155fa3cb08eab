// Vectors and matrices, which are taken apart into their scalars.
#include "analysis/lower/taichi/evaluator.h"

#include <string.h>

// A longer product of floats is not worth following term by term, nor is a longer table.
enum { MAX_EXACT_PRODUCTS = 16, MAX_CHOICES = 64 };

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

// A loose number beside a tensor may be a tensor too.
static Value component_of(Evaluator *self, Value operand, uint32_t position) {
  if (py_is_aggregate(operand)) return operand.items->values.items[position];
  if (operand.kind == VALUE_UNKNOWN) operand = py_number(self, operand);
  bool may_differ = operand.kind == VALUE_NUMBER && operand.looseness == LOOSE_DATA;
  return may_differ ? py_loose_part(self, operand, arena_printf(self->arena, "%u", position)) : operand;
}

Value py_map(Evaluator *self, ScalarFunction function, const void *context, Value a, Value b, Value c) {
  Value operands[] = {a, b, c}, model = PY_ABSENT;
  for (int i = 0; i < 3; i++) {
    if (operands[i].kind == VALUE_LIST) operands[i] = py_as_tensor(self, operands[i]);
    if (!py_is_aggregate(operands[i])) continue;
    if (model.kind && model.items->values.count != operands[i].items->values.count)
      return py_gap(self, "the operands have different shapes");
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
  // In module code, a mystery beside a tensor or a float is most likely no integer.
  bool has_mystery = left.kind == VALUE_UNKNOWN || right.kind == VALUE_UNKNOWN;
  if (!self->kernel && has_mystery && (py_is_aggregate(left) || py_is_aggregate(right))) return py_unknown(self);
  Value result = py_map(self, math, &op, left, right, PY_ABSENT);
  bool is_vague = result.kind == VALUE_NUMBER && !py_is_constant(result) && scalar_is_float(result.code->type);
  if (!is_vague || self->kernel) return result;
  result = py_symbol(self, self->default_float, py_unknown(self).mystery->name);
  result.looseness = LOOSE_SYMBOL;
  return result;
}

// Rounding loose data changes it, although it has an integer's type here.
static Value cast(Evaluator *self, const void *type, const Value *operands) {
  Scalar scalar = *(const Scalar *)type;
  Value number = py_number(self, operands[0]);
  bool may_round = number.looseness && !number.weight && scalar > SCALAR_BOOL && !scalar_is_float(scalar);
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
    if (chosen.guess) py_gap(self, "it chooses between objects at run time");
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

static Value loose_product(Evaluator *self, Value left, Value right) {
  Value product = py_apply(self, "@", self->default_float, left, right);
  product.looseness = LOOSE_DATA;
  return product;
}

// A vector is a row on the left and a column on the right.
Value py_matrix_product(Evaluator *self, Value left, Value right) {
  left = py_as_tensor(self, left);
  right = py_as_tensor(self, right);
  if (left.kind != VALUE_TENSOR || right.kind != VALUE_TENSOR)
    return self->kernel ? loose_product(self, left, right) : py_unknown(self);
  uint32_t length = py_rows(right), columns = right.items->columns ? right.items->columns : 1;
  uint32_t rows = left.items->columns ? py_rows(left) : 1;
  if (!length || left.items->values.count != rows * length || rows * columns > MAX_SCALARS)
    return py_gap(self, "the shapes of the product do not fit");
  Value first = py_number(self, left.items->values.items[0]);
  bool is_exact = rows * columns * length <= MAX_EXACT_PRODUCTS ||
                  (!scalar_is_float(first.code->type) && rows * columns * length <= MAX_SCALARS);
  Value whole = is_exact ? PY_ABSENT : py_apply(self, "@", self->default_float, left, right);
  ValueVector entries = {0};
  for (size_t i = 0; i < (size_t)rows * columns; i++) {
    VEC_PUSH(self->arena, entries,
             is_exact ? product_entry(self, left.items->values.items + i / columns * length,
                                      right.items->values.items + i % columns, length, columns)
                      : py_loose_part(self, whole, arena_printf(self->arena, "%zu", i)));
  }
  return py_tensor(self, entries, left.items->columns ? right.items->columns : 0);
}

static Value slot_offset(Evaluator *self, const Slot *slot) {
  Value constant = py_cast(self, SCALAR_I64, py_integer(self, slot->offset));
  return slot->moving ? py_math(self, OP_ADD, (Value){.kind = VALUE_NUMBER, .code = slot->moving}, constant) : constant;
}

static Value choose_number(Evaluator *self, ValueVector choices, Value index) {
  if (choices.count > MAX_CHOICES) {
    Value first = py_number(self, choices.items[0]);
    Value table =
        py_is_constant(first) ? py_integer(self, (int64_t)self->here.begin) : py_items(self, VALUE_LIST, choices);
    return py_apply(self, "a table", py_scalar_of(self, first), table, index);
  }
  Value chosen = VEC_LAST(choices);
  for (uint32_t i = choices.count - 1; i-- > 0;)
    chosen = py_select(self, py_math(self, OP_EQUAL, index, py_integer(self, i)), choices.items[i], chosen);
  return chosen;
}

// Absent unless all are slots in one variable.
static Value choose_slot(Evaluator *self, ValueVector choices, Value index) {
  VEC_EACH (choice, choices) {
    if (choice->kind != VALUE_SLOT || choice->slot->memory != choices.items[0].slot->memory) return PY_ABSENT;
  }
  Slot slot = *choices.items[0].slot;
  int64_t step = choices.count > 1 ? choices.items[1].slot->offset - slot.offset : 0;
  bool is_even = true;
  for (uint32_t i = 0; i < choices.count; i++)
    is_even &= choices.items[i].slot->moving == slot.moving && choices.items[i].slot->offset == slot.offset + i * step;
  ValueVector offsets = {0};
  for (uint32_t i = 0; i < (is_even ? 1 : choices.count); i++)
    VEC_PUSH(self->arena, offsets, slot_offset(self, choices.items[i].slot));
  Value offset = choose_number(self, offsets, index);
  if (is_even)
    offset = py_math(self, OP_ADD, offset,
                     py_math(self, OP_MULTIPLY, py_cast(self, SCALAR_I64, index), py_integer(self, step)));
  slot.moving = offset.code;
  slot.offset = 0;
  return py_slot(self, slot);
}

static Value choose_aggregate(Evaluator *self, ValueVector choices, Value index) {
  Value model = choices.items[0];
  ValueVector parts = {0};
  VEC_EACH (choice, choices) {
    if (!py_is_aggregate(*choice) || choice->items->values.count != model.items->values.count) return PY_ABSENT;
  }
  if (!py_enter(self)) return PY_ABSENT;
  for (uint32_t i = 0; i < model.items->values.count && py_has_steps(self); i++) {
    ValueVector column = {0};
    VEC_EACH (choice, choices) VEC_PUSH(self->arena, column, choice->items->values.items[i]);
    self->steps_left -= column.count;
    Value part = py_choose(self, column, index);
    if (part.kind) VEC_PUSH(self->arena, parts, part);
  }
  py_leave(self);
  return parts.count == model.items->values.count ? py_items_like(self, model, parts) : PY_ABSENT;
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
    first.guess = py_guess(self, true, "`%s` is the first item of its list", py_unknown(self).mystery->name);
    return first;
  }
  if (!self->kernel) return PY_ABSENT;
  if (py_is_aggregate(first)) return choose_aggregate(self, choices, index);
  Value slot = choose_slot(self, choices, index);
  return slot.kind ? slot : choose_number(self, choices, index);
}

uint32_t py_swizzle(const char *name, uint32_t positions[4]) {
  static const char *const alphabets[] = {"xyzw", "rgba", "stpq"};
  size_t length = strlen(name);
  for (size_t i = 0; i < COUNT_OF(alphabets) && length <= 4; i++) {
    if (strspn(name, alphabets[i]) != length) continue;
    for (size_t at = 0; at < length; at++) positions[at] = (uint32_t)(strchr(alphabets[i], name[at]) - alphabets[i]);
    return (uint32_t)length;
  }
  return 0;
}
