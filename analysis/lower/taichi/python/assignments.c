// Assignments. In Python a name is bound to a value; in Taichi's code its first assignment declares a variable.
#include "analysis/lower/taichi/evaluator.h"

#include <inttypes.h>
#include <string.h>

typedef void (*Assigner)(Evaluator *self, const Phrase *target, Value value);

static bool is_pattern(const Phrase *target) {
  return is_one_of(target->kind, "pattern_list tuple_pattern list_pattern tuple list expression_list");
}

static Value part_of(Evaluator *self, Value whole, uint32_t position) {
  if (whole.kind == VALUE_UNKNOWN) return py_unknown_element(self, whole.mystery, position);
  if (whole.kind == VALUE_NUMBER && whole.looseness)
    return py_loose_part(self, whole, arena_printf(self->arena, "%u", position));
  return py_gap(self, "the number of values to unpack is not understood");
}

static void unpack(Evaluator *self, const Phrase *pattern, Value value, Assigner assign) {
  ValueVector values = {0};
  uint32_t count = phrase_count(pattern), position = 0;
  if (count == 1 && !phrase_child(pattern, ",") && !phrase_is(pattern, "list_pattern")) {
    assign(self, phrase_first(pattern), value);
    return;
  }
  bool is_known = py_enumerate(self, value, MAX_ITEMS, &values) && values.count == count;
  bool has_rest = phrase_child(pattern, "list_splat_pattern");
  PHRASE_EACH (target, pattern) {
    if (has_rest)
      assign(self, phrase_is(target, "list_splat_pattern") ? phrase_first(target) : target,
             py_gap(self, "a starred target is not understood"));
    else
      assign(self, target,
             is_known                                   ? values.items[position]
             : count == 1 && value.kind == VALUE_NUMBER ? value
                                                        : part_of(self, value, position));
    position++;
  }
}

static void christen(Evaluator *self, Value value, const Phrase *target) {
  Mystery *mystery = value.kind == VALUE_ARRAY     ? &value.array->identity
                     : value.kind == VALUE_UNKNOWN ? value.mystery
                                                   : NULL;
  if (mystery && !mystery->is_named) {
    mystery->name = span_text(self->arena, target->span);
    mystery->is_named = true;
  }
  for (uint32_t i = 0; value.kind == VALUE_LIST && i < value.items->values.count; i++) {
    Value item = value.items->values.items[i];
    if (item.kind != VALUE_ARRAY || item.array->identity.is_named) break;
    item.array->identity.name = arena_printf(self->arena, "%s[%u]", span_text(self->arena, target->span), i);
    item.array->identity.is_named = true;
  }
}

void py_bind_targets(Evaluator *self, const Phrase *target, Value value) {
  if (!target) return;
  if (is_pattern(target)) {
    unpack(self, target, value, py_bind_targets);
    return;
  }
  christen(self, value, target);
  py_bind(self, py_name(self, self->frame->names, target->text), value);
  if (!self->frame->is_taichi) return;
  Span outer = self->here;
  self->here = target->span;
  py_label(self, target->text, value);
  self->here = outer;
}

static Name *local_named(const Frame *frame, const char *text) {
  for (const Names *names = frame->names;; names = names->parent) {
    Name *name = py_find(names, text);
    if (name || names == frame->own_names) return name;
  }
}

const Slot *py_first_slot(Value value) {
  for (int depth = 0; depth < MAX_AXES && py_is_aggregate(value) && value.items->values.count; depth++)
    value = value.items->values.items[0];
  return value.kind == VALUE_SLOT ? value.slot : NULL;
}

// With `in_part`, a subscript or a member of the name counts too.
static bool is_target(const Phrase *target, const char *name, bool in_part) {
  while (in_part && (phrase_is(target, "subscript") || phrase_is(target, "attribute"))) target = phrase_first(target);
  if (!target || !is_pattern(target)) return phrase_says(target, name);
  PHRASE_EACH (part, target) {
    if (is_target(part, name, in_part)) return true;
  }
  return false;
}

// How often the statements assign to the name.
static uint32_t count_assignments(const Phrase *statement, const char *name, bool in_part) {
  if (strstr(statement->kind, "assignment")) return is_target(phrase_first(statement), name, in_part);
  uint32_t count = 0;
  PHRASE_EACH (part, statement) count += count_assignments(part, name, in_part);
  return count;
}

bool py_is_reassigned(Evaluator *self, const char *name) {
  const Phrase *definition = self->frame->closure ? self->frame->closure->definition : NULL;
  if (!definition) return true;
  self->steps_left -= (definition->span.end - definition->span.begin) / 256;
  // Only a parameter can be a field without `ti.static`.
  bool is_parameter = self->frame->is_starting;
  return count_assignments(definition, name, !is_parameter) > !is_parameter;
}

static void assign_local(Evaluator *self, const Phrase *target, Value value) {
  Name *known = local_named(self->frame, target->text);
  if (known && py_first_slot(known->value))
    py_store(self, py_first_slot(known->value)->memory->array ? known->value : py_at_here(self, known->value), value);
  else
    (known ? known : py_name(self, self->frame->names, target->text))->value = py_declare(self, target->text, value);
}

void py_note_change(Evaluator *self, Items *items) {
  if (self->undecided && !self->kernel && !items->guess)
    items->guess = py_guess(self, true, "line %u runs once", span_start(self->here).line);
}

void py_set_member(Evaluator *self, Value object, const char *name, Value value) {
  Names *members = object.kind == VALUE_INSTANCE || object.kind == VALUE_CLASS ? &object.instance->members
                   : object.kind == VALUE_MODULE                               ? object.module
                   : object.kind == VALUE_UNKNOWN                              ? &object.mystery->members
                                                                               : NULL;
  uint32_t positions[4];
  if (members)
    py_bind(self, py_name(self, members, name), value);
  else if (object.kind == VALUE_TENSOR)
    py_set_item(self, object, py_swizzle(name, positions) == 1 ? py_integer(self, positions[0]) : PY_ABSENT, value);
  for (uint32_t i = 0; object.kind == VALUE_STRUCT && i < object.items->values.count; i++) {
    if (strcmp(object.items->type->members.items[i].name, name) == 0) object.items->values.items[i] = py_unknown(self);
  }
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
      VEC_PUSH(self->arena, items->values, value);
    }
  } else if (!py_is_integer(key, &position) || position < 0 || position >= items->values.count || items->columns) {
    self->steps_left -= items->values.count;
    VEC_EACH (item, items->values) *item = py_unknown(self);
    return;
  }
  Value *item = &items->values.items[position];
  *item = self->undecided ? py_merge(self, NULL, value, *item) : value;
}

static void assign_in_python(Evaluator *self, const Phrase *target, Value value) {
  if (!value.guess) value.guess = self->setting;
  christen(self, value, target);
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
  if (is_pattern(target))
    unpack(self, target, value, py_assign);
  else if (!self->frame->is_taichi)
    assign_in_python(self, target, value);
  else if (phrase_is(target, "identifier"))
    assign_local(self, target, value);
  else
    py_store(self, py_as_target(self, py_evaluate(self, target)), value);
  self->here = outer;
}

Value py_evaluate_assignment(Evaluator *self, const Phrase *phrase) {
  const Phrase *left = phrase_field(phrase, "left"), *right = phrase_field(phrase, "right");
  const Phrase *annotation = self->frame->is_taichi ? phrase_field(phrase, "type") : NULL;
  if (!right) return PY_NONE;
  if (self->frame->is_taichi && py_is_static(right)) {
    py_bind_targets(self, left, py_evaluate(self, right));
    return PY_NONE;
  }
  Value value = py_value(self, right);
  Type *type = annotation ? py_as_type(self, py_evaluate(self, annotation)) : NULL;
  py_assign(self, left, type ? py_convert(self, type, value) : value);
  return value;
}

// The other operators are a plain load and store, although Taichi's manual calls them atomic.
static const struct {
  const char *spelling;
  Op op;
} atomic_updates[] = {{"+=", OP_ADD}, {"-=", OP_SUBTRACT}, {"&=", OP_AND}, {"|=", OP_OR}, {"^=", OP_XOR}};

Value py_evaluate_update(Evaluator *self, const Phrase *phrase) {
  const Phrase *left = phrase_field(phrase, "left"), *sign = phrase_field(phrase, "operator");
  if (!left || !sign) return py_gap(self, "the syntax is broken here");
  const char *spelling = arena_string(self->arena, sign->kind, strlen(sign->kind) - 1);
  Value target = py_evaluate(self, left);
  self->here = left->span;
  if (self->frame->is_taichi && !phrase_is(left, "identifier")) target = py_as_target(self, target);
  Value operand = py_value(self, phrase_field(phrase, "right"));
  if (!py_first_slot(target)) {
    py_assign(self, left, py_operator(self, spelling, target, operand));
    return PY_NONE;
  }
  for (size_t i = 0; i < COUNT_OF(atomic_updates); i++) {
    if (phrase_is(sign, atomic_updates[i].spelling)) return py_atomic(self, atomic_updates[i].op, target, operand);
  }
  py_store(self, target, py_operator(self, spelling, py_load(self, target), operand));
  return PY_NONE;
}
