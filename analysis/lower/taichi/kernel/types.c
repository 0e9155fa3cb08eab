// Taichi's types, and values of them.
#include "analysis/lower/taichi/compiler.h"

Type *ti_new_type(Evaluator *self, Type type) { return arena_copy(self->arena, &type, 1, sizeof type); }

Value ti_type_value(Type *type) { return (Value){.kind = VALUE_TYPE, .type = type}; }

Type *ti_scalar_type(Evaluator *self, Scalar scalar) {
  if (!taichi(self)->scalar_types[scalar])
    taichi(self)->scalar_types[scalar] = ti_new_type(self, (Type){.scalar = scalar});
  return taichi(self)->scalar_types[scalar];
}

Type *ti_coded_type(Evaluator *self, Type type) {
  Map *known = &taichi(self)->coded_types;
  uint64_t key = hash_mix(hash_mix(type.scalar, type.stored), type.is_quantised_float);
  if (!map_get(known, key)) map_put(self->arena, known, key, ti_new_type(self, type));
  return map_get(known, key);
}

Type *ti_untyped_type(Evaluator *self, Scalar scalar, Untyped untyped) {
  return ti_new_type(self, (Type){.kind = TYPE_UNKNOWN, .scalar = scalar, .untyped = untyped});
}

uint32_t ti_scalar_count(const Type *type) { return type->kind <= TYPE_UNKNOWN ? 1 : type->scalars; }

Type *ti_tensor_type(Evaluator *self, Type *element, int64_t rows, int64_t columns) {
  if (!element || element->kind > TYPE_UNKNOWN || rows < 1 || rows > MAX_SCALARS || columns < 0 ||
      columns > MAX_SCALARS || rows * columns > MAX_SCALARS)
    return NULL;
  return ti_new_type(self, (Type){.kind = TYPE_TENSOR,
                                  .element = element,
                                  .rows = (uint32_t)rows,
                                  .columns = (uint32_t)columns,
                                  .scalars = (uint32_t)(rows * (columns ? columns : 1))});
}

// A member of unknown type is taken for one word.
Type *ti_struct_type(Evaluator *self, const Name *members, uint32_t count) {
  Type *type = ti_new_type(self, (Type){.kind = TYPE_STRUCT});
  for (uint32_t i = 0; i < count; i++) {
    Type *member = ti_as_type(self, members[i].value);
    if (!member || member->kind >= TYPE_ARRAY) member = ti_untyped_type(self, SCALAR_I32, UNTYPED_DATA);
    VEC_PUSH(self->arena, type->members, (Member){members[i].name, member});
    if (member->depth >= type->depth) type->depth = member->depth + 1;
    if ((type->scalars += ti_scalar_count(member)) > MAX_SCALARS || type->depth > MAX_TYPE_DEPTH) return NULL;
  }
  return count ? type : NULL;
}

Type *ti_as_type(Evaluator *self, Value value) {
  if (value.kind == VALUE_TYPE) return value.type;
  if (value.kind != VALUE_LIBRARY) return NULL;
  if (strcmp(value.text, "int") == 0) return ti_scalar_type(self, self->default_integer);
  if (strcmp(value.text, "float") == 0) return ti_scalar_type(self, self->default_float);
  if (strcmp(value.text, "bool") == 0) return ti_scalar_type(self, SCALAR_BOOL);
  if (!is_one_of(value.text, "template Template types.template types.ndarray types.NDArray")) return NULL;
  Value made = py_call_library(self, value, &(Call){0});
  return made.kind == VALUE_TYPE ? made.type : NULL;
}

Type *ti_common_type(Evaluator *self, Type *a, Type *b) {
  if (!a || !b) return NULL;
  if (a->kind == TYPE_TENSOR || b->kind == TYPE_TENSOR) {
    const Type *tensor = a->kind == TYPE_TENSOR ? a : b;
    Type *element =
        ti_common_type(self, a->kind == TYPE_TENSOR ? a->element : a, b->kind == TYPE_TENSOR ? b->element : b);
    return ti_tensor_type(self, element, tensor->rows, tensor->columns);
  }
  if (a->kind > TYPE_UNKNOWN || b->kind > TYPE_UNKNOWN) return a->kind > TYPE_UNKNOWN ? a : b;
  Scalar scalar = py_common_scalar(a->scalar, b->scalar);
  Untyped untyped = a->untyped > b->untyped ? a->untyped : b->untyped;
  return untyped ? ti_untyped_type(self, scalar, untyped) : ti_scalar_type(self, scalar);
}

static Type *scalar_type_of(Evaluator *self, Value value) {
  if (value.kind == VALUE_UNKNOWN) return ti_untyped_type(self, SCALAR_I32, UNTYPED_SYMBOL);
  if (value.kind != VALUE_NUMBER) return NULL;
  Scalar scalar = py_scalar_of(self, value);
  return value.untyped ? ti_untyped_type(self, scalar, value.untyped) : ti_scalar_type(self, scalar);
}

Type *ti_type_of(Evaluator *self, Value value) {
  value = py_as_tensor(self, value);
  if (value.kind == VALUE_STRUCT) return value.items->type;
  if (value.kind != VALUE_TENSOR) return scalar_type_of(self, value);
  Type *element = ti_scalar_type(self, SCALAR_BOOL);
  VEC_EACH (item, value.items->values) element = ti_common_type(self, element, scalar_type_of(self, *item));
  return ti_tensor_type(self, element, py_rows(value), value.items->columns);
}

void ti_scalar_types(Evaluator *self, Type *type, TypeVector *types) {
  if (type->kind == TYPE_STRUCT) {
    VEC_EACH (member, type->members) ti_scalar_types(self, member->type, types);
    return;
  }
  self->steps_left -= ti_scalar_count(type);
  for (uint32_t i = 0; i < ti_scalar_count(type); i++)
    VEC_PUSH(self->arena, *types, type->kind == TYPE_TENSOR ? type->element : type);
}

uint32_t ti_scalar_bytes(const Type *type) {
  uint32_t bytes = 0;
  VEC_EACH (member, type->members) bytes += ti_scalar_bytes(member->type);
  return bytes ? bytes : scalar_size(type->stored ? type->stored : type->scalar);
}

Value ti_assemble(Evaluator *self, Type *type, const Value **scalars) {
  if (type->kind <= TYPE_UNKNOWN) return *(*scalars)++;
  ValueVector values = {0};
  VEC_EACH (member, type->members) VEC_PUSH(self->arena, values, ti_assemble(self, member->type, scalars));
  if (type->kind == TYPE_STRUCT) {
    Value structure = py_items(self, VALUE_STRUCT, values);
    structure.items->type = type;
    return structure;
  }
  for (uint32_t i = 0; i < type->scalars; i++) VEC_PUSH(self->arena, values, *(*scalars)++);
  return py_tensor(self, values, type->columns);
}

static Value convert_scalar(Evaluator *self, const Type *type, Value value) {
  if (type->kind == TYPE_SCALAR) return py_cast(self, type->scalar, value);
  value = py_number(self, value);
  if (scalar_is_float(value.code->type) && !scalar_is_float(type->scalar))
    value = py_apply(self, "bits", type->scalar, value, PY_ABSENT);
  value = py_cast(self, type->scalar, value);
  value.untyped = type->untyped;
  return value;
}

// A single number is broadcast, unless it is untyped and so may have parts of its own.
Value ti_convert(Evaluator *self, Type *type, Value value) {
  if (type->kind >= TYPE_ARRAY) return value;
  if (type->kind <= TYPE_UNKNOWN) return convert_scalar(self, type, value);
  TypeVector types = {0};
  ValueVector given = {0};
  ti_scalar_types(self, type, &types);
  Value *converted = ARENA_ARRAY(self->arena, Value, types.count);
  py_scalars(self, value, &given);
  if (given.count != types.count) {
    if (given.count != 1) value = py_fail(self, "the value does not have the shape of its type");
    if (value.kind != VALUE_UNKNOWN) value = py_number(self, value);
  }
  for (uint32_t i = 0; i < types.count; i++) {
    Value part = given.count == types.count    ? given.items[i]
                 : value.kind == VALUE_UNKNOWN ? py_unknown_element(self, value.unknown, i)
                 : value.untyped               ? py_untyped_part(self, value, arena_printf(self->arena, "%u", i))
                                               : value;
    converted[i] = convert_scalar(self, types.items[i], part);
  }
  return ti_assemble(self, type, &(const Value *){converted});
}

static Value construct_struct(Evaluator *self, Type *type, const Call *call) {
  ValueVector members = {0};
  for (uint32_t i = 0; i < type->members.count; i++) {
    Value given = py_load(self, py_argument(call, i, type->members.items[i].name));
    VEC_PUSH(self->arena, members,
             ti_convert(self, type->members.items[i].type, given.kind ? given : py_integer(self, 0)));
  }
  Value structure = py_items(self, VALUE_STRUCT, members);
  structure.items->type = type;
  return structure;
}

Value ti_construct(Evaluator *self, Type *type, const Call *call) {
  if (type->kind >= TYPE_ARRAY) return ti_type_value(type);
  if (type->kind == TYPE_STRUCT) return construct_struct(self, type, call);
  Value given = py_load(self, call->arguments.count == 1 ? call->arguments.items[0]
                                                         : py_items(self, VALUE_LIST, call->arguments));
  if (type->kind != TYPE_TENSOR) return py_cast_each(self, type->scalar, given);
  // Among several arguments, an untyped one fills what the others leave.
  ValueVector scalars = {0};
  py_scalars(self, given, &scalars);
  VEC_EACH (scalar, scalars) {
    bool is_untyped = scalar->kind == VALUE_UNKNOWN || scalar->untyped;
    if (is_untyped && scalars.count > 1 && scalars.count < type->scalars)
      return ti_convert(self, type, py_number(self, given));
  }
  return ti_convert(self, type, given);
}
