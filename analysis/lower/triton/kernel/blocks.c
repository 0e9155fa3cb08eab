// Block pointers and tensor descriptors. An access through either is one through the plain tile
//   base + (offset + arange(size)) * stride,   summed over the axes, in 64 bits
// with a mask on the axes that are checked. A descriptor checks all, and the copy engine moves its bytes.
#include "analysis/lower/triton/compiler.h"

static Value *part_of(Value block, uint32_t axis, int part) {
  return &block.items->values.items[1 + BLOCK_PARTS * axis + part];
}

static ValueVector list_in(const Value *value) {
  return value->kind == VALUE_LIST ? value->items->values : (ValueVector){(Value *)value, 1, 1};
}

static Value make_block(Evaluator *self, Call *call) {
  bool is_pointer = py_is_called(call, "make_block_ptr");
  Value parts[] = {py_argument(call, 1, "shape"), py_argument(call, 2, "strides"),
                   is_pointer ? py_argument(call, 3, "offsets") : PY_ABSENT};
  Value sizes = py_argument(call, is_pointer ? 4 : 3, "block_shape");
  Value base = tile_value(tr_as_pointer(self, py_argument(call, 0, "base")));
  TileShape shape;
  if (!base.kind || !tr_as_shape(self, list_in(&sizes), &shape)) return PY_ABSENT;
  Value block = PY_ITEMS(self, is_pointer ? VALUE_BLOCK_POINTER : VALUE_DESCRIPTOR, base);
  for (uint32_t axis = 0; axis < shape.rank; axis++) {
    VEC_PUSH(self->arena, block.items->keys, tr_length(self, shape.sizes[axis]));
    for (int part = 0; part < BLOCK_PARTS; part++) {
      if (parts[part].kind && list_in(&parts[part]).count != shape.rank) return PY_ABSENT;
      VEC_PUSH(self->arena, block.items->values,
               parts[part].kind ? list_in(&parts[part]).items[axis] : py_integer(self, 0));
    }
  }
  return block;
}

static Value moved(Evaluator *self, Value block, Value by) {
  ValueVector steps = list_in(&by);
  if (steps.count != block.items->keys.count) return PY_ABSENT;
  block.items = arena_copy(self->arena, block.items, 1, sizeof *block.items);
  VEC_DETACH(self->arena, block.items->values);
  for (uint32_t axis = 0; axis < steps.count; axis++) {
    int64_t step = 0;
    Value *offset = part_of(block, axis, PART_OFFSET);
    if (!py_is_integer(steps.items[axis], &step) || step) *offset = py_operator(self, "+", *offset, steps.items[axis]);
  }
  return block;
}

static Value advance(Evaluator *self, Call *call) {
  Value block = py_argument(call, 0, "base");
  return block.kind == VALUE_BLOCK_POINTER ? moved(self, block, py_argument(call, 1, "offsets")) : PY_ABSENT;
}

static Value widened(Evaluator *self, Value value) {
  return tile_value(tr_cast(self, tr_as_integer(self, tr_tile(self, value)), &tr_int64));
}

static Value indices_along(Evaluator *self, Value block, TileShape shape, uint32_t axis) {
  Tile *range = tr_add_tile(self, (Tile){TILE_RANGE, &tr_int32, {1, {shape.sizes[axis]}}, .start = 0});
  Tile *indices =
      tr_binary(self, OP_ADD, widened(self, *part_of(block, axis, PART_OFFSET)), widened(self, tile_value(range)));
  for (uint32_t other = 0; other < shape.rank; other++) {
    if (other != axis) indices = tr_new_axis(self, indices, other);
  }
  return tile_value(indices);
}

static bool spread_block(Evaluator *self, Value block, uint32_t checked, TileUse *use) {
  TileShape shape;
  if (!tr_as_shape(self, block.items->keys, &shape)) return false;
  Value pointer = tile_value(tr_as_pointer(self, block.items->values.items[0])), mask = PY_ABSENT;
  for (uint32_t axis = 0; axis < shape.rank; axis++) {
    Value indices = indices_along(self, block, shape, axis), stride = *part_of(block, axis, PART_STRIDE);
    pointer = py_operator(self, "+", pointer, py_operator(self, "*", indices, stride));
    if (!(checked >> axis & 1)) continue;
    Value inside = py_operator(self, "&", py_operator(self, ">=", indices, py_integer(self, 0)),
                               py_operator(self, "<", indices, *part_of(block, axis, PART_SIZE)));
    mask = mask.kind ? py_operator(self, "&", mask, inside) : inside;
  }
  use->pointer = tr_as_pointer(self, pointer);
  use->mask = tr_tile(self, mask);
  return true;
}

static bool checked_axes(Value given, uint32_t rank, uint32_t *checked) {
  ValueVector axes = py_is_given(given) ? list_in(&given) : (ValueVector){0};
  VEC_EACH (each, axes) {
    int64_t axis = 0;
    if (!py_is_integer(*each, &axis) || axis < 0 || axis >= rank) return false;
    *checked |= 1U << axis;
  }
  return true;
}

Value tr_block_access(Evaluator *self, Call *call, AccessKind kind) {
  Value block = py_argument(call, 0, "pointer"), padding = py_keyword(call, "padding_option");
  bool is_descriptor = block.kind == VALUE_DESCRIPTOR;
  TileUse use = {kind, ATOMIC_ADD, SCOPE_GRID, call->span, .is_bulk = is_descriptor};
  uint32_t checked = is_descriptor ? UINT32_MAX : 0;
  if (is_descriptor) block = moved(self, block, py_argument(call, 1, "offsets"));
  if (kind != ACCESS_LOAD && !(use.value = tr_tile(self, py_argument(call, is_descriptor ? 2 : 1, "value"))))
    return PY_ABSENT;
  Value axes = is_descriptor ? PY_ABSENT : py_argument(call, 3, "boundary_check");
  if (!block.kind || !checked_axes(axes, block.items->keys.count, &checked) ||
      !spread_block(self, block, checked, &use))
    return PY_ABSENT;
  return tr_access(self, use, is_descriptor || py_truth(padding) == 1 ? py_integer(self, 0) : PY_ABSENT);
}

Value tr_block_member(Evaluator *self, Value block, const char *name) {
  if (strcmp(name, "block_shape") == 0) return py_items(self, VALUE_LIST, block.items->keys);
  if (!is_one_of(name, "dtype type")) return py_method(self, "tl", name, block);
  const Tile *base = tr_as_pointer(self, block.items->values.items[0]);
  return base ? tr_type_value(block.kind == VALUE_DESCRIPTOR ? base->type->pointee : base->type) : PY_ABSENT;
}

// An autotuner's hook gives a descriptor the block of each configuration.
void tr_set_block_member(Evaluator *self, Value block, const char *name, Value value) {
  if (block.kind != VALUE_DESCRIPTOR || strcmp(name, "block_shape") != 0) return;
  bool fits = value.kind == VALUE_LIST && value.items->values.count == block.items->keys.count && !self->undecided;
  VEC_DETACH(self->arena, block.items->keys);
  for (uint32_t axis = 0; axis < block.items->keys.count; axis++)
    block.items->keys.items[axis] = fits ? value.items->values.items[axis] : PY_NONE;
}

// The host's, whose parts become arguments of the kernel.
static Value describe_tensor(Evaluator *self, Call *call) {
  bool is_whole = py_is_called(call, "from_tensor");
  Tensor *tensor = tr_as_tensor(self, py_argument(call, 0, is_whole ? "tensor" : "base"));
  Value sizes = py_argument(call, is_whole ? 1 : 3, "block_shape");
  Value parts[] = {py_argument(call, 1, "shape"), py_argument(call, 2, "strides")};
  if (self->kernel || !tensor || sizes.kind != VALUE_LIST) return PY_ABSENT;
  uint32_t rank = sizes.items->values.count;
  if (is_whole) tr_settle_rank(self, tensor->sizes, rank);
  Value block = PY_ITEMS(self, VALUE_DESCRIPTOR, tensor_value(tensor));
  for (uint32_t axis = 0; axis < rank; axis++) {
    VEC_PUSH(self->arena, block.items->keys, tr_settle_length(self, sizes.items->values.items[axis]));
    for (int part = 0; part < PART_OFFSET; part++) {
      if (!is_whole && (parts[part].kind != VALUE_LIST || list_in(&parts[part]).count != rank)) return PY_ABSENT;
      VEC_PUSH(self->arena, block.items->values,
               !is_whole           ? list_in(&parts[part]).items[axis]
               : part == PART_SIZE ? tr_size_along(self, tensor->sizes, axis)
                                   : tr_stride_along(self, tensor, axis));
    }
    VEC_PUSH(self->arena, block.items->values, py_integer(self, 0));
  }
  return block;
}

const LibraryEntry tr_block_functions[] = {
    {"tl.make_block_ptr tl.make_tensor_descriptor tl._experimental_make_tensor_descriptor", make_block, false},
    {"tl.advance", advance, false},
    {"triton.TensorDescriptor triton.TensorDescriptor.from_tensor", describe_tensor, false},
    {0},
};
