// A name that two arms give different tensors, as in `out = x if in_place else torch.empty_like(x)`. Where nothing may
// be guessed it stands for both: it has the sizes that they share, and may be the memory of either.
#include "analysis/lower/triton/compiler.h"

enum { MAX_ALTERNATIVE_DEPTH = 8 };

static bool is_contiguous(const Tensor *tensor) { return !tensor->is_layout_assumed && !tensor->strides[0].kind; }

static TensorSizes *shared_sizes(Evaluator *self, const char *name, TensorSizes *first, TensorSizes *second) {
  if (first == second) return first;
  if (first->rank < 0 || first->rank != second->rank) return tr_unknown_sizes(self, name);
  ValueVector along = {0};
  for (int axis = 0; axis < first->rank; axis++)
    VEC_PUSH(self->arena, along, py_merge(self, NULL, first->along[axis], second->along[axis]));
  return tr_known_sizes(self, along);
}

// The result is the unknown, since it may also be None.
Value tr_either_tensor(Evaluator *self, Value unknown, Value first, Value second) {
  if (!tr_known_tensor(self, first) && !tr_known_tensor(self, second)) return PY_ABSENT;
  Tensor *one = tr_as_tensor(self, first), *other = tr_as_tensor(self, second);
  if (!one || !other) {
    map_put(self->arena, &triton(self)->tensors, map_key(unknown.unknown), one ? one : other);
    return (one ? second : first).kind == VALUE_NONE ? unknown : PY_ABSENT;
  }
  Tensor *both = tr_as_tensor(self, unknown);
  both->sizes = shared_sizes(self, unknown.unknown->name, one->sizes, other->sizes);
  both->is_layout_assumed = !is_contiguous(one) || !is_contiguous(other);
  if (py_same(self, one->type, other->type)) both->type = one->type;
  both->either[0] = one;
  both->either[1] = other;
  return unknown;
}

typedef enum { APART, SAME_START, OTHER_START } Sharing;

static Sharing sharing_of(Evaluator *self, const Tensor *first, const Tensor *second, int depth) {
  if (first->owner == second->owner) return py_same(self, first->start, second->start) ? SAME_START : OTHER_START;
  if (!first->owner->either[0]) return second->owner->either[0] ? sharing_of(self, second, first, depth) : APART;
  if (depth == MAX_ALTERNATIVE_DEPTH) return OTHER_START;
  Sharing sharing = APART;
  for (int i = 0; i < 2 && sharing != OTHER_START; i++)
    sharing = (Sharing)greater(sharing, sharing_of(self, first->owner->either[i], second, depth + 1));
  return sharing && !py_same(self, first->start, py_integer(self, 0)) ? OTHER_START : sharing;
}

// Sharing memory only adds pairs of accesses that may race, so a proof with it also holds without.
bool tr_share_alternatives(Evaluator *self, KernelArguments arguments) {
  const Tensor **given = ARENA_ARRAY(self->arena, const Tensor *, arguments.count);
  for (uint32_t i = 0; i < arguments.count; i++) {
    const Tensor *own = given[i] = tr_known_tensor(self, arguments.items[i]->value), *shared = NULL;
    for (uint32_t j = 0; own && j < i; j++) {
      if (!given[j] || (!own->owner->either[0] && !given[j]->owner->either[0])) continue;
      Sharing sharing = sharing_of(self, own, given[j], 0);
      const Tensor *its = tr_known_tensor(self, arguments.items[j]->value);
      if (sharing == OTHER_START || (sharing && shared && shared->owner != its->owner)) return false;
      if (sharing) shared = its;
    }
    if (!shared) continue;
    for (uint32_t j = 0; j < arguments.count; j++) {
      const Tensor *its = tr_known_tensor(self, arguments.items[j]->value);
      if (j != i && its && its->owner == own->owner && own->owner != shared->owner) return false;
    }
    Value *value = &arguments.items[i]->value;
    Tensor *moved = arena_copy(self->arena, own, 1, sizeof *own);
    moved->owner = shared->owner;
    moved->start = shared->start;
    moved->type = shared->type;
    if (value->kind == VALUE_ARRAY) value->foreign = moved;
    if (value->kind != VALUE_UNKNOWN) continue;
    value->unknown = py_unknown(self).unknown;
    map_put(self->arena, &triton(self)->tensors, map_key(value->unknown), moved);
  }
  return true;
}
