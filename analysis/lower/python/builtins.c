// Python's own functions, and the little of its standard library that decides sizes.
#include "analysis/lower/python/library.h"

static Value length(Evaluator *self, Call *call) {
  Value value = py_argument(call, 0, NULL);
  if (value.kind == VALUE_UNKNOWN) return py_unknown_member(self, value.unknown, ".length");
  if (!py_is_sequence(value) && value.kind != VALUE_DICTIONARY) return py_unknown(self);
  py_rely(self, value.items->guess);
  return py_integer(self, py_rows(value));
}

static Value range(Evaluator *self, Call *call) {
  int64_t begin = 0, end = 0, step = 0;
  ValueVector given = call->arguments, values = {0};
  if (given.count == 1) return PY_ITEMS(self, VALUE_RANGE, py_integer(self, 0), given.items[0]);
  if (given.count == 2) return py_items(self, VALUE_RANGE, given);
  if (given.count != 3 || !py_is_integer(given.items[0], &begin) || !py_is_integer(given.items[1], &end) ||
      !py_is_integer(given.items[2], &step) || !step)
    return PY_ABSENT;
  for (int64_t at = begin; step > 0 ? at < end : at > end;) {
    VEC_PUSH(self->arena, values, py_integer(self, at));
    if (values.count > MAX_SCALARS || __builtin_add_overflow(at, step, &at)) return PY_ABSENT;
  }
  return py_items(self, VALUE_LIST, values);
}

Value py_builtin_list(Evaluator *self, Call *call) {
  Value given = py_argument(call, 0, NULL);
  ValueVector values = {0};
  if (given.kind == VALUE_UNKNOWN && !py_is_called(call, "reversed")) return given;
  if (given.kind && !py_enumerate(self, given, MAX_ITEMS, &values)) return PY_ABSENT;
  for (uint32_t i = 0; py_is_called(call, "reversed") && i < values.count / 2; i++) {
    Value first = values.items[i];
    values.items[i] = values.items[values.count - 1 - i];
    values.items[values.count - 1 - i] = first;
  }
  return py_items(self, VALUE_LIST, values);
}

static Value zip(Evaluator *self, Call *call) {
  bool counts = py_is_called(call, "enumerate");
  uint32_t count = counts ? 1 : call->arguments.count, shortest = count ? MAX_ITEMS : 0;
  ValueVector *columns = ARENA_ARRAY(self->arena, ValueVector, count), rows = {0};
  for (uint32_t i = 0; i < count; i++) {
    if (!py_has_steps(self) || !py_enumerate(self, py_argument(call, i, NULL), MAX_SCALARS, &columns[i]))
      return PY_ABSENT;
    if (columns[i].count < shortest) shortest = columns[i].count;
  }
  Value start = py_argument(call, 1, "start");
  for (uint32_t at = 0; at < shortest; at++) {
    ValueVector row = {0};
    if (counts)
      VEC_PUSH(self->arena, row, py_math(self, OP_ADD, py_integer(self, at), start.kind ? start : py_integer(self, 0)));
    for (uint32_t i = 0; i < count; i++) VEC_PUSH(self->arena, row, columns[i].items[at]);
    VEC_PUSH(self->arena, rows, py_items(self, VALUE_LIST, row));
  }
  return py_items(self, VALUE_LIST, rows);
}

static Value dictionary(Evaluator *self, Call *call) {
  Value made = py_items(self, VALUE_DICTIONARY, (ValueVector){0});
  VEC_EACH (keyword, call->keywords) py_set_item(self, made, py_string(keyword->name), keyword->value);
  return call->arguments.count || call->is_open ? PY_ABSENT : made;
}

static Value grow(Evaluator *self, Call *call) {
  Value list = call->arguments.items[0], added = py_load(self, py_argument(call, 1, NULL));
  bool is_lost = list.kind != VALUE_LIST || !added.kind || list.items->values.count >= MAX_ITEMS;
  if (!is_lost && py_is_called(call, "append"))
    VEC_PUSH(self->arena, list.items->values, added);
  else if (!is_lost && py_is_called(call, "extend"))
    py_unpack(self, added, &list.items->values, &is_lost);
  else
    is_lost = true;
  if (is_lost) list.items->guess = py_guess(self, true, "line %u changes nothing", span_start(self->here).line);
  py_note_change(self, list.items);
  return py_unknown(self);
}

static Value dictionary_view(Evaluator *self, Call *call) {
  const Items *items = call->arguments.items[0].items;
  if (items->keys.count != items->values.count) return PY_ABSENT;
  py_rely(self, items->guess);
  Value key = py_argument(call, 1, NULL), fallback = py_argument(call, 2, NULL);
  ValueVector view = {0};
  for (uint32_t i = 0; i < items->keys.count; i++) {
    Value pair[] = {items->keys.items[i], items->values.items[i]};
    if (key.kind && py_same(self, key, pair[0])) return pair[1];
    VEC_PUSH(self->arena, view,
             py_is_called(call, "items") ? PY_ITEMS(self, VALUE_LIST, pair[0], pair[1])
                                         : pair[py_is_called(call, "values")]);
  }
  if (!key.kind) return py_items(self, VALUE_LIST, view);
  return key.kind != VALUE_STRING ? PY_ABSENT : fallback.kind ? fallback : PY_NONE;
}

static Value reflect(Evaluator *self, Call *call) {
  Value object = py_argument(call, 0, NULL), name = py_argument(call, 1, NULL), third = py_argument(call, 2, NULL);
  if (name.kind != VALUE_STRING) return py_unknown(self);
  if (py_is_called(call, "setattr")) {
    py_set_member(self, object, name.text, third);
    return PY_NONE;
  }
  Value member =
      object.kind == VALUE_INSTANCE ? py_instance_member(self, object, object.instance, name.text) : PY_ABSENT;
  if (py_is_called(call, "hasattr")) return member.kind > VALUE_UNKNOWN ? py_boolean(self, true) : py_unknown(self);
  return member.kind ? member : py_member(self, object, name.text, false);
}

// Whether a value is of a class, where that is plain from its kind; otherwise -1.
static int is_of_class(const Evaluator *self, Value value, Value class) {
  const char *name = class.kind == VALUE_LIBRARY ? class.text : "";
  if (value.kind == VALUE_UNKNOWN || value.untyped || value.kind == VALUE_SLOT) return -1;
  if (is_one_of(name, "int float"))
    return value.kind == VALUE_NUMBER && scalar_is_float(value.code->type) == (*name == 'f');
  if (is_one_of(name, self->library->tensor_classes)) return value.kind == VALUE_TENSOR;
  if (is_one_of(name, "list tuple")) return value.kind == VALUE_LIST ? 2 : 0;
  if (class.kind == VALUE_CLASS && value.kind == VALUE_INSTANCE)
    return value.instance->bases.items[0].instance == class.instance ? 1 : -1;
  return -1;
}

// Lists and tuples are not told apart, so only a test for both is sure.
static Value is_instance(Evaluator *self, Call *call) {
  ValueVector classes = {0};
  uint32_t sequences = 0;
  bool is_open = false;
  py_scalars(self, py_argument(call, 1, NULL), &classes);
  VEC_EACH (class, classes) {
    int answer = is_of_class(self, py_argument(call, 0, NULL), *class);
    sequences += answer == 2;
    is_open |= answer != 0;
    if (answer == 1 || sequences == 2) return py_boolean(self, true);
  }
  return is_open ? py_unknown(self) : py_boolean(self, false);
}

static Value super(Evaluator *self, Call *call) {
  (void)call;
  const Closure *method = self->frame->closure;
  const Names *names = self->frame->own_names;
  if (!method || !method->owner || !names->names.count) return PY_ABSENT;
  Value proxy = {.kind = VALUE_INSTANCE, .instance = ARENA_NEW(self->arena, Instance)};
  VEC_EACH (base, method->owner->bases) VEC_PUSH(self->arena, proxy.instance->bases, *base);
  VEC_PUSH(self->arena, proxy.instance->bases, PY_NONE);
  py_name(self, &proxy.instance->members, "__self__")->value = names->names.items[0]->value;
  return proxy;
}

// A parser is an unknown whose members are its options' defaults, and it parses to itself.
static Value add_option(Evaluator *self, Call *call) {
  Value name = py_keyword(call, "dest"), fallback = py_keyword(call, "default");
  for (uint32_t i = 1; i < call->arguments.count && !name.kind; i++) {
    Value flag = call->arguments.items[i];
    if (flag.kind == VALUE_STRING && (i + 1 == call->arguments.count || strncmp(flag.text, "--", 2) == 0)) name = flag;
  }
  Value action = py_keyword(call, "action");
  if (!fallback.kind && action.kind == VALUE_STRING && is_one_of(action.text, "store_true store_false"))
    fallback = py_boolean(self, strcmp(action.text, "store_false") == 0);
  if (name.kind != VALUE_STRING || !py_is_given(fallback)) return PY_NONE;
  char *member = arena_strdup(self->arena, name.text + strspn(name.text, "-"));
  for (char *at = member; (at = strchr(at, '-'));) *at = '_';
  fallback.guess = py_guess(self, false, "the option %s keeps its default", name.text);
  py_set_member(self, call->arguments.items[0], member, fallback);
  return PY_NONE;
}

static Value parse_options(Evaluator *self, Call *call) {
  Value options = call->arguments.items[0];
  return py_is_called(call, "parse_args") ? options : PY_ITEMS(self, VALUE_LIST, options, py_unknown(self));
}

static Value formatted(Evaluator *self, Call *call) {
  (void)call;
  return py_unknown(self);
}

Value py_builtin_nothing(Evaluator *self, Call *call) {
  (void)self;
  (void)call;
  return PY_NONE;
}

const LibraryEntry py_builtins[] = {
    {"print", py_builtin_nothing, false},
    {"string.format", formatted, false},
    {"len", length, true},
    {"range", range, false},
    {"list tuple reversed list.copy", py_builtin_list, false},
    {"zip enumerate", zip, false},
    {"dict", dictionary, false},
    {"list.append list.extend list.insert list.pop list.remove list.clear list.reverse list.sort list.update", grow,
     true},
    {"list.items list.keys list.values list.get", dictionary_view, false},
    {"getattr hasattr setattr", reflect, true},
    {"isinstance", is_instance, false},
    {"super", super, false},
    {"unknown.add_argument", add_option, false},
    {"unknown.parse_args unknown.parse_known_args", parse_options, false},
    {0},
};
