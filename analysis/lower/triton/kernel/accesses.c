// Loads, stores, atomics and barriers. Each leaves an empty step, which emit.c fills in.
#include "analysis/lower/triton/compiler.h"

void tr_note_exchange(Evaluator *self) {
  Code *step = step_at(self->here, step_nothing(self->arena));
  py_emit(self, step);
  VEC_PUSH(self->arena, tile_kernel(self)->exchanges, step);
}

// A scalar is what its code gives. A tile's elements are read by other threads than may need them, so they are a
// function of their addresses and of the memory's version.
static Tile *result_of(Evaluator *self, TileUse *use, Tile *other) {
  const DataType *type = use->pointer->type->pointee;
  Tile result = {TILE_LOADED,
                 type,
                 use->pointer->shape,
                 {use->pointer, use->mask, use->mask ? other : NULL},
                 .may_change = use->kind == ACCESS_ATOMIC || use->is_volatile,
                 .may_be_undefined = use->kind == ACCESS_LOAD && use->mask && !other,
                 .name = "a load",
                 .span = use->span};
  if (!result.shape.rank) {
    use->code->type = type->scalar;
    result.code = use->code;
    return tr_add_tile(self, result);
  }
  py_emit(self, use->code);
  use->version = code_unknown(self->arena, SCALAR_U32, SCOPE_BLOCK, "it is read from memory that changes");
  result.shift = result.digest = steps_hold(self->arena, &self->kernel->steps, use->version);
  return tr_add_tile(self, result);
}

Value tr_access(Evaluator *self, TileUse use, Value other) {
  if (!use.pointer) return py_fail(self, "the pointer does not come from an argument that is a tensor");
  const DataType *type = use.pointer->type->pointee;
  Tile *tiles[] = {use.pointer, tr_cast(self, use.mask, &tr_bool), tr_cast(self, use.value, type),
                   tr_cast(self, use.compared, type), tr_cast(self, tr_tile(self, other), type)};
  if (!tr_broadcast_all(self, tiles, COUNT_OF(tiles)))
    return py_fail(self, "the pointer, the mask and the value have different shapes");
  int64_t constant = 0;
  use.pointer = tiles[0];
  use.mask = tiles[1] && tile_is_integer(tiles[1], &constant) && constant ? NULL : tiles[1];
  use.value = tiles[2];
  use.compared = tiles[3];
  for (uint32_t axis = 0; axis < use.pointer->shape.rank && !py_may_guess(self); axis++)
    use.lengths[axis] = tr_cast(self, tr_tile(self, tr_length(self, use.pointer->shape.sizes[axis])), &tr_int32)->code;
  use.code = step_nothing(self->arena);
  use.is_in_loop = tile_kernel(self)->loops > 0;
  if (use.kind == ACCESS_STORE)
    py_emit(self, use.code);
  else
    use.result = result_of(self, &use, tiles[4]);
  tile_kernel(self)->waits += use.kind == ACCESS_ATOMIC || use.is_volatile;
  VEC_PUSH(self->arena, tile_kernel(self)->uses, use);
  return use.result ? tile_value(use.result) : PY_NONE;
}

// False if the argument is there and is no tile.
static bool optional_tile(Evaluator *self, Value value, Tile **tile) {
  *tile = tr_tile(self, value);
  return *tile || !py_is_given(value);
}

static bool is_block(Value value) { return value.kind == VALUE_BLOCK_POINTER || value.kind == VALUE_DESCRIPTOR; }

static Value load(Evaluator *self, Call *call) {
  Value pointer = py_argument(call, 0, "pointer");
  if (is_block(pointer)) return tr_block_access(self, call, ACCESS_LOAD);
  TileUse use = {ACCESS_LOAD, .span = call->span, .pointer = tr_as_pointer(self, pointer),
                 .is_volatile = py_truth(py_keyword(call, "volatile")) == 1};
  if (!optional_tile(self, py_argument(call, 1, "mask"), &use.mask)) return PY_ABSENT;
  return tr_access(self, use, py_argument(call, 2, "other"));
}

static Value store(Evaluator *self, Call *call) {
  Value pointer = py_argument(call, 0, "pointer");
  if (is_block(pointer)) return tr_block_access(self, call, ACCESS_STORE);
  TileUse use = {ACCESS_STORE, .span = call->span, .pointer = tr_as_pointer(self, pointer),
                 .value = tr_tile(self, py_argument(call, 1, "value"))};
  if (!use.value || !optional_tile(self, py_argument(call, 2, "mask"), &use.mask)) return PY_ABSENT;
  return tr_access(self, use, PY_ABSENT);
}

static Value atomic(Evaluator *self, Call *call) {
  const char *name = py_last_name(call) + strlen("atomic_");
  bool compares = strcmp(name, "cas") == 0;
  Value pointer = py_argument(call, 0, "pointer"), scope = py_argument(call, 4, "scope");
  if (is_block(pointer)) return tr_block_access(self, call, ACCESS_ATOMIC);
  const AtomicName *known = atomic_of(self->arena, name);
  TileUse use = {ACCESS_ATOMIC,
                 known      ? known->operation
                 : compares ? ATOMIC_COMPARE_EXCHANGE
                            : ATOMIC_EXCHANGE,
                 scope.kind == VALUE_STRING && strcmp(scope.text, "cta") == 0 ? SCOPE_BLOCK : SCOPE_GRID,
                 call->span,
                 tr_as_pointer(self, pointer),
                 .value = tr_tile(self, py_argument(call, compares ? 2 : 1, "val"))};
  if (!use.value || !optional_tile(self, compares ? py_argument(call, 1, "cmp") : py_argument(call, 2, "mask"),
                                   compares ? &use.compared : &use.mask))
    return PY_ABSENT;
  return tr_access(self, use, PY_ABSENT);
}

static Value barrier(Evaluator *self, Call *call) {
  py_emit(self, step_barrier(self->arena, call->span, SCOPE_BLOCK, FENCE_SHARED | FENCE_GLOBAL, NULL));
  return PY_NONE;
}

const LibraryEntry tr_access_functions[] = {
    {"tl.load tl.load_tensor_descriptor", load, false},
    {"tl.store tl.store_tensor_descriptor", store, false},
    {"tl.atomic_add tl.atomic_max tl.atomic_min tl.atomic_and tl.atomic_or tl.atomic_xor tl.atomic_xchg tl.atomic_cas",
     atomic, false},
    {"tl.debug_barrier", barrier, false},
    {0},
};
