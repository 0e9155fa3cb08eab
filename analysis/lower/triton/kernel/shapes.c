// The functions of `triton.language` that move elements or combine them. A view keeps each element's formula. The
// result of any other is data, since threads have to hand elements to each other for it.
#include "analysis/lower/triton/compiler.h"

static Tile *input(Evaluator *self, const Call *call) { return tr_tile(self, py_argument(call, 0, "input")); }

static bool axis_of(Value value, uint32_t rank, int64_t *axis) {
  if (!py_is_integer(value, axis)) return false;
  if (*axis < 0) *axis += rank;
  return *axis >= 0 && *axis < rank;
}

static Value add_exchanged(Evaluator *self, const Call *call, Tile result) {
  if (tile_is_pointer(result.operands[0]) || tile_elements(result.shape) > MAX_TILE_ELEMENTS) return PY_ABSENT;
  tr_note_exchange(self);
  result.name = arena_printf(self->arena, "%s at line %u", call->name, span_start(call->span).line);
  return tile_value(tr_add_tile(self, result));
}

static Value exchanged(Evaluator *self, const Call *call, const DataType *type, TileShape shape, Tile *first,
                       Tile *second) {
  return add_exchanged(self, call, (Tile){TILE_DATA, type, shape, .operands = {first, second}});
}

static ValueVector sizes_in(const Call *call, const char *keyword, Value *one) {
  *one = py_keyword(call, keyword);
  return one->kind ? (ValueVector){one, 1, 1} : tr_arguments_from(call, 1);
}

static Value reshape(Evaluator *self, Call *call) {
  Tile *tile = input(self, call);
  Value given;
  if (!tile) return PY_ABSENT;
  TileShape shape = {1, {tile_elements(tile->shape)}};
  if (!py_is_called(call, "ravel") && !tr_as_shape(self, sizes_in(call, "shape", &given), &shape)) return PY_ABSENT;
  if (py_is_called(call, "broadcast_to")) return tile_value(tr_broadcast(self, tile, shape));
  if (!tile_shape_is_known(tile->shape) || !tile_shape_is_known(shape))
    return py_is_called(call, "ravel") ? PY_ABSENT : exchanged(self, call, tile->type, shape, tile, NULL);
  if (tile_shapes_equal(shape, tile->shape)) return tile_value(tile);
  if (tile_elements(shape) != tile_elements(tile->shape)) return PY_ABSENT;
  if (py_is_called(call, "view") || py_truth(py_keyword(call, "can_reorder")) == 1 || !shape.rank)
    return exchanged(self, call, tile->type, shape, tile, NULL);
  return tile_value(tr_add_tile(self, (Tile){TILE_RESHAPE, tile->type, shape, .operands = {tile}}));
}

// Without an order, the last two axes change places.
static Value permute(Evaluator *self, Call *call) {
  Tile *tile = input(self, call);
  Value given;
  ValueVector order = sizes_in(call, "dims", &given);
  if (order.count == 1 && order.items[0].kind == VALUE_LIST) order = order.items[0].items->values;
  if (!tile || (order.count ? order.count != tile->shape.rank : tile->shape.rank < 2)) return PY_ABSENT;
  uint32_t rank = tile->shape.rank, taken = 0;
  Tile view = {TILE_VIEW, tile->type, {.rank = rank}, .operands = {tile}};
  for (uint32_t axis = 0; axis < rank; axis++) {
    int64_t old = axis + 2 < rank ? axis : 2 * rank - 3 - axis;
    if ((order.count && !axis_of(order.items[axis], rank, &old)) || taken >> old & 1) return PY_ABSENT;
    taken |= 1U << old;
    view.axes[old] = (uint8_t)axis;
    view.shape.sizes[axis] = tile->shape.sizes[old];
  }
  tr_note_exchange(self);
  return tile_value(tr_add_tile(self, view));
}

static Value expand_dims(Evaluator *self, Call *call) {
  Tile *tile = input(self, call);
  int64_t axis = 0;
  if (!tile || !axis_of(py_argument(call, 1, "axis"), tile->shape.rank + 1, &axis)) return PY_ABSENT;
  return tile_value(tr_new_axis(self, tile, axis));
}

static Value broadcast(Evaluator *self, Call *call) {
  Tile *tiles[] = {input(self, call), tr_tile(self, py_argument(call, 1, "other"))};
  if (!tiles[0] || !tiles[1] || !tr_broadcast_all(self, tiles, 2)) return PY_ABSENT;
  return PY_ITEMS(self, VALUE_LIST, tile_value(tiles[0]), tile_value(tiles[1]));
}

static bool reduced_shape(const Call *call, TileShape whole, Tile *result) {
  TileShape *shape = &result->shape;
  Value along = py_argument(call, 1, "axis");
  bool keeps_axes = py_truth(py_keyword(call, "keep_dims")) == 1;
  int64_t axis = -1;
  if (py_is_given(along) && !axis_of(along, whole.rank, &axis)) return false;
  *shape = (TileShape){0};
  for (uint32_t old = 0; old < whole.rank; old++) {
    bool is_reduced = axis < 0 || old == axis;
    result->axes[old] = is_reduced ? MAX_RANK : (uint8_t)shape->rank;
    if (!is_reduced || keeps_axes) shape->sizes[shape->rank++] = is_reduced ? 1 : whole.sizes[old];
  }
  return true;
}

static const DataType *reduced_type(const Call *call, const DataType *type) {
  if (tr_as_type(py_keyword(call, "dtype"))) return tr_as_type(py_keyword(call, "dtype"));
  return strstr(call->name, ".arg") || (!scalar_is_float(type->scalar) && type->size < 4) ? &tr_int32 : type;
}

// `tl.reduce` and `tl.associative_scan` take a tuple too, and each result then depends on all of it.
static Value combine_tuple(Evaluator *self, const Call *call, ValueVector inputs, bool is_scan) {
  Tile *all = tr_apply(self, "a tuple", &tr_float32, inputs);
  Tile model = {.shape = all ? all->shape : (TileShape){0}};
  ValueVector results = {0};
  if (!all || (!is_scan && !reduced_shape(call, all->shape, &model))) return PY_ABSENT;
  VEC_EACH (each, inputs) {
    Tile *own = tr_tile(self, *each);
    VEC_PUSH(self->arena, results, exchanged(self, call, own->type, model.shape, own, all));
  }
  return py_items(self, VALUE_LIST, results);
}

static Value reduce(Evaluator *self, Call *call) {
  Value given = py_argument(call, 0, "input");
  if (given.kind == VALUE_LIST) return combine_tuple(self, call, given.items->values, false);
  Tile *tile = input(self, call);
  Tile reduced = {TILE_REDUCED, .operands = {tile}};
  if (!tile || !reduced_shape(call, tile->shape, &reduced)) return PY_ABSENT;
  reduced.type = reduced_type(call, tile->type);
  Value result = add_exchanged(self, call, reduced);
  if (!is_one_of(py_last_name(call), "max min") || py_truth(py_argument(call, 2, "return_indices")) != 1) return result;
  return PY_ITEMS(self, VALUE_LIST, result, exchanged(self, call, &tr_int32, reduced.shape, tile, tile));
}

static Value scan(Evaluator *self, Call *call) {
  Value given = py_argument(call, 0, "input");
  if (given.kind == VALUE_LIST) return combine_tuple(self, call, given.items->values, true);
  Tile *tile = input(self, call);
  if (!tile) return PY_ABSENT;
  const DataType *type = py_is_called(call, "cumsum") ? reduced_type(call, tile->type) : tile->type;
  return exchanged(self, call, type, tile->shape, tile, NULL);
}

static Value gather(Evaluator *self, Call *call) {
  Tile *tile = tr_tile(self, py_argument(call, 0, "src")), *index = tr_tile(self, py_argument(call, 1, "index"));
  return tile && index ? exchanged(self, call, tile->type, index->shape, tile, tr_as_integer(self, index)) : PY_ABSENT;
}

static Value dot(Evaluator *self, Call *call) {
  Tile *left = input(self, call), *right = tr_tile(self, py_argument(call, 1, "other"));
  if (!left || !right || left->shape.rank < 2 || left->shape.rank != right->shape.rank) return PY_ABSENT;
  TileShape shape = left->shape;
  uint32_t last = shape.rank - 1;
  // Before version 2, `dot` transposed its operands itself.
  if (py_truth(py_keyword(call, "trans_a")) == 1) shape.sizes[last - 1] = shape.sizes[last];
  shape.sizes[last] = right->shape.sizes[last - (py_truth(py_keyword(call, "trans_b")) == 1)];
  const DataType *type = tr_as_type(py_keyword(call, "out_dtype"));
  if (!type) type = !tile_is_float(left) ? &tr_int32 : left->type->size == 8 ? left->type : &tr_float32;
  Value product = exchanged(self, call, type, shape, left, right), sum = py_argument(call, 2, "acc");
  return py_is_given(sum) ? tile_value(tr_binary(self, OP_ADD, sum, product)) : product;
}

static Value split(Evaluator *self, Call *call) {
  Tile *tile = input(self, call);
  if (!tile || !tile->shape.rank || tile->shape.sizes[tile->shape.rank - 1] != 2) return PY_ABSENT;
  TileShape shape = tile->shape;
  shape.sizes[--shape.rank] = 0;
  Value first = exchanged(self, call, tile->type, shape, tile, NULL);
  return first.kind ? PY_ITEMS(self, VALUE_LIST, first, exchanged(self, call, tile->type, shape, tile, tile)) : first;
}

static Value join(Evaluator *self, Call *call) {
  Tile *tiles[] = {input(self, call), tr_tile(self, py_argument(call, 1, NULL))};
  if (!tiles[0] || !tiles[1] || !tr_broadcast_all(self, tiles, 2)) return PY_ABSENT;
  TileShape shape = tiles[0]->shape;
  if (py_is_called(call, "cat") ? shape.rank != 1 : shape.rank == MAX_RANK) return PY_ABSENT;
  if (py_is_called(call, "join") || !shape.rank) shape.sizes[shape.rank++] = 1;
  if ((shape.sizes[shape.rank - 1] *= 2) < 0) return PY_ABSENT;
  return exchanged(self, call, tiles[0]->type, shape, tiles[0], tiles[1]);
}

const LibraryEntry tr_shape_functions[] = {
    {"tl.reshape tl.view tl.ravel tl.broadcast_to", reshape, false},
    {"tl.trans tl.permute", permute, false},
    {"tl.expand_dims", expand_dims, false},
    {"tl.broadcast", broadcast, false},
    {"tl.sum tl.max tl.min tl.argmax tl.argmin tl.xor_sum tl.reduce_or tl.reduce", reduce, false},
    {"tl.cumsum tl.cumprod tl.associative_scan tl.sort tl.flip tl.softmax", scan, false},
    {"tl.gather", gather, false},
    {"tl.dot", dot, false},
    {"tl.split", split, false},
    {"tl.join tl.interleave tl.cat", join, false},
    {0},
};
