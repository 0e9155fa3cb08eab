// Python's functions of numbers. They work on each component, and follow integers exactly, since those become sizes.
#include "analysis/lower/python/library.h"

#include <math.h>
#include <stdlib.h>

static Scalar float_for(const Evaluator *self, Value number) {
  Scalar type = py_scalar_of(self, number);
  return scalar_is_float(type) ? type : self->default_float;
}

static Value real_function(Evaluator *self, const void *call, const Value *operands) {
  static const struct {
    const char *name;
    double (*function)(double);
  } folded[] = {{"sqrt", sqrt}, {"sin", sin}, {"cos", cos}, {"tan", tan}, {"exp", exp}, {"log", log}, {"log2", log2}};
  Value first = py_number(self, operands[0]);
  for (size_t i = 0; i < COUNT_OF(folded) && first.is_python && !operands[1].kind; i++) {
    if (py_is_called(call, folded[i].name))
      return py_float(self, folded[i].function(scalar_to_double(py_cast(self, SCALAR_F64, first).code->value)));
  }
  if (!self->kernel) return py_unknown(self);
  Scalar type = is_one_of(py_last_name(call), "isinf isnan") ? SCALAR_BOOL : float_for(self, first);
  if (py_is_called(call, "sqrt")) return py_unary(self, OP_SQUARE_ROOT, type, py_cast(self, type, first));
  Value rest = operands[2].kind ? py_apply(self, "a pair", type, operands[1], operands[2]) : operands[1];
  return py_apply(self, py_last_name(call), type, first, rest);
}

Value py_builtin_real(Evaluator *self, Call *call) {
  if (!call->arguments.count) return PY_ABSENT;
  return py_map(self, real_function, call, py_argument(call, 0, NULL), py_argument(call, 1, NULL),
                py_argument(call, 2, NULL));
}

static Value round_one(Evaluator *self, const void *call, const Value *operands) {
  Value number = py_number(self, operands[0]);
  if (!scalar_is_float(number.code->type) && (!number.untyped || number.formula_size)) return number;
  bool is_nearest = py_is_called(call, "round");
  if (number.is_python) {
    double value = scalar_to_double(number.code->value);
    value = is_nearest ? nearbyint(value) : py_is_called(call, "ceil") ? ceil(value) : floor(value);
    return fabs(value) < 0x1p62 ? py_integer(self, (int64_t)value) : number;
  }
  Scalar type = float_for(self, number);
  if (number.untyped) return py_apply(self, py_last_name(call), type, number, PY_ABSENT);
  if (is_nearest) number = py_math(self, OP_ADD, number, py_float(self, 0.5));
  return py_unary(self, py_is_called(call, "ceil") ? OP_CEILING : OP_FLOOR, type, number);
}

Value py_builtin_round(Evaluator *self, Call *call) {
  if (py_argument(call, 1, NULL).kind == VALUE_NUMBER) return PY_ABSENT;
  return py_map(self, round_one, call, py_argument(call, 0, NULL), PY_ABSENT, PY_ABSENT);
}

static Value absolute(Evaluator *self, Call *call) {
  Value value = py_argument(call, 0, NULL);
  return py_elementwise(self, OP_MAX, value, py_elementwise(self, OP_SUBTRACT, py_integer(self, 0), value));
}

// With one argument, of its items.
Value py_builtin_extreme(Evaluator *self, Call *call) {
  ValueVector values = call->arguments;
  if (values.count == 1 && py_is_sequence(values.items[0]))
    values = values.items[0].items->values;
  else if (values.count == 1 && !self->frame->is_device)
    return PY_ABSENT;
  Value result = values.count ? values.items[0] : PY_ABSENT;
  for (uint32_t i = 1; i < values.count; i++)
    result = py_elementwise(self, py_is_called(call, "min") ? OP_MIN : OP_MAX, result, values.items[i]);
  return result;
}

Value py_builtin_reduce(Evaluator *self, Call *call) {
  Value given = py_argument(call, 0, NULL);
  if (!py_is_sequence(given)) return PY_ABSENT;
  Op op = py_is_called(call, "all") ? OP_AND : py_is_called(call, "any") ? OP_OR : OP_ADD;
  Value result = op == OP_ADD ? py_integer(self, 0) : py_boolean(self, op == OP_AND);
  VEC_EACH (value, given.items->values)
    result = py_elementwise(self, op, result, op == OP_ADD ? *value : py_cast(self, SCALAR_BOOL, *value));
  return result;
}

Value py_builtin_convert(Evaluator *self, Call *call) {
  Value given = py_argument(call, 0, NULL);
  if (given.kind == VALUE_STRING) return py_float(self, strtod(given.text, NULL));
  if (py_is_called(call, "bool")) return py_truth(given) < 0 ? PY_ABSENT : py_boolean(self, py_truth(given));
  bool is_float = py_is_called(call, "float");
  if (!py_is_constant(given))
    return !is_float && given.kind == VALUE_NUMBER && !scalar_is_float(given.code->type) ? given : PY_ABSENT;
  given = py_cast(self, is_float ? SCALAR_F64 : SCALAR_I64, given);
  given.is_python = true;
  return given;
}

const LibraryEntry py_maths[] = {
    {"sqrt sin cos tan asin acos atan atan2 tanh exp log log2 log10 degrees radians isinf isnan", py_builtin_real,
     false},
    {"floor ceil round", py_builtin_round, false},
    {"abs fabs", absolute, false},
    {"min max", py_builtin_extreme, false},
    {"sum any all", py_builtin_reduce, false},
    {"int float bool", py_builtin_convert, false},
    {0},
};
