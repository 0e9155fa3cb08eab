// From a subscript to the addresses of an element's scalars, and what is taken for an array that is not known.
#include "analysis/lower/taichi/evaluator.h"

#include "analysis/ir/kernel.h"

#include <string.h>

// What the kernel's uses have shown of an array whose type or layout is not known.
typedef struct {
  Type *element;
  int dimensions;  // the most that a use has had
  bool is_guessed; // the dimensions are
  Array *arrays[MAX_AXES + 1];
  const Compilation *made_for;
} Inferred;

void py_assume(Evaluator *self, const char *text) {
  string_list_add(self->arena, &self->kernel->notes.assumptions, text);
}

bool py_is_known_as_array(const Evaluator *self, const Mystery *mystery) {
  return map_get(self->kernel->inferred, map_key(mystery));
}

static Mystery *identity_of(Value value) { return value.kind == VALUE_ARRAY ? &value.array->identity : value.mystery; }

static ValueVector unknown_shape(Evaluator *self, Value value, int dimensions) {
  Value shape = value.kind == VALUE_ARRAY ? value.array->shape : PY_ABSENT;
  ValueVector extents = {0};
  if (shape.kind == VALUE_UNKNOWN && dimensions == 1) VEC_PUSH(self->arena, extents, shape);
  if (!shape.kind) shape = py_unknown_member(self, identity_of(value), ".shape");
  if (shape.kind != VALUE_UNKNOWN && py_enumerate(self, shape, MAX_AXES, &extents)) return extents;
  while (extents.count < (uint32_t)dimensions)
    VEC_PUSH(self->arena, extents,
             shape.kind == VALUE_UNKNOWN ? py_unknown_element(self, shape.mystery, extents.count) : py_unknown(self));
  return extents;
}

static Array *build_inferred(Evaluator *self, Value value, Type *element, int dimensions) {
  const Array *known = value.kind == VALUE_ARRAY ? value.array : NULL;
  Array *array = py_array(self, known ? known->kind : ARRAY_FIELD, element);
  const char *name = array->identity.name = identity_of(value)->name;
  array->origin = identity_of(value);
  py_place_dense(self, array, unknown_shape(self, value, dimensions));
  array->clamps = known && known->clamps;
  array->guess = known ? known->guess : NULL;
  bool has_order = known && (known->kind != ARRAY_FIELD || known->shape.kind), has_element = known && known->element;
  array->is_layout_guessed = !has_order || (!has_element && element->members.count);
  if (!has_element)
    array->assumption = arena_printf(self->arena, "%s, whose type was not found, is row-major with elements of %u B",
                                     name, py_scalar_bytes(element));
  else if (!has_order)
    array->assumption = arena_printf(self->arena, "%s, whose placement was not found, is dense and row-major", name);
  return array;
}

static Inferred *inferred_for(Evaluator *self, Value value) {
  Mystery *identity = identity_of(value);
  Inferred *inferred = map_get(self->kernel->inferred, map_key(identity));
  if (inferred) return inferred;
  inferred = ARENA_NEW(self->arena, Inferred);
  inferred->element = value.kind == VALUE_ARRAY ? value.array->element : NULL;
  inferred->dimensions = -1;
  if (!inferred->element) {
    inferred->element = py_loose_type(self, SCALAR_I32, LOOSE_DATA);
    inferred->element->is_learned = true;
  }
  // Its constant subscripts so far were not taken for accesses.
  VEC_EACH (member, identity->members.names) self->kernel->has_learned |= *(*member)->name == '[';
  map_put(self->arena, self->kernel->inferred, map_key(identity), inferred);
  return inferred;
}

// The arms of a static branch that is not decided may disagree on the dimensions, and each then has its own array.
Array *py_resolve_array(Evaluator *self, Value value, int dimensions, bool may_have_more) {
  if (value.kind == VALUE_ARRAY && py_level_of(value.array)) return value.array;
  Compilation *kernel = self->kernel;
  Inferred *inferred = inferred_for(self, value);
  if (value.kind == VALUE_ARRAY && value.array->dimensions >= 0) {
    dimensions = value.array->dimensions;
    may_have_more = false;
  }
  if (dimensions < 0 && inferred->dimensions < 0) {
    inferred->dimensions = kernel->guessed_dimensions;
    inferred->is_guessed = kernel->used_guessed_dimensions = true;
  }
  if (inferred->is_guessed)
    py_rely(self, py_guess(self, true, "%s has %d dimensions", identity_of(value)->name, inferred->dimensions));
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

static Level *top_of(Level *level) {
  while (level->depth > 1) level = level->parent;
  return level;
}

static bool is_plain(const Level *level) {
  while (level->kind == LEVEL_DENSE || level->kind == LEVEL_WORD) level = level->parent;
  return level->kind == LEVEL_ROOT;
}

static Value wide(Evaluator *self, Value value) { return py_cast(self, SCALAR_I64, value); }

// The trees of one array, as those of a struct of arrays, lie one after another.
static Value tree_start(Evaluator *self, const Array *array, const Level *top) {
  Value start = py_integer(self, 0);
  Map seen = {0};
  VEC_EACH (placement, array->placements) {
    Level *tree = placement->level ? top_of(placement->level) : NULL;
    int64_t size = 0;
    if (tree == top) break;
    if (!tree || map_get(&seen, map_key(tree))) continue;
    map_put(self->arena, &seen, map_key(tree), tree);
    Value bytes = py_level_bytes(self, tree);
    if (!py_is_integer(bytes, &size))
      bytes = wide(self, bytes);
    else if (size < INT64_MAX / 2)
      bytes = py_integer(self, (size + ALLOCATION_ALIGNMENT - 1) / ALLOCATION_ALIGNMENT * ALLOCATION_ALIGNMENT);
    start = py_math(self, OP_ADD, start, bytes);
  }
  return start;
}

// A subscript outside a sparse field's extents is mostly in a cell that is never active, so only a dense one has a
// size.
static void describe_extents(Evaluator *self, const Array *array, Level *level, Variable *variable) {
  bool is_one_tree = true;
  VEC_EACH (placement, array->placements) is_one_tree &= placement->level && top_of(placement->level) == top_of(level);
  int64_t bytes = 0;
  py_measure(self, level);
  if (py_is_integer(level->cell_bytes, &bytes) && bytes <= UINT16_MAX) variable->element_size = (uint32_t)bytes;
  if (is_one_tree && is_plain(level)) py_is_integer(py_level_bytes(self, top_of(level)), &variable->size);
  ValueVector shape = py_level_shape(self, level);
  for (uint32_t axis = 0; axis < shape.count && (axis == 0 || level->depth == 1); axis++) {
    int64_t extent = 0;
    py_is_integer(shape.items[axis], &extent);
    VEC_PUSH(self->arena, variable->extents, level->depth == 1 ? extent : 0);
  }
  // Fields that share cells share an allocation, so that a thread's accesses to one cell are judged together.
  if (is_one_tree && !level->word_bytes) variable->allocation = top_of(level);
}

static Memory *memory_of(Evaluator *self, const Array *array, const char *text) {
  Compilation *kernel = self->kernel;
  Memory *memory = map_get(&kernel->memories, map_key(array));
  if (memory) return memory;
  const char *name = map_get(&kernel->parameter_names, map_key(array->origin ? array->origin : &array->identity));
  if (!name) name = array->identity.is_named || array->origin || !text ? array->identity.name : text;
  Variable *variable = ARENA_NEW(self->arena, Variable);
  *variable = (Variable){.name = name,
                         .span = array->span,
                         .storage = array->kind == ARRAY_SHARED ? STORAGE_SHARED : STORAGE_GLOBAL,
                         .alignment = 8,
                         .is_layout_guessed = array->is_layout_guessed};
  const Placement *placed = array->placements.items;
  while (!placed->level) placed++;
  describe_extents(self, array, placed->level, variable);
  memory = arena_copy(self->arena, &(Memory){.variable = variable, .array = array}, 1, sizeof *memory);
  map_put(self->arena, &kernel->memories, map_key(array), memory);
  return memory;
}

// The number of the cell of `level` that holds the element. Within a level, the later axis is the faster.
static Value cell_number(Evaluator *self, const Level *level, const Level *leaf, const Value *indices) {
  Value number = py_integer(self, 0);
  for (int axis = 0; axis < MAX_AXES; axis++) {
    Value extent = level->extents[axis], digit = indices[axis];
    if (!extent.kind) continue;
    if (!digit.kind) digit = py_integer(self, 0);
    Value below = py_integer(self, 1);
    for (const Level *inner = leaf; inner != level; inner = inner->parent) {
      if (inner->extents[axis].kind) below = py_math(self, OP_MULTIPLY, below, inner->extents[axis]);
    }
    digit = py_math(self, OP_FLOOR_DIVIDE, digit, below);
    if (py_level_extent(self, level->parent, axis).kind) digit = py_math(self, OP_MODULO, digit, extent);
    number = py_math(self, OP_ADD, py_math(self, OP_MULTIPLY, number, wide(self, extent)), wide(self, digit));
  }
  return number;
}

// Where the cell of `level` starts. A pointer's cell is anywhere, but each has a place of its own.
static Value cell_offset(Evaluator *self, Level *level, const Level *leaf, const Value *indices) {
  py_measure(self, level);
  Value start = py_integer(self, 0), size = wide(self, level->cell_bytes);
  if (level->depth > 1) {
    start = cell_offset(self, level->parent, leaf, indices);
    start = py_math(self, OP_ADD, start, wide(self, level->parent->parts.items[level->position].offset));
  }
  if (level->word_bytes) return start;
  Value offset =
      py_math(self, OP_ADD, start, py_math(self, OP_MULTIPLY, cell_number(self, level, leaf, indices), size));
  if (level->kind != LEVEL_POINTER) return offset;
  Value scattered = py_apply(self, "a pointer of the sparse field", SCALAR_I32, offset, PY_ABSENT);
  return py_stand_in(self, py_math(self, OP_MULTIPLY, wide(self, scattered), size), offset);
}

// Vectors among the indices are spread out. A loose one stands for as many as are missing.
static bool spread_indices(Evaluator *self, const Array *array, const Level *level, ValueVector given, Value *along) {
  uint32_t dimensions = py_level_shape(self, level).count, next = 0;
  ValueVector flat = {0};
  VEC_EACH (index, given) {
    Value number = py_number(self, *index);
    uint32_t parts = number.looseness && dimensions > given.count && flat.count == (uint32_t)(index - given.items)
                         ? dimensions - given.count + 1
                         : 0;
    for (uint32_t i = 0; i < parts; i++)
      VEC_PUSH(self->arena, flat, py_loose_part(self, number, arena_printf(self->arena, "%u", i)));
    if (!parts) VEC_PUSH(self->arena, flat, number);
  }
  if (flat.count != dimensions) return false;
  for (int axis = 0; axis < MAX_AXES; axis++) {
    if (!py_level_extent(self, level, axis).kind) continue;
    Value index = flat.items[next];
    along[axis] =
        index.is_python || scalar_size(index.code->type) == 8 ? wide(self, index) : py_cast(self, SCALAR_I32, index);
    if (next < array->offsets.count) along[axis] = py_math(self, OP_SUBTRACT, along[axis], array->offsets.items[next]);
    next++;
  }
  return true;
}

static Value slots_of(Evaluator *self, Array *array, Memory *memory, const Value *indices) {
  TypeVector types = {0};
  ValueVector slots = {0};
  py_scalar_types(self, array->element, &types);
  const Level *previous = NULL;
  Value cell = PY_ABSENT;
  for (uint32_t i = 0; i < types.count; i++) {
    Placement placement = py_placement(array, i);
    Level *level = placement.level;
    if (level != previous) {
      cell = cell_offset(self, level, level, indices);
      cell = wide(self, py_math(self, OP_ADD, cell, tree_start(self, memory->array, top_of(level))));
    }
    previous = level;
    Slot slot = {memory,
                 .type = types.items[i],
                 .span = self->here,
                 .word_bytes = level->word_bytes,
                 .bit = placement.position,
                 .shares_word = level->kind == LEVEL_PACKED_ARRAY};
    Value inner = level->parts.items[placement.position].offset;
    slot.moving = wide(self, py_is_integer(inner, &slot.offset) ? cell : py_math(self, OP_ADD, cell, inner)).code;
    VEC_PUSH(self->arena, slots, py_slot(self, slot));
  }
  return py_assemble(self, array->element, &(const Value *){slots.items});
}

Value py_element(Evaluator *self, Value value, ValueVector indices, const char *text) {
  // An entry of a sparse matrix is appended to a list, which the user's code cannot reach.
  if (value.kind == VALUE_ARRAY && value.array->kind == ARRAY_BUILDER) {
    Mark mark = py_open_arm(self);
    Value entry = py_declare(self, NULL, py_float(self, 0));
    py_emit(self, py_close_arm(self, mark));
    return entry;
  }
  ValueVector scalars = {0}, given = {0};
  bool is_loose = false;
  VEC_EACH (index, indices) py_scalars(self, *index, &scalars);
  VEC_EACH (index, scalars) {
    if (index->kind != VALUE_NONE) VEC_PUSH(self->arena, given, *index);
    is_loose |= index->kind == VALUE_UNKNOWN || index->looseness;
  }
  Array *array = py_resolve_array(self, value, (int)given.count, is_loose), *whole = array;
  while (whole->whole) whole = whole->whole;
  Level *level = py_level_of(array);
  Value along[MAX_AXES] = {0};
  if (level && level->is_dynamic && given.count + 1 == py_level_shape(self, level).count)
    return PY_ITEMS(self, VALUE_SUBLIST, value, py_items(self, VALUE_LIST, given));
  if (!level || !spread_indices(self, whole, level, given, along))
    return py_gap(self, "the subscript does not have the dimensions of `%s`", array->identity.name);
  for (int axis = 0; axis < MAX_AXES && array->clamps && along[axis].kind; axis++) {
    Value last = py_math(self, OP_SUBTRACT, py_level_extent(self, level, axis), py_integer(self, 1));
    along[axis] = py_math(self, OP_MIN, py_math(self, OP_MAX, along[axis], py_integer(self, 0)), last);
  }
  py_rely(self, whole->guess);
  if (level->has_unknown_parts)
    py_assume(self, arena_printf(self->arena, "what else is placed with %s, which was not found, takes no room",
                                 array->identity.name));
  if (whole->assumption) py_assume(self, whole->assumption);
  if (level->kind == LEVEL_PACKED_ARRAY)
    py_rely(self, py_guess(self, false, "no two iterations use one element of %s, whose words are updated atomically",
                           array->identity.name));
  return slots_of(self, array, memory_of(self, whole, text), along);
}
