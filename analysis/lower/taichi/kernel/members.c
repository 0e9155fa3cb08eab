// Members and subscripts of Taichi's values, and of unknowns that may be such.
#include "analysis/lower/taichi/compiler.h"

#include <inttypes.h>

// A longer table is not followed entry by entry.
enum { MAX_CHOICES = 64 };

static uint32_t swizzle(const char *name, uint32_t positions[4]) {
  return swizzle_of(name, "xyzwrgbastpq", 4, positions);
}

static Value tensor_member(Evaluator *self, Value tensor, const char *name) {
  ValueVector all = tensor.items->values, picked = {0};
  uint32_t positions[4], count = swizzle(name, positions), columns = tensor.items->columns;
  if (strcmp(name, "shape") == 0) return py_call(self, py_method(self, "Matrix", "get_shape", tensor), &(Call){0});
  if (strcmp(name, "entries") == 0) return py_items(self, VALUE_LIST, all);
  if (strcmp(name, "n") == 0) return py_integer(self, py_rows(tensor));
  if (strcmp(name, "m") == 0) return py_integer(self, columns ? columns : 1);
  for (uint32_t i = 0; i < count && positions[i] < all.count; i++)
    VEC_PUSH(self->arena, picked, all.items[positions[i]]);
  if (!count || picked.count < count) return PY_ABSENT;
  return ti_at_here(self, count == 1 ? picked.items[0] : py_tensor(self, picked, 0));
}

static Value struct_member(Evaluator *self, Value structure, const char *name) {
  const Type *type = structure.items->type;
  for (uint32_t i = 0; i < type->members.count; i++) {
    if (strcmp(type->members.items[i].name, name) == 0) return ti_at_here(self, structure.items->values.items[i]);
  }
  return type->methods ? py_instance_member(self, structure, type->methods, name) : PY_ABSENT;
}

static Value untyped_part(Evaluator *self, Value whole, const char *name) {
  if (whole.kind == VALUE_SLOT && whole.slot->type->kind == TYPE_UNKNOWN)
    return ti_untyped_slot_part(self, whole.slot, name);
  return whole.kind == VALUE_NUMBER && whole.untyped ? py_untyped_part(self, whole, name) : PY_ABSENT;
}

static Value scalar_member(Evaluator *self, Value whole, const char *name) {
  uint32_t positions[4];
  bool is_component = swizzle(name, positions) == 1 && strchr("xyzw", *name);
  return untyped_part(self, whole, is_component ? arena_printf(self->arena, "%u", positions[0]) : name);
}

static Value scalar_method(Evaluator *self, Value object, const char *name) {
  Value method = py_method(self, "Matrix", name, object);
  bool is_untyped = object.kind == VALUE_SLOT ? object.slot->type->untyped : object.untyped;
  return method.kind || !is_untyped ? method : ti_guess_method(self, object, name);
}

static Value unknown_method(Evaluator *self, Value object, const char *name) {
  Value method = self->kernel ? py_method(self, "Matrix", name, object) : PY_ABSENT;
  if (method.kind || object.unknown->module || py_method(self, "unknown", name, object).kind) return method;
  return ti_guess_method(self, object, name);
}

Value ti_foreign_member(Evaluator *self, Value object, const char *name, bool is_called) {
  if (object.kind == VALUE_LIST && self->kernel && !py_method(self, "list", name, object).kind)
    object = py_as_tensor(self, object);
  switch (object.kind) {
  case VALUE_UNKNOWN: return is_called ? unknown_method(self, object, name) : PY_ABSENT;
  case VALUE_TENSOR: return is_called ? py_method(self, "Matrix", name, object) : tensor_member(self, object, name);
  case VALUE_NUMBER:
  case VALUE_SLOT: return (is_called ? scalar_method : scalar_member)(self, object, name);
  case VALUE_STRUCT: return struct_member(self, object, name);
  case VALUE_TYPE: return py_method(self, "type", name, object);
  case VALUE_ARRAY: return ti_array_member(self, object.array, name, is_called);
  case VALUE_LEVEL:
    if (strcmp(name, "snode") == 0) return object;
    return strcmp(name, "shape") == 0 ? py_items(self, VALUE_LIST, ti_level_shape(self, object.foreign))
                                      : py_method(self, "SNode", name, object);
  case VALUE_SUBLIST: return py_method(self, "field", name, object);
  case VALUE_ELEMENT:
  case VALUE_NEIGHBOURS: return ti_mesh_member(self, object, name);
  default: return PY_ABSENT;
  }
}

void ti_set_foreign_member(Evaluator *self, Value object, const char *name, Value value) {
  uint32_t positions[4];
  if (object.kind == VALUE_TENSOR)
    py_set_item(self, object, swizzle(name, positions) == 1 ? py_integer(self, positions[0]) : PY_ABSENT, value);
  for (uint32_t i = 0; object.kind == VALUE_STRUCT && i < object.items->values.count; i++) {
    if (strcmp(object.items->type->members.items[i].name, name) == 0) object.items->values.items[i] = py_unknown(self);
  }
}

// A sum of constants and symbols, as text; NULL for any other formula.
static const char *formula_key(Evaluator *self, const Code *code) {
  if (code->kind == CODE_CONSTANT) return arena_printf(self->arena, "%" PRId64, code->value);
  if (code->kind == CODE_SYMBOL) return code->text;
  if (code->kind != CODE_OPERATE || code->op > OP_SUBTRACT || code->operands[1]->kind == CODE_OPERATE) return NULL;
  const char *left = formula_key(self, code->operands[0]), *right = formula_key(self, code->operands[1]);
  return left && right ? arena_printf(self->arena, "%s %c %s", left, code->op == OP_ADD ? '+' : '-', right) : NULL;
}

// An unknown with a constant subscript may be a tuple of sizes, until the kernel shows it to be an array.
static Value unknown_subscript(Evaluator *self, Value object, ValueVector indices) {
  const char *key = py_constant_key(self, indices);
  // A template that is not known picks from a list of fields as a constant would.
  Value first = indices.count == 1 ? indices.items[0] : PY_ABSENT;
  if (first.kind == VALUE_UNKNOWN) first = py_number(self, first);
  if (!key && first.formula_size && first.untyped == UNTYPED_SYMBOL) key = formula_key(self, first.code);
  if (!key || ti_is_known_as_array(self, object.unknown)) return ti_element(self, object, indices, NULL);
  return py_unknown_item(self, object.unknown, key, indices);
}

static Value untyped_subscript(Evaluator *self, Value whole, ValueVector indices) {
  const char *key = py_constant_key(self, indices);
  if (key) return untyped_part(self, whole, key);
  if (whole.kind == VALUE_NUMBER)
    return whole.untyped ? py_apply(self, "a component", whole.code->type, whole, py_items(self, VALUE_LIST, indices))
                         : PY_ABSENT;
  return untyped_part(self, whole, NULL);
}

Value ti_foreign_item(Evaluator *self, Value object, ValueVector indices, const Phrase *written) {
  Value only = indices.count == 1 ? indices.items[0] : PY_ABSENT;
  switch (object.kind) {
  case VALUE_UNKNOWN: return self->kernel ? unknown_subscript(self, object, indices) : PY_ABSENT;
  case VALUE_ARRAY:
    if (!self->kernel) return py_unknown(self);
    // Only the kernel's own text names an array; a helper's parameter would not.
    return ti_element(self, object, indices,
                      written && self->frame->closure == self->kernel->function ? span_text(self->arena, written->span)
                                                                                : NULL);
  case VALUE_LIST:
  case VALUE_TENSOR: return self->kernel ? ti_at_here(self, py_sequence_item(self, object, indices)) : PY_ABSENT;
  case VALUE_NUMBER:
  case VALUE_SLOT: return untyped_subscript(self, object, indices);
  case VALUE_NEIGHBOURS: return only.kind ? ti_mesh_neighbour(self, object, only) : PY_ABSENT;
  case VALUE_STRUCT: return only.kind == VALUE_STRING ? struct_member(self, object, only.text) : PY_ABSENT;
  default: return PY_ABSENT;
  }
}

static Value slot_offset(Evaluator *self, const Slot *slot) {
  Value constant = py_cast(self, SCALAR_I64, py_integer(self, slot->offset));
  return slot->moving ? py_math(self, OP_ADD, (Value){.kind = VALUE_NUMBER, .code = slot->moving}, constant) : constant;
}

static Value choose_number(Evaluator *self, ValueVector choices, Value index) {
  if (choices.count > MAX_CHOICES) {
    Value first = py_number(self, choices.items[0]);
    Value table =
        py_is_constant(first) ? py_integer(self, (int64_t)self->here.begin) : py_items(self, VALUE_LIST, choices);
    return py_apply(self, "a table", py_scalar_of(self, first), table, index);
  }
  Value chosen = VEC_LAST(choices);
  for (uint32_t i = choices.count - 1; i-- > 0;)
    chosen = py_select(self, py_math(self, OP_EQUAL, index, py_integer(self, i)), choices.items[i], chosen);
  return chosen;
}

// Absent unless all are slots in one variable.
static Value choose_slot(Evaluator *self, ValueVector choices, Value index) {
  VEC_EACH (choice, choices) {
    if (choice->kind != VALUE_SLOT || choice->slot->memory != choices.items[0].slot->memory) return PY_ABSENT;
  }
  Slot slot = *choices.items[0].slot;
  int64_t step = choices.count > 1 ? choices.items[1].slot->offset - slot.offset : 0;
  bool is_even = true;
  for (uint32_t i = 0; i < choices.count; i++)
    is_even &= choices.items[i].slot->moving == slot.moving && choices.items[i].slot->offset == slot.offset + i * step;
  ValueVector offsets = {0};
  for (uint32_t i = 0; i < (is_even ? 1 : choices.count); i++)
    VEC_PUSH(self->arena, offsets, slot_offset(self, choices.items[i].slot));
  Value offset = choose_number(self, offsets, index);
  if (is_even)
    offset = py_math(self, OP_ADD, offset,
                     py_math(self, OP_MULTIPLY, py_cast(self, SCALAR_I64, index), py_integer(self, step)));
  slot.moving = offset.code;
  slot.offset = 0;
  return ti_slot(self, slot);
}

static Value choose_aggregate(Evaluator *self, ValueVector choices, Value index) {
  Value model = choices.items[0];
  ValueVector parts = {0};
  VEC_EACH (choice, choices) {
    if (!py_is_aggregate(*choice) || choice->items->values.count != model.items->values.count) return PY_ABSENT;
  }
  if (!py_enter(self)) return PY_ABSENT;
  for (uint32_t i = 0; i < model.items->values.count && py_has_steps(self); i++) {
    ValueVector column = {0};
    VEC_EACH (choice, choices) VEC_PUSH(self->arena, column, choice->items->values.items[i]);
    self->steps_left -= column.count;
    Value part = py_choose(self, column, index);
    if (part.kind) VEC_PUSH(self->arena, parts, part);
  }
  py_leave(self);
  return parts.count == model.items->values.count ? py_items_like(self, model, parts) : PY_ABSENT;
}

Value ti_choose_at_run_time(Evaluator *self, ValueVector choices, Value index) {
  if (py_is_aggregate(choices.items[0])) return choose_aggregate(self, choices, index);
  Value slot = choose_slot(self, choices, index);
  return slot.kind ? slot : choose_number(self, choices, index);
}
