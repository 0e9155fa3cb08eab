// Making tiles, and giving them more axes.
#include "analysis/lower/triton/compiler.h"

// Elements are computed by recursion, so a tile that is further from the scalars than this is only data.
enum { MAX_TILE_DEPTH = 150 };

const Code *tr_join_digests(Evaluator *self, const Code *first, const Code *second) {
  if (!first || !second || first == second) return first ? first : second;
  const Code *both[] = {first, second};
  return steps_hold(self->arena, &self->kernel->steps,
                    step_apply(self->arena, "a tile", SCALAR_U32, (CodeList){both, 2, 2}));
}

static uint64_t hash_of(const TileKernel *kernel, const Tile *tile) {
  uint64_t hash = hash_mix(tile->kind << 16 | tile->op << 8 | tile->type->scalar, (uint64_t)tile->start);
  hash = hash_bytes(hash_string(hash, tile->name), tile->shape.sizes, tile->shape.rank * sizeof *tile->shape.sizes);
  hash = hash_bytes(hash, tile->axes, sizeof tile->axes);
  for (int i = 0; i < 3 && tile->operands[i]; i++) hash = hash_mix(hash, tile->operands[i]->hash);
  if (tile->kind == TILE_SCALAR && tile->code->kind == CODE_CONSTANT)
    return hash_mix(hash, (uint64_t)tile->code->value);
  bool is_own = tile->kind <= TILE_ARGUMENT || tile->kind == TILE_LOADED || tile->kind == TILE_CARRIED;
  return is_own ? hash_mix(hash, kernel->tiles.count) : hash;
}

static void inherit(Tile *tile) {
  bool is_elementwise = tile->kind >= TILE_OPERATE && tile->kind <= TILE_RESHAPE;
  if (tile->kind == TILE_OPERATE) tile->is_constexpr = true;
  tile->is_positional |= tile->shape.rank || tile->kind >= TILE_LOADED;
  for (int i = 0; i < 3 && tile->operands[i]; i++) {
    const Tile *operand = tile->operands[i];
    tile->is_constexpr &=
        operand->is_constexpr || (operand->kind == TILE_SCALAR && operand->code->kind == CODE_CONSTANT);
    tile->may_be_undefined |= operand->may_be_undefined && (is_elementwise || tile->kind == TILE_REDUCED);
    tile->is_positional |= operand->is_positional;
    if (operand->depth >= tile->depth && !operand->code) tile->depth = operand->depth + 1;
  }
}

static const Code *uniform_code(Evaluator *self, const Tile *tile) {
  const Code *operands[3] = {0};
  if (tile->kind < TILE_OPERATE || tile->kind > TILE_RESHAPE) return tile->code;
  for (int i = 0; i < 3 && tile->operands[i]; i++) {
    if (!(operands[i] = tile->operands[i]->code)) return NULL;
  }
  return tile->kind >= TILE_VIEW ? operands[0] : tr_operation(self, tile, operands);
}

Tile *tr_add_tile(Evaluator *self, Tile tile) {
  TileKernel *kernel = tile_kernel(self);
  self->steps_left--;
  kernel->has_several_axes |= tile.shape.rank > 1;
  inherit(&tile);
  tile.hash = hash_of(kernel, &tile);
  if ((tile.code = uniform_code(self, &tile))) {
    tile.code = steps_hold(self->arena, &kernel->base.steps, tile.code);
    tile.digest = tile.code->kind == CODE_CONSTANT ? NULL : tile.code;
  }
  for (int i = 0; i < 3 && tile.operands[i] && !tile.code; i++)
    tile.digest = tr_join_digests(self, tile.digest, tile.operands[i]->digest);
  if (tile.depth > MAX_TILE_DEPTH && !tile.code) {
    if (tile_is_pointer(&tile)) py_fail(self, "a pointer is computed in more than %d steps", MAX_TILE_DEPTH);
    tile = (Tile){TILE_DATA,        tile.type, tile.shape, .name = "a long computation", .digest = tile.digest,
                  .hash = tile.hash};
  }
  Tile *made = arena_copy(self->arena, &tile, 1, sizeof tile);
  if (!made->shape.rank && !made->code) {
    Elements elements = {.evaluator = self, .steps = &kernel->base.steps};
    made->digest = made->code = tr_element(&elements, made, (const Code *[MAX_RANK]){0});
  }
  VEC_PUSH(self->arena, kernel->tiles, made);
  return made;
}

Tile *tr_scalar(Evaluator *self, const DataType *type, const Code *code) {
  return tr_add_tile(self, (Tile){TILE_SCALAR, type, .code = code});
}

Tile *tr_constant(Evaluator *self, const DataType *type, int64_t value) {
  return tr_scalar(self, type, code_cast(self->arena, type->scalar, code_integer(self->arena, SCALAR_I64, value)));
}

// A constant of the module that is not known.
static Tile *global_constant(Evaluator *self, const void *identity, const DataType *type, const char *name) {
  Tile *tile = map_get(&tile_kernel(self)->constants, map_key(identity));
  uint32_t number = tile ? (uint32_t)tile->start : tile_kernel(self)->constants.count;
  const Code *which = code_integer(self->arena, SCALAR_U32, number);
  tile = tr_scalar(self, type, step_apply(self->arena, name, type->scalar, (CodeList){&which, 1, 1}));
  tile->start = number;
  map_put(self->arena, &tile_kernel(self)->constants, map_key(identity), tile);
  return tile;
}

Tile *tr_tile(Evaluator *self, Value value) {
  if (value.kind == VALUE_TILE) return value.foreign;
  if (value.kind == VALUE_UNKNOWN) return global_constant(self, value.unknown, &tr_int32, value.unknown->name);
  if (value.kind != VALUE_NUMBER) return NULL;
  const Code *code = value.code;
  bool is_wide = code->kind == CODE_CONSTANT && (code->value < INT32_MIN || code->value > INT32_MAX);
  const DataType *type = code->type == SCALAR_BOOL     ? &tr_bool
                         : scalar_is_float(code->type) ? &tr_float32
                         : is_wide                     ? &tr_int64
                                                       : &tr_int32;
  if (value.formula_size && code->kind != CODE_CONSTANT) return global_constant(self, code, type, "the host's code");
  return tr_scalar(self, type, code_cast(self->arena, type->scalar, code));
}

// The tile's axes become the last ones of the shape.
Tile *tr_broadcast(Evaluator *self, Tile *tile, TileShape shape) {
  if (!tile || tile_shapes_equal(tile->shape, shape)) return tile;
  if (tile->shape.rank > shape.rank) return NULL;
  Tile view = {TILE_VIEW, tile->type, shape, .operands = {tile}};
  for (uint32_t axis = 0; axis < tile->shape.rank; axis++) {
    view.axes[axis] = (uint8_t)(axis + shape.rank - tile->shape.rank);
    if (tile->shape.sizes[axis] != 1 && tile->shape.sizes[axis] != shape.sizes[view.axes[axis]]) return NULL;
  }
  return tr_add_tile(self, view);
}

bool tr_broadcast_all(Evaluator *self, Tile **tiles, uint32_t count) {
  TileShape shape = {0};
  for (uint32_t i = 0; i < count; i++) {
    if (tiles[i] && tiles[i]->shape.rank > shape.rank) shape.rank = tiles[i]->shape.rank;
  }
  for (uint32_t i = 0; i < count; i++) {
    for (uint32_t axis = 0; tiles[i] && axis < tiles[i]->shape.rank; axis++) {
      int64_t *size = &shape.sizes[axis + shape.rank - tiles[i]->shape.rank];
      if (*size == 0 || *size == 1) *size = tiles[i]->shape.sizes[axis];
    }
  }
  if (tile_elements(shape) > MAX_TILE_ELEMENTS) return false;
  for (uint32_t i = 0; i < count; i++) {
    if (tiles[i] && !(tiles[i] = tr_broadcast(self, tiles[i], shape))) return false;
  }
  return true;
}

Tile *tr_new_axis(Evaluator *self, Tile *tile, int64_t axis) {
  if (!tile || tile->shape.rank == MAX_RANK || axis < 0 || axis > tile->shape.rank) return NULL;
  Tile view = {TILE_VIEW, tile->type, {.rank = tile->shape.rank + 1}, .operands = {tile}};
  view.shape.sizes[axis] = 1;
  for (uint32_t old = 0; old < tile->shape.rank; old++) {
    view.axes[old] = (uint8_t)(old + (old >= axis));
    view.shape.sizes[view.axes[old]] = tile->shape.sizes[old];
  }
  return tr_add_tile(self, view);
}

// A tile only has `None` and `:` as subscripts, so what gets a number is a tuple.
Value tr_tile_item(Evaluator *self, Tile *tile, ValueVector indices) {
  if (indices.count == 1 && (indices.items[0].kind == VALUE_NUMBER || indices.items[0].kind == VALUE_TILE))
    return tile_value(tr_tuple_item(self, tile, indices.items[0]));
  for (uint32_t axis = 0; axis < indices.count; axis++) {
    Value index = indices.items[axis];
    if (index.kind == VALUE_NONE) tile = tr_new_axis(self, tile, axis);
    if (index.kind != VALUE_NONE && index.kind != VALUE_SLICE) return PY_ABSENT;
    for (int part = 0; index.kind == VALUE_SLICE && part < 3; part++) {
      if (py_is_given(index.items->values.items[part])) return PY_ABSENT;
    }
  }
  return tile_value(tile);
}
