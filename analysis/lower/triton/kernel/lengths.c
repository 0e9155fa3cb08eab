// The lengths of tiles. One that is not a constant is guessed, in another attempt at the kernel. Where nothing may be
// guessed it stays a formula of the arguments, and two lengths are equal only if they are computed alike.
#include "analysis/lower/triton/compiler.h"

static bool as_length(Evaluator *self, Value value, int64_t *size) {
  if (tr_as_size(self, value, size)) return *size >= 1 && *size <= MAX_TILE_ELEMENTS && is_power_of_two(*size);
  Tile *tile = value.kind == VALUE_TILE ? value.foreign : NULL;
  if (py_may_guess(self) || !tile || tile->shape.rank || !tile->is_constexpr || tile_is_float(tile)) return false;
  TileList *lengths = &tile_kernel(self)->lengths;
  uint32_t index = 0;
  while (index < lengths->count && lengths->items[index]->hash != tile->hash) index++;
  if (index == lengths->count) VEC_PUSH(self->arena, *lengths, tile);
  *size = -1 - (int64_t)index;
  return true;
}

bool tr_as_shape(Evaluator *self, ValueVector sizes, TileShape *shape) {
  if (sizes.count == 1 && sizes.items[0].kind == VALUE_LIST) sizes = sizes.items[0].items->values;
  *shape = (TileShape){0};
  VEC_EACH (size, sizes) {
    if (shape->rank == MAX_RANK || !as_length(self, *size, &shape->sizes[shape->rank++]) ||
        tile_elements(*shape) > MAX_TILE_ELEMENTS)
      return false;
  }
  return true;
}

// The branch in which it was first computed may not have run.
static Tile *computed_again(Evaluator *self, Tile *tile) {
  if (tile->kind == TILE_ARGUMENT || tile->code->kind == CODE_CONSTANT) return tile;
  if (!py_enter(self)) return tile;
  Tile again = *tile;
  for (int i = 0; i < 3 && tile->operands[i]; i++) again.operands[i] = computed_again(self, tile->operands[i]);
  py_leave(self);
  return tr_add_tile(self, again);
}

Value tr_length(Evaluator *self, int64_t size) {
  if (size >= 0) return py_integer(self, size);
  return tile_value(computed_again(self, tile_kernel(self)->lengths.items[-1 - size]));
}
