// The tree of SNodes that gives fields their layout. A cell is a naturally aligned struct of its level's parts.
#include "analysis/lower/taichi/compiler.h"

enum { MAX_LEVELS = 12 };

Array *ti_array(Evaluator *self, ArrayKind kind, Type *element) {
  Array *array = ARENA_NEW(self->arena, Array);
  *array = (Array){.kind = kind, .element = element, .dimensions = -1};
  array->span = self->here;
  array->identity.name = kind == ARRAY_FIELD ? "field" : "array";
  return array;
}

Value ti_array_value(Array *array) { return (Value){.kind = VALUE_ARRAY, .array = array}; }

static uint32_t add_part(Evaluator *self, Level *level, Part part) {
  level->cell_bytes = PY_ABSENT;
  for (Level *outer = level->parent; outer; outer = outer->parent) outer->cell_bytes = PY_ABSENT;
  VEC_PUSH(self->arena, level->parts, part);
  self->steps_left--;
  return level->parts.count - 1;
}

Level *ti_add_level(Evaluator *self, Level *parent, LevelKind kind, const Value extents[MAX_AXES]) {
  if (!parent || parent->depth == MAX_LEVELS) return NULL;
  Level *level = ARENA_NEW(self->arena, Level);
  *level = (Level){.kind = kind, .parent = parent, .depth = parent->depth + 1};
  for (int axis = 0; axis < MAX_AXES; axis++) {
    int64_t size = 1;
    if (!extents[axis].kind) continue;
    level->extents[axis] = ti_size(self, extents[axis]);

    if (py_is_integer(level->extents[axis], &size) && (size < 1 || size > UINT32_MAX)) return NULL;
  }
  level->position = add_part(self, parent, (Part){.level = level});
  return level;
}

Array *ti_whole(const Array *array) {
  while (array->whole) array = array->whole;
  return (Array *)array;
}

Placement ti_placement(const Array *array, uint32_t scalar) {
  for (; array->whole; array = array->whole) scalar += array->first;
  return scalar < array->placements.count ? array->placements.items[scalar] : (Placement){0};
}

// Where two arms of a branch place one field, the first stands.
void ti_place(Evaluator *self, Level *level, Array *array) {
  TypeVector types = {0};
  uint32_t first = 0;
  if (!array->element) return;
  ti_scalar_types(self, array->element, &types);
  for (; array->whole; array = array->whole) first += array->first;
  while (array->placements.count < ti_scalar_count(array->element))
    VEC_PUSH(self->arena, array->placements, (Placement){0});
  for (uint32_t i = 0; i < types.count; i++) {
    Placement *placement = &array->placements.items[first + i];
    if (!placement->level)
      *placement = (Placement){level, add_part(self, level, (Part){.array = array, .type = types.items[i]})};
    else if (!array->guess)
      array->guess = py_guess(self, true, "%s has the first of the layouts that it is given", array->identity.name);
  }
  if (!array->guess) array->guess = self->guess ? self->guess : self->path_guess;
}

void ti_place_dense(Evaluator *self, Array *array, ValueVector extents) {
  Value along[MAX_AXES] = {0};
  for (uint32_t axis = 0; axis < extents.count && axis < MAX_AXES; axis++) along[axis] = extents.items[axis];
  Level *level = extents.count <= MAX_AXES ? ti_add_level(self, &taichi(self)->fields, LEVEL_DENSE, along) : NULL;
  if (level) ti_place(self, level, array);
}

Array *ti_array_part(Evaluator *self, Array *whole, Type *element, uint32_t first) {
  Array *part = ti_array(self, whole->kind, element);
  part->whole = whole;
  part->first = first;
  part->identity.name = arena_printf(self->arena, "part %u of %s", first, whole->identity.name);
  part->identity.is_named = true;
  return part;
}

Level *ti_level_of(const Array *array) {
  for (uint32_t i = 0; array->element && i < ti_scalar_count(array->element); i++) {
    if (!ti_placement(array, i).level) return NULL;
  }
  return ti_placement(array, 0).level;
}

Value ti_size(Evaluator *self, Value value) {
  KernelBuilder *kernel = self->kernel;
  value = py_number(self, value);
  if (!value.formula_size) value = py_symbol(self, SCALAR_I32, py_unknown(self).unknown->name);
  self->kernel = NULL;
  if (!py_is_constant(value) && value.code->type != SCALAR_I64) value = py_cast(self, SCALAR_I32, value);
  if (py_is_constant(value)) value = py_integer(self, py_cast(self, SCALAR_I64, value).code->value);
  self->kernel = kernel;
  value.untyped = UNTYPED_NOT;
  return value;
}

// Sizes are formulas, so that they can be kept from one kernel to the next.
static Value size_math(Evaluator *self, Op op, Value left, Value right) {
  KernelBuilder *kernel = self->kernel;
  self->kernel = NULL;
  Value result = left.kind ? py_math(self, op, left, right) : right;
  self->kernel = kernel;
  return result;
}

Value ti_level_extent(Evaluator *self, const Level *level, int axis) {
  Value extent = PY_ABSENT;
  for (; level; level = level->parent) {
    if (level->extents[axis].kind) extent = size_math(self, OP_MULTIPLY, extent, level->extents[axis]);
  }
  return extent;
}

ValueVector ti_level_shape(Evaluator *self, const Level *level) {
  ValueVector shape = {0};
  for (int axis = 0; axis < MAX_AXES; axis++) {
    Value extent = ti_level_extent(self, level, axis);
    if (extent.kind) VEC_PUSH(self->arena, shape, extent);
  }
  return shape;
}

Value ti_level_cells(Evaluator *self, const Level *level) {
  Value cells = py_integer(self, 1);
  for (int axis = 0; axis < MAX_AXES; axis++) {
    if (level->extents[axis].kind) cells = size_math(self, OP_MULTIPLY, cells, level->extents[axis]);
  }
  return cells;
}

Value ti_level_bytes(Evaluator *self, Level *level) {
  ti_measure(self, level);
  if (level->word_bytes) return level->cell_bytes;
  return size_math(self, OP_MULTIPLY, ti_level_cells(self, level), level->cell_bytes);
}

static Value round_size_up(Evaluator *self, Value bytes, uint32_t alignment) {
  int64_t size = 0;
  if (!py_is_integer(bytes, &size) || size > INT64_MAX / 2) return bytes;
  return py_integer(self, round_up(size, alignment));
}

// The cells behind a pointer are measured as if they lay in its place, which keeps them apart.
void ti_measure(Evaluator *self, Level *level) {
  if (level->cell_bytes.kind) return;
  Value end = py_integer(self, 0);
  level->alignment = level->word_bytes ? level->word_bytes : 1;
  VEC_EACH (part, level->parts) {
    part->offset = end;
    if (level->word_bytes) continue;
    Value bytes = part->level ? ti_level_bytes(self, part->level) : py_integer(self, ti_scalar_bytes(part->type));
    uint32_t alignment = part->level ? part->level->alignment
                                     : scalar_size(part->type->stored ? part->type->stored : part->type->scalar);
    if (alignment > level->alignment) level->alignment = alignment;
    part->offset = round_size_up(self, end, alignment);
    end = size_math(self, OP_ADD, part->offset, bytes);
  }
  level->cell_bytes =
      level->word_bytes ? py_integer(self, level->word_bytes) : round_size_up(self, end, level->alignment);
}
