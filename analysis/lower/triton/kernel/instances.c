// Compiles a kernel for one launch. What the compiler learns from the arguments is less than their values: whether an
// integer is 1, and whether an integer or an address is a multiple of 16.
#include "analysis/lower/triton/compiler.h"

enum {
  MAX_ATTEMPTS = 12,
  MAX_KERNEL_STEPS = 300000,
  MAX_ARGUMENTS = 512,
  SPECIALIZED_MULTIPLE = 16,
  MAX_FORMULA_DEPTH = 16
};

static bool has_parts(Value value) { return value.kind == VALUE_LIST || value.kind == VALUE_DESCRIPTOR; }

static const char *part_name(Evaluator *self, const KernelArgument *whole, uint32_t index) {
  static const char *const members[] = {[PART_SIZE] = "shape", [PART_STRIDE] = "strides", [PART_OFFSET] = "offsets"};
  if (whole->value.kind == VALUE_LIST) return arena_printf(self->arena, "%s[%u]", whole->name, index);
  if (!index--) return whole->name;
  return arena_printf(self->arena, "%s.%s[%u]", whole->name, members[index % BLOCK_PARTS], index / BLOCK_PARTS);
}

static void add_arguments(Evaluator *self, KernelArgument argument, KernelArguments *all) {
  if (!has_parts(argument.value) || !py_enter(self)) {
    argument.position = all->count;
    VEC_PUSH(self->arena, *all, arena_copy(self->arena, &argument, 1, sizeof argument));
    return;
  }
  for (uint32_t i = 0; i < argument.value.items->values.count && all->count <= MAX_ARGUMENTS; i++) {
    KernelArgument part = argument;
    part.value = argument.value.items->values.items[i];
    if (!part.value.guess) part.value.guess = argument.value.guess;
    part.name = part_name(self, &argument, i);
    add_arguments(self, part, all);
  }
  py_leave(self);
}

static bool is_listed(Evaluator *self, Value list, const char *name, uint32_t position) {
  ValueVector items = list.kind == VALUE_LIST ? list.items->values : (ValueVector){0};
  VEC_EACH (item, items) {
    if (py_same(self, *item, py_string(name)) || py_same(self, *item, py_integer(self, position))) return true;
  }
  return false;
}

KernelArguments tr_kernel_arguments(Evaluator *self, PassedVector passed, Value unspecialized) {
  KernelArguments all = {0};
  for (uint32_t i = 0; i < passed.count; i++) {
    Value annotation = passed.items[i].annotation;
    bool is_named = annotation.kind == VALUE_LIBRARY || annotation.kind == VALUE_STRING;
    KernelArgument argument = {passed.items[i].name, passed.items[i].value, tr_as_type(annotation),
                               .is_constexpr = is_named && strstr(annotation.text, "constexpr"),
                               .is_unspecialized = is_listed(self, unspecialized, passed.items[i].name, i)};
    // What a library's constant or call gives is not known.
    if (argument.value.kind == VALUE_LIBRARY && strncmp(argument.value.text, "torch", strlen("torch")) == 0)
      argument.value = py_unknown_named(self, argument.name);
    add_arguments(self, argument, &all);
  }
  return all;
}

// The largest power of two up to 16 that divides a formula, where each size that is not known is a multiple of 16.
static int64_t divisor_of(const Code *code, int depth) {
  if (code->kind == CODE_CONSTANT) return (int64_t)1 << __builtin_ctzll((uint64_t)code->value | SPECIALIZED_MULTIPLE);
  if (code->kind != CODE_OPERATE || depth > MAX_FORMULA_DEPTH) return SPECIALIZED_MULTIPLE;
  if (code->op == OP_CAST) return divisor_of(code->operands[0], depth + 1);
  if (code->op > OP_MULTIPLY) return SPECIALIZED_MULTIPLE;
  int64_t left = divisor_of(code->operands[0], depth + 1), right = divisor_of(code->operands[1], depth + 1);
  return code->op == OP_MULTIPLY ? lesser(left * right, SPECIALIZED_MULTIPLE) : lesser(left, right);
}

static const DataType *pointer_type(Evaluator *self, KernelArgument *argument, const Tensor *tensor) {
  const DataType *element = tensor ? tr_as_type(tensor->type) : NULL;
  if (argument->declared && argument->declared->pointee) return argument->declared;
  DataType guessed = argument->holds_integers ? tr_int64 : tr_float32;
  guessed.is_guessed = true;
  guessed.guessed_for = argument;
  return tr_pointer_to(self, element ? element : arena_copy(self->arena, &guessed, 1, sizeof guessed));
}

static const DataType *number_type(const KernelArgument *argument) {
  Value value = argument->value;
  int64_t integer = 0;
  if (argument->declared) return argument->declared;
  if (value.kind != VALUE_NUMBER) return &tr_int32;
  if (scalar_is_float(value.code->type) || value.code->type == SCALAR_BOOL)
    return value.code->type == SCALAR_BOOL ? &tr_bool : &tr_float32;
  return py_is_integer(value, &integer) && (integer < INT32_MIN || integer > INT32_MAX) ? &tr_int64 : &tr_int32;
}

static int64_t known_divisor(const KernelArgument *argument, const Tensor *tensor) {
  Value value = tensor ? tensor->start : argument->value;
  if (argument->type->pointee && !tensor) return SPECIALIZED_MULTIPLE;
  if (argument->is_unspecialized && !tensor) return 1;
  int64_t divisor = value.kind == VALUE_NUMBER ? divisor_of(value.code, 0) : SPECIALIZED_MULTIPLE;
  if (argument->type->pointee) divisor *= argument->type->pointee->size;
  if (divisor >= SPECIALIZED_MULTIPLE) return SPECIALIZED_MULTIPLE;
  return argument->is_constexpr ? divisor : 1;
}

static bool are_equal(Evaluator *self, const KernelArgument *a, const KernelArgument *b) {
  const Tensor *first = tr_known_tensor(self, a->value), *second = tr_known_tensor(self, b->value);
  if (!a->type || !b->type || a->type->scalar != b->type->scalar) return false;
  if (!first || !second) return py_same(self, a->value, b->value);
  return first->owner == second->owner && py_same(self, first->start, second->start) &&
         a->type->pointee->size == b->type->pointee->size;
}

// Tiles that are computed alike from equal arguments are equal. The compiler does not know that, so layouts do not.
static Tile *argument_tile(Evaluator *self, KernelArgument *argument, Tile model) {
  Tile *tile = tr_add_tile(self, model);
  for (uint32_t i = 0; i < argument->position && !py_may_guess(self); i++) {
    const KernelArgument *earlier = tile_kernel(self)->arguments.items[i];
    if (earlier->hash && are_equal(self, earlier, argument)) tile->hash = earlier->hash;
  }
  argument->hash = tile->hash;
  return tile;
}

// A constant that was guessed stays a parameter, so that the launch's formulas get it too.
static Value receive(Evaluator *self, KernelArgument *argument, uint32_t *parameters) {
  Value value = argument->value;
  const Tensor *tensor = tr_known_tensor(self, value);
  int64_t integer = 0;
  py_rely(self, value.guess);
  argument->type = NULL;
  argument->hash = 0;
  bool is_number = value.kind == VALUE_NUMBER || value.kind == VALUE_UNKNOWN;
  if (!tensor && (!is_number || (argument->is_constexpr && py_is_constant(value)))) return value;
  bool is_pointer = tensor || argument->is_pointer || (argument->declared && argument->declared->pointee);
  argument->type = is_pointer ? pointer_type(self, argument, tensor) : number_type(argument);
  const Code *code = step_argument(self->arena, argument->type->scalar, (*parameters)++);
  if (argument->guess.kind) {
    py_rely(self, argument->guess.guess);
    const Code *guess = code_cast(self->arena, code->type, argument->guess.code);
    py_emit(self, step_assume(self->arena, tile_kernel(self)->launch,
                              code_binary(self->arena, OP_EQUAL, SCALAR_BOOL, code, guess), NULL));
    return argument->guess;
  }
  if (py_is_integer(value, &integer) && integer == 1 && !argument->is_unspecialized && !is_pointer)
    return tile_value(tr_constant(self, argument->type, 1));
  return tile_value(argument_tile(self, argument,
                                  (Tile){TILE_ARGUMENT, argument->type, .argument = argument, .code = code,
                                         .facts = {{1, known_divisor(argument, tensor), 1}},
                                         .is_constexpr = argument->is_constexpr && !is_pointer}));
}

typedef struct {
  uint32_t argument, parameter;
} Cursor;

static Value receive_parts(Evaluator *self, Value value, Cursor *cursor) {
  KernelArguments arguments = tile_kernel(self)->arguments;
  if (!has_parts(value) || !py_enter(self)) {
    if (cursor->argument == arguments.count) return py_fail(self, "it has more than %d arguments", MAX_ARGUMENTS);
    return receive(self, arguments.items[cursor->argument++], &cursor->parameter);
  }
  Value received = py_items(self, value.kind, (ValueVector){0});
  received.items->keys = value.items->keys;
  VEC_EACH (part, value.items->values)
    VEC_PUSH(self->arena, received.items->values, receive_parts(self, *part, cursor));
  py_leave(self);
  return received;
}

static Span name_span(const Closure *kernel) {
  const Phrase *name = phrase_field(kernel->definition, "name");
  return name ? name->span : kernel->definition->span;
}

static void add_user_assumptions(Evaluator *self, const Closure *kernel) {
  StringList texts =
      user_assumptions(self->options, py_definition_name(kernel->definition), name_span(kernel), self->arena);
  VEC_EACH (text, texts) {
    const Phrase *phrase = py_read_condition(self, *text);
    uint32_t failures = self->kernel->failures;
    Mark mark = py_mark(self);
    Value condition = phrase ? py_value(self, phrase) : PY_ABSENT;
    const Tile *tile = condition.kind == VALUE_TILE ? tr_cast(self, condition.foreign, &tr_bool) : NULL;
    if (tile && tile->code && self->kernel->failures == failures)
      py_emit(self, step_assume(self->arena, name_span(kernel), tile->code, *text));
    else
      py_take(self, mark);
  }
}

static void attempt(Evaluator *self, const Closure *kernel, PassedVector passed, TileKernel *made) {
  self->kernel = &made->base;
  self->here = name_span(kernel);
  Frame frame = py_frame(self, kernel, self->here);
  frame.depth = 1;
  frame.caller = NULL;
  self->frame = &frame;
  Cursor cursor = {0};
  VEC_EACH (each, passed) py_name(self, frame.names, each->name)->value = receive_parts(self, each->value, &cursor);
  add_user_assumptions(self, kernel);
  py_run(self, phrase_field(kernel->definition, "body"));
  if (!made->has_learned && py_may_guess(self)) tr_choose_layouts(self);
}

// A tile of several axes is shorter along each.
static void guess_constants(Evaluator *self, const TileKernel *last) {
  uint32_t sizes = 0;
  self->kernel = NULL;
  VEC_EACH (each, last->arguments) sizes += (*each)->is_size_of_tile;
  bool is_short = sizes > 1 || last->has_several_axes;
  VEC_EACH (each, last->arguments) {
    KernelArgument *argument = *each;
    if (argument->guess.kind) continue;
    if (argument->is_size_of_tile)
      argument->guess = tr_guess_power_of_two(self, argument->value, tr_usual_length(self, is_short), argument->name);
    if (!argument->is_unit_stride) continue;
    argument->guess = py_integer(self, 1);
    argument->guess.guess = py_guess(self, true, "%s is 1", argument->name);
  }
}

// As where a flag says whether an argument is a tensor or a number. What the other arm showed no longer holds.
static void settle_clash(Evaluator *self, TileKernel *last) {
  if (!last->clash || !last->base.failures || last->has_learned) return;
  last->clash->guess = py_boolean(self, false);
  last->clash->guess.guess = py_guess(self, false, "%s is False", last->clash->name);
  last->has_learned = true;
  VEC_EACH (argument, last->arguments) (*argument)->is_pointer = (*argument)->holds_integers = false;
}

void tr_assume_guess(Evaluator *self, Function *function, const Guess *guess) {
  if (!guess) return;
  bool is_of_tile = map_find(&triton(self)->tile_guesses, guess->text);
  function_assume(self->arena, function,
                  guess->is_firm ? ASSUMES_GUESS
                  : is_of_tile   ? ASSUMES_TEMPLATE
                                 : ASSUMES_DEFAULT,
                  guess->text);
}

static void finish(Evaluator *self, Function *function) {
  const TileKernel *kernel = tile_kernel(self);
  if (kernel->has_learned) py_fail(self, "the kinds of its arguments did not settle");
  if (!kernel->has_learned) tr_emit_accesses(self, function);
  self->here = function->span;
  if (self->steps_left <= 0) {
    py_take(self, (Mark){0});
    py_fail(self, "it is too large once unrolled");
  }
  function->body = py_take(self, (Mark){0});
  VEC_EACH (text, kernel->base.notes.assumptions) tr_assume_guess(self, function, &(Guess){*text, false});
  VEC_EACH (text, kernel->base.notes.guesses) tr_assume_guess(self, function, &(Guess){*text, true});
}

Function *tr_compile(Evaluator *self, const Closure *kernel, PassedVector passed, const TileLaunch *launch) {
  Evaluator outer = *self;
  Function *function = ARENA_NEW(self->arena, Function);
  *function = (Function){.name = py_definition_name(kernel->definition),
                         .span = name_span(kernel),
                         .is_kernel = true,
                         .is_tile_program = true};
  int64_t allowed = self->steps_left = lesser(self->kernel_steps_left, MAX_KERNEL_STEPS);
  self->depth = self->undecided = 0;
  for (int count = 1;; count++) {
    TileKernel *made = ARENA_NEW(self->arena, TileKernel);
    *made = (TileKernel){{.function = kernel, .stage = 1}, launch->arguments, .threads = launch->threads, launch->span};
    self->frame = outer.frame;
    attempt(self, kernel, passed, made);
    self->frame = outer.frame;
    settle_clash(self, made);
    if (!made->has_learned || count == MAX_ATTEMPTS) break;
    guess_constants(self, made);
  }
  finish(self, function);
  self->kernel_steps_left -= allowed - self->steps_left;
  py_resume(self, &outer);
  self->steps_left = outer.steps_left;
  return function;
}
