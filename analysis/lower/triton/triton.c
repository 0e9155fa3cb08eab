// Triton, and the part of PyTorch that decides its launches, as a library of the evaluator of Python.
#include "analysis/lower/triton/triton.h"

#include "analysis/lower/triton/compiler.h"

static bool has_tile(const Call *call) {
  VEC_EACH (argument, call->arguments) {
    if (argument->kind == VALUE_TILE) return true;
  }
  return false;
}

static bool is_in_module(Value value, const char *prefix) {
  return value.kind == VALUE_LIBRARY && strncmp(value.text, prefix, strlen(prefix)) == 0;
}

// In a kernel, some of Python's functions work on tiles, and any of libdevice's is elementwise.
static Value call_in_kernel(Evaluator *self, Value callee, Call *given) {
  static const struct {
    const char *name, *means;
  } renamed[] = {{"min", "tl.minimum"},
                 {"max", "tl.maximum"},
                 {"abs", "tl.abs"},
                 {"libdevice.min", "tl.minimum"},
                 {"libdevice.max", "tl.maximum"}};
  if (callee.kind == VALUE_FUNCTION && callee.closure->role == ROLE_KERNEL) return tr_call_helper(self, callee, given);
  if (callee.kind == VALUE_LAUNCHER) return py_fail(self, "it launches another kernel");
  if (callee.kind == VALUE_TYPE)
    return tile_value(tr_cast(self, tr_tile(self, py_argument(given, 0, NULL)), callee.foreign));
  if (callee.kind != VALUE_LIBRARY) return PY_ABSENT;
  const __typeof__(*renamed) *row = ROW_NAMED(renamed, callee.text);
  if (row && has_tile(given)) callee.text = row->means;
  if (is_one_of(callee.text, "int float") && has_tile(given))
    return tile_value(
        tr_cast(self, tr_tile(self, given->arguments.items[0]), *callee.text == 'i' ? &tr_int32 : &tr_float32));
  if (!is_in_module(callee, "libdevice.") || py_library_function(self, callee.text))
    return py_call_library(self, callee, given);
  given->name = callee.text;
  return tr_call_elementwise(self, given);
}

static Value is_tensor(Evaluator *self, Value value) {
  bool may_be_none = value.kind == VALUE_UNKNOWN && !py_may_guess(self);
  if (tr_known_tensor(self, value) && !may_be_none) return py_boolean(self, true);
  return value.kind == VALUE_UNKNOWN || value.untyped ? py_unknown(self) : py_boolean(self, false);
}

static bool is_named(Value value, const char *name) {
  return value.kind == VALUE_LIBRARY && strcmp(value.text, name) == 0;
}

static Value call(Evaluator *self, Value callee, Call *given) {
  if (self->kernel) return call_in_kernel(self, callee, given);
  if (is_named(callee, "torch.is_tensor") ||
      (is_named(callee, "isinstance") && is_named(py_argument(given, 1, NULL), "torch.Tensor")))
    return is_tensor(self, py_argument(given, 0, NULL));
  if (tr_call_wrapped(self, callee, given)) return py_unknown(self);
  if (callee.kind == VALUE_DECORATOR) return tr_decorate(self, callee, py_argument(given, 0, NULL));
  // The search calls a kernel that nothing launches, from nowhere.
  if (callee.kind == VALUE_FUNCTION && !given->span.file) callee = tr_launcher(self, callee, PY_ABSENT);
  if (callee.kind == VALUE_LAUNCHER) {
    tr_launch(self, callee, given);
    return py_unknown(self);
  }
  bool needs_kernel = is_in_module(callee, "libdevice.") ||
                      (is_in_module(callee, "tl.") && !is_one_of(callee.text, "tl.constexpr tl.pointer_type tl.cdiv"));
  return needs_kernel ? py_unknown(self) : PY_ABSENT;
}

// `autograd.Function.apply` runs the class's `forward`, with a context that `backward` is not given.
static Value function_member(Evaluator *self, Value class, const char *name) {
  if (strcmp(name, "apply") != 0 || py_instance_member(self, class, class.instance, name).kind ||
      py_instance_member(self, class, class.instance, "setup_context").kind)
    return PY_ABSENT;
  Value forward = py_instance_member(self, class, class.instance, "forward");
  if (forward.kind != VALUE_FUNCTION) return PY_ABSENT;
  Closure bound = *forward.closure;
  bound.self = py_unknown_named(self, "ctx");
  forward.closure = arena_copy(self->arena, &bound, 1, sizeof bound);
  return forward;
}

static Value member(Evaluator *self, Value object, const char *name, bool is_called) {
  bool is_constant = object.kind == VALUE_NUMBER || object.kind == VALUE_STRING;
  if (is_constant && strcmp(name, "value") == 0) return object;
  if (object.kind == VALUE_TYPE) return tr_type_member(self, object.foreign, name);
  if (object.kind == VALUE_CLASS) return function_member(self, object, name);
  if (!self->kernel) return tr_tensor_member(self, object, name, is_called);
  if (object.kind == VALUE_BLOCK_POINTER || object.kind == VALUE_DESCRIPTOR) return tr_block_member(self, object, name);
  return object.kind == VALUE_TILE || object.kind == VALUE_NUMBER ? tr_tile_member(self, object, name) : PY_ABSENT;
}

static Value subscript(Evaluator *self, Value object, ValueVector indices, const Phrase *written) {
  if (object.kind == VALUE_TILE) return self->kernel ? tr_tile_item(self, object.foreign, indices) : PY_ABSENT;
  bool is_tuple = indices.count != 1 || (written && phrase_child(written->parent, ","));
  if (object.kind == VALUE_FUNCTION || object.kind == VALUE_LAUNCHER)
    return tr_launcher(self, object, is_tuple ? py_items(self, VALUE_LIST, indices) : indices.items[0]);
  if (self->kernel) return PY_ABSENT;
  TensorSizes *sizes = object.kind == VALUE_UNKNOWN ? map_get(&triton(self)->sizes, map_key(object.unknown)) : NULL;
  int64_t axis = 0;
  if (sizes && indices.count == 1 && py_is_integer(indices.items[0], &axis)) return tr_size_along(self, sizes, axis);
  Tensor *tensor = tr_known_tensor(self, object);
  return tensor ? tr_tensor_item(self, tensor, indices) : PY_ABSENT;
}

static Value operate(Evaluator *self, const char *spelling, Value left, Value right) {
  if (self->kernel) return tr_operate(self, spelling, left, right);
  Tensor *tensor = tr_known_tensor(self, left);
  if (!tensor && !tr_known_tensor(self, right)) return PY_ABSENT;
  if (left.kind == VALUE_NONE || right.kind == VALUE_NONE) return PY_ABSENT;
  bool keeps_shape = tensor && py_is_constant(right) && is_one_of(spelling, "+ - *") &&
                     (!scalar_is_float(right.code->type) || !tr_as_type(tensor->type) ||
                      scalar_is_float(tr_as_type(tensor->type)->scalar));
  return keeps_shape ? tensor_value(tr_new_tensor(self, tensor->sizes, tensor->type)) : py_unknown(self);
}

static Value evaluate(Evaluator *self, const Phrase *phrase) {
  if (phrase_is(phrase, "boolean_operator"))
    return (self->kernel ? tr_evaluate_logic : tr_evaluate_host_logic)(self, phrase);
  if (!self->kernel && phrase_is(phrase, "assignment")) tr_note_unpacking(self, phrase);
  if (!self->kernel) return PY_ABSENT;
  if (phrase_is(phrase, "binary_operator") && phrase_child(phrase, "*")) return tr_evaluate_product(self, phrase);
  if (phrase_is(phrase, "conditional_expression")) return tr_evaluate_choice(self, phrase);
  bool is_unary = phrase_is(phrase, "unary_operator") || phrase_is(phrase, "not_operator");
  return is_unary ? tr_evaluate_unary(self, phrase) : PY_ABSENT;
}

// A kernel's own `assert` only runs in a debug build, and says what its author takes for granted.
static Flow run_assert(Evaluator *self, const Phrase *test) {
  Value condition = py_value(self, test);
  if (!self->kernel) tr_add_premise(self, condition);
  if (self->kernel && test)
    py_call_library(self, (Value){.kind = VALUE_LIBRARY, .text = "tl.assume"},
                    &(Call){.span = test->span, .arguments = {&condition, 1, 1}});
  return FLOW_NEXT;
}

static bool run(Evaluator *self, const Phrase *statement, Flow *flow) {
  if (phrase_is(statement, "assert_statement"))
    *flow = run_assert(self, phrase_first(statement));
  else if (self->kernel && phrase_is(statement, "return_statement"))
    *flow = tr_compile_return(self, statement);
  else if (self->kernel && (phrase_is(statement, "while_statement") || phrase_is(statement, "for_statement")))
    *flow = tr_compile_loop(self, statement);
  else if (self->kernel && (phrase_is(statement, "break_statement") || phrase_is(statement, "continue_statement")))
    py_fail(self, "Triton has no `break` or `continue`");
  else
    return false;
  return true;
}

// Every test may be one that the compiler decides.
static bool is_static(const Phrase *phrase) {
  return phrase && phrase->field && strcmp(phrase->field, "condition") == 0;
}

static const Code *scalar_code(Value value) {
  const Tile *tile = value.kind == VALUE_TILE ? value.foreign : NULL;
  return tile && !tile->shape.rank ? tile->code : NULL;
}

static Value evaluated(Evaluator *self, const Phrase *phrase, Value value) {
  if (scalar_code(value))
    steps_offer(self->arena, &self->kernel->steps, self->options->probe, phrase->span, scalar_code(value));
  return value;
}

static Value convert(Evaluator *self, Value annotation, Value value) {
  (void)self;
  (void)annotation;
  return value;
}

static void assign(Evaluator *self, const Phrase *target, Value value, bool is_binding) {
  if (is_binding) return;
  if (!phrase_is(target, "identifier")) {
    py_fail(self, "only a name can be assigned to");
    return;
  }
  py_name(self, self->frame->own_names, target->text)->value = value;
  if (scalar_code(value)) steps_name(self->arena, &self->kernel->steps, target->text, scalar_code(value));
}

static Value update(Evaluator *self, const Phrase *left, const char *sign, const Phrase *right) {
  Value before = py_value(self, left);
  py_assign(self, left, py_operator(self, sign, before, py_value(self, right)));
  return PY_NONE;
}

static Value receive(Evaluator *self, const Passed *passed) {
  (void)self;
  return passed->value;
}

static Value choose(Evaluator *self, ValueVector choices, Value index) {
  (void)choices;
  (void)index;
  return py_fail(self, "the index of a tuple is not known");
}

static const Library library = {
    .modules = "triton torch",
    .hints = "tl.static_print tl.device_print",
    .entries = "forward backward",
    .decorators = {[ROLE_KERNEL] = "jit triton.jit"},
    .tables = (const LibraryEntry *const[]){tr_type_functions, tr_tile_functions, tr_shape_functions,
                                            tr_access_functions, tr_block_functions, tr_tensor_functions,
                                            tr_view_functions, tr_size_functions, tr_launch_functions, NULL},
    .find = tr_find_name,
    .member = member,
    .subscript = subscript,
    .call = call,
    .set_member = tr_set_block_member,
    .operate = operate,
    .evaluate = evaluate,
    .run = run,
    .undecided = tr_run_host_branch,
    .enter = tr_apply_wrappers,
    .either = tr_either_tensor,
    .code = {.is_static = is_static,
             .evaluated = evaluated,
             .convert = convert,
             .assign = assign,
             .update = update,
             .receive = receive,
             .choose = choose,
             .branch = tr_compile_branch}};

typedef struct {
  Map used;                        // the names in the bodies of jit functions
  VEC(const Phrase *) definitions; // of those functions
  Map giving;                      // those that return a value
} Survey;

static bool is_jit(const Phrase *decorated) {
  PHRASE_EACH (decorator, decorated) {
    const Phrase *named = phrase_is(decorator, "decorator") ? phrase_first(decorator) : NULL;
    if (phrase_is(named, "call")) named = phrase_field(named, "function");
    if (phrase_says(phrase_is(named, "attribute") ? phrase_field(named, "attribute") : named, "jit")) return true;
  }
  return false;
}

static void survey_phrase(Arena *arena, Survey *survey, const Phrase *phrase, const Phrase *within) {
  const Phrase *definition = phrase_is(phrase, "decorated_definition") ? phrase_field(phrase, "definition") : NULL;
  if (definition && is_jit(phrase) && phrase_field(definition, "body")) {
    VEC_PUSH(arena, survey->definitions, definition);
    within = definition;
    phrase = phrase_field(definition, "body");
  }
  if (!within && phrase_is(phrase, "expression_statement")) return;
  if (within && phrase_is(phrase, "call") && phrase_is(phrase_first(phrase), "identifier"))
    map_set(arena, &survey->used, phrase_first(phrase)->text, within);
  if (within && phrase_is(phrase, "return_statement") && phrase_first(phrase) &&
      !phrase_is(phrase_first(phrase), "none"))
    map_put(arena, &survey->giving, map_key(within), within);
  PHRASE_EACH (part, phrase) survey_phrase(arena, survey, part, within);
}

// A helper has the same decorator as a kernel, but another calls it, or it returns a value. It needs no launch.
static void excuse_helpers(Evaluator *self) {
  Survey survey = {0};
  survey_phrase(self->arena, &survey, py_module_tree(self, self->root), NULL);
  VEC_EACH (definition, survey.definitions) {
    const Phrase *caller = map_find(&survey.used, py_definition_name(*definition));
    if ((caller && caller != *definition) || map_get(&survey.giving, map_key(*definition)))
      map_put_number(self->arena, &self->instance_counts, map_key(*definition), 1);
  }
}

Program *triton_lower_file(Arena *arena, const SourceFile *file, const LowerOptions *options) {
  static const PositionNames positions = {{"thread", "thread.y", "thread.z"},
                                          {"program_id(0)", "program_id(1)", "program_id(2)"},
                                          {"num_programs(0)", "num_programs(1)", "num_programs(2)"}};
  Triton state = {.evaluator = py_start(arena, file, options, &library), .default_type = tr_type_value(&tr_float32)};
  state.evaluator.program->semantics = (Semantics){.positions = &positions, .exited_threads_excused = true};
  excuse_helpers(&state.evaluator);
  py_find_launches(&state.evaluator);
  return state.evaluator.program;
}
