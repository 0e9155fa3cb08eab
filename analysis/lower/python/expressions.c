// Literals, displays and comprehensions, and the dispatch to every other expression.
#include "analysis/lower/python/library.h"

#include <stdlib.h>

enum { MAX_COMPREHENSION_TRIPS = 256 };

static Value name(Evaluator *self, const Phrase *phrase) { return py_look_up(self, phrase->text); }

static Value number(Evaluator *self, const Phrase *phrase) {
  const char *digits = plain_spelling(self->arena, phrase->text);
  if (strchr(digits, 'j')) return py_fail(self, "a complex number is not understood");
  if (phrase_is(phrase, "float")) return py_float(self, strtod(digits, NULL));
  return py_integer(self, integer_of(digits, NULL));
}

static Value keyword(Evaluator *self, const Phrase *phrase) {
  return phrase_is(phrase, "none") || phrase_is(phrase, "ellipsis") ? PY_NONE
                                                                    : py_boolean(self, phrase_is(phrase, "true"));
}

static Value string(Evaluator *self, const Phrase *phrase) {
  const Phrase *content = phrase_child(phrase, "string_content");
  bool is_plain = phrase_is(phrase, "string");
  PHRASE_EACH (part, phrase) {
    if (phrase_is(part, "string")) py_evaluate(self, part);
    if (!phrase_is(part, "interpolation")) continue;
    py_value(self, phrase_field(part, "expression"));
    is_plain = false;
  }
  return is_plain ? py_string(content ? content->text : "") : py_unknown(self);
}

static Value inner(Evaluator *self, const Phrase *phrase) { return py_evaluate(self, phrase_first(phrase)); }

void py_unpack(Evaluator *self, Value packed, ValueVector *values, bool *is_open) {
  if (values->count > MAX_ITEMS || !py_enumerate(self, packed, MAX_ITEMS, values)) *is_open = true;
}

// Outside brackets, the grammar reads `*x.shape` as a member of `*x`.
bool py_is_starred(const Phrase *item) {
  while (phrase_is(item, "attribute") || phrase_is(item, "call") || phrase_is(item, "subscript")) item = item->child;
  return phrase_is(item, "list_splat");
}

// A list in a kernel holds values, which later stores do not change.
static Value list(Evaluator *self, const Phrase *phrase) {
  ValueVector values = {0};
  bool is_open = false;
  PHRASE_EACH (item, phrase) {
    if (py_is_starred(item))
      py_unpack(self, py_value(self, item), &values, &is_open);
    else if (values.count < MAX_ITEMS)
      VEC_PUSH(self->arena, values, py_value(self, item));
    else
      is_open = true;
  }
  return is_open ? py_fail(self, "the length of the list is not known") : py_items(self, VALUE_LIST, values);
}

static Value dictionary(Evaluator *self, const Phrase *phrase) {
  Value made = py_items(self, VALUE_DICTIONARY, (ValueVector){0});
  PHRASE_EACH (pair, phrase) {
    Value key = phrase_is(pair, "pair") ? py_value(self, phrase_field(pair, "key")) : PY_ABSENT;
    if (key.kind <= VALUE_UNKNOWN || made.items->keys.count == MAX_ITEMS)
      return py_fail(self, "the keys of the dictionary are not known");
    VEC_PUSH(self->arena, made.items->keys, key);
    VEC_PUSH(self->arena, made.items->values, py_value(self, phrase_field(pair, "value")));
  }
  return made;
}

// False if the clauses from this one on are not static.
static bool run_clauses(Evaluator *self, const Phrase *clause, const Phrase *body, Items *made) {
  if (!clause) {
    bool is_pair = phrase_is(body, "pair");
    if (is_pair) VEC_PUSH(self->arena, made->keys, py_value(self, phrase_field(body, "key")));
    VEC_PUSH(self->arena, made->values, py_value(self, is_pair ? phrase_field(body, "value") : body));
    return made->values.count <= MAX_ITEMS;
  }
  if (!py_has_steps(self) || !py_enter(self)) return false;
  ValueVector values = {0};
  bool is_static = true;
  if (phrase_is(clause, "if_clause")) {
    int truth = py_truth(py_value(self, phrase_first(clause)));
    is_static = truth == 0 || (truth == 1 && run_clauses(self, phrase_next(clause), body, made));
  } else {
    Value over = py_value(self, phrase_field(clause, "right"));
    // In a kernel it nearly always makes a vector of the problem's dimensions.
    Value *end =
        self->kernel && over.kind == VALUE_RANGE && over.items->values.count == 2 ? &over.items->values.items[1] : NULL;
    if (end && end->kind == VALUE_UNKNOWN) *end = py_integer(self, py_static_size(self, *end, USUAL_DIMENSIONS));
    is_static = py_enumerate(self, over, MAX_COMPREHENSION_TRIPS, &values);
  }
  for (uint32_t i = 0; is_static && i < values.count; i++) {
    py_bind_targets(self, phrase_field(clause, "left"), values.items[i]);
    is_static = run_clauses(self, phrase_next(clause), body, made);
  }
  py_leave(self);
  return is_static;
}

static Value comprehension(Evaluator *self, const Phrase *phrase) {
  const Phrase *body = phrase_field(phrase, "body");
  Value made = py_items(self, phrase_is(body, "pair") ? VALUE_DICTIONARY : VALUE_LIST, (ValueVector){0});
  Names *outer = self->frame->names;
  self->frame->names = py_names(self, outer);
  bool is_static = run_clauses(self, phrase_next(body), body, made.items);
  self->frame->names = outer;
  return is_static ? made : py_fail(self, "the range of the comprehension is not known");
}

static Value slice(Evaluator *self, const Phrase *phrase) {
  Value made = PY_ITEMS(self, VALUE_SLICE, PY_ABSENT, PY_ABSENT, PY_ABSENT);
  uint32_t position = 0;
  for (const Phrase *part = phrase->child; part && position < 3; part = part->next) {
    if (part->named)
      made.items->values.items[position] = py_value(self, part);
    else
      position++;
  }
  return made;
}

static Value binary(Evaluator *self, const Phrase *phrase) {
  Value left = py_value(self, phrase_field(phrase, "left"));
  Value right = py_value(self, phrase_field(phrase, "right"));
  const Phrase *spelling = phrase_field(phrase, "operator");
  return py_operator(self, spelling ? spelling->kind : "", left, right);
}

static Value named(Evaluator *self, const Phrase *phrase) {
  Value value = py_value(self, phrase_field(phrase, "value"));
  py_assign(self, phrase_field(phrase, "name"), value);
  return value;
}

static const struct {
  const char *kind;
  Value (*evaluate)(Evaluator *self, const Phrase *phrase);
} expressions[] = {
    {"identifier", name},
    {"attribute", py_evaluate_attribute},
    {"subscript", py_evaluate_subscript},
    {"binary_operator", binary},
    {"integer", number},
    {"float", number},
    {"call", py_evaluate_call},
    {"assignment", py_evaluate_assignment},
    {"augmented_assignment", py_evaluate_update},
    {"parenthesized_expression", inner},
    {"type", inner},
    {"list_splat", inner},
    {"comparison_operator", py_evaluate_comparison},
    {"unary_operator", py_evaluate_unary},
    {"not_operator", py_evaluate_unary},
    {"boolean_operator", py_evaluate_logic},
    {"conditional_expression", py_evaluate_conditional},
    {"list", list},
    {"tuple", list},
    {"set", list},
    {"expression_list", list},
    {"true", keyword},
    {"false", keyword},
    {"none", keyword},
    {"ellipsis", keyword},
    {"string", string},
    {"concatenated_string", string},
    {"dictionary", dictionary},
    {"list_comprehension", comprehension},
    {"generator_expression", comprehension},
    {"dictionary_comprehension", comprehension},
    {"slice", slice},
    {"lambda", py_closure},
    {"named_expression", named},
};

static Value dispatch(Evaluator *self, const Phrase *phrase) {
  const __typeof__(*expressions) *row = phrase->broken ? NULL : ROW_NAMED(expressions, phrase->kind);
  Value own = row ? PY_ASK(self, evaluate, phrase) : PY_ABSENT;
  if (own.kind) return own;
  if (row) return row->evaluate(self, phrase);
  if (phrase->broken) self->here = phrase_error(phrase);
  return py_fail(self, phrase->broken ? "the syntax is broken here" : "this kind of expression is not understood");
}

// A value carries the guess that any of its operands rested on. An object does not: its members carry their own.
Value py_evaluate(Evaluator *self, const Phrase *phrase) {
  if (!phrase || !py_enter(self)) return py_unknown_named(self, "value");
  Span outer = self->here;
  const Guess *outer_guess = self->guess;
  self->here = phrase->span;
  self->guess = NULL;
  Value value = dispatch(self, phrase);
  if (value.kind == VALUE_UNKNOWN && value.unknown->resolved.kind) value = value.unknown->resolved;
  if (self->kernel) value = self->library->code.evaluated(self, phrase, value);
  py_rely(self, value.guess);
  if (value.kind >= VALUE_NONE && value.kind < VALUE_FUNCTION && !self->kernel) value.guess = self->guess;
  self->guess = outer_guess;
  py_rely(self, value.guess);
  self->here = outer;
  py_leave(self);
  return value;
}

Value py_load(Evaluator *self, Value value) {
  if (!py_first_slot(value)) return value;
  return self->kernel ? self->library->code.load(self, value) : py_unknown(self);
}

Value py_value(Evaluator *self, const Phrase *phrase) { return py_load(self, py_evaluate(self, phrase)); }

Value py_evaluate_object(Evaluator *self, const Phrase *phrase) {
  Value object = py_evaluate(self, phrase);
  if (object.kind != VALUE_NONE || !self->kernel) return object;
  Name *name = py_name(self, &self->unset, span_text(self->arena, phrase->span));
  if (!name->value.kind) name->value = py_unknown_named(self, name->name);
  return name->value;
}

Value py_evaluate_outside(Evaluator *self, Names *names, const Phrase *phrase) {
  Frame *frame = self->frame;
  KernelBuilder *kernel = self->kernel;
  self->frame = &(Frame){.names = names, .own_names = names, .depth = frame->depth + 1};
  self->kernel = NULL;
  Value value = py_evaluate(self, phrase);
  self->frame = frame;
  self->kernel = kernel;
  return value;
}

void py_resume(Evaluator *self, const Evaluator *outer) {
  self->frame = outer->frame;
  self->kernel = outer->kernel;
  self->here = outer->here;
  self->depth = outer->depth;
  self->guess = outer->guess;
  self->path_guess = outer->path_guess;
  self->undecided = outer->undecided;
  self->arm = outer->arm;
  self->repeating = outer->repeating;
  self->is_exploring = outer->is_exploring;
}

void py_call_outside(Evaluator *self, Value callee) {
  Evaluator outer = *self;
  self->kernel = NULL;
  self->undecided = 0;
  py_call(self, callee, &(Call){.is_open = true});
  py_resume(self, &outer);
}
