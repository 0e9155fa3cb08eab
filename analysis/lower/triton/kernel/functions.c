// The functions of `triton.language` that make tiles or work on each element. A tile's methods are the same functions.
#include "analysis/lower/triton/compiler.h"

#include <inttypes.h>

static Value position(Evaluator *self, Call *call) {
  int64_t axis = 0;
  if (!py_is_integer(py_argument(call, 0, "axis"), &axis) || axis < 0 || axis > 2) return PY_ABSENT;
  const Code *code = code_unary(self->arena, py_is_called(call, "program_id") ? OP_BLOCK_ID : OP_GRID_SIZE, SCALAR_U32,
                                code_integer(self->arena, SCALAR_U32, axis));
  Tile *tile = tr_scalar(self, &tr_int32, code_cast(self->arena, SCALAR_I32, code));
  tile->is_positional = true;
  tile->hash = hash_string((uint64_t)axis, call->name);
  return tile_value(tile);
}

static Value open_range(Evaluator *self, Value start, Value end) {
  bool is_from_zero = py_same(self, start, py_integer(self, 0));
  Value length = is_from_zero ? end : py_operator(self, "-", end, start);
  TileShape shape;
  if (!tr_as_shape(self, (ValueVector){&length, 1, 1}, &shape) || shape.rank != 1) return PY_ABSENT;
  Value range = tile_value(tr_add_tile(self, (Tile){TILE_RANGE, &tr_int32, shape, .start = 0}));
  return is_from_zero ? range : py_operator(self, "+", range, start);
}

static Value arange(Evaluator *self, Call *call) {
  Value first = py_argument(call, 0, "start"), last = py_argument(call, 1, "end");
  int64_t start = 0, end = 0;
  TileShape shape;
  if (!tr_as_size(self, first, &start) || !tr_as_size(self, last, &end))
    return py_may_guess(self) || !first.kind || !last.kind ? PY_ABSENT : open_range(self, first, last);
  if (start < 0 || end < 0 || end > INT32_MAX) return PY_ABSENT;
  if (end > start && !is_power_of_two(end - start))
    return py_fail(self, "its `arange` has %" PRId64 " elements, and Triton needs a power of two", end - start);
  Value length = py_integer(self, end - start);
  if (!tr_as_shape(self, (ValueVector){&length, 1, 1}, &shape)) return PY_ABSENT;
  return tile_value(tr_add_tile(self, (Tile){TILE_RANGE, &tr_int32, shape, .start = start}));
}

// A type that is not known is taken to keep an integer whole.
static const DataType *type_for(Value type, const Tile *tile) {
  if (tr_as_type(type)) return tr_as_type(type);
  return tile && !tile_is_float(tile) ? &tr_int64 : &tr_guessed_float;
}

static Value full(Evaluator *self, Call *call) {
  bool is_zero = !py_is_called(call, "full");
  Value sizes = py_argument(call, 0, "shape"), type = py_argument(call, is_zero ? 1 : 2, "dtype");
  Tile *tile = tr_tile(self, is_zero ? py_float(self, 0) : py_argument(call, 1, "value"));
  TileShape shape;
  if (!tr_as_shape(self, (ValueVector){&sizes, 1, 1}, &shape)) return PY_ABSENT;
  return tile_value(tr_broadcast(self, tr_cast(self, tile, type_for(type, NULL)), shape));
}

static Value zeros_like(Evaluator *self, Call *call) {
  const Tile *model = tr_tile(self, py_argument(call, 0, "input"));
  return model ? tile_value(tr_broadcast(self, tr_constant(self, model->type, 0), model->shape)) : PY_ABSENT;
}

static Value cast(Evaluator *self, Call *call) {
  Tile *tile = tr_tile(self, py_argument(call, 0, "input"));
  if (!tile) return PY_ABSENT;
  const DataType *type = type_for(py_argument(call, 1, "dtype"), tile);
  bool keeps_bits = py_truth(py_keyword(call, "bitcast")) == 1 || py_is_called(call, "bitcast");
  if (keeps_bits && (tile_is_float(tile) || scalar_is_float(type->scalar))) {
    Value operand = tile_value(tile);
    return tile_value(tr_apply(self, "bitcast", type, (ValueVector){&operand, 1, 1}));
  }
  if (type->pointee && tile->kind == TILE_ARGUMENT) tr_as_pointer(self, tile_value(tile));
  if (tile->kind == TILE_LOADED && type->size >= 4 && !scalar_is_float(type->scalar)) tile = tr_as_integer(self, tile);
  // A constant that was converted no longer takes the type of what it meets.
  Tile *result = tr_add_tile(self, (Tile){TILE_OPERATE, type, tile->shape, {tile}, .op = OP_CAST, .span = call->span});
  result->is_constexpr &= type == &tr_int32;
  return tile_value(result);
}

static Value where(Evaluator *self, Call *call) {
  return tile_value(tr_select(self, tr_tile(self, py_argument(call, 0, "condition")), py_argument(call, 1, "x"),
                              py_argument(call, 2, "y")));
}

static Value binary(Evaluator *self, Call *call) {
  static const NamedOp ops[] = {{"minimum", OP_MIN},  {"maximum", OP_MAX},  {"add", OP_ADD},
                                {"sub", OP_SUBTRACT}, {"mul", OP_MULTIPLY}, {"logical_and", OP_AND},
                                {"logical_or", OP_OR}};
  Op op = ROW_NAMED(ops, py_last_name(call))->op;
  Value result = tile_value(tr_binary(self, op, py_argument(call, 0, "x"), py_argument(call, 1, "y")));
  // Python's `min` and `max` take any number.
  for (uint32_t i = 2; i < call->arguments.count && call->arguments.items[i].kind != VALUE_LIBRARY; i++) {
    if (op == OP_MIN || op == OP_MAX) result = tile_value(tr_binary(self, op, result, call->arguments.items[i]));
  }
  return result;
}

static Value clamp(Evaluator *self, Call *call) {
  Value raised = tile_value(tr_binary(self, OP_MAX, py_argument(call, 0, "x"), py_argument(call, 1, "min")));
  return tile_value(tr_binary(self, OP_MIN, raised, py_argument(call, 2, "max")));
}

static Value absolute(Evaluator *self, Call *call) {
  Value value = py_argument(call, 0, "x");
  return tile_value(
      tr_binary(self, OP_MAX, value, tile_value(tr_binary(self, OP_SUBTRACT, py_integer(self, 0), value))));
}

// Renumbers the programs of a grid so that they go down the columns of each group of rows.
static Value swizzle(Evaluator *self, Call *call) {
  Value rows = py_argument(call, 2, "size_i"), columns = py_argument(call, 3, "size_j"),
        group = py_argument(call, 4, "size_g");
  Value number =
      py_operator(self, "+", py_operator(self, "*", py_argument(call, 0, "i"), columns), py_argument(call, 1, "j"));
  Value per_group = py_operator(self, "*", group, columns), within = py_operator(self, "%", number, per_group);
  Value first = py_operator(self, "*", py_operator(self, "//", number, per_group), group);
  Value height = tile_value(tr_binary(self, OP_MIN, py_operator(self, "-", rows, first), group));
  return PY_ITEMS(self, VALUE_LIST, py_operator(self, "+", first, py_operator(self, "%", within, height)),
                  py_operator(self, "//", within, height));
}

Value tr_call_elementwise(Evaluator *self, Call *call) {
  const char *name = py_last_name(call);
  ValueVector operands = {0};
  VEC_EACH (argument, call->arguments) VEC_PUSH(self->arena, operands, *argument);
  VEC_EACH (keyword, call->keywords) VEC_PUSH(self->arena, operands, keyword->value);
  const Tile *first = operands.count ? tr_tile(self, operands.items[0]) : NULL;
  if (!first) return PY_ABSENT;
  bool is_integer = is_one_of(name, "randint popc clz ffs brev ilogb mulhi umulhi mul24 byte_perm llrint llround") ||
                    strstr(name, "2int") || strstr(name, "2uint") || strstr(name, "as_int") || strstr(name, "as_uint");
  const DataType *type = is_one_of(name, "isnan isinf isfinited finitef signbit") ? &tr_bool
                         : is_integer                                             ? &tr_int32
                         : first->type->scalar == SCALAR_F64                      ? first->type
                                                                                  : &tr_float32;
  return tile_value(tr_apply(self, name, type, operands));
}

// Each result is a function of its own, or equal stores of two of them would pass for harmless.
static Value draw_several(Evaluator *self, Call *call) {
  const DataType *type = py_is_called(call, "philox") || py_is_called(call, "randint4x") ? &tr_int32 : &tr_float32;
  Value drawn = tr_call_elementwise(self, call);
  ValueVector results = {0};
  for (int i = 0; drawn.kind && i < (py_is_called(call, "pair_uniform_to_normal") ? 2 : 4); i++) {
    const char *name = arena_printf(self->arena, "result %d of %s", i, py_last_name(call));
    VEC_PUSH(self->arena, results, tile_value(tr_apply(self, name, type, (ValueVector){&drawn, 1, 1})));
  }
  return drawn.kind ? py_items(self, VALUE_LIST, results) : drawn;
}

static Value integer_log2(Evaluator *self, Call *call) {
  int64_t number = 0;
  if (!tr_as_size(self, py_argument(call, 0, "i"), &number) || number < 1) return PY_ABSENT;
  return py_integer(self, 63 - __builtin_clzll((uint64_t)number));
}

// Assembly without side effects or pointers is a function of its operands.
static Value assembly(Evaluator *self, Call *call) {
  Value operands = py_argument(call, 2, "args"), type = py_argument(call, 3, "dtype");
  if (operands.kind != VALUE_LIST || py_truth(py_argument(call, 4, "is_pure")) != 1)
    return py_fail(self, "inline assembly with side effects is not understood");
  if (!operands.items->values.count)
    return py_fail(self, "inline assembly without operands may read which thread it runs in");
  VEC_EACH (operand, operands.items->values) {
    const Tile *tile = tr_tile(self, *operand);
    if (tile && tile_is_pointer(tile)) return py_fail(self, "inline assembly that gets a pointer is not understood");
  }
  ValueVector types = type.kind == VALUE_LIST ? type.items->values : (ValueVector){&type, 1, 1}, results = {0};
  VEC_EACH (each, types) {
    const char *name =
        arena_printf(self->arena, "result %u of the assembly at line %u", results.count, span_start(call->span).line);
    VEC_PUSH(self->arena, results, tile_value(tr_apply(self, name, type_for(*each, NULL), operands.items->values)));
    if (!VEC_LAST(results).kind) return PY_ABSENT;
  }
  return type.kind == VALUE_LIST ? py_items(self, VALUE_LIST, results) : results.items[0];
}

// A hint is put on the operation that made the value, so one on a parameter or on a loop's variable is lost.
static Value hint(Evaluator *self, Call *call) {
  Value value = py_argument(call, 0, "input"), given = py_argument(call, 1, "values");
  Tile *tile = value.kind == VALUE_TILE ? value.foreign : NULL;
  ValueVector amounts = given.kind == VALUE_LIST ? given.items->values : (ValueVector){&given, 1, 1};
  if (!tile || tile->kind == TILE_ARGUMENT || tile->kind == TILE_CARRIED) return value;
  for (uint32_t axis = 0; axis < amounts.count && axis < MAX_RANK; axis++) {
    AxisFacts *hints = &tile->hints[axis];
    int64_t amount = 0;
    if (!tr_as_size(self, amounts.items[axis], &amount) || amount < 1) continue;
    *(py_is_called(call, "multiple_of")      ? &hints->divisibility
      : py_is_called(call, "max_contiguous") ? &hints->contiguity
                                             : &hints->constancy) = lesser(amount & -amount, ANY_DIVISOR);
  }
  return value;
}

static Value assume(Evaluator *self, Call *call) {
  const Tile *tile = tr_cast(self, tr_tile(self, py_argument(call, 0, "cond")), &tr_bool);
  if (tile && tile->code && tile->code->kind != CODE_CONSTANT && !py_keyword(call, "mask").kind)
    py_emit(self, step_assume(self->arena, call->span, tile->code, NULL));
  return PY_NONE;
}

Value tr_tile_member(Evaluator *self, Value value, const char *name) {
  Tile *tile = tr_tile(self, value);
  if (is_one_of(name, "dtype type")) {
    bool is_open = tile->kind == TILE_ARGUMENT && tile->argument->value.kind == VALUE_UNKNOWN && !tile_is_pointer(tile);
    return tr_type_value(is_open ? &tr_guessed_float : tile->type);
  }
  if (strcmp(name, "value") == 0) return value;
  if (strcmp(name, "numel") == 0 && tile_shape_is_known(tile->shape))
    return py_integer(self, tile_elements(tile->shape));
  if (strcmp(name, "T") == 0) return py_call(self, py_method(self, "tl", "trans", value), &(Call){.span = self->here});
  if (strcmp(name, "shape") != 0) return py_method(self, "tl", name, value);
  ValueVector sizes = {0};
  for (uint32_t axis = 0; axis < tile->shape.rank; axis++)
    VEC_PUSH(self->arena, sizes, tr_length(self, tile->shape.sizes[axis]));
  return py_items(self, VALUE_LIST, sizes);
}

const LibraryEntry tr_tile_functions[] = {
    {"tl.program_id tl.num_programs", position, false},
    {"tl.arange", arange, false},
    {"tl.full tl.zeros", full, false},
    {"tl.zeros_like", zeros_like, false},
    {"tl.to tl.cast tl.bitcast", cast, false},
    {"tl.where", where, false},
    {"tl.minimum tl.maximum tl.add tl.sub tl.mul tl.logical_and tl.logical_or", binary, false},
    {"tl.swizzle2d", swizzle, false},
    {"tl.clamp", clamp, false},
    {"tl.abs libdevice.abs", absolute, false},
    {"tl.exp tl.exp2 tl.log tl.log2 tl.sqrt tl.sqrt_rn tl.rsqrt tl.sin tl.cos tl.erf tl.floor tl.ceil tl.sigmoid "
     "tl.fma tl.fdiv tl.div_rn tl.umulhi tl.rand tl.randn tl.randint tl.uint_to_uniform_float",
     tr_call_elementwise, false},
    {"tl.rand4x tl.randn4x tl.randint4x tl.philox tl.pair_uniform_to_normal", draw_several, false},
    {"tl._log2", integer_log2, false},
    {"tl.inline_asm_elementwise", assembly, false},
    {"tl.multiple_of tl.max_contiguous tl.max_constancy", hint, false},
    {"tl.assume tl.static_assert tl.device_assert", assume, false},
    {"libdevice.gdc_wait libdevice.gdc_launch_dependents", py_builtin_nothing, false},
    {0},
};
