// What steers a kernel: loops and their settings, atomics, promises, sparse fields, textures and `ti.simt`.
#include "analysis/lower/taichi/compiler.h"

#include "analysis/targets/target.h"

static Value initialize(Evaluator *self, Call *call) {
  const Type *real = ti_type_argument(self, py_keyword(call, "default_fp"), SCALAR_F32);
  const Type *integer = ti_type_argument(self, py_keyword(call, "default_ip"), SCALAR_I32);
  int64_t block = 0;
  taichi(self)->is_initialized = true;
  if (real && scalar_is_float(real->scalar)) self->default_float = real->scalar;
  if (integer && scalar_is_signed(integer->scalar)) self->default_integer = integer->scalar;
  if (py_is_integer(py_keyword(call, "default_gpu_block_dim"), &block) && block > 0 && block <= MAX_BLOCK_THREADS)
    taichi(self)->default_block = (uint32_t)block;
  return PY_NONE;
}

static Value unchanged(Evaluator *self, Call *call) {
  bool is_several = py_is_called(call, "static") && call->arguments.count > 1;
  return is_several ? py_items(self, VALUE_LIST, call->arguments) : py_argument(call, 0, NULL);
}

static Value ranges(Evaluator *self, Call *call) {
  ValueVector bounds = {0};
  if (call->is_open || call->arguments.count > MAX_AXES) return PY_ABSENT;
  VEC_EACH (axis, call->arguments) {
    bool is_pair = py_is_sequence(*axis) && axis->items->values.count == 2;
    VEC_PUSH(self->arena, bounds, is_pair ? axis->items->values.items[0] : py_integer(self, 0));
    VEC_PUSH(self->arena, bounds, is_pair ? axis->items->values.items[1] : *axis);
  }
  return py_items(self, VALUE_RANGE, bounds);
}

static Value grouped(Evaluator *self, Call *call) {
  (void)self;
  Value over = py_argument(call, 0, NULL);
  over.is_grouped = true;
  return over;
}

static Value configure_loop(Evaluator *self, Call *call) {
  int64_t threads = 0;
  if (!self->kernel) return PY_NONE;
  Value serialize = py_keyword(call, "serialize");
  Value block = py_argument(call, py_is_called(call, "block_dim") ? 0 : UINT32_MAX, "block_dim");
  if (py_is_given(block)) compilation(self)->next_block = block;
  py_is_integer(py_argument(call, py_is_called(call, "parallelize") ? 0 : UINT32_MAX, "parallelize"), &threads);
  compilation(self)->next_is_serial |= py_is_called(call, "serialize") || threads == 1 || py_truth(serialize) == 1;
  if (serialize.kind && py_truth(serialize) < 0)
    py_rely(self, py_guess(self, true, "the loop after line %u is not serialized", span_start(self->here).line));
  return PY_NONE;
}

static Value atomic(Evaluator *self, Call *call) {
  static const NamedOp operations[] = {{"atomic_add", OP_ADD}, {"atomic_sub", OP_SUBTRACT}, {"atomic_mul", OP_MULTIPLY},
                                       {"atomic_min", OP_MIN}, {"atomic_max", OP_MAX},      {"atomic_and", OP_AND},
                                       {"atomic_or", OP_OR},   {"atomic_xor", OP_XOR}};
  if (call->arguments.count != 2) return PY_ABSENT;
  return ti_atomic(self, ROW_NAMED(operations, py_last_name(call))->op, ti_as_target(self, call->arguments.items[0]),
                   py_load(self, call->arguments.items[1]));
}

// Proofs see any number whose remainder by the loop's length tells the iteration.
static Value promise_unique(Evaluator *self, Call *call) {
  Value value = py_argument(call, 0, "val");
  if (!self->kernel || !compilation(self)->is_parallel || value.kind != VALUE_NUMBER) return value;
  const char *reason = "it is only promised to differ between iterations";
  Value laps = py_computed(self, code_unknown(self->arena, SCALAR_I64, SCOPE_THREAD, reason));
  Value shift = py_computed(self, code_unknown(self->arena, SCALAR_I64, SCOPE_GRID, reason));
  Value stand_in = py_math(self, OP_ADD, py_math(self, OP_MULTIPLY, laps, compilation(self)->iterations),
                           compilation(self)->iteration);
  ti_assume(self, arena_printf(self->arena, "%s differs in every iteration", py_unknown(self).unknown->name));
  return ti_stand_in(self, value, py_math(self, OP_ADD, stand_in, shift));
}

static Level *level_argument(Value value) {
  return value.kind == VALUE_LEVEL ? as_level(value) : value.kind == VALUE_ARRAY ? ti_level_of(value.array) : NULL;
}

static Value rescale(Evaluator *self, Call *call) {
  const Level *from = level_argument(py_argument(call, 0, "a")), *to = level_argument(py_argument(call, 1, "b"));
  ValueVector indices = {0};
  py_scalars(self, py_argument(call, 2, "I"), &indices);
  if (!from || !to) return ti_uninterpreted(self, call, ti_type_of(self, py_argument(call, 2, "I")), 0);
  ValueVector old = ti_level_shape(self, from), wanted = ti_level_shape(self, to);
  for (uint32_t i = 0; i < indices.count && i < old.count && i < wanted.count; i++) {
    Value one = py_integer(self, 1), *index = &indices.items[i];
    *index = py_math(self, OP_FLOOR_DIVIDE, *index,
                     py_math(self, OP_MAX, py_math(self, OP_FLOOR_DIVIDE, old.items[i], wanted.items[i]), one));
    *index = py_math(self, OP_MULTIPLY, *index,
                     py_math(self, OP_MAX, py_math(self, OP_FLOOR_DIVIDE, wanted.items[i], old.items[i]), one));
  }
  return py_tensor(self, indices, 0);
}

// Which cells are active is Taichi's own data, which it guards with locks.
static Value sparse_state(Evaluator *self, Call *call) {
  Scalar type = py_is_called(call, "is_active")  ? SCALAR_BOOL
                : py_is_called(call, "get_addr") ? SCALAR_U64
                                                 : SCALAR_I32;
  return py_computed(self, code_unknown(self->arena, type, SCOPE_THREAD, "it comes from the state of a sparse field"));
}

// `ti.length` is that of a list, and `ti.math.length` that of a vector.
static Value length(Evaluator *self, Call *call) {
  if (call->arguments.count == 1) return ti_uninterpreted(self, call, ti_scalar_type(self, self->default_float), 0);
  return sparse_state(self, call);
}

// Each call gets a cell that no other gets, so it cannot collide with another append.
static Value append(Evaluator *self, Call *call) {
  Value list = py_argument(call, 0, "node"), position = sparse_state(self, call);
  Value outer = call->arguments.count == 3 ? call->arguments.items[1] : PY_NONE;
  if (list.kind == VALUE_SUBLIST) {
    outer = list.items->values.items[1];
    list = list.items->values.items[0];
  }
  const Level *level = level_argument(list);
  if (list.kind == VALUE_LEVEL && level->parts.count && level->parts.items[0].array)
    list = ti_array_value(level->parts.items[0].array);
  if (!self->kernel || (list.kind != VALUE_ARRAY && list.kind != VALUE_UNKNOWN) || call->arguments.count < 2)
    return PY_ABSENT;
  Value indices = PY_ITEMS(self, VALUE_LIST, outer, position);
  ti_exchange(self, ti_element(self, list, indices.items->values, NULL), VEC_LAST(call->arguments));
  return position;
}

static Value texel(Evaluator *self, Call *call) {
  Value texture = call->arguments.items[0];
  Type *colour = ti_tensor_type(self, ti_scalar_type(self, SCALAR_F32), 4, 0);
  if (!self->kernel || texture.array->kind != ARRAY_TEXTURE || call->arguments.count < 2) return PY_ABSENT;
  if (!py_is_called(call, "load") && !py_is_called(call, "store")) return ti_uninterpreted(self, call, colour, 0);
  Value slot = ti_element(self, texture, (ValueVector){call->arguments.items + 1, 1, 1}, NULL);
  if (py_is_called(call, "load")) return ti_convert(self, colour, py_load(self, slot));
  ti_store(self, slot, py_number(self, py_argument(call, 2, "value")));
  return PY_NONE;
}

static Value thread_number(Evaluator *self, Call *call) {
  if (!self->kernel) return PY_ABSENT;
  if (py_is_called(call, "thread_idx")) return ti_thread_in_block(self);
  if (py_is_called(call, "mesh_patch_idx")) return ti_position(self, OP_BLOCK_ID, 0);
  Op op = py_is_called(call, "group_size") ? OP_WARP_SIZE : OP_LANE_ID;
  if (strstr(call->name, "subgroup"))
    return py_cast(self, SCALAR_I32, py_computed(self, step_operate(self->arena, op, SCALAR_U32, 0, NULL)));
  return compilation(self)->is_parallel ? py_cast(self, SCALAR_I32, compilation(self)->iteration) : py_integer(self, 0);
}

// All 32 bits name every lane, however many a warp has.
static const Code *lane_mask(Evaluator *self, Value mask) {
  mask = py_cast(self, SCALAR_U32, mask);
  return py_is_constant(mask) && mask.code->value == UINT32_MAX ? code_integer(self->arena, SCALAR_U64, -1) : mask.code;
}

static const Code *active_lanes(Evaluator *self) {
  return step_at(self->here, step_operate(self->arena, OP_ACTIVE_MASK, SCALAR_U64, 0, NULL));
}

static Value barrier(Evaluator *self, Call *call) {
  if (!self->kernel) return PY_ABSENT;
  if (!compilation(self)->is_parallel) return py_integer(self, 0);
  if (strstr(call->name, "mem")) py_emit(self, step_fence(self->arena));
  if (py_is_called(call, "memfence") || py_is_called(call, "memory_barrier")) return PY_NONE;
  bool is_block = strstr(call->name, "block");
  ti_emit_barrier(self, is_block ? SCOPE_BLOCK : SCOPE_WARP,
                  !is_block && call->arguments.count ? lane_mask(self, call->arguments.items[0]) : NULL);
  return py_computed(self, code_unknown(self->arena, SCALAR_I32, SCOPE_BLOCK, "it is a vote of the block"));
}

static Value shuffle(Evaluator *self, Call *call) {
  if (!self->kernel || call->arguments.count < 2) return PY_ABSENT;
  bool has_mask = strstr(call->name, "warp");
  const char *name = py_last_name(call);
  Op op = strstr(name, "_up")     ? OP_SHUFFLE_UP
          : strstr(name, "_down") ? OP_SHUFFLE_DOWN
          : strstr(name, "_xor")  ? OP_SHUFFLE_XOR
                                  : OP_SHUFFLE_INDEX;
  const Code *mask = has_mask ? lane_mask(self, call->arguments.items[0]) : active_lanes(self);
  Value value = py_number(self, py_argument(call, has_mask, NULL));
  value = py_cast(self, py_scalar_of(self, value), value);
  Value lane = py_cast(self, SCALAR_I32, py_argument(call, 1 + has_mask, NULL));
  return py_computed(self,
                     step_at(self->here, STEP_OPERATE(self->arena, op, value.code->type, mask, value.code, lane.code,
                                                      code_integer(self->arena, SCALAR_I32, has_mask ? 32 : 0))));
}

// The mask is checked, and the result is only known to be the same for the warp, or not even that.
static Value vote(Evaluator *self, Call *call) {
  if (!self->kernel) return PY_ABSENT;
  if (py_is_called(call, "active_mask")) return py_cast(self, SCALAR_U32, py_computed(self, active_lanes(self)));
  Value operand = call->arguments.count ? py_number(self, VEC_LAST(call->arguments)) : py_integer(self, 0);
  bool has_mask = strstr(call->name, "warp") && call->arguments.count == 2;
  const Code *mask = has_mask ? lane_mask(self, call->arguments.items[0]) : active_lanes(self);
  Value ballot = py_computed(self, step_at(self->here, STEP_OPERATE(self->arena, OP_BALLOT, SCALAR_U64, mask,
                                                                    py_cast(self, SCALAR_BOOL, operand).code)));
  if (py_is_called(call, "ballot")) return py_cast(self, SCALAR_U32, ballot);
  bool is_shared = strstr(call->name, "reduce_") || strstr(call->name, "_nonzero");
  Scalar type = has_mask ? SCALAR_I32 : py_scalar_of(self, operand);
  return py_computed(
      self, code_unknown(self->arena, type, is_shared ? SCOPE_WARP : SCOPE_THREAD, "it comes from other lanes"));
}

const LibraryEntry ti_kernel_functions[] = {
    {"init", initialize, false},
    {"static assume_in_range", unchanged, true},
    {"activate deactivate field.deactivate", py_builtin_nothing, false},
    {"ndrange", ranges, false},
    {"grouped", grouped, false},
    {"loop_config block_dim serialize parallelize", configure_loop, false},
    {"atomic_add atomic_sub atomic_mul atomic_min atomic_max atomic_and atomic_or atomic_xor "
     "Matrix.atomic_add Matrix.atomic_sub Matrix.atomic_min Matrix.atomic_max",
     atomic, true},
    {"loop_unique", promise_unique, false},
    {"rescale_index", rescale, false},
    {"is_active get_addr field.length", sparse_state, false},
    {"length", length, false},
    {"append field.append", append, false},
    {"field.load field.store field.fetch field.sample_lod", texel, false},
    {"global_thread_idx mesh_patch_idx simt.block.thread_idx simt.block.global_thread_idx simt.subgroup.invocation_id "
     "simt.subgroup.group_size",
     thread_number, false},
    {"simt.block.sync simt.block.sync_all_nonzero simt.block.sync_any_nonzero simt.block.sync_count_nonzero "
     "simt.block.mem_sync simt.warp.sync simt.grid.memfence simt.subgroup.barrier simt.subgroup.memory_barrier",
     barrier, false},
    {"simt.warp.shfl_sync_i32 simt.warp.shfl_sync_f32 simt.warp.shfl_up_i32 simt.warp.shfl_up_f32 "
     "simt.warp.shfl_down_i32 simt.warp.shfl_down_f32 simt.warp.shfl_xor_i32 simt.subgroup.shuffle "
     "simt.subgroup.shuffle_up simt.subgroup.shuffle_down simt.subgroup.broadcast",
     shuffle, false},
    {"simt.warp.ballot simt.warp.all_nonzero simt.warp.any_nonzero simt.warp.unique simt.warp.match_any "
     "simt.warp.match_all simt.warp.active_mask simt.subgroup.elect simt.subgroup.reduce_add simt.subgroup.reduce_mul "
     "simt.subgroup.reduce_min simt.subgroup.reduce_max simt.subgroup.reduce_and simt.subgroup.reduce_or "
     "simt.subgroup.reduce_xor simt.subgroup.inclusive_add simt.subgroup.inclusive_mul simt.subgroup.inclusive_min "
     "simt.subgroup.inclusive_max simt.subgroup.inclusive_and simt.subgroup.inclusive_or simt.subgroup.inclusive_xor",
     vote, false},
    {0},
};
