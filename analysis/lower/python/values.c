// Making, comparing and taking apart values, and the limits on that work.
#include "analysis/lower/python/library.h"

#include <inttypes.h>

// The last steps are kept for straight-line code, so that a long computation does not hide the definitions after it.
enum { MAX_DEPTH = 400, RESERVED_STEPS = 50000, LONGEST_NAME = 60 };

bool py_enter(Evaluator *self) {
  const atomic_bool *cancelled = self->options->cancelled;
  if (cancelled && *cancelled) self->steps_left = 0;
  if (self->depth >= MAX_DEPTH || self->steps_left <= 0) {
    if (self->kernel && (self->steps_left > 0 || !self->kernel->failures))
      py_fail(self, self->steps_left > 0 ? "it is nested too deeply" : "it is too large once unrolled");
    return false;
  }
  self->steps_left--;
  self->depth++;
  return true;
}

bool py_has_steps(const Evaluator *self) { return self->steps_left > (self->kernel ? 0 : RESERVED_STEPS); }

Value py_fail(Evaluator *self, const char *format, ...) {
  if (!self->kernel) return py_unknown(self);
  Code *opaque = code_leaf(self->arena, CODE_OPAQUE, SCALAR_I32);
  opaque->span = self->here;
  opaque->text = FORMATTED(self->arena, format);
  self->kernel->failures++;
  self->kernel->has_effects = true;
  Value value = py_computed(self, opaque);
  value.untyped = UNTYPED_DATA;
  return value;
}

Value py_unknown(Evaluator *self) {
  Span span = self->here;
  Value value = py_unknown_named(self, span.end - span.begin <= LONGEST_NAME ? span_text(self->arena, span) : "value");
  value.unknown->is_named = false;
  return value;
}

Value py_unknown_named(Evaluator *self, const char *name) {
  UnknownValue unknown = {.name = name, .is_named = true};
  return (Value){.kind = VALUE_UNKNOWN, .unknown = arena_copy(self->arena, &unknown, 1, sizeof unknown)};
}

Value py_unknown_member(Evaluator *self, UnknownValue *unknown, const char *suffix) {
  Name *member = py_name(self, &unknown->members, suffix + (*suffix == '.'));
  if (member->value.kind) return member->value;
  const char *whole = strlen(unknown->name) > LONGEST_NAME ? "value" : unknown->name;
  member->value = py_unknown_named(self, arena_printf(self->arena, "%s%s", whole, suffix));
  member->value.unknown->parent = unknown;
  return member->value;
}

Value py_unknown_element(Evaluator *self, UnknownValue *unknown, int64_t index) {
  Value element = py_unknown_member(self, unknown, arena_printf(self->arena, "[%" PRId64 "]", index));
  if (element.kind == VALUE_UNKNOWN && element.unknown->parent == unknown && !element.unknown->indices.count)
    VEC_PUSH(self->arena, element.unknown->indices, py_integer(self, index));
  return element;
}

Value py_string(const char *text) { return (Value){.kind = VALUE_STRING, .text = text}; }

Value py_items(Evaluator *self, ValueKind kind, ValueVector values) {
  self->steps_left -= values.count / 4;
  values.capacity = values.count;
  Items items = {.values = values, .arm = self->arm};
  return (Value){.kind = kind, .items = arena_copy(self->arena, &items, 1, sizeof items)};
}

Value py_items_like(Evaluator *self, Value model, ValueVector values) {
  Value made = py_items(self, model.kind, values);
  made.items->columns = model.items->columns;
  made.items->type = model.items->type;
  return made;
}

void py_scalars(Evaluator *self, Value value, ValueVector *scalars) {
  if (!py_is_aggregate(value)) {
    VEC_PUSH(self->arena, *scalars, value);
  } else if (scalars->count <= MAX_ITEMS && py_enter(self)) {
    VEC_EACH (item, value.items->values) py_scalars(self, *item, scalars);
    py_leave(self);
  }
}

static bool enumerate_range(Evaluator *self, Value range, uint32_t limit, ValueVector *values) {
  ValueVector bounds = range.items->values;
  uint32_t axes = bounds.count / 2;
  int64_t begins[MAX_AXES], sizes[MAX_AXES], total = 1;
  for (size_t axis = 0; axis < axes; axis++) {
    int64_t end = 0;
    if (!py_is_integer(bounds.items[2 * axis], &begins[axis]) || !py_is_integer(bounds.items[2 * axis + 1], &end) ||
        __builtin_sub_overflow(end, begins[axis], &sizes[axis]) || sizes[axis] > limit)
      return false;
    if ((total *= sizes[axis] > 0 ? sizes[axis] : 0) > limit) return false;
  }
  self->steps_left -= total;
  for (int64_t number = 0; number < total; number++) {
    ValueVector point = {ARENA_ARRAY(self->arena, Value, axes), axes, axes};
    int64_t rest = number;
    for (uint32_t axis = axes; axis-- > 0; rest /= sizes[axis])
      point.items[axis] = py_integer(self, begins[axis] + rest % sizes[axis]);
    VEC_PUSH(self->arena, *values,
             axes == 1 && !range.is_grouped ? point.items[0]
                                            : py_items(self, range.is_grouped ? VALUE_TENSOR : VALUE_LIST, point));
  }
  return true;
}

bool py_enumerate(Evaluator *self, Value value, uint32_t limit, ValueVector *values) {
  if (value.kind == VALUE_RANGE) return enumerate_range(self, value, limit, values);
  if (!py_is_sequence(value) && value.kind != VALUE_DICTIONARY) return false;
  ValueVector all = value.kind == VALUE_DICTIONARY ? value.items->keys : value.items->values;
  uint32_t columns = value.items->columns;
  if (all.count > limit) return false;
  py_rely(self, value.items->guess);
  self->steps_left -= all.count / 4;
  for (uint32_t i = 0; i < all.count; i += columns ? columns : 1) {
    VEC_PUSH(self->arena, *values,
             columns ? py_tensor(self, (ValueVector){all.items + i, columns, columns}, 0) : all.items[i]);
  }
  return true;
}

static bool same_items(Evaluator *self, ValueVector a, ValueVector b) {
  if (a.count != b.count || !py_enter(self)) return false;
  uint32_t i = 0;
  while (i < a.count && py_same(self, a.items[i], b.items[i])) i++;
  py_leave(self);
  return i == a.count;
}

bool py_same(Evaluator *self, Value a, Value b) {
  if (a.kind != b.kind) return false;
  if (py_is_constant(a) && py_is_constant(b)) return a.code->value == b.code->value;
  if (a.kind == VALUE_STRING || a.kind == VALUE_LIBRARY) return strcmp(a.text, b.text) == 0;
  if (a.items == b.items) return true;
  return py_is_sequence(a) && same_items(self, a.items->values, b.items->values);
}

int py_truth(Value value) {
  switch (value.kind) {
  case VALUE_NONE: return 0;
  case VALUE_NUMBER: return py_is_constant(value) ? value.code->value != 0 : -1;
  case VALUE_STRING: return *value.text != '\0';
  case VALUE_LIST:
  case VALUE_DICTIONARY: return value.items->guess ? -1 : value.items->values.count > 0;
  default: return value.kind >= VALUE_TYPE && value.kind < VALUE_IMPORT ? 1 : -1;
  }
}

const Guess *py_guess(Evaluator *self, bool is_firm, const char *format, ...) {
  return arena_copy(self->arena, &(Guess){FORMATTED(self->arena, format), is_firm}, 1, sizeof(Guess));
}

void py_rely(Evaluator *self, const Guess *guess) {
  if (!guess) return;
  if (!self->kernel) {
    if (!self->guess || guess->is_firm > self->guess->is_firm) self->guess = guess;
    return;
  }
  Notes *notes = &self->kernel->notes;
  string_list_add(self->arena, guess->is_firm ? &notes->guesses : &notes->assumptions, guess->text);
  notes->is_conditional = true;
}

int64_t py_static_size(Evaluator *self, Value value, int64_t usual) {
  int64_t known = 0;
  if (value.kind == VALUE_UNKNOWN && value.unknown->resolved.kind) value = value.unknown->resolved;
  py_rely(self, value.guess);
  if (py_is_integer(value, &known)) return known;
  Value settled = py_integer(self, usual);
  const char *name = value.kind == VALUE_UNKNOWN ? value.unknown->name : "a size that must be static";
  settled.guess = py_guess(self, true, "%s is %" PRId64 " (the source does not say)", name, usual);
  if (value.kind == VALUE_UNKNOWN) value.unknown->resolved = settled;
  py_rely(self, settled.guess);
  return usual;
}
