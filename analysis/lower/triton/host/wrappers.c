// Decorators that make a function's tensors contiguous. A caller that is not seen gives a wrapper no arguments to work
// on, so each decorator is run once on stand-ins, to see what reaches the function that it wraps.
#include "analysis/lower/triton/compiler.h"

static const char wrapped_name[] = "the function that is wrapped";

typedef struct WrapperProbe {
  PassedVector parameters; // each with the stand-in that it is given
  uint64_t made, spoiled;  // a bit for each that has arrived contiguous, and that has arrived otherwise
} WrapperProbe;

enum { MAX_PROBED = 64 };

bool tr_call_wrapped(Evaluator *self, Value callee, const Call *call) {
  WrapperProbe *probe = triton(self)->probe;
  if (callee.kind != VALUE_LIBRARY || callee.text != wrapped_name) return false;
  for (uint32_t i = 0; probe && i < probe->parameters.count; i++) {
    const Passed *sent = &probe->parameters.items[i];
    Value value = py_argument(call, i, sent->name);
    const Tensor *tensor = tr_known_tensor(self, value);
    bool is_made = tensor && !value.guess && !tensor->is_layout_assumed && !tensor->strides[0].kind &&
                   tensor->sizes == tr_known_tensor(self, sent->value)->sizes;
    if (value.kind || call->is_open) *(is_made ? &probe->made : &probe->spoiled) |= (uint64_t)1 << i;
  }
  return true;
}

// A caller may pass them by position or by name.
static uint64_t probe_decorator(Evaluator *self, Value decorator, PassedVector arguments) {
  WrapperProbe probe = {0}, *outer = triton(self)->probe;
  Call by_position = {.span = self->here}, by_name = by_position;
  for (uint32_t i = 0; i < arguments.count && i < MAX_PROBED; i++) {
    const char *name = arguments.items[i].name;
    Value tensor = tensor_value(tr_as_tensor(self, py_unknown_named(self, name)));
    VEC_PUSH(self->arena, probe.parameters, (Passed){.name = name, .value = tensor});
    VEC_PUSH(self->arena, by_position.arguments, tensor);
    if (i) VEC_PUSH(self->arena, by_name.keywords, (Name){name, tensor});
    if (!i) VEC_PUSH(self->arena, by_name.arguments, tensor);
  }
  Value wrapped = {.kind = VALUE_LIBRARY, .text = wrapped_name};
  Value wrapper = py_call(self, decorator, &(Call){.span = self->here, .arguments = {&wrapped, 1, 1}});
  triton(self)->probe = &probe;
  py_call(self, wrapper, &by_position);
  py_call(self, wrapper, &by_name);
  triton(self)->probe = outer;
  return probe.made & ~probe.spoiled;
}

static uint64_t made_contiguous(Evaluator *self, const Closure *closure, PassedVector arguments) {
  uint64_t *made = map_get(&triton(self)->wrappers, map_key(closure->definition));
  if (made) return *made;
  made = ARENA_NEW(self->arena, uint64_t);
  map_put(self->arena, &triton(self)->wrappers, map_key(closure->definition), made);
  PHRASE_EACH (written, closure->definition->parent) {
    if (!phrase_is(written, "decorator")) continue;
    Value decorator = py_evaluate_outside(self, closure->names, phrase_first(written));
    if (decorator.kind == VALUE_FUNCTION && !decorator.guess) *made |= probe_decorator(self, decorator, arguments);
  }
  return *made;
}

// An unknown may be no tensor at all, so it becomes another that is contiguous if it turns out to be one.
static Value contiguous_if_tensor(Evaluator *self, Value value) {
  Triton *state = triton(self);
  Tensor *tensor = tr_known_tensor(self, value);
  if (value.kind == VALUE_ARRAY) value.foreign = tr_contiguous(self, tensor);
  if (value.kind != VALUE_UNKNOWN || value.unknown->symbol || value.unknown->module ||
      map_get(&state->originals, map_key(value.unknown)))
    return value;
  UnknownValue *original = value.unknown;
  value.unknown = map_get(&state->contiguous, map_key(original));
  if (!value.unknown) value.unknown = py_unknown_named(self, original->name).unknown;
  map_put(self->arena, &state->contiguous, map_key(original), value.unknown);
  map_put(self->arena, &state->originals, map_key(value.unknown), original);
  if (tensor) tr_as_tensor(self, value);
  return value;
}

void tr_apply_wrappers(Evaluator *self, const Closure *closure, PassedVector arguments) {
  if (!phrase_is(closure->definition->parent, "decorated_definition")) return;
  uint64_t made = made_contiguous(self, closure, arguments);
  for (uint32_t i = 0; i < arguments.count && i < MAX_PROBED; i++) {
    if (made >> i & 1) arguments.items[i].value = contiguous_if_tensor(self, arguments.items[i].value);
  }
}
