// Functions that work on each component. Integers are followed exactly, since they may become indices.
#include "analysis/lower/taichi/library/library.h"

#include <math.h>
#include <string.h>

static Value first_three(Evaluator *self, ScalarFunction function, const Call *call) {
  if (!call->arguments.count) return PY_ABSENT;
  return py_map(self, function, call, py_argument(call, 0, NULL), py_argument(call, 1, NULL),
                py_argument(call, 2, NULL));
}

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

static Value real(Evaluator *self, Call *call) { return first_three(self, real_function, call); }

static Value round_one(Evaluator *self, const void *call, const Value *operands) {
  Value number = py_number(self, operands[0]);
  if (!scalar_is_float(number.code->type) && (!number.looseness || number.weight)) return number;
  bool is_nearest = py_is_called(call, "round");
  if (number.is_python) {
    double value = scalar_to_double(number.code->value);
    value = is_nearest ? nearbyint(value) : py_is_called(call, "ceil") ? ceil(value) : floor(value);
    return fabs(value) < 0x1p62 ? py_integer(self, (int64_t)value) : number;
  }
  Scalar type = float_for(self, number);
  if (number.looseness) return py_apply(self, py_last_name(call), type, number, PY_ABSENT);
  if (is_nearest) number = py_math(self, OP_ADD, number, py_float(self, 0.5));
  return py_unary(self, py_is_called(call, "ceil") ? OP_CEILING : OP_FLOOR, type, number);
}

static Value rounded(Evaluator *self, Call *call) {
  Value type_name = py_argument(call, 1, "dtype");
  if (type_name.kind == VALUE_NUMBER) return PY_ABSENT;
  Value result = py_map(self, round_one, call, py_argument(call, 0, NULL), PY_ABSENT, PY_ABSENT);
  const Type *type = py_is_given(type_name) ? py_as_type(self, type_name) : NULL;
  if (type_name.kind == VALUE_UNKNOWN) return py_cast_each(self, self->default_integer, result);
  return type && type->kind == TYPE_SCALAR ? py_cast_each(self, type->scalar, result) : result;
}

static Value absolute(Evaluator *self, Call *call) {
  Value value = py_argument(call, 0, NULL);
  return py_elementwise(self, OP_MAX, value, py_elementwise(self, OP_SUBTRACT, py_integer(self, 0), value));
}

// With one argument, of its items.
static Value extreme(Evaluator *self, Call *call) {
  ValueVector values = call->arguments;
  if (values.count == 1 && py_is_sequence(values.items[0]))
    values = values.items[0].items->values;
  else if (values.count == 1 && !self->frame->is_taichi)
    return PY_ABSENT;
  Value result = values.count ? values.items[0] : PY_ABSENT;
  for (uint32_t i = 1; i < values.count; i++)
    result = py_elementwise(self, py_is_called(call, "min") ? OP_MIN : OP_MAX, result, values.items[i]);
  return result;
}

static Value clamp(Evaluator *self, Call *call) {
  Value above = py_elementwise(self, OP_MAX, py_argument(call, 0, "x"), py_argument(call, 1, "xmin"));
  return py_elementwise(self, OP_MIN, above, py_argument(call, 2, "xmax"));
}

static Value selected(Evaluator *self, Call *call) {
  if (call->arguments.count != 3) return PY_ABSENT;
  return py_select_each(self, call->arguments.items[0], call->arguments.items[1], call->arguments.items[2]);
}

static Value named_operator(Evaluator *self, Call *call) {
  static const char *const spellings[][2] = {
      {"pow", "**"}, {"add", "+"},     {"sub", "-"},    {"mul", "*"},     {"truediv", "/"},  {"floordiv", "//"},
      {"mod", "%"},  {"bit_and", "&"}, {"bit_or", "|"}, {"bit_xor", "^"}, {"bit_shl", "<<"}, {"bit_sar", ">>"}};
  for (size_t i = 0; i < COUNT_OF(spellings) && call->arguments.count == 2; i++) {
    if (py_is_called(call, spellings[i][0]))
      return py_operator(self, spellings[i][1], call->arguments.items[0], call->arguments.items[1]);
  }
  return PY_ABSENT;
}

static Value bits_of_one(Evaluator *self, const void *call, const Value *operands) {
  Value number = py_number(self, operands[0]);
  Scalar type = py_scalar_of(self, number);
  if (py_is_called(call, "logical_not")) return py_not(self, number);
  if (scalar_is_float(type) || type == SCALAR_BOOL)
    return py_apply(self, py_last_name(call), type, number, operands[1]);
  if (!operands[1].kind)
    return py_unary(self, py_is_called(call, "clz") ? OP_LEADING_ZEROS : OP_POPCOUNT, type, number);
  if (py_is_called(call, "bit_shr"))
    return py_cast(
        self, type,
        py_math(self, OP_SHIFT_RIGHT, py_cast(self, scalar_integer(scalar_size(type), false), number), operands[1]));
  Value rest = py_math(self, OP_REMAINDER, number, operands[1]);
  return py_is_called(call, "raw_mod")
             ? rest
             : py_math(self, OP_FLOOR_DIVIDE, py_math(self, OP_SUBTRACT, number, rest), operands[1]);
}

static Value bits(Evaluator *self, Call *call) { return first_three(self, bits_of_one, call); }

static Value random_number(Evaluator *self, Call *call) {
  const Type *type = py_type_argument(self, py_argument(call, 0, "dtype"), self->default_float);
  Scalar scalar = type && type->kind == TYPE_SCALAR ? type->scalar : self->default_float;
  return py_computed(self, code_unknown(self->arena, scalar, SCOPE_THREAD, "it is random"));
}

const LibraryEntry py_scalar_functions[] = {
    {"sqrt rsqrt sin cos tan asin acos atan atan2 tanh exp log log2 log10 fract sign step smoothstep mix degrees "
     "radians isinf isnan",
     real, false},
    {"floor ceil round", rounded, false},
    {"abs fabs", absolute, false},
    {"min max Matrix.min Matrix.max", extreme, false},
    {"clamp", clamp, false},
    {"select", selected, false},
    {"pow add sub mul truediv floordiv mod bit_and bit_or bit_xor bit_shl bit_sar", named_operator, false},
    {"popcnt clz bit_shr raw_mod raw_div logical_not", bits, false},
    {"random randn", random_number, false},
    {0},
};
