// Attributes and subscripts.
#include "analysis/lower/taichi/evaluator.h"

#include <inttypes.h>
#include <string.h>

static Value bind_method(Evaluator *self, Value member, Value object) {
  if (member.kind != VALUE_FUNCTION || member.closure->self.kind) return member;
  Closure bound = *member.closure;
  bool is_class = object.kind == VALUE_CLASS;
  if (bound.binds == BINDS_NOTHING || (is_class && bound.binds != BINDS_CLASS)) return member;
  bound.self = bound.binds == BINDS_CLASS && object.kind == VALUE_INSTANCE ? object.instance->bases.items[0] : object;
  member.closure = arena_copy(self->arena, &bound, 1, sizeof bound);
  return bound.binds == BINDS_AND_RUNS ? py_call(self, member, &(Call){.span = self->here}) : member;
}

// What `super()` gives has no definition, and holds the object that its methods get.
Value py_instance_member(Evaluator *self, Value object, const Instance *instance, const char *name) {
  const Name *own = py_find(&instance->members, name), *proxied = py_find(&instance->members, "__self__");
  if (own && own->value.kind) return instance->definition ? bind_method(self, own->value, object) : own->value;
  Value member = PY_ABSENT;
  for (uint32_t i = 0; i < instance->bases.count && !member.kind && py_enter(self); i++, py_leave(self)) {
    Value base = instance->bases.items[i];
    if (base.kind == VALUE_CLASS)
      member = py_instance_member(self, proxied ? proxied->value : object, base.instance, name);
  }
  return member;
}

static Value object_member(Evaluator *self, Value object, const char *name) {
  Value member = py_instance_member(self, object, object.instance, name);
  if (member.kind) return py_resolve_import(self, member);
  member = py_unknown(self);
  member.mystery->is_named = true;
  return py_name(self, &object.instance->members, name)->value = member;
}

static Value tensor_member(Evaluator *self, Value tensor, const char *name) {
  ValueVector all = tensor.items->values, picked = {0};
  uint32_t positions[4], count = py_swizzle(name, positions), columns = tensor.items->columns;
  if (strcmp(name, "shape") == 0) return py_call(self, py_method(self, "Matrix", "get_shape", tensor), &(Call){0});
  if (strcmp(name, "entries") == 0) return py_items(self, VALUE_LIST, all);
  if (strcmp(name, "n") == 0) return py_integer(self, py_rows(tensor));
  if (strcmp(name, "m") == 0) return py_integer(self, columns ? columns : 1);
  for (uint32_t i = 0; i < count && positions[i] < all.count; i++)
    VEC_PUSH(self->arena, picked, all.items[positions[i]]);
  if (!count || picked.count < count) return PY_ABSENT;
  return py_at_here(self, count == 1 ? picked.items[0] : py_tensor(self, picked, 0));
}

static Value struct_member(Evaluator *self, Value structure, const char *name) {
  const Type *type = structure.items->type;
  for (uint32_t i = 0; i < type->members.count; i++) {
    if (strcmp(type->members.items[i].name, name) == 0) return py_at_here(self, structure.items->values.items[i]);
  }
  return type->methods ? py_instance_member(self, structure, type->methods, name) : PY_ABSENT;
}

static Value loose_part(Evaluator *self, Value whole, const char *name) {
  if (whole.kind == VALUE_SLOT && whole.slot->type->kind == TYPE_LOOSE)
    return py_loose_slot_part(self, whole.slot, name);
  return whole.kind == VALUE_NUMBER && whole.looseness ? py_loose_part(self, whole, name) : PY_ABSENT;
}

static Value scalar_member(Evaluator *self, Value whole, const char *name) {
  uint32_t positions[4];
  bool is_component = py_swizzle(name, positions) == 1 && strchr("xyzw", *name);
  return loose_part(self, whole, is_component ? arena_printf(self->arena, "%u", positions[0]) : name);
}

static Value scalar_method(Evaluator *self, Value object, const char *name) {
  Value method = py_method(self, "Matrix", name, object);
  bool is_loose = object.kind == VALUE_SLOT ? object.slot->type->looseness : object.looseness;
  return method.kind || !is_loose ? method : py_guess_method(self, object, name);
}

static Value mystery_member(Evaluator *self, Value object, const char *name, bool is_called) {
  Value member = is_called && self->kernel ? py_method(self, "Matrix", name, object) : PY_ABSENT;
  if (!member.kind && is_called) member = py_method(self, "unknown", name, object);
  if (!member.kind) member = py_module_member(self, object, name);
  if (member.kind <= VALUE_UNKNOWN && is_called && !object.mystery->module)
    member = py_guess_method(self, object, name);
  return member.kind ? member : py_unknown_member(self, object.mystery, arena_printf(self->arena, ".%s", name));
}

static Value find_member(Evaluator *self, Value object, const char *name, bool is_called) {
  switch (object.kind) {
  case VALUE_UNKNOWN: return mystery_member(self, object, name, is_called);
  case VALUE_INSTANCE:
  case VALUE_CLASS: return object_member(self, object, name);
  case VALUE_MODULE: {
    Value member = py_module_member(self, object, name);
    return member.kind ? member : (py_name(self, object.module, name)->value = py_unknown_named(self, name));
  }
  case VALUE_LIBRARY: return py_library_member(self, object.text, name);
  case VALUE_TENSOR: return is_called ? py_method(self, "Matrix", name, object) : tensor_member(self, object, name);
  case VALUE_NUMBER:
  case VALUE_SLOT: return (is_called ? scalar_method : scalar_member)(self, object, name);
  case VALUE_STRUCT: return struct_member(self, object, name);
  case VALUE_LIST:
  case VALUE_DICTIONARY: return py_method(self, "list", name, object);
  case VALUE_STRING: return py_method(self, "string", name, object);
  case VALUE_TYPE: return py_method(self, "type", name, object);
  case VALUE_ARRAY: return py_array_member(self, object.array, name, is_called);
  case VALUE_LEVEL:
    if (strcmp(name, "snode") == 0) return object;
    return strcmp(name, "shape") == 0 ? py_items(self, VALUE_LIST, py_level_shape(self, object.level))
                                      : py_method(self, "SNode", name, object);
  case VALUE_SUBLIST: return py_method(self, "field", name, object);
  case VALUE_ELEMENT:
  case VALUE_NEIGHBOURS: return py_mesh_member(self, object, name);
  default: return PY_ABSENT;
  }
}

Value py_member(Evaluator *self, Value object, const char *name, bool is_called) {
  Value member = find_member(self, object, name, is_called);
  if (!member.kind && object.kind == VALUE_LIST && self->kernel)
    member = find_member(self, py_as_tensor(self, object), name, is_called);
  return member.kind ? member : py_gap(self, "the member `%s` is not known", name);
}

Value py_evaluate_attribute(Evaluator *self, const Phrase *phrase) {
  const Phrase *name = phrase_field(phrase, "attribute");
  Value object = py_evaluate_object(self, phrase_field(phrase, "object"));
  return py_member(self, object, name ? name->text : "", phrase_is(phrase->parent, "call"));
}

static bool slice_bound(Value bound, int64_t count, int64_t low, int64_t *position) {
  if (!py_is_given(bound)) return true;
  if (!py_is_integer(bound, position)) return false;
  if (*position < 0) *position += count;
  *position = *position < low ? low : *position > count + low ? count + low : *position;
  return true;
}

static Value slice_of(Evaluator *self, ValueKind kind, ValueVector all, const Value parts[3]) {
  int64_t step = 1, count = all.count;
  if (py_is_given(parts[2]) && (!py_is_integer(parts[2], &step) || !step || step > MAX_ITEMS || step < -MAX_ITEMS))
    return PY_ABSENT;
  int64_t low = step > 0 ? 0 : -1, start = step > 0 ? 0 : count - 1, stop = step > 0 ? count : -1;
  if (!slice_bound(parts[0], count, low, &start) || !slice_bound(parts[1], count, low, &stop)) return PY_ABSENT;
  ValueVector picked = {0};
  for (int64_t i = start; step > 0 ? i < stop : i > stop; i += step) VEC_PUSH(self->arena, picked, all.items[i]);
  return py_items(self, kind, picked);
}

static Value item_of(Evaluator *self, Value sequence, Value index) {
  ValueVector all = sequence.items->values;
  py_rely(self, sequence.items->guess);
  if (sequence.items->columns) {
    all = (ValueVector){0};
    py_enumerate(self, sequence, MAX_ITEMS, &all);
  }
  if (index.kind != VALUE_SLICE) return py_choose(self, all, index);
  Value part = slice_of(self, sequence.items->columns ? VALUE_LIST : sequence.kind, all, index.items->values.items);
  return sequence.items->columns ? py_as_tensor(self, part) : part;
}

static Value matrix_item(Evaluator *self, Value matrix, Value row, Value column) {
  uint32_t columns = matrix.items->columns;
  if (row.kind != VALUE_SLICE && column.kind != VALUE_SLICE) {
    Value start = py_math(self, OP_MULTIPLY, row, py_integer(self, columns ? columns : 1));
    return py_choose(self, matrix.items->values, py_math(self, OP_ADD, start, column));
  }
  Value rows = item_of(self, matrix, row);
  if (row.kind != VALUE_SLICE) return py_is_sequence(rows) ? item_of(self, rows, column) : PY_ABSENT;
  ValueVector each = {0}, parts = {0};
  if (!py_enumerate(self, rows, MAX_ITEMS, &each)) return PY_ABSENT;
  VEC_EACH (one, each) {
    Value part = py_is_sequence(*one) ? item_of(self, *one, column) : *one;
    if (!part.kind) return part;
    VEC_PUSH(self->arena, parts, part);
  }
  return py_as_tensor(self, py_items(self, VALUE_LIST, parts));
}

static Value sequence_subscript(Evaluator *self, Value sequence, ValueVector indices) {
  if (indices.count == 1 && py_is_sequence(indices.items[0])) indices = indices.items[0].items->values;
  if (indices.count == 1) return item_of(self, sequence, indices.items[0]);
  Value matrix = py_as_tensor(self, sequence);
  return indices.count == 2 && matrix.kind == VALUE_TENSOR
             ? matrix_item(self, matrix, indices.items[0], indices.items[1])
             : PY_ABSENT;
}

// A sum of constants and symbols, as text; NULL for any other formula.
static const char *formula_key(Evaluator *self, const Code *code) {
  if (code->kind == CODE_CONSTANT) return arena_printf(self->arena, "%" PRId64, code->value);
  if (code->kind == CODE_SYMBOL) return code->text;
  if (code->kind != CODE_OPERATE || code->op > OP_SUBTRACT || code->operands[1]->kind == CODE_OPERATE) return NULL;
  const char *left = formula_key(self, code->operands[0]), *right = formula_key(self, code->operands[1]);
  return left && right ? arena_printf(self->arena, "%s %c %s", left, code->op == OP_ADD ? '+' : '-', right) : NULL;
}

// Constant indices as "1" or "1, 2"; NULL if one is not constant.
static const char *constant_key(Evaluator *self, ValueVector indices) {
  const char *key = NULL;
  VEC_EACH (index, indices) {
    int64_t position = 0;
    if (index->kind == VALUE_STRING) return arena_printf(self->arena, "'%s'", index->text);
    if (!py_is_integer(*index, &position) || indices.count > MAX_AXES) return NULL;
    key = arena_printf(self->arena, "%s%s%" PRId64, key ? key : "", key ? ", " : "", position);
  }
  return key;
}

// A mystery with a constant subscript may be a tuple of sizes, until the kernel shows it to be an array.
static Value mystery_subscript(Evaluator *self, Value object, ValueVector indices, const char *text) {
  const char *key = constant_key(self, indices);
  // A template that is not known picks from a list of fields as a constant would.
  Value first = indices.count == 1 && self->kernel ? indices.items[0] : PY_ABSENT;
  if (first.kind == VALUE_UNKNOWN) first = py_number(self, first);
  if (!key && first.weight && first.looseness == LOOSE_SYMBOL) key = formula_key(self, first.code);
  if (self->kernel && (!key || py_is_known_as_array(self, object.mystery)))
    return py_element(self, object, indices, text);
  if (!key) return py_unknown(self);
  Value element = py_unknown_member(self, object.mystery, arena_printf(self->arena, "[%s]", key));
  if (element.kind == VALUE_UNKNOWN && element.mystery->parent == object.mystery) element.mystery->indices = indices;
  return element;
}

static Value loose_subscript(Evaluator *self, Value whole, ValueVector indices) {
  const char *key = constant_key(self, indices);
  if (key) return loose_part(self, whole, key);
  if (whole.kind == VALUE_NUMBER)
    return whole.looseness ? py_apply(self, "a component", whole.code->type, whole, py_items(self, VALUE_LIST, indices))
                           : PY_ABSENT;
  return loose_part(self, whole, NULL);
}

static Value dictionary_item(Evaluator *self, const Items *dictionary, Value key) {
  py_rely(self, dictionary->guess);
  self->steps_left -= dictionary->keys.count / 16;
  for (uint32_t i = dictionary->keys.count; i-- > 0;) {
    if (py_same(self, dictionary->keys.items[i], key)) return dictionary->values.items[i];
  }
  return py_unknown(self);
}

static Value find_item(Evaluator *self, Value object, ValueVector indices, const char *text) {
  switch (object.kind) {
  case VALUE_UNKNOWN: return mystery_subscript(self, object, indices, text);
  case VALUE_ARRAY: return self->kernel ? py_element(self, object, indices, text) : py_unknown(self);
  case VALUE_LIST:
  case VALUE_TENSOR: return py_at_here(self, sequence_subscript(self, object, indices));
  case VALUE_NUMBER:
  case VALUE_SLOT: return loose_subscript(self, object, indices);
  case VALUE_DICTIONARY: return indices.count == 1 ? dictionary_item(self, object.items, indices.items[0]) : PY_ABSENT;
  case VALUE_NEIGHBOURS: return indices.count == 1 ? py_mesh_neighbour(self, object, indices.items[0]) : PY_ABSENT;
  case VALUE_STRUCT:
    return indices.count == 1 && indices.items[0].kind == VALUE_STRING
               ? struct_member(self, object, indices.items[0].text)
               : PY_ABSENT;
  case VALUE_INSTANCE: {
    Value key = indices.count == 1 ? indices.items[0] : py_items(self, VALUE_LIST, indices);
    Call call = py_call_with(self, &(Call){.span = self->here}, key);
    return py_call(self, py_member(self, object, "__getitem__", true), &call);
  }
  default: return PY_ABSENT;
  }
}

Value py_subscript(Evaluator *self, Value object, ValueVector indices) {
  Value item = find_item(self, object, indices, NULL);
  return item.kind ? item : py_gap(self, "the subscript is not understood");
}

ValueVector py_evaluate_indices(Evaluator *self, const Phrase *subscript) {
  ValueVector indices = {0};
  for (const Phrase *index = phrase_next(phrase_first(subscript)); index; index = phrase_next(index))
    VEC_PUSH(self->arena, indices, py_value(self, phrase_is(index, "list_splat") ? phrase_first(index) : index));
  return indices;
}

Value py_evaluate_subscript(Evaluator *self, const Phrase *phrase) {
  const Phrase *whole = phrase_field(phrase, "value");
  Value object = py_evaluate_object(self, whole);
  ValueVector indices = py_evaluate_indices(self, phrase);
  // Only the kernel's own text names an array; a helper's parameter would not.
  bool is_named_here =
      whole && self->kernel && object.kind == VALUE_ARRAY && self->frame->closure == self->kernel->kernel;
  Value item = find_item(self, object, indices, is_named_here ? span_text(self->arena, whole->span) : NULL);
  return item.kind ? item : py_gap(self, "the subscript is not understood");
}
