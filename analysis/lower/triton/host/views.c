// Views of tensors, which share their memory. A view that is not followed is an unknown, like a tensor from a caller.
#include "analysis/lower/triton/compiler.h"

typedef struct {
  ValueVector sizes, strides;
} Axes;

static Tensor *view_of(Evaluator *self, const Tensor *tensor, TensorSizes *sizes) {
  Tensor *view = tr_new_tensor(self, sizes, tensor->type);
  view->type = tensor->type;
  view->owner = tensor->owner;
  view->start = tensor->start;
  view->is_layout_assumed = tensor->is_layout_assumed;
  return view;
}

static void add_axis(Evaluator *self, Axes *axes, Value size, Value stride) {
  VEC_PUSH(self->arena, axes->sizes, size);
  VEC_PUSH(self->arena, axes->strides, stride);
}

static void keep_axis(Evaluator *self, Axes *axes, Tensor *tensor, int64_t axis) {
  add_axis(self, axes, tensor->sizes->along[axis], tr_stride_along(self, tensor, axis));
}

static Tensor *strided_view(Evaluator *self, const Tensor *tensor, Axes axes) {
  if (axes.sizes.count > MAX_AXES) return NULL;
  Tensor *view = view_of(self, tensor, tr_known_sizes(self, axes.sizes));
  for (uint32_t axis = 0; axis < axes.strides.count; axis++)
    view->strides[axis] = py_number(self, axes.strides.items[axis]);
  return view;
}

// The size that -1 stands for. The sizes that both shapes have cancel.
static Value remaining_size(Evaluator *self, Tensor *tensor, ValueVector others) {
  TensorSizes *old = tensor->sizes;
  if (old->rank < 0 && !others.count) return tr_element_count(self, old);
  if (old->rank < 0)
    return tr_new_size(self, arena_printf(self->arena, "%s.shape[0]", tensor->identity.name), MEASURE_MERGED_AXES);
  Value dividend = py_integer(self, 1), divisor = dividend;
  uint32_t cancelled = 0;
  VEC_EACH (size, others) {
    int axis = 0;
    while (axis < old->rank && (cancelled >> axis & 1 || !py_same(self, old->along[axis], *size))) axis++;
    cancelled |= 1U << axis;
    if (axis == old->rank) divisor = py_math(self, OP_MULTIPLY, divisor, *size);
  }
  for (int axis = 0; axis < old->rank; axis++) {
    if (!(cancelled >> axis & 1)) dividend = py_math(self, OP_MULTIPLY, dividend, old->along[axis]);
  }
  return py_math(self, OP_FLOOR_DIVIDE, dividend, divisor);
}

static Value reshaped(Evaluator *self, Tensor *tensor, TensorSizes *sizes) {
  ValueVector others = {0};
  Value *open = NULL;
  for (int axis = 0; axis < sizes->rank; axis++) {
    if (py_same(self, sizes->along[axis], py_integer(self, -1)))
      open = &sizes->along[axis];
    else
      VEC_PUSH(self->arena, others, sizes->along[axis]);
  }
  if (open) *open = remaining_size(self, tensor, others);
  if (tensor->sizes->rank < 0 && !tensor->sizes->elements.kind) tensor->sizes->elements = tr_element_count(self, sizes);
  return tensor_value(view_of(self, tensor, sizes));
}

static Value reshape(Evaluator *self, Call *call) {
  Tensor *tensor = tr_as_tensor(self, call->arguments.items[0]);
  ValueVector given = tr_arguments_from(call, 1);
  Value all = py_integer(self, -1);
  bool flattens = is_one_of(py_last_name(call), "flatten ravel");
  if (tensor->strides[0].kind || call->keywords.count ||
      (flattens ? given.count : given.count == 1 && given.items[0].kind == VALUE_TYPE))
    return PY_ABSENT;
  if (call->is_open) return reshaped(self, tensor, tr_unknown_sizes(self, tensor->identity.name));
  if (!strstr(call->name, "_as"))
    return reshaped(self, tensor, tr_as_sizes(self, flattens ? (ValueVector){&all, 1, 1} : given));
  const Tensor *model = tr_as_tensor(self, py_argument(call, 1, NULL));
  return model ? reshaped(self, tensor, model->sizes) : PY_ABSENT;
}

static bool axis_of(Value value, int rank, int64_t *axis) {
  if (!py_is_integer(value, axis)) return false;
  if (*axis < 0) *axis += rank;
  return *axis >= 0 && *axis < rank;
}

static Value permute(Evaluator *self, Call *call) {
  Tensor *tensor = tr_as_tensor(self, call->arguments.items[0]);
  ValueVector given = tr_arguments_from(call, 1);
  bool swaps = !py_is_called(call, "permute");
  if (given.count == 1 && given.items[0].kind == VALUE_LIST) given = given.items[0].items->values;
  if (!py_is_called(call, "transpose")) tr_settle_rank(self, tensor->sizes, swaps ? 2 : given.count);
  int rank = tensor->sizes->rank;
  int64_t pair[] = {0, 1};
  if (rank < 2 || (swaps ? given.count && (given.count != 2 || !axis_of(given.items[0], rank, pair) ||
                                           !axis_of(given.items[1], rank, pair + 1))
                         : given.count != (uint32_t)rank))
    return PY_ABSENT;
  Axes axes = {0};
  for (int axis = 0; axis < rank; axis++) {
    int64_t old = axis == pair[0] ? pair[1] : axis == pair[1] ? pair[0] : axis;
    if (!swaps && !axis_of(given.items[axis], rank, &old)) return PY_ABSENT;
    keep_axis(self, &axes, tensor, old);
  }
  Tensor *view = strided_view(self, tensor, axes);
  if (view) view->is_permuted = tensor->is_permuted || !tensor->strides[0].kind;
  return tensor_value(view);
}

static Value expand(Evaluator *self, Call *call) {
  Tensor *tensor = tr_as_tensor(self, call->arguments.items[0]);
  const TensorSizes *wanted = tr_as_sizes(self, tr_arguments_from(call, 1));
  int added = wanted->rank - tensor->sizes->rank;
  if (call->is_open || tensor->sizes->rank < 0 || wanted->rank < 0 || added < 0) return PY_ABSENT;
  Axes axes = {0};
  for (int axis = 0; axis < wanted->rank; axis++) {
    Value size = wanted->along[axis], old = axis < added ? py_integer(self, 1) : tensor->sizes->along[axis - added];
    if (axis >= added && (py_same(self, size, old) || py_same(self, size, py_integer(self, -1))))
      keep_axis(self, &axes, tensor, axis - added);
    else if (py_same(self, old, py_integer(self, 1)))
      add_axis(self, &axes, size, py_integer(self, 0));
    else
      return PY_ABSENT;
  }
  return tensor_value(strided_view(self, tensor, axes));
}

static Value unsqueeze(Evaluator *self, Call *call) {
  Tensor *tensor = tr_as_tensor(self, call->arguments.items[0]);
  int64_t at = 0;
  ValueVector sizes = {0};
  if (tensor->strides[0].kind || !axis_of(py_argument(call, 1, "dim"), tensor->sizes->rank + 1, &at)) return PY_ABSENT;
  for (int axis = 0; axis <= tensor->sizes->rank; axis++)
    VEC_PUSH(self->arena, sizes, axis == at ? py_integer(self, 1) : tensor->sizes->along[axis - (axis > at)]);
  return tensor_value(view_of(self, tensor, tr_known_sizes(self, sizes)));
}

// A bound that is not constant is taken to lie within the axis.
static Value bound_of(Evaluator *self, Value bound, Value size, Value otherwise) {
  int64_t constant = 0;
  if (!py_is_given(bound)) return otherwise;
  if (!py_is_integer(bound, &constant)) return py_number(self, bound);
  if (constant < 0) return py_math(self, OP_ADD, size, bound);
  return py_is_constant(size) ? py_math(self, OP_MIN, bound, size) : bound;
}

// False unless the index is an integer or a slice.
static bool take_axis(Evaluator *self, Tensor *tensor, int axis, Value index, Axes *axes, Value *start) {
  Value size = tensor->sizes->along[axis], stride = tr_stride_along(self, tensor, axis), zero = py_integer(self, 0);
  if (index.kind != VALUE_SLICE && (index.kind != VALUE_NUMBER || index.untyped)) return false;
  const Value *parts = index.kind == VALUE_SLICE ? index.items->values.items : &index;
  Value first = bound_of(self, parts[0], size, zero);
  *start = py_math(self, OP_ADD, *start, py_same(self, first, zero) ? zero : py_math(self, OP_MULTIPLY, first, stride));
  if (index.kind != VALUE_SLICE) return true;
  Value step = py_is_given(parts[2]) ? parts[2] : py_integer(self, 1);
  Value length = py_math(self, OP_SUBTRACT, bound_of(self, parts[1], size, size), first);
  length = py_math(self, OP_ADD, length, py_math(self, OP_SUBTRACT, step, py_integer(self, 1)));
  add_axis(self, axes, py_math(self, OP_FLOOR_DIVIDE, length, step), py_math(self, OP_MULTIPLY, stride, step));
  return true;
}

// `None` and `...` look alike to the evaluator, so neither is followed.
Value tr_tensor_item(Evaluator *self, Tensor *tensor, ValueVector indices) {
  Axes axes = {0};
  Value start = tensor->start;
  if ((int)indices.count > tensor->sizes->rank) return py_unknown(self);
  for (int axis = 0; axis < tensor->sizes->rank; axis++) {
    if (axis >= (int)indices.count)
      keep_axis(self, &axes, tensor, axis);
    else if (!take_axis(self, tensor, axis, indices.items[axis], &axes, &start))
      return py_unknown(self);
  }
  Tensor *view = strided_view(self, tensor, axes);
  if (!view) return py_unknown(self);
  Value first = indices.count == 1 ? indices.items[0] : PY_ABSENT;
  bool keeps_rows =
      first.kind == VALUE_NUMBER || (first.kind == VALUE_SLICE && !py_is_given(first.items->values.items[2]));
  if (keeps_rows && !tensor->strides[0].kind) memset(view->strides, 0, sizeof view->strides);
  view->start = start;
  return tensor_value(view);
}

const LibraryEntry tr_view_functions[] = {
    {"tensor.view tensor.reshape tensor.flatten tensor.ravel tensor.view_as tensor.reshape_as", reshape, false},
    {"tensor.t tensor.transpose tensor.permute", permute, false},
    {"tensor.expand", expand, false},
    {"tensor.unsqueeze", unsqueeze, false},
    {0},
};
