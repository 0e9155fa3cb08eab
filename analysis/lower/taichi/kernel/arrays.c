// From a subscript to an element, and what is taken for an array that is not known.
#include "analysis/lower/taichi/compiler.h"

// What the kernel's uses have shown of an array whose type or layout is not known.
typedef struct {
  Type *element;
  int dimensions;  // the most that a use has had
  bool is_guessed; // the dimensions are
  Array *arrays[MAX_AXES + 1];
  const Compilation *made_for;
} Inferred;

void ti_assume(Evaluator *self, const char *text) {
  string_list_add(self->arena, &self->kernel->notes.assumptions, text);
}

bool ti_is_known_as_array(const Evaluator *self, const UnknownValue *unknown) {
  return map_get(compilation(self)->inferred, map_key(unknown));
}

static ValueVector unknown_shape(Evaluator *self, Value value, int dimensions) {
  Value shape = value.kind == VALUE_ARRAY ? value.array->shape : PY_ABSENT;
  ValueVector extents = {0};
  if (shape.kind == VALUE_UNKNOWN && dimensions == 1) VEC_PUSH(self->arena, extents, shape);
  if (!shape.kind) shape = py_unknown_member(self, value.unknown, ".shape");
  if (shape.kind != VALUE_UNKNOWN && py_enumerate(self, shape, MAX_AXES, &extents)) return extents;
  while (extents.count < (uint32_t)dimensions)
    VEC_PUSH(self->arena, extents,
             shape.kind == VALUE_UNKNOWN ? py_unknown_element(self, shape.unknown, extents.count) : py_unknown(self));
  return extents;
}

static Array *build_inferred(Evaluator *self, Value value, Type *element, int dimensions) {
  const Array *known = value.kind == VALUE_ARRAY ? value.array : NULL;
  Array *array = ti_array(self, known ? known->kind : ARRAY_FIELD, element);
  const char *name = array->identity.name = value.unknown->name;
  array->origin = value.unknown;
  ti_place_dense(self, array, unknown_shape(self, value, dimensions));
  array->clamps = known && known->clamps;
  array->guess = known ? known->guess : NULL;
  bool has_order = known && (known->kind != ARRAY_FIELD || known->shape.kind), has_element = known && known->element;
  array->is_layout_guessed = !has_order || (!has_element && element->members.count);
  if (!has_element)
    array->assumption = arena_printf(self->arena, "%s, whose type was not found, is row-major with elements of %u B",
                                     name, ti_scalar_bytes(element));
  else if (!has_order)
    array->assumption = arena_printf(self->arena, "%s, whose placement was not found, is dense and row-major", name);
  return array;
}

static Inferred *inferred_for(Evaluator *self, Value value) {
  UnknownValue *identity = value.unknown;
  Inferred *inferred = map_get(compilation(self)->inferred, map_key(identity));
  if (inferred) return inferred;
  inferred = ARENA_NEW(self->arena, Inferred);
  inferred->element = value.kind == VALUE_ARRAY ? value.array->element : NULL;
  inferred->dimensions = -1;
  if (!inferred->element) {
    inferred->element = ti_untyped_type(self, SCALAR_I32, UNTYPED_DATA);
    inferred->element->is_learned = true;
  }
  // Its constant subscripts so far were not taken for accesses.
  VEC_EACH (member, identity->members.names) compilation(self)->has_learned |= *(*member)->name == '[';
  map_put(self->arena, compilation(self)->inferred, map_key(identity), inferred);
  return inferred;
}

// The arms of a static branch that is not decided may disagree on the dimensions, and each then has its own array.
Array *ti_resolve_array(Evaluator *self, Value value, int dimensions, bool may_have_more) {
  if (value.kind == VALUE_ARRAY && ti_level_of(value.array)) return value.array;
  Compilation *kernel = compilation(self);
  Inferred *inferred = inferred_for(self, value);
  if (value.kind == VALUE_ARRAY && value.array->dimensions >= 0) {
    dimensions = value.array->dimensions;
    may_have_more = false;
  }
  if (dimensions < 0 && inferred->dimensions < 0) {
    inferred->dimensions = kernel->base.guessed_dimensions;
    inferred->is_guessed = kernel->base.used_guessed_dimensions = true;
  }
  if (inferred->is_guessed)
    py_rely(self, py_guess(self, true, "%s has %d dimensions", value.unknown->name, inferred->dimensions));
  if (dimensions > MAX_AXES) dimensions = MAX_AXES;
  if (dimensions > inferred->dimensions && !inferred->is_guessed) {
    kernel->has_learned |= inferred->dimensions >= 0;
    inferred->dimensions = dimensions;
  }
  if (dimensions < 0 || may_have_more || inferred->is_guessed) dimensions = inferred->dimensions;
  if (inferred->made_for != kernel) memset(inferred->arrays, 0, sizeof inferred->arrays);
  inferred->made_for = kernel;
  if (!inferred->arrays[dimensions])
    inferred->arrays[dimensions] = build_inferred(self, value, inferred->element, dimensions);
  return inferred->arrays[dimensions];
}

// Vectors among the indices are spread out. An untyped one stands for as many as are missing.
static bool spread_indices(Evaluator *self, const Array *array, const Level *level, ValueVector given, Value *along) {
  uint32_t dimensions = ti_level_shape(self, level).count, next = 0;
  ValueVector flat = {0};
  VEC_EACH (index, given) {
    Value number = py_number(self, *index);
    uint32_t parts = number.untyped && dimensions > given.count && flat.count == (uint32_t)(index - given.items)
                         ? dimensions - given.count + 1
                         : 0;
    for (uint32_t i = 0; i < parts; i++)
      VEC_PUSH(self->arena, flat, py_untyped_part(self, number, arena_printf(self->arena, "%u", i)));
    if (!parts) VEC_PUSH(self->arena, flat, number);
  }
  if (flat.count != dimensions) return false;
  for (int axis = 0; axis < MAX_AXES && next < flat.count; axis++) {
    Value extent = ti_level_extent(self, level, axis), index = flat.items[next];
    if (!extent.kind) continue;
    // An extent that is not known may well be 3, unless a parallel loop runs along it.
    if (extent.code->kind == CODE_SYMBOL && map_get(&compilation(self)->long_indices, map_key(index.code)))
      ((Code *)extent.code)->value = SYMBOL_SIZE;
    along[axis] = py_cast(self, index.is_python || scalar_size(index.code->type) == 8 ? SCALAR_I64 : SCALAR_I32, index);
    if (next < array->offsets.count) along[axis] = py_math(self, OP_SUBTRACT, along[axis], array->offsets.items[next]);
    next++;
  }
  return true;
}

Value ti_element(Evaluator *self, Value value, ValueVector indices, const char *text) {
  // An entry of a sparse matrix is appended to a list, which the user's code cannot reach.
  if (value.kind == VALUE_ARRAY && value.array->kind == ARRAY_BUILDER) {
    Mark mark = py_open_arm(self);
    Value entry = ti_declare(self, NULL, py_float(self, 0));
    py_emit(self, py_close_arm(self, mark));
    return entry;
  }
  ValueVector scalars = {0}, given = {0};
  bool is_untyped = false;
  VEC_EACH (index, indices) py_scalars(self, *index, &scalars);
  VEC_EACH (index, scalars) {
    if (index->kind != VALUE_NONE) VEC_PUSH(self->arena, given, *index);
    is_untyped |= index->kind == VALUE_UNKNOWN || index->untyped;
  }
  Array *array = ti_resolve_array(self, value, (int)given.count, is_untyped), *whole = ti_whole(array);
  Level *level = ti_level_of(array);
  Value along[MAX_AXES] = {0};
  if (level && level->is_dynamic && given.count + 1 == ti_level_shape(self, level).count)
    return PY_ITEMS(self, VALUE_SUBLIST, value, py_items(self, VALUE_LIST, given));
  // Older releases let the indices of a component follow those of the element.
  uint32_t axes = level && array->element->kind == TYPE_TENSOR ? ti_level_shape(self, level).count : given.count;
  if (given.count > axes) {
    Value element = ti_element(self, value, (ValueVector){given.items, axes, axes}, text);
    return py_subscript(self, element, (ValueVector){given.items + axes, given.count - axes, 0}, NULL);
  }
  if (!level || !spread_indices(self, whole, level, given, along))
    return py_fail(self, "the subscript does not have the dimensions of `%s`", array->identity.name);
  for (int axis = 0; axis < MAX_AXES && array->clamps && along[axis].kind; axis++) {
    Value last = py_math(self, OP_SUBTRACT, ti_level_extent(self, level, axis), py_integer(self, 1));
    along[axis] = py_math(self, OP_MIN, py_math(self, OP_MAX, along[axis], py_integer(self, 0)), last);
  }
  py_rely(self, whole->guess);
  if (level->has_unknown_parts)
    ti_assume(self, arena_printf(self->arena, "what else is placed with %s, which was not found, takes no room",
                                 array->identity.name));
  if (whole->assumption) ti_assume(self, whole->assumption);
  if (level->kind == LEVEL_PACKED_ARRAY)
    py_rely(self, py_guess(self, false, "no two iterations use one element of %s, whose words are updated atomically",
                           array->identity.name));
  return ti_slots(self, array, along, text);
}
