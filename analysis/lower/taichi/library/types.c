// The names and the constructors of types.
#include "analysis/lower/taichi/compiler.h"

static Type *named_scalar(Evaluator *self, const char *name) {
  static const struct {
    const char *names;
    Scalar scalar;
  } scalars[] = {{"u1 uint1 bool_", SCALAR_BOOL},   {"i8 int8", SCALAR_I8},
                 {"u8 uint8", SCALAR_U8},           {"i16 int16", SCALAR_I16},
                 {"u16 uint16", SCALAR_U16},        {"i32 int32", SCALAR_I32},
                 {"u32 uint32", SCALAR_U32},        {"i64 int64", SCALAR_I64},
                 {"u64 uint64", SCALAR_U64},        {"f32 float32", SCALAR_F32},
                 {"f64 float64 double", SCALAR_F64}};
  if (is_one_of(name, "f16 float16")) return ti_coded_type(self, (Type){.scalar = SCALAR_F32, .stored = SCALAR_U16});
  for (size_t i = 0; i < COUNT_OF(scalars); i++) {
    if (is_one_of(name, scalars[i].names)) return ti_scalar_type(self, scalars[i].scalar);
  }
  return NULL;
}

Type *ti_named_type(Evaluator *self, const char *name) {
  if (!is_one_of(name, "vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 mat2 mat3 mat4"))
    return named_scalar(self, name);
  int64_t size = name[strlen(name) - 1] - '0';
  Scalar scalar = *name == 'i' || *name == 'u' ? scalar_integer(scalar_size(self->default_integer), *name == 'i')
                                               : self->default_float;
  return ti_tensor_type(self, ti_scalar_type(self, scalar), size, *name == 'm' ? size : 0);
}

Type *ti_type_argument(Evaluator *self, Value given, Scalar usual) {
  Type *type = py_is_given(given) ? ti_as_type(self, given) : ti_scalar_type(self, usual);
  return type && type->kind < TYPE_ARRAY ? type : NULL;
}

static Value type_or_nothing(Type *type) { return type ? ti_type_value(type) : PY_ABSENT; }

Type *ti_tensor_argument(Evaluator *self, const Call *call, bool is_matrix) {
  int64_t rows = py_static_size(self, py_argument(call, 0, "n"), USUAL_DIMENSIONS);
  int64_t columns = is_matrix ? py_static_size(self, py_argument(call, 1, "m"), USUAL_DIMENSIONS) : 0;
  Type *element = ti_type_argument(self, py_argument(call, 1 + is_matrix, "dtype"), self->default_float);
  return ti_tensor_type(self, element ? element : ti_untyped_type(self, SCALAR_I32, UNTYPED_DATA), rows, columns);
}

// `ti.types.vector()` in an annotation leaves the size open.
static Value tensor_type(Evaluator *self, Call *call) {
  if (!py_is_given(py_argument(call, 0, "n"))) return py_unknown(self);
  return type_or_nothing(ti_tensor_argument(self, call, py_is_called(call, "matrix")));
}

static Value struct_type(Evaluator *self, Call *call) {
  return type_or_nothing(ti_struct_type(self, call->keywords.items, call->keywords.count));
}

static Value dataclass(Evaluator *self, Call *call) {
  if (py_argument(call, 0, NULL).kind != VALUE_CLASS) return PY_ABSENT;
  Instance *class = call->arguments.items[0].instance;
  VEC(Name) members = {0};
  PHRASE_EACH (statement, phrase_field(class->definition, "body")) {
    const Phrase *declaration = phrase_first(statement), *type = phrase_field(declaration, "type");
    if (phrase_is(declaration, "assignment") && type)
      VEC_PUSH(self->arena, members, (Name){phrase_first(declaration)->text, py_evaluate(self, type)});
  }
  Type *type = ti_struct_type(self, members.items, members.count);
  if (!type) return py_unknown_named(self, py_definition_name(class->definition));
  type->methods = class;
  return ti_type_value(type);
}

static Value template_type(Evaluator *self, Call *call) {
  (void)call;
  return ti_type_value(ti_new_type(self, (Type){.kind = TYPE_TEMPLATE}));
}

static Value array_type(Evaluator *self, Call *call) {
  Type type = {.kind = TYPE_ARRAY, .array_kind = ARRAY_NDARRAY, .dimensions = -1};
  Value dimensions = py_argument(call, 1, "ndim"), element = py_argument(call, 0, "dtype");
  int64_t count = 0;
  if (strstr(call->name, "texture")) {
    type.array_kind = ARRAY_TEXTURE;
    type.element = ti_untyped_type(self, SCALAR_I32, UNTYPED_DATA);
    dimensions = py_argument(call, 0, "num_dimensions");
  } else if (strstr(call->name, "builder")) {
    type.array_kind = ARRAY_BUILDER;
  } else if (py_is_given(element) && !py_keyword(call, "element_dim").kind) {
    type.element = ti_type_argument(self, element, SCALAR_F32);
  }
  type.clamps = py_same(self, py_keyword(call, "boundary"), py_string("clamp"));
  if (!dimensions.kind) dimensions = py_keyword(call, "field_dim");
  if (py_is_integer(dimensions, &count) && count >= 0 && count <= MAX_AXES) type.dimensions = (int)count;
  return ti_type_value(ti_new_type(self, type));
}

static Value quantised_type(Evaluator *self, Call *call) {
  Type type = {.scalar = py_is_called(call, "int") ? SCALAR_I32 : self->default_float, .stored = SCALAR_U32};
  type.is_quantised_float = py_is_called(call, "float");
  return ti_type_value(ti_coded_type(self, type));
}

static Value with_type(Evaluator *self, Value value, Value type_name) {
  const Type *type = py_is_given(type_name) ? ti_as_type(self, type_name) : NULL;
  return type && type->kind == TYPE_SCALAR ? py_cast_each(self, type->scalar, value) : value;
}

static Value tensor(Evaluator *self, Call *call) {
  Value given = py_argument(call, 0, "arr");
  if (given.kind == VALUE_UNKNOWN || given.untyped) return given;
  if (!py_is_sequence(given)) return PY_ABSENT;
  ValueVector copy = {0};
  VEC_EACH (item, given.items->values) VEC_PUSH(self->arena, copy, *item);
  Value made = py_as_tensor(self, py_items_like(self, given, copy));
  return made.kind == VALUE_TENSOR ? with_type(self, made, py_argument(call, 1, "dt")) : PY_ABSENT;
}

static Value structure(Evaluator *self, Call *call) {
  py_add_keywords(self, py_argument(call, 0, NULL), call);
  Name *members = arena_copy(self->arena, call->keywords.items, call->keywords.count, sizeof *members);
  for (uint32_t i = 0; i < call->keywords.count; i++)
    members[i].value = type_or_nothing(ti_type_of(self, members[i].value));
  Type *type = ti_struct_type(self, members, call->keywords.count);
  return type ? ti_construct(self, type, call) : PY_ABSENT;
}

static Value conversion(Evaluator *self, Call *call) {
  Value given = py_argument(call, 0, NULL);
  if (given.kind == VALUE_STRING || given.is_python || !self->kernel) return py_builtin_convert(self, call);
  return py_cast_each(self, ti_as_type(self, (Value){.kind = VALUE_LIBRARY, .text = call->name})->scalar, given);
}

static Value reinterpret(Evaluator *self, const void *type, const Value *operands) {
  Scalar scalar = *(const Scalar *)type;
  Value number = py_number(self, operands[0]);
  return scalar_size(py_scalar_of(self, number)) == scalar_size(scalar)
             ? py_unary(self, OP_BITCAST, scalar, number)
             : py_apply(self, "bit_cast", scalar, number, PY_ABSENT);
}

static Value cast(Evaluator *self, Call *call) {
  Value given = py_argument(call, 0, "obj");
  const Type *type = ti_type_argument(self, py_argument(call, 1, "dtype"), self->default_float);
  if (type && type->kind == TYPE_TENSOR) type = type->element;
  if (!type || type->kind != TYPE_SCALAR)
    return ti_uninterpreted(self, call, py_is_aggregate(given) ? ti_type_of(self, given) : NULL, 0);
  if (py_is_called(call, "bit_cast")) return py_map(self, reinterpret, &type->scalar, given, PY_ABSENT, PY_ABSENT);
  return py_cast_each(self, type->scalar, given);
}

const LibraryEntry ti_type_functions[] = {
    {"types.vector types.matrix", tensor_type, false},
    {"types.struct", struct_type, false},
    {"dataclass", dataclass, false},
    {"template Template types.template ref", template_type, false},
    {"types.ndarray types.NDArray any_arr ext_arr types.texture types.rw_texture types.sparse_matrix_builder",
     array_type, false},
    {"types.quant.int types.quant.fixed types.quant.float", quantised_type, false},
    {"Vector Matrix numpy.array", tensor, false},
    {"Struct", structure, false},
    {"int float bool", conversion, false},
    {"cast bit_cast Matrix.cast Matrix.astype", cast, false},
    {0},
};
