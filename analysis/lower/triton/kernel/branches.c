// Branches that the compiler does not decide, or that rest on a constexpr that is not known. Both arms are compiled,
// and a name that they leave different becomes a select. All the threads of a program take the same arm.
#include "analysis/lower/triton/compiler.h"

Tile *tr_condition(Evaluator *self, Value value) {
  Tile *tile = tr_cast(self, tr_tile(self, value), &tr_bool);
  if (tile && !tile->code && tile_elements(tile->shape) == 1) {
    Elements elements = {.evaluator = self, .steps = &self->kernel->steps};
    tile->is_shared = true;
    tile = tr_scalar(self, &tr_bool, tr_element(&elements, tile, (const Code *[MAX_RANK]){0}));
  }
  if (!tile || !tile->code) tile = tr_cast(self, tr_tile(self, py_fail(self, "the condition is no scalar")), &tr_bool);
  tile->is_shared = true;
  return tile;
}

// What cannot be merged is only a fault where it is used, and no operation accepts a slice.
static Value unusable(Evaluator *self, const Tile *condition) {
  while (condition->kind == TILE_OPERATE && !condition->operands[1]) condition = condition->operands[0];
  if (condition->kind == TILE_ARGUMENT && condition->is_constexpr) tile_kernel(self)->clash = condition->argument;
  return PY_ITEMS(self, VALUE_SLICE, PY_NONE, PY_NONE, PY_NONE);
}

static Value merge(Evaluator *self, Tile *condition, Value first, Value second) {
  if (!py_is_given(first) || !py_is_given(second)) return py_is_given(first) || !second.kind ? first : second;
  if (py_same(self, first, second)) return first;
  bool has_parts = first.kind == VALUE_LIST || first.kind == VALUE_BLOCK_POINTER || first.kind == VALUE_DESCRIPTOR;
  if (first.kind == VALUE_TYPE && second.kind == VALUE_TYPE) return py_unknown(self);
  if (!has_parts) {
    Tile *chosen = tr_select(self, condition, first, second);
    return chosen ? tile_value(chosen) : unusable(self, condition);
  }
  if (first.kind != second.kind || first.items->values.count != second.items->values.count ||
      !py_same(self, py_items(self, VALUE_LIST, first.items->keys), py_items(self, VALUE_LIST, second.items->keys)) ||
      !py_enter(self))
    return unusable(self, condition);
  Value merged = py_items(self, first.kind, (ValueVector){0});
  merged.items->keys = first.items->keys;
  for (uint32_t i = 0; i < first.items->values.count; i++)
    VEC_PUSH(self->arena, merged.items->values,
             merge(self, condition, first.items->values.items[i], second.items->values.items[i]));
  py_leave(self);
  return merged;
}

typedef struct {
  const Code *code;
  Flow flow;
  Value result;
  ValueVector names; // their values at its end, in the frame's order
} CompiledArm;

static ValueVector save_names(Evaluator *self) {
  ValueVector values = {0};
  VEC_EACH (name, self->frame->own_names->names) VEC_PUSH(self->arena, values, (*name)->value);
  self->steps_left -= values.count / 16;
  return values;
}

static Value saved_value(ValueVector saved, uint32_t index) {
  return index < saved.count ? saved.items[index] : PY_ABSENT;
}

static void restore_names(Evaluator *self, ValueVector saved) {
  const Names *names = self->frame->own_names;
  for (uint32_t i = 0; i < names->names.count; i++) names->names.items[i]->value = saved_value(saved, i);
}

static CompiledArm compile_arm(Evaluator *self, const Phrase *branch, bool first) {
  ValueVector before = save_names(self);
  Mark mark = py_open_arm(self);
  CompiledArm arm = {.flow = py_run_arm(self, branch, first)};
  if (arm.flow == FLOW_RETURN) py_emit(self, step_at(self->here, code_leaf(self->arena, CODE_RETURN, SCALAR_VOID)));
  arm.code = py_close_arm(self, mark);
  arm.result = self->frame->result;
  arm.names = save_names(self);
  restore_names(self, before);
  return arm;
}

// A return is only recorded here. The helper's result is chosen after its call.
Flow tr_compile_branch(Evaluator *self, const Phrase *branch, Value condition, bool is_static) {
  (void)is_static;
  TileKernel *kernel = tile_kernel(self);
  Tile *tests[] = {tr_condition(self, condition), NULL};
  tests[1] = tr_not(self, tests[0]);
  CompiledArm arms[2];
  uint32_t starts[] = {kernel->returns.count, 0, 0};
  for (int i = 0; i < 2; i++) {
    arms[i] = compile_arm(self, branch, i == 0);
    if (arms[i].flow == FLOW_RETURN) VEC_PUSH(self->arena, kernel->returns, (EarlyReturn){.value = arms[i].result});
    starts[i + 1] = kernel->returns.count;
  }
  py_emit(self, step_if(self->arena, tests[0]->code, arms[0].code, arms[1].code));
  for (uint32_t at = starts[0]; at < starts[2]; at++) {
    EarlyReturn *early = &kernel->returns.items[at];
    VEC_PUSH(self->arena, early->conditions, tests[at >= starts[1]]);
  }
  self->frame->result = PY_ABSENT;
  const Names *names = self->frame->own_names;
  for (uint32_t i = 0; i < names->names.count; i++) {
    Value first = saved_value(arms[0].names, i), second = saved_value(arms[1].names, i);
    names->names.items[i]->value = arms[0].flow ? second : arms[1].flow ? first : merge(self, tests[0], first, second);
  }
  return arms[0].flow && arms[1].flow ? FLOW_RETURN : FLOW_NEXT;
}

Flow tr_compile_return(Evaluator *self, const Phrase *statement) {
  self->frame->result = phrase_first(statement) ? py_value(self, phrase_first(statement)) : PY_NONE;
  return FLOW_RETURN;
}

Value tr_call_helper(Evaluator *self, Value helper, Call *call) {
  TileKernel *kernel = tile_kernel(self);
  uint32_t first = kernel->returns.count;
  Closure inlined = *helper.closure;
  inlined.role = ROLE_DEVICE;
  helper.closure = arena_copy(self->arena, &inlined, 1, sizeof inlined);
  Value result = py_call(self, helper, call);
  while (kernel->returns.count > first) {
    EarlyReturn early = kernel->returns.items[--kernel->returns.count];
    Value chosen = early.value;
    VEC_EACH (condition, early.conditions) chosen = merge(self, *condition, chosen, result);
    result = chosen;
  }
  return result;
}

Value tr_evaluate_choice(Evaluator *self, const Phrase *phrase) {
  const Phrase *first = phrase_first(phrase), *test = phrase_next(first), *arms[] = {first, phrase_next(test)};
  Value condition = py_value(self, test), values[2];
  if (py_truth(condition) >= 0) return py_value(self, arms[!py_truth(condition)]);
  Tile *tile = tr_condition(self, condition);
  const Code *codes[2];
  for (int i = 0; i < 2; i++) {
    Mark mark = py_open_arm(self);
    values[i] = py_value(self, arms[i]);
    codes[i] = py_close_arm(self, mark);
  }
  py_emit(self, step_if(self->arena, tile->code, codes[0], codes[1]));
  return merge(self, tile, values[0], values[1]);
}

// Only a constexpr cuts the evaluation short.
Value tr_evaluate_logic(Evaluator *self, const Phrase *phrase) {
  bool is_and = phrase_is(phrase_field(phrase, "operator"), "and");
  Value left = py_value(self, phrase_field(phrase, "left"));
  if (py_truth(left) == !is_and) return left;
  Value right = py_value(self, phrase_field(phrase, "right"));
  if (py_truth(left) >= 0 || py_truth(right) == !is_and) return right;
  if (py_truth(right) >= 0) return left;
  return py_operator(self, is_and ? "&" : "|", tile_value(tr_cast(self, tr_tile(self, left), &tr_bool)),
                     tile_value(tr_cast(self, tr_tile(self, right), &tr_bool)));
}
