// Functions and classes. A decorator that is not modelled is taken to change nothing.
#include "analysis/lower/python/library.h"

const char *py_definition_name(const Phrase *definition) {
  const Phrase *name = phrase_field(definition, "name");
  return name ? name->text : "lambda";
}

// A class's body runs in a frame without a closure, whose names its methods do not see.
static Closure *new_closure(Evaluator *self, const Phrase *definition) {
  Closure *closure = ARENA_NEW(self->arena, Closure);
  *closure = (Closure){.definition = definition, .names = self->frame->names, .owner = self->frame->class};
  if (closure->owner) closure->names = closure->names->parent;
  return closure;
}

Value py_closure(Evaluator *self, const Phrase *definition) {
  return (Value){.kind = VALUE_FUNCTION, .closure = new_closure(self, definition)};
}

// The library's name for it, or "".
static const char *decorator_name(Evaluator *self, const Phrase *decorator) {
  const Phrase *named = phrase_first(decorator);
  if (phrase_is(named, "call")) named = phrase_field(named, "function");
  if (phrase_says(phrase_field(named, "attribute"), "setter")) return "setter";
  Value value = py_evaluate(self, named);
  return value.kind == VALUE_LIBRARY ? value.text : "";
}

// Absent for a property's setter, which leaves the name to its getter.
static Value define_function(Evaluator *self, const Phrase *definition, StringList decorators) {
  Closure *closure = new_closure(self, definition);
  VEC_EACH (name, decorators) {
    if (strcmp(*name, "setter") == 0) return PY_ABSENT;
    for (Role role = ROLE_KERNEL; role < ROLE_COUNT; role++) {
      if (is_one_of(*name, self->library->decorators[role])) closure->role = role;
    }
    if (strcmp(*name, "staticmethod") == 0) closure->binds = BINDS_NOTHING;
    if (strcmp(*name, "classmethod") == 0) closure->binds = BINDS_CLASS;
    if (strcmp(*name, "property") == 0) closure->binds = BINDS_AND_RUNS;
  }
  return (Value){.kind = VALUE_FUNCTION, .closure = closure};
}

static Value define_class(Evaluator *self, const Phrase *definition, StringList decorators) {
  Instance *class = ARENA_NEW(self->arena, Instance);
  class->definition = definition;
  class->members.parent = self->frame->class ? self->frame->names->parent : self->frame->names;
  PHRASE_EACH (base, phrase_field(definition, "superclasses")) {
    if (!phrase_is(base, "keyword_argument")) VEC_PUSH(self->arena, class->bases, py_evaluate(self, base));
  }
  Frame *outer = self->frame;
  self->frame = &(Frame){.names = &class->members, .own_names = &class->members, .class = class, .depth = outer->depth};
  py_run(self, phrase_field(definition, "body"));
  self->frame = outer;
  Value value = {.kind = VALUE_CLASS, .instance = class};
  VEC_EACH (name, decorators) {
    if (py_library_function(self, *name))
      return py_call(self, (Value){.kind = VALUE_LIBRARY, .text = *name}, &(Call){.arguments = {&value, 1, 1}});
    class->is_record |= strcmp(*name, "dataclasses.dataclass") == 0;
  }
  return value;
}

void py_define(Evaluator *self, const Phrase *statement) {
  const Phrase *definition =
      phrase_is(statement, "decorated_definition") ? phrase_field(statement, "definition") : statement;
  if (!definition) return;
  StringList decorators = {0};
  PHRASE_EACH (decorator, statement) {
    if (phrase_is(decorator, "decorator")) VEC_PUSH(self->arena, decorators, decorator_name(self, decorator));
  }
  Value value =
      (phrase_is(definition, "class_definition") ? define_class : define_function)(self, definition, decorators);
  if (!value.kind) return;
  py_bind(self, py_name(self, self->frame->names, py_definition_name(definition)), value);
  if (value.kind != VALUE_FUNCTION || self->kernel) return;
  if (value.closure->role == ROLE_KERNEL && definition->span.file == self->root)
    VEC_PUSH(self->arena, self->kernels, value);
  else if (!value.closure->role)
    VEC_PUSH(self->arena, self->unvisited, (Unvisited){.callee = value});
}
