// Assignments. In Python a name is bound to a value; in a device function the library decides.
#include "analysis/lower/python/library.h"

typedef void (*Assigner)(Evaluator *self, const Phrase *target, Value value);

bool py_is_pattern(const Phrase *target) {
  return is_one_of(target->kind, "pattern_list tuple_pattern list_pattern tuple list expression_list");
}

static Value part_of(Evaluator *self, Value whole, uint32_t position) {
  if (whole.kind == VALUE_UNKNOWN) return py_unknown_element(self, whole.unknown, position);
  if (whole.kind == VALUE_NUMBER && whole.untyped)
    return py_untyped_part(self, whole, arena_printf(self->arena, "%u", position));
  return py_fail(self, "the number of values to unpack is not understood");
}

// `first, *rest, last = whole`: the targets after the star count from the end.
static void unpack_around_star(Evaluator *self, const Phrase *pattern, Value whole, Assigner assign) {
  ValueVector values = {0};
  int64_t count = phrase_count(pattern), position = 0;
  bool is_known = py_enumerate(self, whole, MAX_ITEMS, &values) && values.count + 1 >= count;
  PHRASE_EACH (target, pattern) {
    bool is_star = phrase_is(target, "list_splat_pattern");
    if (is_star && position < 0) return;
    uint32_t rest = is_known ? values.count + 1 - (uint32_t)count : 0;
    Value value = is_known && is_star
                      ? py_items(self, VALUE_LIST, (ValueVector){rest ? values.items + position : NULL, rest, rest})
                  : is_known ? values.items[position < 0 ? position + values.count : position]
                  : whole.kind == VALUE_UNKNOWN && !is_star ? py_unknown_element(self, whole.unknown, position)
                                                            : py_fail(self, "a starred target is not understood");
    assign(self, is_star ? phrase_first(target) : target, value);
    position += is_star ? 1 - count : 1;
  }
}

static void unpack(Evaluator *self, const Phrase *pattern, Value value, Assigner assign) {
  ValueVector values = {0};
  uint32_t count = phrase_count(pattern), position = 0;
  if (count == 1 && !phrase_child(pattern, ",") && !phrase_is(pattern, "list_pattern")) {
    assign(self, phrase_first(pattern), value);
    return;
  }
  if (phrase_child(pattern, "list_splat_pattern")) {
    unpack_around_star(self, pattern, value, assign);
    return;
  }
  bool is_known = py_enumerate(self, value, MAX_ITEMS, &values) && values.count == count;
  PHRASE_EACH (target, pattern) {
    assign(self, target,
           is_known                                   ? values.items[position]
           : count == 1 && value.kind == VALUE_NUMBER ? value
                                                      : part_of(self, value, position));
    position++;
  }
}

static void name_after_target(Evaluator *self, Value value, const Phrase *target) {
  UnknownValue *unknown = value.kind == VALUE_ARRAY || value.kind == VALUE_UNKNOWN ? value.unknown : NULL;
  if (unknown && !unknown->is_named) {
    unknown->name = span_text(self->arena, target->span);
    unknown->is_named = true;
  }
  for (uint32_t i = 0; value.kind == VALUE_LIST && i < value.items->values.count; i++) {
    Value item = value.items->values.items[i];
    if (item.kind != VALUE_ARRAY || item.unknown->is_named) break;
    item.unknown->name = arena_printf(self->arena, "%s[%u]", span_text(self->arena, target->span), i);
    item.unknown->is_named = true;
  }
}

void py_bind_targets(Evaluator *self, const Phrase *target, Value value) {
  if (!target) return;
  if (py_is_pattern(target)) {
    unpack(self, target, value, py_bind_targets);
    return;
  }
  name_after_target(self, value, target);
  py_bind(self, py_name(self, self->frame->names, target->text), value);
  if (self->frame->is_device) self->library->code.assign(self, target, value, true);
}

const Slot *py_first_slot(Value value) {
  for (int depth = 0; depth < MAX_AXES && py_is_aggregate(value) && value.items->values.count; depth++)
    value = value.items->values.items[0];
  return value.kind == VALUE_SLOT ? value.slot : NULL;
}

// Where this code does not run, items that it made itself are not there to differ.
static bool may_not_change(const Evaluator *self, const Items *items) {
  return self->undecided && items->arm != self->arm;
}

void py_note_change(Evaluator *self, Items *items) {
  if (may_not_change(self, items) && !self->kernel && !items->guess)
    items->guess = py_guess(self, true, "line %u runs once", span_start(self->here).line);
}

void py_set_member(Evaluator *self, Value object, const char *name, Value value) {
  Names *members = object.kind == VALUE_INSTANCE || object.kind == VALUE_CLASS ? &object.instance->members
                   : object.kind == VALUE_MODULE                               ? object.module
                   : object.kind == VALUE_UNKNOWN                              ? &object.unknown->members
                                                                               : NULL;
  if (members)
    py_bind(self, py_name(self, members, name), value);
  else if (self->library->set_member)
    self->library->set_member(self, object, name, value);
}

void py_set_item(Evaluator *self, Value object, Value key, Value value) {
  if (!py_is_sequence(object) && object.kind != VALUE_DICTIONARY) return;
  Items *items = object.items;
  int64_t position = 0;
  self->steps_left -= items->values.count / 16;
  if (object.kind == VALUE_DICTIONARY) {
    while (position < items->keys.count && !py_same(self, items->keys.items[position], key)) position++;
    if (position == MAX_ITEMS) return;
    if (position == items->keys.count) {
      VEC_PUSH(self->arena, items->keys, key);
      VEC_PUSH(self->arena, items->values, py_may_guess(self) || !may_not_change(self, items) ? value : PY_NONE);
    }
  } else if (!py_is_integer(key, &position) || position < 0 || position >= items->values.count || items->columns) {
    self->steps_left -= items->values.count;
    VEC_EACH (item, items->values) *item = py_unknown(self);
    return;
  }
  Value *item = &items->values.items[position];
  *item = may_not_change(self, items) ? py_merge(self, NULL, value, *item) : value;
}

static void assign_in_python(Evaluator *self, const Phrase *target, Value value) {
  if (!value.guess) value.guess = self->path_guess;
  if (!value.guess && self->frame->jumps) value.guess = self->frame->jumps->doubt;
  name_after_target(self, value, target);
  if (phrase_is(target, "identifier")) {
    py_bind(self, py_name(self, self->frame->own_names, target->text), value);
  } else if (phrase_is(target, "attribute") && phrase_field(target, "attribute")) {
    py_set_member(self, py_evaluate(self, phrase_first(target)), phrase_field(target, "attribute")->text, value);
  } else if (phrase_is(target, "subscript")) {
    Value object = py_evaluate(self, phrase_first(target));
    ValueVector indices = py_evaluate_indices(self, target);
    py_set_item(self, object, indices.count == 1 ? indices.items[0] : PY_ABSENT, value);
  }
}

void py_assign(Evaluator *self, const Phrase *target, Value value) {
  if (!target) return;
  Span outer = self->here;
  self->here = target->span;
  if (py_is_pattern(target))
    unpack(self, target, value, py_assign);
  else if (!self->frame->is_device)
    assign_in_python(self, target, value);
  else
    self->library->code.assign(self, target, value, false);
  self->here = outer;
}

Value py_evaluate_assignment(Evaluator *self, const Phrase *phrase) {
  const Phrase *left = phrase_field(phrase, "left"), *right = phrase_field(phrase, "right");
  const Phrase *annotation = self->frame->is_device ? phrase_field(phrase, "type") : NULL;
  if (!right) return PY_NONE;
  if (self->frame->is_device && self->library->code.is_static(right)) {
    py_bind_targets(self, left, py_evaluate(self, right));
    return PY_NONE;
  }
  Value value = py_value(self, right);
  py_assign(self, left, annotation ? self->library->code.convert(self, py_evaluate(self, annotation), value) : value);
  return value;
}

Value py_evaluate_update(Evaluator *self, const Phrase *phrase) {
  const Phrase *left = phrase_field(phrase, "left"), *sign = phrase_field(phrase, "operator");
  if (!left || !sign) return py_fail(self, "the syntax is broken here");
  const char *spelling = arena_string(self->arena, sign->kind, strlen(sign->kind) - 1);
  if (self->kernel) return self->library->code.update(self, left, spelling, phrase_field(phrase, "right"));
  Value target = py_evaluate(self, left);
  self->here = left->span;
  py_assign(self, left, py_operator(self, spelling, target, py_value(self, phrase_field(phrase, "right"))));
  return PY_NONE;
}
