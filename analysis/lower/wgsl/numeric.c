// The numeric built-in functions. What an index may pass through is followed; the rest is pure.
#include "analysis/lower/wgsl/shader.h"

static Datum each_part(Shader *shader, Op op, Datum value) {
  bool takes_floats = op >= OP_FLOOR;
  const Layout *layout = layout_concrete(shader->arena, value.layout);
  value = datum_convert(shader, value,
                        takes_floats && layout->number < NUMBER_F16 ? layout_with(shader->arena, layout, NUMBER_F32)
                                                                    : layout);
  for (uint32_t i = 0; i < layout_parts(layout); i++)
    value.parts[i] = shader_hold(shader, code_unary(shader->arena, op, value.parts[i]->type, value.parts[i]));
  return value;
}

static Datum fold_parts(Shader *shader, Op op, Datum vector) {
  Number number = vector.layout->number;
  Datum result = datum_scalar(shader, number, vector.parts[0]);
  for (uint32_t i = 1; i < layout_parts(vector.layout); i++)
    result = datum_combine(shader, op, result, datum_scalar(shader, number, vector.parts[i]));
  return result;
}

static Datum choose(Shader *shader, DatumList arguments) {
  Arena *arena = shader->arena;
  Datum result = datum_new(shader, data_common(shader, (DatumList){arguments.items, 2, 2}));
  if (datum_part(arguments.items[2], 0)->kind != CODE_CONSTANT && result.layout->number == NUMBER_ABSTRACT_FLOAT)
    result.layout = layout_concrete(arena, result.layout);
  Scalar type = number_scalar(result.layout->number);
  for (uint32_t i = 0; i < layout_parts(result.layout); i++)
    result.parts[i] =
        SHADER_OPERATE(shader, OP_SELECT, type, code_cast(arena, SCALAR_BOOL, datum_part(arguments.items[2], i)),
                       code_cast(arena, type, datum_part(arguments.items[1], i)),
                       code_cast(arena, type, datum_part(arguments.items[0], i)));
  return result;
}

static Datum followed_of_one(Shader *shader, const char *name, Datum value) {
  static const NamedOp ops[] = {{"countOneBits", OP_POPCOUNT},
                                {"countLeadingZeros", OP_LEADING_ZEROS},
                                {"reverseBits", OP_REVERSE_BITS},
                                {"floor", OP_FLOOR},
                                {"ceil", OP_CEILING},
                                {"sqrt", OP_SQUARE_ROOT}};
  const NamedOp *row = ROW_NAMED(ops, name);
  if (row) return each_part(shader, row->op, value);
  if (!strcmp(name, "countTrailingZeros"))
    return each_part(shader, OP_LEADING_ZEROS, each_part(shader, OP_REVERSE_BITS, value));
  if (!strcmp(name, "abs"))
    return value.layout->number == NUMBER_U32 || value.layout->number == NUMBER_U64
               ? value
               : datum_combine(shader, OP_MAX, value, datum_unary(shader, '-', value));
  if (!strcmp(name, "all") || !strcmp(name, "any")) return fold_parts(shader, name[1] == 'l' ? OP_AND : OP_OR, value);
  return (Datum){0};
}

static Datum followed(Shader *shader, const char *name, DatumList arguments) {
  const Datum *data = arguments.items;
  if (arguments.count == 1) return followed_of_one(shader, name, data[0]);
  if (!strcmp(name, "min") || !strcmp(name, "max"))
    return datum_combine(shader, name[1] == 'i' ? OP_MIN : OP_MAX, data[0], data[1]);
  if (!strcmp(name, "dot")) return fold_parts(shader, OP_ADD, datum_combine(shader, OP_MULTIPLY, data[0], data[1]));
  if (arguments.count != 3) return (Datum){0};
  if (!strcmp(name, "clamp"))
    return datum_combine(shader, OP_MIN, datum_combine(shader, OP_MAX, data[0], data[1]), data[2]);
  return strcmp(name, "select") == 0 ? choose(shader, arguments) : (Datum){0};
}

// NULL for a name that is no built-in function.
static const Layout *pure_layout(Shader *shader, const char *name, DatumList arguments) {
  Arena *arena = shader->arena;
  const Layout *first = layout_concrete(arena, arguments.items[0].layout), *common = data_common(shader, arguments);
  const Layout *floats = layout_with(arena, common, common->number >= NUMBER_F16 ? common->number : NUMBER_F32);
  if (is_one_of(name,
                "acos acosh asin asinh atan atanh atan2 cos cosh cross degrees exp exp2 faceForward fma fract"
                " inverseSqrt ldexp log log2 mix normalize pow quantizeToF16 radians reflect refract round saturate"
                " sin sinh smoothstep step tan tanh trunc"))
    return floats;
  if (is_one_of(name, "extractBits insertBits firstLeadingBit firstTrailingBit sign")) return first;
  if (is_one_of(name, "length distance determinant")) return layout_scalar(floats->number);
  if (is_one_of(name, "dot4U8Packed dot4I8Packed")) return layout_scalar(name[4] == 'U' ? NUMBER_U32 : NUMBER_I32);
  if (strncmp(name, "pack", 4) == 0 && strpbrk(name, "24") == name + 4) return layout_scalar(NUMBER_U32);
  if (strncmp(name, "unpack", 6) == 0 && strpbrk(name, "24") == name + 6)
    return layout_vector(arena,
                         strchr(name, 'I')   ? NUMBER_I32
                         : strchr(name, 'U') ? NUMBER_U32
                                             : NUMBER_F32,
                         (uint32_t)(name[6] - '0'));
  if (strcmp(name, "transpose") == 0 && first->form == FORM_MATRIX)
    return layout_matrix(arena, first->number, first->element->count, first->count);
  return NULL;
}

// modf and frexp give a struct of two results.
static Datum split(Shader *shader, const char *name, DatumList arguments) {
  const Layout *fraction = layout_concrete(shader->arena, arguments.items[0].layout);
  Member second = *name == 'm' ? (Member){.name = "whole", .layout = fraction}
                               : (Member){.name = "exp", .layout = layout_with(shader->arena, fraction, NUMBER_I32)};
  Datum pair =
      datum_declare(shader, NULL, layout_pair(shader->arena, (Member){.name = "fract", .layout = fraction}, second));
  VEC_EACH (member, pair.layout->members) {
    Datum value =
        datum_pure(shader, arena_printf(shader->arena, "%s.%s", name, member->name), member->layout, arguments);
    datum_store(shader, datum_at(shader, pair, member->layout, shader_integer(shader, member->offset)), value);
  }
  return pair;
}

Datum builtin_numeric(Shader *shader, const char *name, DatumList arguments) {
  VEC_EACH (argument, arguments) {
    if (!layout_parts(argument->layout)) return (Datum){0};
  }
  if (!arguments.count) return (Datum){0};
  if (is_one_of(name, "modf frexp")) return split(shader, name, arguments);
  Datum result = followed(shader, name, arguments);
  const Layout *layout = result.layout ? NULL : pure_layout(shader, name, arguments);
  return layout ? datum_pure(shader, name, layout, arguments) : result;
}
