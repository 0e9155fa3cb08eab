// Where the scalars of an element lie. Proofs only need each element to have a place of its own, so for a tree of
// several levels they get a row-major stand-in, which has no divisions and lets a witness name the element.
#include "analysis/lower/taichi/compiler.h"

#include "analysis/ir/kernel.h"

static Value wide(Evaluator *self, Value value) { return py_cast(self, SCALAR_I64, value); }

Value ti_stand_in(Evaluator *self, Value actual, Value stand_in) {
  Value operands[] = {py_cast(self, SCALAR_I64, actual), PY_ABSENT};
  operands[1] = py_cast(self, SCALAR_I64, stand_in);
  return py_operate(self, OP_STAND_IN, SCALAR_I64, operands, 2, NULL);
}

static Value scaled_sum(Evaluator *self, Value sum, Value factor, Value addend) {
  return py_math(self, OP_ADD, py_math(self, OP_MULTIPLY, wide(self, sum), wide(self, factor)), wide(self, addend));
}

static Level *top_of(Level *level) {
  while (level->depth > 1) level = level->parent;
  return level;
}

static bool is_sparse(const Level *level) {
  while (level && level->kind != LEVEL_POINTER && level->kind != LEVEL_MASKED) level = level->parent;
  return level;
}

// The number of the cell of `level` that holds the element. Within a level, the later axis is the faster.
static Value cell_number(Evaluator *self, const Level *level, const Level *leaf, const Value *indices) {
  Value number = py_integer(self, 0);
  for (int axis = 0; axis < MAX_AXES; axis++) {
    Value extent = level->extents[axis], below = py_integer(self, 1);
    if (!extent.kind) continue;
    for (const Level *inner = leaf; inner != level; inner = inner->parent) {
      if (inner->extents[axis].kind) below = py_math(self, OP_MULTIPLY, below, inner->extents[axis]);
    }
    Value digit = py_math(self, OP_FLOOR_DIVIDE, indices[axis].kind ? indices[axis] : py_integer(self, 0), below);
    if (ti_level_extent(self, level->parent, axis).kind) digit = py_math(self, OP_MODULO, digit, extent);
    number = scaled_sum(self, number, extent, digit);
  }
  return number;
}

// Where the cell of `level` starts. One behind a pointer may be anywhere.
static Value cell_offset(Evaluator *self, Level *level, const Level *leaf, const Value *indices) {
  ti_measure(self, level);
  Value start = py_integer(self, 0);
  if (level->depth > 1) {
    start = cell_offset(self, level->parent, leaf, indices);
    start = py_math(self, OP_ADD, start, wide(self, level->parent->parts.items[level->position].offset));
  }
  if (level->word_bytes) return start;
  Value offset = scaled_sum(self, cell_number(self, level, leaf, indices), level->cell_bytes, start);
  if (level->kind != LEVEL_POINTER) return offset;
  Value cell = py_apply(self, "SNode.pointer", SCALAR_I32, offset, PY_ABSENT);
  return scaled_sum(self, cell, level->cell_bytes, py_integer(self, 0));
}

// The border of a sparse field is mostly never active, so a subscript past it gets room, and meets no other row.
static ValueVector stand_in_shape(Evaluator *self, const Level *level) {
  ValueVector shape = ti_level_shape(self, level);
  VEC_EACH (extent, shape) {
    if (is_sparse(level)) *extent = py_math(self, OP_MULTIPLY, *extent, py_integer(self, 2));
  }
  return shape;
}

static Value stand_in_offset(Evaluator *self, const Level *level, const Value *indices) {
  ValueVector shape = stand_in_shape(self, level);
  Value number = py_integer(self, 0);
  for (uint32_t axis = 0, used = 0; axis < MAX_AXES && used < shape.count; axis++) {
    if (indices[axis].kind) number = scaled_sum(self, number, shape.items[used++], indices[axis]);
  }
  return scaled_sum(self, number, level->cell_bytes, py_integer(self, 0));
}

static Value stand_in_bytes(Evaluator *self, Level *level) {
  ValueVector shape = stand_in_shape(self, level);
  ti_measure(self, level);
  Value bytes = level->cell_bytes;
  VEC_EACH (extent, shape) bytes = scaled_sum(self, bytes, *extent, py_integer(self, 0));
  return bytes;
}

// The trees of one array, as those of a struct of arrays, lie one after another; for proofs, its last levels do.
static Value start_of(Evaluator *self, const Array *array, Level *level, bool for_proofs) {
  Value start = py_integer(self, 0);
  Map seen = {0};
  VEC_EACH (placement, array->placements) {
    Level *part = !placement->level || for_proofs ? placement->level : top_of(placement->level);
    int64_t size = 0;
    if (part == (for_proofs ? level : top_of(level))) break;
    if (!part || map_get(&seen, map_key(part))) continue;
    map_put(self->arena, &seen, map_key(part), part);
    Value bytes = for_proofs ? stand_in_bytes(self, part) : ti_level_bytes(self, part);
    if (py_is_integer(bytes, &size) && size < INT64_MAX / 2)
      bytes = py_integer(self, round_up(size, ALLOCATION_ALIGNMENT));
    start = py_math(self, OP_ADD, wide(self, start), wide(self, bytes));
  }
  return start;
}

static void describe_extents(Evaluator *self, const Array *array, Variable *variable) {
  Level *level = NULL;
  bool is_one_level = true;
  VEC_EACH (placement, array->placements) {
    if (!level) level = placement->level;
    is_one_level &= placement->level == level;
  }
  if (!level) return;
  int64_t bytes = 0;
  ti_measure(self, level);
  if (py_is_integer(level->cell_bytes, &bytes) && bytes <= UINT16_MAX) variable->element_size = (uint32_t)bytes;
  if (is_one_level && !is_sparse(level)) py_is_integer(stand_in_bytes(self, level), &variable->size);
  ValueVector shape = stand_in_shape(self, level);
  VEC_EACH (extent, shape) {
    VEC_PUSH(self->arena, variable->extents, 0);
    if (level->kind != LEVEL_PACKED_ARRAY) py_is_integer(*extent, &VEC_LAST(variable->extents));
  }
  // Fields that share cells share an allocation, so that a thread's accesses to one cell are judged together.
  if (is_one_level && !level->word_bytes) variable->allocation = level;
}

static Memory *memory_of(Evaluator *self, const Array *array, const char *text) {
  Compilation *kernel = compilation(self);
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
  describe_extents(self, array, variable);
  memory = arena_copy(self->arena, &(Memory){.variable = variable, .array = array}, 1, sizeof *memory);
  map_put(self->arena, &kernel->memories, map_key(array), memory);
  return memory;
}

static bool is_one_deep(const Array *array) {
  VEC_EACH (placement, array->placements) {
    if (placement->level && placement->level->depth > 1) return false;
  }
  return true;
}

// Elements that share a word must be seen to meet in it.
static Value cell_of(Evaluator *self, const Array *array, Level *level, const Value *indices) {
  Value cell = py_math(self, OP_ADD, cell_offset(self, level, level, indices), start_of(self, array, level, false));
  if (is_one_deep(array) || level->kind == LEVEL_PACKED_ARRAY) return wide(self, cell);
  Value stand_in = py_math(self, OP_ADD, stand_in_offset(self, level, indices), start_of(self, array, level, true));
  return ti_stand_in(self, cell, stand_in);
}

Value ti_slots(Evaluator *self, const Array *array, const Value indices[MAX_AXES], const char *text) {
  Memory *memory = memory_of(self, ti_whole(array), text);
  TypeVector types = {0};
  ValueVector slots = {0};
  ti_scalar_types(self, array->element, &types);
  const Level *previous = NULL;
  Value cell = PY_ABSENT;
  for (uint32_t i = 0; i < types.count; i++) {
    Placement placement = ti_placement(array, i);
    Level *level = placement.level;
    if (!level || !py_has_steps(self)) return py_unknown(self);
    if (level != previous) cell = cell_of(self, memory->array, level, indices);
    previous = level;
    Slot slot = {memory,
                 .type = types.items[i],
                 .span = self->here,
                 .word_bytes = level->word_bytes,
                 .bit = placement.position,
                 .shares_word = level->kind == LEVEL_PACKED_ARRAY};
    Value inner = level->parts.items[placement.position].offset;
    slot.moving = (py_is_integer(inner, &slot.offset) ? cell : py_math(self, OP_ADD, cell, inner)).code;
    VEC_PUSH(self->arena, slots, ti_slot(self, slot));
  }
  return ti_assemble(self, array->element, &(const Value *){slots.items});
}
