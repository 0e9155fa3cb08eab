// Calls of the user's functions and classes. A function is evaluated anew at each call.
#include "analysis/lower/python/library.h"

enum { MAX_CALL_DEPTH = 32, MAX_RECURSION = 8 };

Value py_argument(const Call *call, uint32_t position, const char *keyword) {
  VEC_EACH (passed, call->keywords) {
    if (keyword && strcmp(passed->name, keyword) == 0) return passed->value;
  }
  return position < call->arguments.count ? call->arguments.items[position] : PY_ABSENT;
}

Call py_call_with(Evaluator *self, const Call *call, Value first) {
  Call longer = *call;
  longer.arguments = (ValueVector){0};
  VEC_PUSH(self->arena, longer.arguments, first);
  VEC_EACH (argument, call->arguments) VEC_PUSH(self->arena, longer.arguments, *argument);
  return longer;
}

static Value remaining_arguments(Evaluator *self, const Call *call, uint32_t position) {
  ValueVector rest = {0};
  for (uint32_t i = position; i < call->arguments.count; i++) VEC_PUSH(self->arena, rest, call->arguments.items[i]);
  return call->is_open ? py_unknown(self) : py_items(self, VALUE_LIST, rest);
}

static Value remaining_keywords(Evaluator *self, const Call *call, PassedVector taken) {
  Value rest = py_items(self, VALUE_DICTIONARY, (ValueVector){0});
  VEC_EACH (keyword, call->keywords) {
    bool is_taken = false;
    VEC_EACH (passed, taken) is_taken |= strcmp(passed->name, keyword->name) == 0;
    if (!is_taken) py_set_item(self, rest, py_string(keyword->name), keyword->value);
  }
  return call->is_open ? py_unknown(self) : rest;
}

// A caller that is not seen may well pass something other than the default.
static Value missing_argument(Evaluator *self, const Closure *closure, const Phrase *parameter, const char *name,
                              bool is_open) {
  const Phrase *fallback = phrase_field(parameter, "value");
  Value value = fallback ? py_evaluate_outside(self, closure->names, fallback) : PY_ABSENT;
  if (!value.kind || (is_open && (value.kind == VALUE_NONE || !py_may_guess(self))))
    return py_unknown_named(self, name);
  if (is_open && !value.guess)
    value.guess = py_guess(self, false, "%s keeps its default, %s", name, span_text(self->arena, fallback->span));
  return value;
}

PassedVector py_match_arguments(Evaluator *self, const Closure *closure, const Call *given) {
  Call call = closure->self.kind ? py_call_with(self, given, closure->self) : *given;
  PassedVector matched = {0};
  uint32_t position = 0;
  PHRASE_EACH (parameter, phrase_field(closure->definition, "parameters")) {
    const Phrase *name = parameter, *annotation = phrase_field(parameter, "type");
    while (phrase_first(name) && !strstr(name->kind, "splat")) name = phrase_first(name);
    if (strstr(name->kind, "separator")) continue;
    Passed passed = {.name = phrase_first(name) ? phrase_first(name)->text : name->text};
    if (phrase_is(name, "list_splat_pattern")) {
      passed.value = remaining_arguments(self, &call, position);
      position = call.arguments.count;
    } else if (phrase_is(name, "dictionary_splat_pattern")) {
      passed.value = remaining_keywords(self, &call, matched);
    } else if (!(passed.value = py_argument(&call, position++, passed.name)).kind) {
      passed.value = missing_argument(self, closure, parameter, passed.name, call.is_open);
    }
    if (annotation && closure->role) passed.annotation = py_evaluate_outside(self, closure->names, annotation);
    VEC_PUSH(self->arena, matched, passed);
  }
  return matched;
}

Frame py_frame(Evaluator *self, const Closure *closure, Span call) {
  Names *names = py_names(self, closure->names);
  Frame frame = {.caller = self->frame,
                 .closure = closure,
                 .names = names,
                 .own_names = names,
                 .depth = self->frame->depth + 1,
                 .call = call,
                 .route =
                     hash_mix(hash_mix(self->frame->route, call.begin),
                              hash_string(closure->definition->span.begin, py_definition_name(closure->definition)))};
  if (self->kernel) {
    frame.is_device = closure->role != ROLE_PLAIN;
    frame.nesting = self->kernel->nesting;
  }
  return frame;
}

Flow py_return(Evaluator *self, Value value) {
  Frame *frame = self->frame;
  bool is_static = !self->kernel || self->kernel->nesting == frame->nesting;
  if (!value.guess) value.guess = self->path_guess;
  if (is_static && !frame->result_variable.kind) {
    frame->result = value;
    return FLOW_RETURN;
  }
  Type *type = self->library->code.type_of(self, value, value);
  if (!type && py_is_given(value)) frame->early_result = py_merge(self, NULL, frame->early_result, value);
  if (type && !frame->result_variable.kind) {
    Mark mark = py_open_arm(self);
    frame->result_variable = self->library->code.declare(self, NULL, type);
    frame->result_declaration = py_close_arm(self, mark);
  }
  if (type) self->library->code.store(self, frame->result_variable, value);
  if (!is_static && frame->closure == self->kernel->function)
    py_fail(self, "the kernel returns under a run-time condition");
  else if (!is_static)
    py_emit(self, code_leaf(self->arena, CODE_RETURN, SCALAR_VOID));
  return is_static ? FLOW_RETURN : FLOW_NEXT;
}

static Value run_function(Evaluator *self, Frame *frame) {
  const Phrase *definition = frame->closure->definition, *body = phrase_field(definition, "body");
  map_put(self->arena, &self->visited, map_key(definition), definition);
  self->frame = frame;
  if (phrase_is(definition, "lambda"))
    frame->result = py_value(self, body);
  else
    py_run(self, body);
  self->frame = frame->caller;
  if (self->kernel && frame->closure != self->kernel->function) py_close_call(self, frame);
  if (frame->result_variable.kind) return py_load(self, frame->result_variable);
  Value result = py_merge_results(self, frame);
  return result.kind ? result : PY_NONE;
}

// The callee may change the variables that it gets.
static Value give_up(Evaluator *self, const Call *call, const char *reason) {
  if (!self->kernel) return py_unknown(self);
  Value result = py_fail(self, "%s", reason);
  VEC_EACH (argument, call->arguments) {
    ValueVector scalars = {0};
    py_scalars(self, *argument, &scalars);
    VEC_EACH (scalar, scalars) {
      if (scalar->kind == VALUE_SLOT) self->library->code.clobber(self, *scalar, result);
    }
  }
  return result;
}

static Value call_function(Evaluator *self, const Closure *closure, const Call *call) {
  const char *name = py_definition_name(closure->definition);
  uint32_t recursion = 0, depth = self->frame->depth;
  for (const Frame *frame = self->frame; frame; frame = frame->caller)
    recursion += frame->closure && frame->closure->definition == closure->definition;
  if (recursion >= (closure->role == ROLE_DEVICE ? MAX_RECURSION : 2) || depth >= MAX_CALL_DEPTH)
    return give_up(self, call, arena_printf(self->arena, "`%s` is recursive, or called too deeply", name));
  if (!py_has_steps(self) || (call->is_open && self->kernel) || (closure->role && !self->kernel))
    return give_up(self, call, arena_printf(self->arena, "the call of `%s` is not followed", name));
  PassedVector arguments = py_match_arguments(self, closure, call);
  if (!self->kernel && self->library->enter) self->library->enter(self, closure, arguments);
  Frame frame = py_frame(self, closure, call->span);
  self->frame = &frame;
  frame.is_starting = true;
  VEC_EACH (passed, arguments) {
    bool is_self = passed == arguments.items && closure->self.kind;
    py_name(self, frame.names, passed->name)->value =
        frame.is_device && !is_self ? self->library->code.receive(self, passed) : passed->value;
  }
  frame.is_starting = false;
  if (!self->kernel) return run_function(self, &frame);
  frame.start = py_mark(self);
  frame.nesting = self->kernel->nesting += closure->role == ROLE_SERIAL_DEVICE;
  Value result = run_function(self, &frame);
  self->kernel->nesting -= closure->role == ROLE_SERIAL_DEVICE;
  const Phrase *annotation = closure->role ? phrase_field(closure->definition, "return_type") : NULL;
  return annotation ? self->library->code.convert(self, py_evaluate_outside(self, closure->names, annotation), result)
                    : result;
}

static void fill_record(Evaluator *self, Value object, const Instance *class, const Call *call) {
  uint32_t position = 0;
  PHRASE_EACH (statement, phrase_field(class->definition, "body")) {
    const Phrase *declaration = phrase_first(statement);
    if (!phrase_is(declaration, "assignment") || !phrase_field(declaration, "type")) continue;
    const char *name = phrase_first(declaration)->text;
    Value value = py_argument(call, position++, name);
    if (value.kind || call->is_open)
      py_set_member(self, object, name, value.kind ? value : py_unknown_named(self, name));
  }
}

// An object of a subclass also shows how the kernels of its first bases are used.
static void record_object(Evaluator *self, Value class, const Instance *object) {
  for (int depth = 0; class.kind == VALUE_CLASS && depth < MAX_RECURSION; depth++) {
    map_put(self->arena, &self->objects, map_key(class.instance->definition), object);
    class = class.instance->bases.count ? class.instance->bases.items[0] : PY_ABSENT;
  }
}

static Value instantiate(Evaluator *self, Value class, Call *call) {
  Value object = {.kind = VALUE_INSTANCE, .instance = ARENA_NEW(self->arena, Instance)};
  VEC_PUSH(self->arena, object.instance->bases, class);
  record_object(self, class, object.instance);
  if (class.instance->is_record) fill_record(self, object, class.instance, call);
  Value initializer =
      py_instance_member(self, object, object.instance, class.instance->is_record ? "__post_init__" : "__init__");
  if (initializer.kind) py_call(self, initializer, class.instance->is_record ? &(Call){.span = call->span} : call);
  return object;
}

static Value dispatch(Evaluator *self, Value callee, Call *call) {
  Value result = PY_ASK(self, call, callee, call);
  if (result.kind) return result;
  switch (callee.kind) {
  case VALUE_LIBRARY: return py_call_library(self, callee, call);
  case VALUE_CLASS: return instantiate(self, callee, call);
  case VALUE_INSTANCE: return py_call(self, py_member(self, callee, "__call__", true), call);
  case VALUE_FUNCTION: return call_function(self, callee.closure, call);
  case VALUE_UNKNOWN:
    return give_up(self, call, arena_printf(self->arena, "the definition of `%s` was not found", callee.unknown->name));
  default: return give_up(self, call, "what is called is not known");
  }
}

Value py_call(Evaluator *self, Value callee, Call *call) {
  if (!py_enter(self)) return py_unknown(self);
  Value result = dispatch(self, callee, call);
  py_leave(self);
  return result;
}

void py_add_keywords(Evaluator *self, Value packed, Call *call) {
  call->is_open |= packed.kind != VALUE_DICTIONARY || packed.items->guess;
  for (uint32_t i = 0; packed.kind == VALUE_DICTIONARY && i < packed.items->keys.count; i++) {
    Value key = packed.items->keys.items[i];
    if (key.kind == VALUE_STRING)
      VEC_PUSH(self->arena, call->keywords, (Name){key.text, packed.items->values.items[i]});
  }
}

// A shape of unknown length, as in `f(*shape)`, gets as many dimensions as other such guesses.
static void add_unpacked(Evaluator *self, Value packed, Call *call) {
  KernelBuilder *kernel = self->kernel;
  if (!kernel || packed.kind != VALUE_UNKNOWN) {
    py_unpack(self, packed, &call->arguments, &call->is_open);
    return;
  }
  kernel->used_guessed_dimensions = true;
  py_rely(self, py_guess(self, true, "%s has %d elements", packed.unknown->name, kernel->guessed_dimensions));
  for (int i = 0; i < kernel->guessed_dimensions; i++)
    VEC_PUSH(self->arena, call->arguments, py_unknown_element(self, packed.unknown, i));
}

Value py_evaluate_call(Evaluator *self, const Phrase *phrase) {
  Value callee = py_evaluate(self, phrase_field(phrase, "function"));
  const Phrase *arguments = phrase_field(phrase, "arguments");
  Call call = {.span = phrase->span};
  if (callee.kind == VALUE_LIBRARY && is_one_of(callee.text, self->library->hints)) return PY_NONE;
  if (phrase_is(arguments, "generator_expression")) {
    VEC_PUSH(self->arena, call.arguments, py_evaluate(self, arguments));
    return py_call(self, callee, &call);
  }
  PHRASE_EACH (argument, arguments) {
    if (phrase_is(argument, "keyword_argument"))
      VEC_PUSH(self->arena, call.keywords,
               (Name){phrase_first(argument)->text, py_evaluate(self, phrase_field(argument, "value"))});
    else if (phrase_is(argument, "list_splat"))
      add_unpacked(self, py_evaluate(self, phrase_first(argument)), &call);
    else if (phrase_is(argument, "dictionary_splat"))
      py_add_keywords(self, py_evaluate(self, phrase_first(argument)), &call);
    else if (!call.is_open)
      VEC_PUSH(self->arena, call.arguments, py_evaluate(self, argument));
  }
  return py_call(self, callee, &call);
}
