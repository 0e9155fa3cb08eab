// Making fields and ndarrays, placing them in SNodes, and their members.
#include "analysis/lower/taichi/compiler.h"

enum { USUAL_WORD_BITS = 32 };

static Value level_value(Level *level) { return level ? (Value){.kind = VALUE_LEVEL, .foreign = level} : PY_ABSENT; }

// One number stands for a tuple of one.
static bool as_sizes(Evaluator *self, Value given, ValueVector *sizes) {
  if (given.kind != VALUE_NUMBER) return py_enumerate(self, given, MAX_AXES, sizes);
  VEC_PUSH(self->arena, *sizes, given);
  return true;
}

static void set_offsets(Evaluator *self, Array *array, Value offset) {
  ValueVector offsets = {0};
  if (!py_is_given(offset) || array->offsets.count) return;
  if (!as_sizes(self, offset, &offsets)) {
    for (int axis = 0; axis < MAX_AXES && offset.kind == VALUE_UNKNOWN; axis++)
      VEC_PUSH(self->arena, offsets, py_unknown_element(self, offset.unknown, axis));
  }
  VEC_EACH (each, offsets) VEC_PUSH(self->arena, array->offsets, ti_size(self, *each));
}

// `order` gives each axis a level of its own.
static void place_in_order(Evaluator *self, Array *array, ValueVector shape, Value order) {
  if (!py_is_given(order)) {
    ti_place_dense(self, array, shape);
    return;
  }
  Level *level =
      order.kind == VALUE_STRING && strlen(order.text) == shape.count && shape.count ? &taichi(self)->fields : NULL;
  for (uint32_t i = 0; level && i < shape.count; i++) {
    Value extents[MAX_AXES] = {0};
    uint32_t axis = (uint32_t)(order.text[i] - 'i');
    if (axis < shape.count) extents[axis] = shape.items[axis];
    level = axis < shape.count ? ti_add_level(self, level, LEVEL_DENSE, extents) : NULL;
  }
  if (level) ti_place(self, level, array);
}

// Each component of a vector, or each member of a struct, gets levels of its own.
static void place_apart(Evaluator *self, Array *array, ValueVector shape, Value order) {
  Type *type = array->element;
  uint32_t count = type->kind == TYPE_STRUCT ? type->members.count : type->scalars;
  for (uint32_t i = 0, first = 0; i < count; i++) {
    Type *part = type->kind == TYPE_STRUCT ? type->members.items[i].type : type->element;
    place_in_order(self, ti_array_part(self, array, part, first), shape, order);
    first += ti_scalar_count(part);
  }
}

static Value make_array(Evaluator *self, const Call *call, ArrayKind kind, Type *element, uint32_t shape_position) {
  Array *array = ti_array(self, kind, element);
  Value shape = py_argument(call, shape_position, "shape"), layout = py_keyword(call, "layout");
  Value order = element && element->kind == TYPE_STRUCT ? PY_ABSENT : py_argument(call, shape_position + 1, "order");
  ValueVector extents = {0};
  bool is_apart = layout.kind == VALUE_LIBRARY && strstr(layout.text, "SOA");
  array->needs_gradient =
      py_truth(py_keyword(call, "needs_grad")) == 1 || py_truth(py_keyword(call, "needs_dual")) == 1;
  if (kind != ARRAY_FIELD) order = PY_ABSENT;
  set_offsets(self, array, py_keyword(call, "offset"));
  if (!py_is_given(shape) || layout.kind == VALUE_UNKNOWN) return ti_array_value(array);
  if (!py_is_given(order) && !is_apart)
    array->shape = shape.kind == VALUE_NUMBER ? PY_ITEMS(self, VALUE_LIST, shape) : shape;
  if (!as_sizes(self, shape, &extents)) return ti_array_value(array);
  array->dimensions = (int)extents.count;
  if (element) (is_apart && element->kind > TYPE_UNKNOWN ? place_apart : place_in_order)(self, array, extents, order);
  return ti_array_value(array);
}

static ArrayKind kind_of(const Call *call) { return py_is_called(call, "field") ? ARRAY_FIELD : ARRAY_NDARRAY; }

static Value typed_array(Evaluator *self, Call *call) {
  return make_array(self, call, kind_of(call),
                    ti_type_argument(self, py_argument(call, 0, "dtype"), self->default_float), 1);
}

static Value tensor_array(Evaluator *self, Call *call) {
  bool is_matrix = *call->name == 'M';
  return make_array(self, call, kind_of(call), ti_tensor_argument(self, call, is_matrix), 2 + is_matrix);
}

static Value struct_array(Evaluator *self, Call *call) {
  Call members = {0};
  py_add_keywords(self, py_argument(call, 0, "members"), &members);
  return make_array(self, call, ARRAY_FIELD, ti_struct_type(self, members.keywords.items, members.keywords.count), 2);
}

static Value shared_array(Evaluator *self, Call *call) {
  return make_array(self, call, ARRAY_SHARED,
                    ti_type_argument(self, py_argument(call, 1, "dtype"), self->default_float), 0);
}

static Value foreign_array(Evaluator *self, Call *call) {
  Type *element = ti_type_argument(self, py_argument(call, 1, "dtype"), *call->name == 'n' ? SCALAR_F64 : SCALAR_F32);
  if (*call->name == 't' && call->arguments.count > 1) {
    element = ti_type_argument(self, py_keyword(call, "dtype"), SCALAR_F32);
    *call = py_call_with(self, &(Call){.name = call->name}, py_items(self, VALUE_LIST, call->arguments));
  }
  Value array = make_array(self, call, ARRAY_NDARRAY, element, 0);
  array.array->is_foreign = true;
  return array;
}

// An argument of a compute graph: (kind, name, dtype, ndim).
static Value graph_argument(Evaluator *self, Call *call) {
  Value kind = py_argument(call, 0, "tag"), element = py_argument(call, 2, "dtype");
  int64_t dimensions = 0;
  if (kind.kind != VALUE_LIBRARY || !strstr(kind.text, "NDARRAY") || !element.kind ||
      py_keyword(call, "element_shape").kind)
    return py_unknown(self);
  Array *array = ti_array(self, ARRAY_NDARRAY, ti_type_argument(self, element, SCALAR_F32));
  if (py_is_integer(py_argument(call, 3, "ndim"), &dimensions) && dimensions >= 0 && dimensions <= MAX_AXES)
    array->dimensions = (int)dimensions;
  return ti_array_value(array);
}

static Value dispatch(Evaluator *self, Call *call) {
  Value kernel = py_argument(call, 1, NULL);
  if (kernel.kind != VALUE_FUNCTION) return PY_ABSENT;
  call->arguments = (ValueVector){call->arguments.items + 2, call->arguments.count - 2, 0};
  return py_call(self, kernel, call);
}

static Value axes(Evaluator *self, Call *call) {
  return call->is_open ? PY_ABSENT : py_items(self, VALUE_LIST, call->arguments);
}

static Value builder(Evaluator *self, Call *call) {
  (void)call;
  return level_value(&taichi(self)->fields);
}

static bool read_extents(Evaluator *self, const Call *call, Value extents[MAX_AXES]) {
  ValueVector along = {0}, sizes = {0};
  Value given = py_argument(call, 2, py_is_called(call, "dynamic") ? "dimension" : "dimensions");
  if (!as_sizes(self, py_argument(call, 1, py_is_called(call, "dynamic") ? "axis" : "axes"), &along)) return false;
  if (given.kind == VALUE_UNKNOWN) {
    for (uint32_t i = 0; i < along.count; i++)
      VEC_PUSH(self->arena, sizes, along.count == 1 ? given : py_unknown_element(self, given.unknown, i));
  } else if (!as_sizes(self, given, &sizes) || (sizes.count != 1 && sizes.count != along.count)) {
    return false;
  }
  for (uint32_t i = 0; i < along.count; i++) {
    int64_t axis = 0;
    if (!py_is_integer(along.items[i], &axis) || axis < 0 || axis >= MAX_AXES) return false;
    extents[axis] = sizes.items[sizes.count == 1 ? 0 : i];
  }
  return true;
}

static uint32_t word_bytes(Evaluator *self, Value bits) {
  int64_t count = py_static_size(self, bits, USUAL_WORD_BITS);
  return count == 8 || count == 16 || count == 64 ? (uint32_t)count / 8 : USUAL_WORD_BITS / 8;
}

// A list is a chain of chunks, so it is laid out as a pointer level over a dense one.
static Level *add_list(Evaluator *self, Level *parent, const Value extents[MAX_AXES], Value chunk) {
  Value chunks[MAX_AXES] = {0}, cells[MAX_AXES] = {0};
  for (int axis = 0; axis < MAX_AXES; axis++) {
    if (!extents[axis].kind) continue;
    cells[axis] = py_is_given(chunk) ? chunk : extents[axis];
    Value last = py_math(self, OP_SUBTRACT, extents[axis], py_integer(self, 1));
    chunks[axis] = py_is_given(chunk)
                       ? py_math(self, OP_ADD, py_math(self, OP_FLOOR_DIVIDE, last, chunk), py_integer(self, 1))
                       : py_integer(self, 1);
  }
  Level *level = ti_add_level(self, ti_add_level(self, parent, LEVEL_POINTER, chunks), LEVEL_DENSE, cells);
  if (level) level->is_dynamic = true;
  return level;
}

static Value add_level(Evaluator *self, Call *call) {
  Value extents[MAX_AXES] = {0};
  Level *parent = as_level(call->arguments.items[0]);
  if (!read_extents(self, call, extents)) return PY_ABSENT;
  if (py_is_called(call, "dynamic"))
    return level_value(add_list(self, parent, extents, py_argument(call, 3, "chunk_size")));
  LevelKind kind = py_is_called(call, "dense")         ? LEVEL_DENSE
                   : py_is_called(call, "bitmasked")   ? LEVEL_MASKED
                   : py_is_called(call, "quant_array") ? LEVEL_PACKED_ARRAY
                                                       : LEVEL_POINTER;
  Level *level = ti_add_level(self, parent, kind, extents);
  if (level && kind == LEVEL_PACKED_ARRAY) level->word_bytes = word_bytes(self, py_argument(call, 3, "max_num_bits"));
  return level_value(level);
}

// A word is a level without a parent, which collects its fields until it is placed.
static Value packed_word(Evaluator *self, Call *call) {
  Level *word = ARENA_NEW(self->arena, Level);
  *word = (Level){.kind = LEVEL_WORD, .word_bytes = word_bytes(self, py_argument(call, 0, "max_num_bits"))};
  return level_value(word);
}

static void place_one(Evaluator *self, Level *level, Value value, Value offset) {
  if (value.kind == VALUE_ARRAY && level->kind == LEVEL_WORD && !level->parent) {
    VEC_PUSH(self->arena, level->parts, (Part){.array = value.array});
  } else if (value.kind == VALUE_ARRAY) {
    Level *holder = level->parent ? level : ti_add_level(self, level, LEVEL_DENSE, (Value[MAX_AXES]){0});

    ti_place(self, holder, value.array);
    set_offsets(self, ti_whole(value.array), offset);
  } else if (value.kind == VALUE_LEVEL && as_level(value)->kind == LEVEL_WORD && !as_level(value)->parent &&
             level->kind != LEVEL_WORD) {
    Level *word = ti_add_level(self, level, LEVEL_WORD, (Value[MAX_AXES]){0});
    if (word) word->word_bytes = as_level(value)->word_bytes;
    for (uint32_t i = 0; word && i < as_level(value)->parts.count; i++) {
      if (as_level(value)->parts.items[i].array)
        place_one(self, word, ti_array_value(as_level(value)->parts.items[i].array), offset);
    }
  } else if (value.kind == VALUE_UNKNOWN && level->parent) {
    level->has_unknown_parts = true;
  }
}

static Value place(Evaluator *self, Call *call) {
  Value parent = call->arguments.items[0];
  ValueVector placed = {0};
  if (parent.kind == VALUE_UNKNOWN) {
    ti_mesh_place(self, parent.unknown, call);
    return parent;
  }
  for (uint32_t i = 1; i < call->arguments.count; i++) py_scalars(self, call->arguments.items[i], &placed);
  VEC_EACH (value, placed) place_one(self, as_level(parent), *value, py_keyword(call, "offset"));
  as_level(parent)->has_unknown_parts |= call->is_open;
  return parent;
}

// A field with `needs_grad` and a shape has a gradient of that shape; any other is placed by the user.
static Array *companion(Evaluator *self, Array *array, bool is_dual) {
  Array **known = is_dual ? &array->dual : &array->gradient;
  if (*known) return *known;
  Array *made = *known = ti_array(self, array->kind, array->element);
  made->identity.name = arena_printf(self->arena, "%s.%s", array->identity.name, is_dual ? "dual" : "grad");
  made->identity.is_named = true;
  made->is_companion = true;
  made->dimensions = array->dimensions;
  made->offsets = array->offsets;
  made->shape = array->shape;
  if (array->shape.kind && ti_level_of(array)) ti_place_dense(self, made, ti_level_shape(self, ti_level_of(array)));
  return made;
}

// Each float field of the tree gets its gradient in the same cell.
static void add_companions(Evaluator *self, Level *level, bool is_dual) {
  for (uint32_t i = 0, count = level->parts.count; i < count && py_has_steps(self); i++) {
    Part part = level->parts.items[i];
    self->steps_left--;
    if (part.level) add_companions(self, part.level, is_dual);
    if (!part.type || !scalar_is_float(part.type->scalar) || part.array->is_companion ||
        part.array->kind != ARRAY_FIELD)
      continue;
    Value shape = part.array->shape;
    if (!part.array->needs_gradient) part.array->shape = PY_ABSENT;
    Array *added = companion(self, part.array, is_dual);
    part.array->shape = shape;
    if (!ti_placement(added, 0).level) ti_place(self, level, added);
  }
}

static Value lazy_companions(Evaluator *self, Call *call) {
  add_companions(self, as_level(call->arguments.items[0]), py_is_called(call, "lazy_dual"));
  return PY_NONE;
}

static Value ancestor(Evaluator *self, Call *call) {
  Value object = call->arguments.items[0], given = py_argument(call, 1, "n");
  int64_t steps = given.kind ? py_static_size(self, given, 1) : 1;
  Level *level = object.kind == VALUE_ARRAY ? ti_level_of(object.array) : as_level(object);
  for (steps -= object.kind == VALUE_ARRAY; level && steps > 0; steps--)
    level = level->is_dynamic ? level->parent->parent : level->parent;
  return level ? level_value(level) : py_unknown(self);
}

static Value component(Evaluator *self, Call *call) {
  Array *array = call->arguments.items[0].array;
  const Type *type = array->element;
  int64_t row = 0, column = 0;
  if (!type || type->kind != TYPE_TENSOR || !py_is_integer(py_argument(call, 1, NULL), &row) || row < 0 ||
      row >= type->rows)
    return PY_ABSENT;
  if (type->columns && (!py_is_integer(py_argument(call, 2, NULL), &column) || column < 0 || column >= type->columns))
    return PY_ABSENT;
  return ti_array_value(
      ti_array_part(self, array, type->element, (uint32_t)(row * (type->columns ? type->columns : 1) + column)));
}

static Value element_shape(Evaluator *self, Call *call) {
  const Type *type = call->arguments.items[0].array->element;
  ValueVector shape = {0};
  if (type && type->rows) VEC_PUSH(self->arena, shape, py_integer(self, type->rows));
  if (type && type->columns) VEC_PUSH(self->arena, shape, py_integer(self, type->columns));
  return type ? py_items(self, VALUE_LIST, shape) : py_unknown(self);
}

static Value struct_member(Evaluator *self, Array *array, const char *name) {
  uint32_t first = 0;
  VEC_EACH (member, array->element->members) {
    if (strcmp(member->name, name) == 0) return ti_array_value(ti_array_part(self, array, member->type, first));
    first += ti_scalar_count(member->type);
  }
  return PY_ABSENT;
}

static Value shape_of(Evaluator *self, Array *array) {
  if (ti_level_of(array)) return py_items(self, VALUE_LIST, ti_level_shape(self, ti_level_of(array)));
  if (array->shape.kind == VALUE_LIST) return array->shape;
  Value shape = array->shape.kind == VALUE_UNKNOWN ? array->shape : py_unknown_member(self, &array->identity, ".shape");
  ValueVector extents = {0};
  for (int axis = 0; axis < array->dimensions && shape.kind == VALUE_UNKNOWN; axis++)
    VEC_PUSH(self->arena, extents, py_unknown_element(self, shape.unknown, axis));
  return array->dimensions < 0 ? shape : py_items(self, VALUE_LIST, extents);
}

Value ti_array_member(Evaluator *self, Array *array, const char *name, bool is_called) {
  Type *type = array->element;
  Value member = is_called ? py_method(self, "field", name, ti_array_value(array)) : PY_ABSENT;
  if (!member.kind && type && type->kind == TYPE_STRUCT) member = struct_member(self, array, name);
  if (member.kind) return member;
  if (strcmp(name, "shape") == 0) return shape_of(self, array);
  if (is_one_of(name, "snode loop_range")) return ti_array_value(array);
  if (is_one_of(name, "grad dual")) return ti_array_value(companion(self, array, *name == 'd'));
  if (type && strcmp(name, "dtype") == 0) return ti_type_value(type->kind == TYPE_TENSOR ? type->element : type);
  if (type && type->kind == TYPE_TENSOR && is_one_of(name, "n m"))
    return py_integer(self, *name == 'n' ? type->rows : type->columns ? type->columns : 1);
  return py_unknown_member(self, &array->identity, arena_printf(self->arena, ".%s", name));
}

const LibraryEntry ti_field_functions[] = {
    {"field ndarray type.field type.ndarray", typed_array, false},
    {"Vector.field Matrix.field Vector.ndarray Matrix.ndarray", tensor_array, false},
    {"Struct.field", struct_array, false},
    {"simt.block.SharedArray", shared_array, false},
    {"numpy.zeros numpy.ones numpy.empty numpy.ndarray torch.zeros torch.ones torch.empty", foreign_array, false},
    {"graph.Arg", graph_argument, false},
    {"unknown.dispatch", dispatch, false},
    {"axes indices", axes, false},
    {"FieldsBuilder", builder, false},
    {"SNode.dense SNode.pointer SNode.hash SNode.bitmasked SNode.dynamic SNode.quant_array", add_level, false},
    {"BitpackedFields", packed_word, false},
    {"SNode.place unknown.place", place, false},
    {"SNode.lazy_grad SNode.lazy_dual", lazy_companions, false},
    {"SNode.parent field.parent", ancestor, false},
    {"field.get_scalar_field", component, false},
    {"field.element_shape", element_shape, false},
    {0},
};
