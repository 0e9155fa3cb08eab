// The sizes and strides of tensors. One that a caller gives has a symbol for each size that the code asks about, and no
// rank until the code unpacks its shape.
#include "analysis/lower/triton/compiler.h"

#include <inttypes.h>

Value tr_new_size(Evaluator *self, const char *name, Measure measure) {
  const Code *symbol = step_symbol(self->arena, SYMBOL_SIZE, SCALAR_I32, name);
  map_put_number(self->arena, &triton(self)->measures, map_key(symbol), measure);
  return (Value){.kind = VALUE_NUMBER, .formula_size = 1, .code = symbol};
}

TensorSizes *tr_unknown_sizes(Evaluator *self, const char *tensor) {
  TensorSizes *sizes = ARENA_NEW(self->arena, TensorSizes);
  *sizes = (TensorSizes){-1, .whole = py_unknown_named(self, arena_printf(self->arena, "%s.shape", tensor)), tensor};
  map_put(self->arena, &triton(self)->sizes, map_key(sizes->whole.unknown), sizes);
  return sizes;
}

// An unknown that is used as a size is one, whatever else it is passed for.
static Value as_size(Evaluator *self, Value value) {
  if (value.kind != VALUE_UNKNOWN && value.kind != VALUE_NUMBER) value = py_unknown(self);
  if (value.kind == VALUE_UNKNOWN && !value.unknown->symbol)
    value.unknown->symbol = tr_new_size(self, value.unknown->name, MEASURE_NONE).code;
  value = py_number(self, value);
  value.untyped = UNTYPED_NOT;
  return scalar_is_float(value.code->type) ? tr_new_size(self, "a size", MEASURE_NONE) : value;
}

TensorSizes *tr_known_sizes(Evaluator *self, ValueVector along) {
  TensorSizes *sizes = tr_unknown_sizes(self, "tensor");
  if (along.count > MAX_AXES) return sizes;
  sizes->rank = (int)along.count;
  for (uint32_t axis = 0; axis < along.count; axis++) sizes->along[axis] = as_size(self, along.items[axis]);
  return sizes;
}

TensorSizes *tr_as_sizes(Evaluator *self, ValueVector given) {
  Value first = given.count == 1 ? given.items[0] : PY_ABSENT;
  if (first.kind != VALUE_UNKNOWN || first.unknown->symbol)
    return tr_known_sizes(self, first.kind == VALUE_LIST ? first.items->values : given);
  TensorSizes *sizes = map_get(&triton(self)->sizes, map_key(first.unknown));
  return sizes ? sizes : tr_unknown_sizes(self, first.unknown->name);
}

static Name *asked_size(Evaluator *self, const TensorSizes *sizes, int64_t axis) {
  return py_name(self, &sizes->whole.unknown->members, arena_printf(self->arena, "[%" PRId64 "]", axis));
}

Value tr_size_along(Evaluator *self, TensorSizes *sizes, int64_t axis) {
  if (sizes->rank >= 0) {
    if (axis < 0) axis += sizes->rank;
    return axis >= 0 && axis < sizes->rank ? sizes->along[axis] : py_unknown(self);
  }
  Name *size = asked_size(self, sizes, axis);
  if (!size->value.kind)
    size->value =
        tr_new_size(self, arena_printf(self->arena, "%s%s", sizes->whole.unknown->name, size->name), MEASURE_AXIS);
  return size->value = as_size(self, size->value);
}

static Value product_from(Evaluator *self, const TensorSizes *sizes, int64_t first) {
  Value product = py_integer(self, 1);
  for (int64_t axis = first; axis < sizes->rank; axis++)
    product = py_math(self, OP_MULTIPLY, product, sizes->along[axis]);
  return product;
}

// What was asked for before, perhaps under two names, keeps its symbols.
void tr_settle_rank(Evaluator *self, TensorSizes *sizes, int64_t rank) {
  if (sizes->rank >= 0 || rank < 0 || rank > MAX_AXES) return;
  for (int64_t axis = 0; axis < rank; axis++) {
    bool from_end = asked_size(self, sizes, axis - rank)->value.kind,
         from_start = asked_size(self, sizes, axis)->value.kind;
    sizes->along[axis] = tr_size_along(self, sizes, from_end ? axis - rank : axis);
    if (from_end && from_start)
      tr_add_premise(self, py_math(self, OP_EQUAL, tr_size_along(self, sizes, axis), sizes->along[axis]));
  }
  sizes->rank = (int)rank;
  if (sizes->elements.kind)
    tr_add_premise(self, py_math(self, OP_EQUAL, sizes->elements, product_from(self, sizes, 0)));
}

// Without a rank, it is still a whole number of rows, so what the host has checked of their length holds for it too.
Value tr_element_count(Evaluator *self, TensorSizes *sizes) {
  if (sizes->rank >= 0) return product_from(self, sizes, 0);
  if (sizes->elements.kind) return sizes->elements;
  bool has_rows = asked_size(self, sizes, -1)->value.kind;
  const char *name = arena_printf(self->arena, has_rows ? "%s.shape[:-1].numel()" : "%s.numel()", sizes->name);
  Value count = tr_new_size(self, name, MEASURE_MERGED_AXES);
  return sizes->elements = has_rows ? py_math(self, OP_MULTIPLY, count, tr_size_along(self, sizes, -1)) : count;
}

Value tr_shape_value(Evaluator *self, TensorSizes *sizes) {
  if (sizes->rank < 0) return sizes->whole;
  uint32_t rank = (uint32_t)sizes->rank;
  return py_items(self, VALUE_LIST,
                  (ValueVector){arena_copy(self->arena, sizes->along, rank, sizeof(Value)), rank, rank});
}

// One that the sizes do not give.
static Value open_stride(Evaluator *self, Tensor *tensor, int64_t axis) {
  Name *stride = py_name(self, &tensor->identity.members, arena_printf(self->arena, "stride(%" PRId64 ")", axis));
  if (stride->value.kind) return stride->value;
  stride->value = py_symbol(self, SCALAR_I32, arena_printf(self->arena, "%s.%s", tensor->identity.name, stride->name));
  tensor->last_stride = (int)greater(tensor->last_stride, axis);
  map_put(self->arena, &triton(self)->stride_owners, map_key(stride->value.code), tensor);
  return stride->value;
}

Value tr_stride_along(Evaluator *self, Tensor *tensor, int64_t axis) {
  TensorSizes *sizes = tensor->sizes;
  if (sizes->rank >= 0 && axis < 0) axis += sizes->rank;
  if (axis <= -MAX_AXES || axis >= (sizes->rank < 0 ? MAX_AXES : sizes->rank) || (sizes->rank >= 0 && axis < 0))
    return py_unknown(self);
  if ((sizes->rank < 0 && axis >= 0) || (tensor->is_layout_assumed && !py_may_guess(self)))
    return open_stride(self, tensor, axis);
  if (tensor->is_layout_assumed)
    py_rely(self, py_guess(self, false, "`%s` is contiguous", tensor->owner->identity.name));
  if (sizes->rank >= 0) return tensor->strides[0].kind ? tensor->strides[axis] : product_from(self, sizes, axis + 1);
  Value product = py_integer(self, 1);
  while (++axis < 0) product = py_math(self, OP_MULTIPLY, product, tr_size_along(self, sizes, axis));
  return product;
}
