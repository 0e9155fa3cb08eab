// Python's operators, on lists and objects as well as on numbers and tensors.
#include "analysis/lower/python/library.h"

static const struct {
  const char *spelling, *method;
  Op op;
} operators[] = {
    {"+", "__add__", OP_ADD},
    {"-", "__sub__", OP_SUBTRACT},
    {"*", "__mul__", OP_MULTIPLY},
    {"/", "__truediv__", OP_DIVIDE},
    {"//", "__floordiv__", OP_FLOOR_DIVIDE},
    {"%", "__mod__", OP_MODULO},
    {"&", "__and__", OP_AND},
    {"|", "__or__", OP_OR},
    {"^", "__xor__", OP_XOR},
    {"<<", "__lshift__", OP_SHIFT_LEFT},
    {">>", "__rshift__", OP_SHIFT_RIGHT},
};

static Value concatenate(Evaluator *self, Value first, Value second, int64_t repeats) {
  ValueVector values = {0};
  bool is_open = repeats > MAX_ITEMS;
  for (int64_t i = 0; i < repeats && !is_open; i++) py_unpack(self, first, &values, &is_open);
  if (second.kind) py_unpack(self, second, &values, &is_open);
  return is_open ? py_fail(self, "the list is too long") : py_items(self, VALUE_LIST, values);
}

// Absent if it is arithmetic after all.
static Value list_operator(Evaluator *self, Op op, Value left, Value right) {
  if (op == OP_ADD && left.kind == VALUE_LIST && right.kind == VALUE_LIST) return concatenate(self, left, right, 1);
  Value list = left.kind == VALUE_LIST ? left : right, other = left.kind == VALUE_LIST ? right : left;
  if (list.kind != VALUE_LIST) return PY_ABSENT;
  // `(n,) * dim` is how a shape is written for any number of dimensions.
  bool may_be_shape = other.kind == VALUE_UNKNOWN && list.items->values.count == 1;
  if (op == OP_MULTIPLY && (py_is_constant(other) || may_be_shape))
    return concatenate(self, list, PY_ABSENT, py_static_size(self, other, USUAL_DIMENSIONS));
  return self->kernel || other.kind == VALUE_TENSOR ? PY_ABSENT : py_unknown(self);
}

static Value power(Evaluator *self, const void *context, const Value *operands) {
  (void)context;
  return py_power(self, operands[0], operands[1]);
}

Value py_operator(Evaluator *self, const char *spelling, Value left, Value right) {
  Value own = PY_ASK(self, operate, spelling, left, right);
  if (own.kind) return own;
  if (left.kind == VALUE_STRING || right.kind == VALUE_STRING) return py_unknown(self);
  if (strcmp(spelling, "@") == 0) return py_matrix_product(self, left, right);
  if (strcmp(spelling, "**") == 0) return py_map(self, power, NULL, left, right, PY_ABSENT);
  const __typeof__(*operators) *row = ROW_NAMED(operators, spelling);
  if (!row) return py_fail(self, "`%s` is not understood", spelling);
  if (left.kind == VALUE_STRUCT || left.kind == VALUE_INSTANCE) return py_call_method(self, left, row->method, right);
  Value list = list_operator(self, row->op, left, right);
  return list.kind ? list : py_elementwise(self, row->op, left, right);
}

static Value negation(Evaluator *self, const void *context, const Value *operands) {
  (void)context;
  return py_not(self, operands[0]);
}

static Value negate(Evaluator *self, Value value) {
  int truth = py_truth(value);
  return truth >= 0 ? py_boolean(self, !truth) : py_map(self, negation, NULL, value, PY_ABSENT, PY_ABSENT);
}

Value py_evaluate_unary(Evaluator *self, const Phrase *phrase) {
  Value operand = py_value(self, phrase_field(phrase, "argument"));
  const Phrase *sign = phrase_field(phrase, "operator");
  if (!sign) return negate(self, operand);
  if (phrase_is(sign, "+")) return operand;
  return py_elementwise(self, OP_SUBTRACT, py_integer(self, phrase_is(sign, "~") ? -1 : 0), operand);
}

// Whether Python alone decides what it equals.
static bool is_plain(Value value) {
  if (value.kind == VALUE_LIST) {
    VEC_EACH (item, value.items->values) {
      if (!py_is_constant(*item) && item->kind != VALUE_STRING) return false;
    }
    return true;
  }
  return value.kind == VALUE_NONE || value.kind == VALUE_STRING || py_is_constant(value) ||
         (value.kind >= VALUE_TYPE && value.kind < VALUE_IMPORT);
}

static Value equality(Evaluator *self, Value left, Value right) {
  bool is_data = left.kind == VALUE_NUMBER || left.kind == VALUE_TENSOR || right.kind == VALUE_NUMBER ||
                 right.kind == VALUE_TENSOR;
  bool is_open = left.kind == VALUE_UNKNOWN || right.kind == VALUE_UNKNOWN || left.kind == VALUE_LIBRARY ||
                 right.kind == VALUE_LIBRARY;
  if (left.kind == VALUE_NONE || right.kind == VALUE_NONE || left.kind == VALUE_STRING || right.kind == VALUE_STRING)
    return is_open ? py_unknown(self) : py_boolean(self, py_same(self, left, right));
  if (!is_data && is_plain(left) && is_plain(right)) return py_boolean(self, py_same(self, left, right));
  if (left.kind == VALUE_LIBRARY && py_same(self, left, right)) return py_boolean(self, true);
  bool are_objects = left.kind >= VALUE_TYPE || right.kind >= VALUE_TYPE || (!is_data && !is_open && !self->kernel);
  return are_objects ? py_unknown(self) : py_elementwise(self, OP_EQUAL, left, right);
}

static Value membership(Evaluator *self, Value item, Value container) {
  ValueVector values = {0};
  if (!py_enumerate(self, container, MAX_ITEMS, &values)) return py_unknown(self);
  Value found = py_boolean(self, false);
  VEC_EACH (value, values) {
    Value equal = equality(self, item, *value);
    if (py_truth(equal) == 1) return equal;
    if (py_truth(equal)) found = py_math(self, OP_OR, found, py_cast(self, SCALAR_BOOL, equal));
  }
  return found;
}

static Value compare(Evaluator *self, const char *spelling, Value left, Value right) {
  Value own = PY_ASK(self, operate, spelling, left, right);
  if (own.kind) return own;
  if (is_one_of(spelling, "== is")) return equality(self, left, right);
  if (strcmp(spelling, "!=") == 0 || strcmp(spelling, "is not") == 0) return negate(self, equality(self, left, right));
  if (strcmp(spelling, "in") == 0) return membership(self, left, right);
  if (strcmp(spelling, "not in") == 0) return negate(self, membership(self, left, right));
  if (!self->kernel && (left.kind == VALUE_LIST || right.kind == VALUE_LIST)) return py_unknown(self);
  Op op = spelling[1] == '=' ? OP_LESS_EQUAL : OP_LESS;
  return *spelling == '<' ? py_elementwise(self, op, left, right) : py_elementwise(self, op, right, left);
}

Value py_evaluate_comparison(Evaluator *self, const Phrase *phrase) {
  Value left = PY_ABSENT, result = PY_ABSENT;
  const char *spelling = "";
  for (const Phrase *part = phrase->child; part; part = part->next) {
    if (!part->named) {
      spelling = part->kind;
      continue;
    }
    Value right = py_value(self, part);
    if (left.kind) {
      Value holds = compare(self, spelling, left, right);
      result = result.kind ? py_elementwise(self, OP_AND, result, holds) : holds;
    }
    left = right;
  }
  return result;
}

static Value join_arms(Evaluator *self, Value condition, const Code *codes[2], const Value values[2]) {
  bool are_formulas = codes[0]->operand_count + codes[1]->operand_count == 2;
  Type *type = are_formulas ? NULL : self->library->code.type_of(self, values[0], values[1]);
  if (!type) {
    if (!are_formulas) py_emit_if(self, condition, codes[0], codes[1]);
    return py_select_each(self, condition, values[0], values[1]);
  }
  Mark declaration = py_open_arm(self);
  Value result = self->library->code.declare(self, NULL, type);
  py_emit(self, py_close_arm(self, declaration));
  for (int i = 0; i < 2; i++) {
    Mark mark = py_open_arm(self);
    py_emit(self, codes[i]);
    self->library->code.store(self, result, values[i]);
    codes[i] = py_close_arm(self, mark);
  }
  py_emit_if(self, condition, codes[0], codes[1]);
  return py_load(self, result);
}

// Each arm runs only where it is chosen. Of `and` and `or`, one arm is missing, and gives what the condition is there.
static Value choose_at_run_time(Evaluator *self, Value condition, const Phrase *const arms[2]) {
  Value values[2];
  const Code *codes[2];
  for (int i = 0; i < 2; i++) {
    Mark mark = py_open_arm(self);
    values[i] = arms[i] ? py_value(self, arms[i]) : py_boolean(self, i == 0);
    if (!arms[!i]) values[i] = py_cast_each(self, SCALAR_BOOL, values[i]);
    codes[i] = py_close_arm(self, mark);
  }
  return join_arms(self, condition, codes, values);
}

Value py_evaluate_logic(Evaluator *self, const Phrase *phrase) {
  bool is_and = phrase_is(phrase_field(phrase, "operator"), "and");
  const Phrase *second = phrase_field(phrase, "right");
  Value left = py_value(self, phrase_field(phrase, "left"));
  int truth = py_truth(left);
  if (truth >= 0) return truth == is_and ? py_value(self, second) : left;
  if (!self->kernel)
    return py_truth(py_value(self, second)) == 0 && is_and ? py_boolean(self, false) : py_unknown(self);
  left = py_cast_each(self, SCALAR_BOOL, left);
  if (py_is_aggregate(left))
    return py_elementwise(self, is_and ? OP_AND : OP_OR, left, py_cast_each(self, SCALAR_BOOL, py_value(self, second)));
  return choose_at_run_time(self, left, (const Phrase *[]){is_and ? second : NULL, is_and ? NULL : second});
}

Value py_evaluate_conditional(Evaluator *self, const Phrase *phrase) {
  const Phrase *first = phrase_first(phrase), *test = phrase_next(first), *arms[] = {first, phrase_next(test)};
  Value condition = py_value(self, test);
  int truth = py_truth(condition);
  if (truth >= 0) return py_evaluate(self, arms[!truth]);
  if (self->kernel) return choose_at_run_time(self, py_cast(self, SCALAR_BOOL, condition), arms);
  Value chosen = py_value(self, arms[0]);
  return py_merge_under(self, condition, NULL, chosen, py_value(self, arms[1]));
}
