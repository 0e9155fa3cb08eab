// Attributes and subscripts.
#include "analysis/lower/python/library.h"

#include <inttypes.h>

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
  member.unknown->is_named = true;
  return py_name(self, &object.instance->members, name)->value = member;
}

static Value unknown_member(Evaluator *self, Value object, const char *name, bool is_called) {
  Value member = is_called ? py_method(self, "unknown", name, object) : PY_ABSENT;
  if (!member.kind) member = py_module_member(self, object, name);
  return member.kind ? member : py_unknown_member(self, object.unknown, arena_printf(self->arena, ".%s", name));
}

static Value find_member(Evaluator *self, Value object, const char *name, bool is_called) {
  switch (object.kind) {
  case VALUE_UNKNOWN: return unknown_member(self, object, name, is_called);
  case VALUE_INSTANCE:
  case VALUE_CLASS: return object_member(self, object, name);
  case VALUE_MODULE: {
    Value member = py_module_member(self, object, name);
    return member.kind ? member : (py_name(self, object.module, name)->value = py_unknown_named(self, name));
  }
  case VALUE_LIBRARY: return py_library_member(self, object.text, name);
  case VALUE_LIST:
  case VALUE_DICTIONARY: return py_method(self, "list", name, object);
  case VALUE_STRING: return py_method(self, "string", name, object);
  default: return PY_ABSENT;
  }
}

Value py_member(Evaluator *self, Value object, const char *name, bool is_called) {
  Value member = PY_ASK(self, member, object, name, is_called);
  if (!member.kind) member = find_member(self, object, name, is_called);
  return member.kind ? member : py_fail(self, "the member `%s` is not known", name);
}

Value py_call_method(Evaluator *self, Value object, const char *name, Value argument) {
  return py_call(self, py_member(self, object, name, true),
                 &(Call){.span = self->here, .arguments = {&argument, 1, 1}});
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

Value py_sequence_item(Evaluator *self, Value sequence, ValueVector indices) {
  if (indices.count == 1 && py_is_sequence(indices.items[0])) indices = indices.items[0].items->values;
  if (indices.count == 1) return item_of(self, sequence, indices.items[0]);
  Value matrix = py_as_tensor(self, sequence);
  return indices.count == 2 && matrix.kind == VALUE_TENSOR
             ? matrix_item(self, matrix, indices.items[0], indices.items[1])
             : PY_ABSENT;
}

const char *py_constant_key(Evaluator *self, ValueVector indices) {
  const char *key = NULL;
  VEC_EACH (index, indices) {
    int64_t position = 0;
    if (index->kind == VALUE_STRING) return arena_printf(self->arena, "'%s'", index->text);
    if (!py_is_integer(*index, &position) || indices.count > MAX_AXES) return NULL;
    key = arena_printf(self->arena, "%s%s%" PRId64, key ? key : "", key ? ", " : "", position);
  }
  return key;
}

Value py_unknown_item(Evaluator *self, UnknownValue *whole, const char *key, ValueVector indices) {
  Value element = py_unknown_member(self, whole, arena_printf(self->arena, "[%s]", key));
  if (element.kind == VALUE_UNKNOWN && element.unknown->parent == whole) element.unknown->indices = indices;
  return element;
}

static Value dictionary_item(Evaluator *self, const Items *dictionary, Value key) {
  py_rely(self, dictionary->guess);
  self->steps_left -= dictionary->keys.count / 16;
  for (uint32_t i = dictionary->keys.count; i-- > 0;) {
    if (py_same(self, dictionary->keys.items[i], key)) return dictionary->values.items[i];
  }
  return py_unknown(self);
}

static Value find_item(Evaluator *self, Value object, ValueVector indices) {
  if (py_is_sequence(object)) return py_sequence_item(self, object, indices);
  if (object.kind == VALUE_DICTIONARY && indices.count == 1)
    return dictionary_item(self, object.items, indices.items[0]);
  if (object.kind == VALUE_UNKNOWN) {
    const char *key = py_constant_key(self, indices);
    return key ? py_unknown_item(self, object.unknown, key, indices) : py_unknown(self);
  }
  if (object.kind != VALUE_INSTANCE) return PY_ABSENT;
  return py_call_method(self, object, "__getitem__",
                        indices.count == 1 ? indices.items[0] : py_items(self, VALUE_LIST, indices));
}

Value py_subscript(Evaluator *self, Value object, ValueVector indices, const Phrase *written) {
  Value item = PY_ASK(self, subscript, object, indices, written);
  if (!item.kind) item = find_item(self, object, indices);
  return item.kind ? item : py_fail(self, "the subscript is not understood");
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
  return py_subscript(self, object, py_evaluate_indices(self, phrase), whole);
}
