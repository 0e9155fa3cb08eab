// The code of one element of a tile, at coordinates that are code themselves. A NULL coordinate is 0.
#include "analysis/lower/triton/compiler.h"

static const Code *written_at(Evaluator *self, const Code *code, Span span) {
  if (!span.file || code->kind != CODE_OPERATE) return code;
  Code *placed = arena_copy(self->arena, code, 1, sizeof *code);
  placed->source_span = span;
  return placed;
}

const Code *tr_operation(Evaluator *self, const Tile *tile, const Code *const *operands) {
  Arena *arena = self->arena;
  Scalar type = tile->type->scalar;
  uint32_t count = 1 + (operands[1] != NULL) + (operands[2] != NULL);
  if (tile->kind == TILE_OFFSET) {
    const Code *size = code_integer(arena, SCALAR_I64, tile->type->pointee->size);
    return code_offset(arena, operands[0],
                       code_binary(arena, OP_MULTIPLY, SCALAR_I64, code_cast(arena, SCALAR_I64, operands[1]), size));
  }
  switch (tile->op) {
  case OP_CAST:
    if (type != SCALAR_POINTER || operands[0]->type == type)
      return written_at(self, code_cast(arena, type, operands[0]), tile->span);
    return step_at(self->here, STEP_OPERATE(arena, OP_CAST, type, operands[0]));
  case OP_NOT: return code_unary(arena, OP_NOT, type, operands[0]);
  case OP_APPLY: return step_apply(arena, tile->name, type, (CodeList){(const Code **)operands, count, count});
  case OP_SELECT:
    if (operands[0]->kind == CODE_CONSTANT) return operands[operands[0]->value ? 1 : 2];
    return step_operate(arena, OP_SELECT, type, count, operands);
  default: return written_at(self, code_binary(arena, tile->op, type, operands[0], operands[1]), tile->span);
  }
}

const Code *tr_undefined(Evaluator *self, CodeList *steps, const Tile *loaded) {
  Arena *arena = self->arena;
  Scalar type = loaded->type->scalar;
  uint32_t size = scalar_size(type);
  Variable unset = {
      .name = "a masked-off element", .size = size, .alignment = size, .element_size = size, .starts_unset = true};
  const Code *address = steps_declare(arena, steps, arena_copy(arena, &unset, 1, sizeof unset));
  return step_at(loaded->span, CODE_NEW(arena, CODE_LOAD, type, address));
}

static const Code *by_constant(Elements *elements, Op op, const Code *value, int64_t constant) {
  Arena *arena = elements->evaluator->arena;
  return steps_hold(arena, elements->steps,
                    code_binary(arena, op, SCALAR_I32, value, code_integer(arena, SCALAR_I32, constant)));
}

// Elements keep their order, with the last axis the fastest.
static const Code *reshaped(Elements *elements, const Tile *tile, const Code *const *coordinates) {
  Arena *arena = elements->evaluator->arena;
  const Tile *source = tile->operands[0];
  const Code *position = code_integer(arena, SCALAR_I32, 0), *old[MAX_RANK] = {0};
  for (uint32_t axis = 0; axis < tile->shape.rank; axis++) {
    position = by_constant(elements, OP_MULTIPLY, position, tile->shape.sizes[axis]);
    if (coordinates[axis]) position = code_binary(arena, OP_ADD, SCALAR_I32, position, coordinates[axis]);
  }
  position = steps_hold(arena, elements->steps, position);
  int64_t step = 1;
  for (uint32_t axis = source->shape.rank; axis-- > 0; step *= source->shape.sizes[axis])
    old[axis] = by_constant(elements, OP_REMAINDER, by_constant(elements, OP_DIVIDE, position, step),
                            source->shape.sizes[axis]);
  return tr_element(elements, source, old);
}

static const Code *loaded(Elements *elements, const Tile *tile, const Code *const *coordinates) {
  Evaluator *self = elements->evaluator;
  const Code *place[] = {tr_element(elements, tile->operands[0], coordinates), tile->shift};
  const Code *value =
      step_apply(self->arena, tile->name, tile->type->scalar, (CodeList){place, 1 + tile->may_change, 2});
  if (!tile->operands[1] || (!tile->operands[2] && !tile->may_be_undefined)) return value;
  const Code *mask = tr_element(elements, tile->operands[1], coordinates);
  return STEP_OPERATE(self->arena, OP_SELECT, value->type, mask, value,
                      tile->operands[2] ? tr_element(elements, tile->operands[2], coordinates)
                                        : tr_undefined(self, elements->steps, tile));
}

static const Code *data(Elements *elements, const Tile *tile, const Code *const *coordinates) {
  Arena *arena = elements->evaluator->arena;
  CodeList operands = {0};
  if (tile_is_pointer(tile))
    VEC_PUSH(arena, *elements->steps,
             step_opaque(arena, elements->evaluator->here, "a loop moves these pointers by different amounts"));
  VEC_PUSH(arena, operands, code_integer(arena, SCALAR_U64, (int64_t)tile->hash));
  if (tile->digest) VEC_PUSH(arena, operands, tile->digest);
  for (uint32_t axis = 0; axis < tile->shape.rank; axis++) {
    if (coordinates[axis]) VEC_PUSH(arena, operands, coordinates[axis]);
  }
  return step_apply(arena, tile->name, tile->type->scalar, operands);
}

// A mask cuts off the end of a tile, so the last element that is combined stands for any that is undefined.
static const Code *reduced(Elements *elements, const Tile *tile, const Code *const *coordinates) {
  Arena *arena = elements->evaluator->arena;
  const Tile *source = tile->operands[0];
  const Code *parts[] = {data(elements, tile, coordinates), NULL}, *last[MAX_RANK] = {0};
  if (!tile->may_be_undefined || !tile_shape_is_known(source->shape)) return parts[0];
  for (uint32_t old = 0; old < source->shape.rank; old++)
    last[old] = tile->axes[old] < MAX_RANK ? coordinates[tile->axes[old]]
                                           : code_integer(arena, SCALAR_I32, source->shape.sizes[old] - 1);
  parts[1] = tr_element(elements, source, last);
  return step_apply(arena, tile->name, tile->type->scalar, (CodeList){parts, 2, 2});
}

static const Code *compute(Elements *elements, const Tile *tile, const Code *const *coordinates) {
  Arena *arena = elements->evaluator->arena;
  const Code *operands[MAX_RANK] = {0};
  switch (tile->kind) {
  case TILE_RANGE:
    return coordinates[0] ? by_constant(elements, OP_ADD, coordinates[0], tile->start)
                          : code_integer(arena, SCALAR_I32, tile->start);
  case TILE_VIEW:
    for (uint32_t old = 0; old < tile->operands[0]->shape.rank; old++) operands[old] = coordinates[tile->axes[old]];
    return tr_element(elements, tile->operands[0], operands);
  case TILE_RESHAPE: return reshaped(elements, tile, coordinates);
  case TILE_LOADED: return loaded(elements, tile, coordinates);
  case TILE_DATA: return data(elements, tile, coordinates);
  case TILE_REDUCED: return reduced(elements, tile, coordinates);
  case TILE_CARRIED:
    if (!tile->shift || !tile->next) return data(elements, tile, coordinates);
    operands[0] = tr_element(elements, tile->operands[0], coordinates);
    return tile_is_pointer(tile) ? code_offset(arena, operands[0], tile->shift)
                                 : code_binary(arena, OP_ADD, tile->type->scalar, operands[0], tile->shift);
  default:
    operands[0] = tr_element(elements, tile->operands[0], coordinates);
    for (int i = 1; i < 3 && tile->operands[i]; i++) operands[i] = tr_element(elements, tile->operands[i], coordinates);
    return tr_operation(elements->evaluator, tile, operands);
  }
}

const Code *tr_element(Elements *elements, const Tile *tile, const Code *const *coordinates) {
  Evaluator *self = elements->evaluator;
  if (tile->code) return tile->code;
  const Code *own[MAX_RANK] = {0};
  uint64_t key = map_key(tile);
  for (uint32_t axis = 0; axis < tile->shape.rank; axis++) {
    own[axis] = tile->shape.sizes[axis] != 1 ? coordinates[axis] : NULL;
    key = hash_mix(key, map_key(own[axis]));
  }
  const Code *code = map_get(&elements->known, key);
  if (code) return code;
  code = --self->steps_left > 0 ? compute(elements, tile, own)
                                : code_unknown(self->arena, tile->type->scalar, SCOPE_THREAD, "it is too large");
  code = steps_hold(self->arena, elements->steps, code);
  map_put(self->arena, &elements->known, key, code);
  return code;
}
