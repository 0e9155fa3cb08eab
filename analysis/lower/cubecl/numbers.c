// The functions of scalars and vectors. Those that indices are made with are exact; the rest are only known to be pure.
#include "analysis/lower/cubecl/expander.h"

static const NamedOp binaries[] = {
    {"min", OP_MIN},
    {"max", OP_MAX},
    {"clamp_min", OP_MAX},
    {"clamp_max", OP_MIN},
    {"mul_hi", OP_MULTIPLY_HIGH},
    {"wrapping_add", OP_ADD},
    {"wrapping_sub", OP_SUBTRACT},
    {"wrapping_mul", OP_MULTIPLY},
    {"add", OP_ADD},
    {"sub", OP_SUBTRACT},
    {"mul", OP_MULTIPLY},
    {"div", OP_DIVIDE},
    {"and", OP_AND},
    {"vec_and", OP_AND},
    {"or", OP_OR},
};
static const NamedOp unaries[] = {
    {"count_ones", OP_POPCOUNT},
    {"leading_zeros", OP_LEADING_ZEROS},
    {"reverse_bits", OP_REVERSE_BITS},
    {"floor", OP_FLOOR},
    {"ceil", OP_CEILING},
    {"sqrt", OP_SQUARE_ROOT},
};

static const char *const comparisons[][2] = {{"lt", "<"},  {"le", "<="}, {"gt", ">"},
                                             {"ge", ">="}, {"eq", "=="}, {"ne", "!="}};

static bool is_pure_function(const char *name) {
  return is_one_of(name,
                   "abs exp exp2 exp_m1 ln log log2 log10 log1p ln_1p sin cos tan sinh cosh tanh asin acos atan asinh "
                   "acosh atanh atan2 to_degrees to_radians powf powi pow inverse_sqrt rsqrt round trunc fract erf "
                   "recip hypot rhypot fma mul_add normalize rem mod_floor rem_euclid div_euclid signum sign copysign "
                   "neg not bitwise_not find_first_set trailing_zeros saturating_add saturating_sub saturating_mul "
                   "rotate_left rotate_right ilog2 isqrt abs_diff to_bits from_bits fill dot magnitude vector_sum "
                   "is_nan is_inf is_finite equal not_equal less_than greater_than less_equal greater_equal");
}

bool cube_is_exact_function(const char *name) {
  return is_one_of(name, "min max clamp div_ceil next_multiple_of is_multiple_of saturating_sub pow ilog2 "
                         "next_power_of_two is_power_of_two");
}

bool cube_is_number_function(const char *name) {
  return is_pure_function(name) || cube_is_exact_function(name) ||
         is_one_of(name, "clamp_min clamp_max mul_hi floor ceil sqrt cast_from");
}

static bool takes_operands(const char *name) {
  return ROW_NAMED(binaries, name) || ROW_NAMED(unaries, name) || ROW_NAMED(comparisons, name) ||
         cube_is_number_function(name);
}

const Value *cube_lane(Expander *expander, const Value *vector, const Value *index) {
  const Type *scalar = cube_scalar_of(cube_open(vector)->type);
  return cube_value(expander, (Value){.kind = VALUE_LANE,
                                      .type = cube_is_number(scalar) ? scalar : &cube_f32,
                                      .target = vector,
                                      .code = cube_code(expander, index, &cube_u32)});
}

// A number that rests on a guessed type makes the verdict rest on it.
static const Value *measure(Expander *expander, const Type *type, int64_t number) {
  cube_note_guesses(expander, type, true);
  return number > 0 ? cube_integer(expander, &cube_u32, number) : cube_unknown(expander, NULL);
}

static const Value *lane_count(Expander *expander, const Type *type) {
  return measure(expander, type->kind == TYPE_VECTOR ? type->arguments.items[1] : &cube_u32, cube_lanes(type));
}

static const Value *limit(Expander *expander, const Type *type, bool is_highest, const char *name) {
  Scalar scalar = cube_code_type(type);
  if (scalar_is_float(scalar)) return cube_pure(expander, name, type, (ValueList){0});
  uint64_t sign = scalar_is_signed(scalar) ? 1ULL << (8 * scalar_size(scalar) - 1) : 0;
  return cube_integer(expander, type, (int64_t)(is_highest ? sign - 1 : sign));
}

static const Value *of_type_alone(Expander *expander, const char *name, const Type *type) {
  if (type->kind == TYPE_COUNT) return name_is(name, "value") ? measure(expander, type, type->size) : NULL;
  if (is_one_of(name, "MAX max_value MIN min_value")) return limit(expander, type, (name[1] | ' ') == 'a', name);
  if (is_one_of(name, "zero zeroed default empty one"))
    return cube_convert(expander, cube_integer(expander, &cube_u32, *name == 'o'), type);
  if (is_one_of(name, "size type_size elem_size")) return measure(expander, type, cube_size(type));
  if (is_one_of(name, "size_bits type_size_bits elem_size_bits BITS"))
    return measure(expander, type, name_is(cube_scalar_of(type)->name, "e2m1") ? 4 : 8 * cube_size(type));
  if (is_one_of(name, "vector_size line_size")) return lane_count(expander, type);
  if (name_is(name, "packing_factor"))
    return measure(expander, type, name_is(cube_scalar_of(type)->name, "e2m1x2") ? 2 : 1);
  if (is_one_of(name, "as_type_native_unchecked as_elem_native_unchecked elem_type_native cube_type as_elem"))
    return cube_type_value(expander, type);
  bool is_constant =
      is_one_of(name, "EPSILON INFINITY NEG_INFINITY NAN MIN_POSITIVE epsilon infinity neg_infinity nan");
  return is_constant ? cube_pure(expander, name, type, (ValueList){0}) : NULL;
}

// `Vector::new(x)` and `Vector::cast_from(v)` leave to inference what the operand says.
static const Type *inferred(Expander *expander, const Type *type, const Value *operand, bool keeps_scalar) {
  if (type->kind != TYPE_VECTOR) return type;
  const Type *scalar = cube_scalar_of(type), *lanes = type->arguments.items[1], *given = cube_scalar_of(operand->type);
  if (scalar->kind == TYPE_UNKNOWN && keeps_scalar && given->kind == TYPE_SCALAR)
    scalar = given->is_literal ? cube_scalar_named(given->name) : given;
  if (lanes->kind == TYPE_UNKNOWN && operand->type->kind == TYPE_VECTOR) lanes = operand->type->arguments.items[1];
  return cube_vector(expander, scalar, lanes);
}

static const Value *of_type_and_operand(Expander *expander, const char *name, const Type *type, const Value *operand) {
  int64_t lanes = 0;
  if (is_one_of(name, "new from_int cast_from from from_f32 from_f64 try_from") && operand->kind <= VALUE_CHOICE)
    return cube_convert(expander, operand, inferred(expander, type, operand, name_is(name, "new")));
  if (name_is(name, "empty")) {
    const Type *count =
        cube_want_constant(expander, operand, &lanes) ? cube_count(expander, lanes) : &cube_unknown_type;
    return cube_convert(expander, cube_integer(expander, &cube_u32, 0), cube_vector(expander, type, count));
  }
  if (name_is(name, "as_bytes") && operand->kind == VALUE_RECORD && cube_size(type))
    return cube_value(
        expander, (Value){.kind = VALUE_MEMORY,
                          .type = cube_library_type(expander, "Array", cube_scalar_named("u8")),
                          .buffer = ARENA_NEW(expander->arena, Buffer),
                          .code = code_integer(expander->arena, SCALAR_POINTER, 0),
                          .length = code_integer(expander->arena, SCALAR_U32, cube_size(type) * operand->parts.count)});
  if (!is_one_of(name, "reinterpret bitcast_from") || operand->kind != VALUE_NUMBER) return NULL;
  if (!cube_is_exact(type) || !cube_is_exact(operand->type) || scalar_size(operand->code->type) != cube_size(type))
    return cube_pure(expander, name, type, VALUES(expander, operand));
  return cube_number(expander, type, code_unary(expander->arena, OP_BITCAST, cube_code_type(type), operand->code));
}

static const Value *of_constants(Expander *expander, const char *name, const Value *value, const Value *other) {
  int64_t number = 0, exponent = 0;
  bool is_power = name_is(name, "pow") && other && cube_constant(other, &exponent) && exponent >= 0 && exponent < 64;
  if (is_power) {
    const Value *power = cube_integer(expander, &cube_integer_literal, 1);
    while (exponent--) power = cube_combine(expander, OP_MULTIPLY, value, power);
    return power;
  }
  if (!cube_constant(value, &number) || number < 1) return NULL;
  if (name_is(name, "pow") && number == 2 && other)
    return cube_combine(expander, OP_SHIFT_LEFT, cube_integer(expander, value->type, 1), other);
  if (name_is(name, "ilog2")) return cube_integer(expander, &cube_u32, 63 - __builtin_clzll((uint64_t)number));
  if (name_is(name, "trailing_zeros")) return cube_integer(expander, &cube_u32, __builtin_ctzll((uint64_t)number));
  if (!name_is(name, "next_power_of_two")) return NULL;
  return cube_integer(expander, value->type,
                      number == 1 ? 1 : (int64_t)(2ULL << (63 - __builtin_clzll((uint64_t)number - 1))));
}

static const Value *of_one(Expander *expander, const char *name, const Value *value) {
  if (!cube_is_exact(value->type) || value->kind != VALUE_NUMBER) return NULL;
  const NamedOp *unary = ROW_NAMED(unaries, name);
  if (unary && scalar_is_float(value->code->type) == (unary->op >= OP_FLOOR)) {
    if (value->type->is_literal) value = cube_convert(expander, value, cube_scalar_named(value->type->name));
    return cube_number(expander, unary->op < OP_REVERSE_BITS ? &cube_u32 : value->type,
                       code_unary(expander->arena, unary->op, value->code->type, value->code));
  }
  if (name_is(name, "is_power_of_two"))
    return cube_binary(
        expander, "==",
        cube_number(expander, &cube_u32, code_unary(expander->arena, OP_POPCOUNT, value->code->type, value->code)),
        cube_integer(expander, &cube_u32, 1));
  bool is_signed = scalar_is_signed(value->code->type);
  return name_is(name, "abs") && is_signed ? cube_combine(expander, OP_MAX, value, cube_unary(expander, '-', value))
                                           : NULL;
}

static const Value *of_two(Expander *expander, const char *name, const Value *left, const Value *right) {
  if (ROW_NAMED(comparisons, name)) return cube_binary(expander, (*ROW_NAMED(comparisons, name))[1], left, right);
  if (ROW_NAMED(binaries, name)) return cube_combine(expander, ROW_NAMED(binaries, name)->op, left, right);
  const Value *zero = cube_integer(expander, &cube_integer_literal, 0),
              *one = cube_integer(expander, &cube_integer_literal, 1);
  if (name_is(name, "is_multiple_of"))
    return cube_binary(expander, "==", cube_binary(expander, "%", left, right), zero);
  if (is_one_of(name, "div_ceil next_multiple_of")) {
    const Value *quotient =
        cube_binary(expander, "/", cube_binary(expander, "-", cube_binary(expander, "+", left, right), one), right);
    return *name == 'd' ? quotient : cube_binary(expander, "*", quotient, right);
  }
  Scalar scalar = left->kind == VALUE_NUMBER ? left->code->type : SCALAR_U32;
  if (scalar_is_float(scalar) || scalar_is_signed(scalar)) return NULL;
  if (name_is(name, "saturating_sub"))
    return cube_binary(expander, "-", cube_combine(expander, OP_MAX, left, right), right);
  return is_one_of(name, "rem mod_floor rem_euclid div_euclid")
             ? cube_binary(expander, *name == 'd' ? "/" : "%", left, right)
             : NULL;
}

static const Value *of_lanes(Expander *expander, const Call *call) {
  const Value *const *arguments = call->arguments.items;
  if (is_one_of(call->name, "extract extract_dynamic index") && call->arguments.count == 2)
    return cube_read(expander, cube_lane(expander, arguments[0], arguments[1]));
  if (!is_one_of(call->name, "insert insert_dynamic") || call->arguments.count != 3) return NULL;
  cube_assign(expander, cube_lane(expander, arguments[0], arguments[1]), arguments[2], call->phrase->span);
  return &cube_nothing;
}

static const Type *result_type(const char *name, const Value *first) {
  const Type *type = cube_is_number(first->type) ? first->type : &cube_u32;
  if (type->is_literal) type = cube_scalar_named(type->name);
  if (is_one_of(name, "dot magnitude vector_sum") && cube_is_number(cube_scalar_of(type))) return cube_scalar_of(type);
  return !strncmp(name, "is_", 3) && cube_lanes(type) == 1 ? &cube_bool : type;
}

static const Value *of_operands(Expander *expander, const Call *call) {
  ValueList operands = {0};
  VEC_EACH (argument, call->arguments) {
    const Value *operand = cube_get(expander, *argument);
    if (operand->kind > VALUE_NUMBER) return NULL;
    VEC_PUSH(expander->arena, operands, call->owner ? cube_coerce(expander, operand, call->owner) : operand);
  }
  if (!operands.count) return NULL;
  const Value *first = operands.items[0], *second = operands.count > 1 ? operands.items[1] : NULL;
  const Value *result = of_constants(expander, call->name, first, second);
  if (!result) result = second ? of_two(expander, call->name, first, second) : of_one(expander, call->name, first);
  if (!result && name_is(call->name, "clamp") && operands.count == 3)
    result = cube_combine(expander, OP_MIN, cube_combine(expander, OP_MAX, first, second), operands.items[2]);
  return result ? result : cube_pure(expander, call->name, result_type(call->name, first), operands);
}

const Value *cube_number_function(Expander *expander, const Call *call) {
  if (!call->arguments.count) return call->owner ? of_type_alone(expander, call->name, call->owner) : NULL;
  const Value *first = cube_open(call->arguments.items[0]), *result = NULL;
  if (call->owner && call->arguments.count == 1 && cube_is_number(call->owner) && first->kind != VALUE_PLACE)
    result = of_type_and_operand(expander, call->name, call->owner, first);
  if (!result && call->arguments.count == 1 && is_one_of(call->name, "size vector_size line_size"))
    result = lane_count(expander, first->type);
  if (!result && cube_is_number(first->type)) result = of_lanes(expander, call);
  return result || !takes_operands(call->name) ? result : of_operands(expander, call);
}
