// Functions that work on each component. Integers are followed exactly, since they may become indices.
#include "analysis/lower/taichi/compiler.h"

static Value rounded(Evaluator *self, Call *call) {
  Value type_name = py_argument(call, 1, "dtype"), result = py_builtin_round(self, call);
  const Type *type = py_is_given(type_name) ? ti_as_type(self, type_name) : NULL;
  if (type_name.kind == VALUE_UNKNOWN) return py_cast_each(self, self->default_integer, result);
  return type && type->kind == TYPE_SCALAR ? py_cast_each(self, type->scalar, result) : result;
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
  if (call->arguments.count != 2) return PY_ABSENT;
  return py_operator(self, (*ROW_NAMED(spellings, call->name))[1], call->arguments.items[0], call->arguments.items[1]);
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

static Value bits(Evaluator *self, Call *call) {
  if (!call->arguments.count) return PY_ABSENT;
  return py_map(self, bits_of_one, call, call->arguments.items[0], py_argument(call, 1, NULL), PY_ABSENT);
}

static Value random_number(Evaluator *self, Call *call) {
  const Type *type = ti_type_argument(self, py_argument(call, 0, "dtype"), self->default_float);
  Scalar scalar = type && type->kind == TYPE_SCALAR ? type->scalar : self->default_float;
  return py_computed(self, code_unknown(self->arena, scalar, SCOPE_THREAD, "it is random"));
}

const LibraryEntry ti_scalar_functions[] = {
    {"rsqrt fract sign step smoothstep mix", py_builtin_real, false},
    {"floor ceil round", rounded, false},
    {"Matrix.min Matrix.max", py_builtin_extreme, false},
    {"clamp", clamp, false},
    {"select", selected, false},
    {"pow add sub mul truediv floordiv mod bit_and bit_or bit_xor bit_shl bit_sar", named_operator, false},
    {"popcnt clz bit_shr raw_mod raw_div logical_not", bits, false},
    {"random randn", random_number, false},
    {0},
};
