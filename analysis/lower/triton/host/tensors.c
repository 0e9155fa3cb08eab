// PyTorch's tensors, as far as a launch sees them: new ones, and what code asks of any.
#include "analysis/lower/triton/compiler.h"

Tensor *tr_new_tensor(Evaluator *self, TensorSizes *sizes, Value type) {
  Tensor *tensor = ARENA_NEW(self->arena, Tensor);
  *tensor = (Tensor){*py_unknown(self).unknown, sizes, .type = type.kind == VALUE_TYPE ? type : py_unknown(self),
                     .owner = tensor, .start = py_integer(self, 0)};
  return tensor;
}

Tensor *tr_known_tensor(Evaluator *self, Value value) {
  if (value.kind == VALUE_ARRAY) return value.foreign;
  return value.kind == VALUE_UNKNOWN ? map_get(&triton(self)->tensors, map_key(value.unknown)) : NULL;
}

Tensor *tr_as_tensor(Evaluator *self, Value value) {
  Tensor *tensor = tr_known_tensor(self, value);
  if (tensor || value.kind != VALUE_UNKNOWN) return tensor;
  UnknownValue *original = map_get(&triton(self)->originals, map_key(value.unknown));
  if (original) {
    tensor = tr_contiguous(self, tr_as_tensor(self, (Value){.kind = VALUE_UNKNOWN, .unknown = original}));
  } else {
    tensor = tr_new_tensor(self, tr_unknown_sizes(self, value.unknown->name), PY_ABSENT);
    tensor->identity.name = value.unknown->name;
    tensor->identity.is_named = tensor->is_layout_assumed = true;
  }
  map_put(self->arena, &triton(self)->tensors, map_key(value.unknown), tensor);
  return tensor;
}

static Value type_in(const Call *call, Value otherwise) {
  Value type = py_keyword(call, "dtype");
  return call->is_open ? PY_ABSENT : py_is_given(type) ? type : otherwise;
}

// A method of a tensor has that one first.
static Value create(Evaluator *self, Call *call) {
  const Tensor *model = strstr(call->name, ".new_") ? tr_as_tensor(self, call->arguments.items[0]) : NULL;
  ValueVector given = tr_arguments_from(call, model != NULL);
  Value size = py_keyword(call, "size"), type = model ? model->type : triton(self)->default_type;
  if (strstr(call->name, "full") && given.count) {
    if (!model) type = PY_ABSENT;
    given.count = 1;
  }
  if (py_is_called(call, "randint")) {
    type = tr_type_value(&tr_int64);
    given = tr_arguments_from(call, call->arguments.count - 1);
  }
  if (size.kind) given = (ValueVector){&size, 1, 1};
  TensorSizes *sizes = call->is_open ? tr_unknown_sizes(self, "tensor") : tr_as_sizes(self, given);
  return tensor_value(tr_new_tensor(
      self, sizes, call->is_open && py_keyword(call, "dtype").kind ? py_keyword(call, "dtype") : type_in(call, type)));
}

static Value set_default_type(Evaluator *self, Call *call) {
  triton(self)->default_type = self->undecided ? PY_ABSENT : py_argument(call, 0, NULL);
  return PY_NONE;
}

static Value count_up(Evaluator *self, Call *call) {
  if (call->arguments.count != 1) return PY_ABSENT;
  return tensor_value(
      tr_new_tensor(self, tr_known_sizes(self, call->arguments), type_in(call, tr_type_value(&tr_int64))));
}

// A copy keeps the order of the axes, unless there are gaps between the elements.
static Value copy_like(Evaluator *self, const Call *call, const Tensor *model, Value type) {
  Tensor *copy = tr_new_tensor(self, model->sizes, type);
  Value format = py_keyword(call, "memory_format");
  if (format.kind == VALUE_LIBRARY && strstr(format.text, "contiguous_format")) return tensor_value(copy);
  if (format.kind) copy->is_layout_assumed = true;
  if (format.kind) return tensor_value(copy);
  if (model->is_permuted) memcpy(copy->strides, model->strides, sizeof copy->strides);
  copy->is_permuted = model->is_permuted;
  copy->is_layout_assumed = model->is_layout_assumed;
  return tensor_value(copy);
}

static Value like(Evaluator *self, Call *call) {
  const Tensor *model = tr_as_tensor(self, py_argument(call, 0, "input"));
  return model ? copy_like(self, call, model, type_in(call, model->type)) : PY_ABSENT;
}

static Value convert(Evaluator *self, Call *call) {
  Tensor *tensor = tr_as_tensor(self, call->arguments.items[0]);
  Value type = tr_find_name(self, "torch", py_last_name(call)), given = py_argument(call, 1, "dtype");
  if (!type.kind) type = given.kind == VALUE_STRING || !given.kind ? tensor->type : given;
  return py_same(self, type, tensor->type) ? tensor_value(tensor) : copy_like(self, call, tensor, type);
}

Tensor *tr_contiguous(Evaluator *self, Tensor *tensor) {
  if (tensor->strides[0].kind) return tr_new_tensor(self, tensor->sizes, tensor->type);
  if (!tensor->is_layout_assumed) return tensor;
  Tensor *same = arena_copy(self->arena, tensor, 1, sizeof *tensor);
  same->identity.members = (Names){0};
  same->is_layout_assumed = false;
  return same;
}

static Value contiguous(Evaluator *self, Call *call) {
  return tensor_value(tr_contiguous(self, tr_as_tensor(self, call->arguments.items[0])));
}

// The guess is that code which asks, makes sure.
static Value is_contiguous(Evaluator *self, Call *call) {
  Tensor *tensor = tr_as_tensor(self, call->arguments.items[0]);
  if (tensor->strides[0].kind || call->arguments.count > 1 || call->keywords.count) return py_unknown(self);
  if (tensor->is_layout_assumed && !py_may_guess(self)) {
    Value test = py_symbol(self, SCALAR_BOOL, py_unknown(self).unknown->name);
    map_put(self->arena, &triton(self)->contiguity_tests, map_key(test.code), tensor);
    return test;
  }
  if (tensor->is_layout_assumed)
    py_rely(self, py_guess(self, false, "`%s` is contiguous", tensor->owner->identity.name));
  return py_boolean(self, true);
}

static Value same_tensor(Evaluator *self, Call *call) {
  return tensor_value(tr_as_tensor(self, call->arguments.items[0]));
}

static Value strides_of(Evaluator *self, Tensor *tensor) {
  ValueVector strides = {0};
  for (int axis = 0; axis < tensor->sizes->rank; axis++)
    VEC_PUSH(self->arena, strides, tr_stride_along(self, tensor, axis));
  return tensor->sizes->rank < 0 ? py_unknown(self) : py_items(self, VALUE_LIST, strides);
}

static Value ask(Evaluator *self, Call *call) {
  Tensor *tensor = tr_as_tensor(self, call->arguments.items[0]);
  const char *name = py_last_name(call);
  Value along = py_argument(call, 1, "dim");
  int64_t axis = 0;
  if (is_one_of(name, "numel nelement")) return tr_element_count(self, tensor->sizes);
  if (strcmp(name, "dim") == 0) return tensor->sizes->rank < 0 ? PY_ABSENT : py_integer(self, tensor->sizes->rank);
  if (strcmp(name, "element_size") == 0) return py_member(self, tensor->type, "itemsize", false);
  if (!along.kind) return strcmp(name, "size") == 0 ? tr_shape_value(self, tensor->sizes) : strides_of(self, tensor);
  if (!py_is_integer(along, &axis)) return PY_ABSENT;
  return strcmp(name, "size") == 0 ? tr_size_along(self, tensor->sizes, axis) : tr_stride_along(self, tensor, axis);
}

static void forget_shape(Evaluator *self, Tensor *tensor) {
  tensor->sizes = tr_unknown_sizes(self, tensor->identity.name);
  tensor->identity.members = (Names){0};
  memset(tensor->strides, 0, sizeof tensor->strides);
  tensor->is_permuted = false;
  tensor->is_layout_assumed = true;
}

// An unknown is taken for a tensor once it is asked what only tensors are.
Value tr_tensor_member(Evaluator *self, Value object, const char *name, bool is_called) {
  if (object.kind != VALUE_ARRAY &&
      (object.kind != VALUE_UNKNOWN || object.unknown->module || py_find(&object.unknown->members, name)))
    return PY_ABSENT;
  bool is_known = tr_known_tensor(self, object);
  if (is_called) {
    bool is_in_place = is_known && *name && name[strlen(name) - 1] == '_';
    if (is_in_place && is_one_of(name, "resize_ resize_as_ set_ as_strided_ t_ transpose_ squeeze_ unsqueeze_"))
      forget_shape(self, tr_as_tensor(self, object));
    return is_known || !is_one_of(name, "to float int long bool")
               ? py_method(self, "tensor", is_in_place ? "detach" : name, object)
               : PY_ABSENT;
  }
  if (!is_one_of(name, is_known ? "shape dtype ndim T data" : "shape")) return PY_ABSENT;
  Tensor *tensor = tr_as_tensor(self, object);
  if (strcmp(name, "shape") == 0) return tr_shape_value(self, tensor->sizes);
  if (strcmp(name, "dtype") == 0) return tensor->type;
  const char *method = *name == 'n' ? "dim" : *name == 'T' ? "t" : "detach";
  return py_call(self, py_method(self, "tensor", method, object), &(Call){.span = self->here});
}

// `m, n = x.shape` shows that x has two axes, as `m, n, k = *x.shape, w.size(1)` does. So do `x.size()` and
// `x.stride()`.
void tr_note_unpacking(Evaluator *self, const Phrase *assignment) {
  const Phrase *left = phrase_field(assignment, "left"), *right = phrase_field(assignment, "right");
  if (!left || !right || !py_is_pattern(left) || phrase_child(left, "list_splat_pattern")) return;
  int64_t rank = phrase_count(left);
  const Phrase *items = py_is_pattern(right) ? right : NULL;
  PHRASE_EACH (item, items) {
    if (py_is_starred(item) && right != items) return;
    if (py_is_starred(item)) right = phrase_is(item, "list_splat") ? phrase_first(item) : item;
    rank -= !py_is_starred(item);
  }
  bool is_call = phrase_is(right, "call") && !phrase_count(phrase_field(right, "arguments"));
  const Phrase *asked = is_call ? phrase_first(right) : right, *name = phrase_field(asked, "attribute");
  if (!name || !is_one_of(name->text, is_call ? "size stride" : "shape")) return;
  // It is evaluated again for the assignment, so it may only be a name.
  const Phrase *object = phrase_first(asked), *root = object;
  while (phrase_is(root, "attribute") || phrase_is(root, "list_splat")) root = phrase_first(root);
  Tensor *tensor = phrase_is(root, "identifier") ? tr_as_tensor(self, py_value(self, object)) : NULL;
  if (tensor) tr_settle_rank(self, tensor->sizes, rank);
}

const LibraryEntry tr_tensor_functions[] = {
    {"torch.empty torch.zeros torch.ones torch.rand torch.randn torch.full torch.randint tensor.new_empty "
     "tensor.new_zeros "
     "tensor.new_ones tensor.new_full",
     create, false},
    {"torch.set_default_dtype", set_default_type, false},
    {"torch.arange torch.randperm", count_up, false},
    {"torch.empty_like torch.zeros_like torch.ones_like torch.rand_like torch.randn_like torch.full_like tensor.clone",
     like, false},
    {"tensor.to tensor.float tensor.half tensor.bfloat16 tensor.double tensor.int tensor.long tensor.bool", convert,
     false},
    {"tensor.contiguous", contiguous, false},
    {"tensor.is_contiguous", is_contiguous, false},
    {"tensor.detach tensor.cuda", same_tensor, false},
    {"tensor.size tensor.stride tensor.numel tensor.nelement tensor.dim tensor.element_size", ask, false},
    {0},
};
