// Restates one launch as a host function of the IR, whose parameters are the symbols in its formulas:
//   host(n, m) { assume(n <= 1024); launch kernel<<<m, 128>>>(allocate(4 * m * n), n, m) }
// A launch can only state a formula through the kernel's arguments, so a symbol that is not one is added to them.
#include "analysis/lower/triton/compiler.h"

typedef struct {
  Evaluator *evaluator;
  Arena *arena;
  Function *host, *kernel;
  CodeList steps, operands; // of the host, and of its launch
  CodeList symbols;
  Map numbers, passed; // by symbol: its value in the host, and whether the kernel gets it as it is
  Map allocations;     // by tensor, or by unknown
} Restater;

static const Code *host_parameter(Restater *self, Scalar type) {
  VEC_PUSH(self->arena, self->host->parameters, (Parameter){.name = "", .type = type});
  return step_argument(self->arena, type, self->host->parameters.count - 1);
}

static const Code *unknown_number(Restater *self, Scalar type) {
  return steps_hold(self->arena, &self->steps, code_unknown(self->arena, type, SCOPE_GRID, "it is not known"));
}

// A parameter of the host may be any size. What is less than `least` may be a count of processors or the like.
static void add_symbol(Restater *self, const Code *symbol, Measure least) {
  if (map_get(&self->numbers, map_key(symbol))) return;
  bool grows = map_get_number(&triton(self->evaluator)->measures, map_key(symbol)) >= least;
  VEC_PUSH(self->arena, self->symbols, symbol);
  map_put(self->arena, &self->numbers, map_key(symbol),
          grows ? host_parameter(self, symbol->type) : unknown_number(self, symbol->type));
}

// A size in bytes is worked out in 64 bits, as Python would.
static const Code *restate(Restater *self, const Code *code, bool is_wide) {
  Scalar type = is_wide && code->type == SCALAR_I32 ? SCALAR_I64 : code->type;
  if (code->kind == CODE_SYMBOL) add_symbol(self, code, MEASURE_AXIS);
  if (code->kind != CODE_OPERATE)
    return code_cast(self->arena, type, code->kind == CODE_SYMBOL ? map_get(&self->numbers, map_key(code)) : code);
  Code *copy = step_operate(self->arena, code->op, type, code->operand_count, code->operands);
  copy->text = code->text;
  for (uint32_t i = 0; i < code->operand_count; i++) copy->operands[i] = restate(self, code->operands[i], is_wide);
  return copy;
}

static bool has_only_known_symbols(const Restater *self, const Code *code) {
  for (uint32_t i = 0; i < code->operand_count; i++) {
    if (!has_only_known_symbols(self, code->operands[i])) return false;
  }
  return code->kind != CODE_SYMBOL || map_get(&self->numbers, map_key(code));
}

static void add_parameter(Restater *self, Field field) {
  Parameter parameter = {.name = field.name, .type = field.type, .pointee_size = field.pointee_size};
  VEC_PUSH(self->arena, parameter.fields, field);
  VEC_PUSH(self->arena, self->kernel->parameters, parameter);
}

static const Code *number_of(Restater *self, const KernelArgument *argument) {
  const Code *code = py_number(self->evaluator, argument->value).code;
  map_put(self->arena, &self->passed, map_key(code), code);
  return code_cast(self->arena, argument->type->scalar, restate(self, code, false));
}

// A tensor has a size if the launch's own numbers give it.
static const Code *allocation_of(Restater *self, const Tensor *owner, int64_t element_size) {
  Evaluator *evaluator = self->evaluator;
  Value count = owner->sizes->rank >= 0 ? tr_element_count(evaluator, owner->sizes) : owner->sizes->elements;
  if (!count.kind || !has_only_known_symbols(self, count.code)) return host_parameter(self, SCALAR_POINTER);
  const Code *bytes = code_binary(self->arena, OP_MULTIPLY, SCALAR_I64,
                                  code_cast(self->arena, SCALAR_I64, restate(self, count.code, true)),
                                  code_integer(self->arena, SCALAR_I64, element_size));
  return steps_hold(self->arena, &self->steps, CODE_NEW(self->arena, CODE_ALLOCATE, SCALAR_POINTER, bytes));
}

// A view at a start that is not constant is memory of its own, as far as the launch shows.
static const Code *pointer_of(Restater *self, const KernelArgument *argument) {
  const Tensor *tensor = tr_known_tensor(self->evaluator, argument->value);
  int64_t start = 0, size = argument->type->pointee->size;
  if (tensor && !py_is_integer(tensor->start, &start)) tensor = NULL, start = 0;
  uint64_t key = hash_mix(map_key(tensor ? tensor->owner : argument->value.foreign), (uint64_t)size);
  const Code *base = map_get(&self->allocations, key);
  if (!base) base = tensor ? allocation_of(self, tensor->owner, size) : host_parameter(self, SCALAR_POINTER);
  map_put(self->arena, &self->allocations, key, base);
  return code_offset(self->arena, base,
                     code_integer(self->arena, SCALAR_I64, (int64_t)((uint64_t)start * (uint64_t)size)));
}

static void assume_apart(Restater *self, const KernelArgument *argument, KernelArguments all) {
  const Tensor *view = tr_known_tensor(self->evaluator, argument->value);
  if (!view || py_is_constant(view->start)) return;
  VEC_EACH (each, all) {
    const Tensor *other = tr_known_tensor(self->evaluator, (*each)->value);
    if (other && other != view && other->owner == view->owner)
      function_assume(self->arena, self->kernel, ASSUMES_DEFAULT,
                      arena_printf(self->arena, "`%s` overlaps no other view of its tensor", argument->name));
  }
}

static void add_arguments(Restater *self, const TileLaunch *launch) {
  VEC_EACH (each, launch->arguments) {
    const KernelArgument *argument = *each;
    const DataType *type = argument->type;
    if (!type) continue;
    const Code *given = type->pointee ? NULL : py_number(self->evaluator, argument->value).code;
    add_parameter(self, (Field){argument->name, type->scalar, .pointee_size = type->pointee ? type->pointee->size : 0,
                                .is_size = given && given->kind == CODE_SYMBOL && given->value == SYMBOL_SIZE});
    VEC_PUSH(self->arena, self->operands, given ? number_of(self, argument) : NULL);
  }
  const Code **operand = self->operands.items + LAUNCH_ARGUMENTS;
  VEC_EACH (each, launch->arguments) {
    if ((*each)->type && (*each)->type->pointee) *operand = pointer_of(self, *each);
    assume_apart(self, *each, launch->arguments);
    operand += (*each)->type != NULL;
  }
}

static bool is_taken(const Function *kernel, const char *name) {
  VEC_EACH (parameter, kernel->parameters) {
    if (strcmp(parameter->name, name) == 0) return true;
  }
  return false;
}

static void add_hidden_arguments(Restater *self) {
  VEC_EACH (symbol, self->symbols) {
    const char *name = (*symbol)->text;
    if (map_get(&self->passed, map_key(*symbol))) continue;
    while (is_taken(self->kernel, name)) name = arena_printf(self->arena, "%s'", name);
    add_parameter(self, (Field){name, (*symbol)->type, .is_size = (*symbol)->value == SYMBOL_SIZE});
    VEC_PUSH(self->arena, self->operands, restate(self, *symbol, false));
  }
}

typedef VEC(Premise) PremiseList;

static void split_premise(Restater *self, Premise premise, bool holds, PremiseList *parts) {
  const Code *code = premise.condition;
  if (code->kind == CODE_OPERATE && (code->op == OP_NOT || code->op == (holds ? OP_AND : OP_OR))) {
    for (uint32_t i = 0; i < code->operand_count; i++) {
      premise.condition = code->operands[i];
      split_premise(self, premise, holds != (code->op == OP_NOT), parts);
    }
  } else if (has_only_known_symbols(self, code)) {
    if (!holds) premise.condition = code_unary(self->arena, OP_NOT, SCALAR_BOOL, code);
    VEC_PUSH(self->arena, *parts, premise);
  }
}

// Where the host goes on to rule out the size that a tile was guessed from, that tile may not be one that runs.
static void add_premises(Restater *self) {
  Evaluator *evaluator = self->evaluator;
  PremiseList parts = {0};
  bool is_usual = true;
  if (triton(evaluator)->has_lost_premises)
    function_assume(self->arena, self->kernel, ASSUMES_GUESS, "the host's checks past the limit allow these sizes");
  VEC_EACH (premise, triton(evaluator)->premises) {
    if (tr_premise_applies(evaluator, premise)) split_premise(self, *premise, true, &parts);
  }
  VEC_EACH (part, parts) {
    int64_t holds = 0;
    is_usual &= !tr_usual_value(evaluator, part->condition, &holds) || holds;
  }
  VEC_EACH (part, parts) {
    if (part->guess) tr_assume_guess(evaluator, self->kernel, &(Guess){part->guess->text, !is_usual});
    if (is_usual || !part->guess)
      VEC_PUSH(self->arena, self->steps,
               step_assume(self->arena, self->host->span, restate(self, part->condition, false), NULL));
  }
}

// One axis of a tensor, such as its heads, is no reason to think that the grid passes its limit. A product of two is.
static void add_single_sizes(Restater *self, const Code *code) {
  if (code->kind == CODE_SYMBOL) add_symbol(self, code, MEASURE_MERGED_AXES);
  bool is_product = code->kind == CODE_OPERATE && code->op == OP_MULTIPLY && code->operands[0]->kind != CODE_CONSTANT &&
                    code->operands[1]->kind != CODE_CONSTANT;
  for (uint32_t i = 0; i < code->operand_count && !is_product; i++) add_single_sizes(self, code->operands[i]);
}

static void add_shape(Restater *self, const TileLaunch *launch) {
  for (int axis = 1; axis < 3; axis++) {
    if (launch->grid[axis].kind) add_single_sizes(self, launch->grid[axis].code);
  }
  VEC_PUSH(self->arena, self->operands, step_function(self->arena, self->kernel));
  for (int axis = 0; axis < 3; axis++) {
    Value size = launch->grid[axis];
    tr_assume_guess(self->evaluator, self->kernel, size.guess);
    VEC_PUSH(self->arena, self->operands,
             size.kind ? restate(self, size.code, false) : unknown_number(self, SCALAR_U32));
  }
  const uint32_t rest[] = {launch->threads, 1, 1, 0};
  for (size_t i = 0; i < COUNT_OF(rest); i++)
    VEC_PUSH(self->arena, self->operands, code_integer(self->arena, SCALAR_U32, rest[i]));
}

static void assume_multiples(Restater *self) {
  bool has_sizes = false;
  VEC_EACH (symbol, self->symbols) has_sizes |= (*symbol)->type != SCALAR_BOOL && !scalar_is_float((*symbol)->type);
  if (has_sizes)
    function_assume(self->arena, self->kernel, ASSUMES_FOR_COST,
                    "the integers that are not known fit 32 bits and are multiples of 16");
}

void tr_add_host(Evaluator *self, Function *kernel, const TileLaunch *launch) {
  Function *host = ARENA_NEW(self->arena, Function);
  *host = (Function){.name = kernel->instance, .span = launch->span, .reaches_launch = true};
  Restater restater = {.evaluator = self, .arena = self->arena, .host = host, .kernel = kernel};
  add_shape(&restater, launch);
  add_arguments(&restater, launch);
  add_premises(&restater);
  add_hidden_arguments(&restater);
  assume_multiples(&restater);
  VEC_PUSH(self->arena, restater.steps,
           step_at(launch->span,
                   code_new(self->arena, CODE_LAUNCH, SCALAR_VOID, restater.operands.count, restater.operands.items)));
  host->body = code_sequence(self->arena, restater.steps);
  VEC_PUSH(self->arena, self->program->hosts, host);
}

// Symbols and tensors count by the order in which they turn up, so that two calls of one launcher hash alike.
static uint64_t hash_identity(Arena *arena, Map *seen, const void *identity) {
  if (!map_get_number(seen, map_key(identity))) map_put_number(arena, seen, map_key(identity), seen->count + 1);
  return map_get_number(seen, map_key(identity));
}

static uint64_t hash_formula(Arena *arena, Map *seen, const Code *code) {
  uint64_t hash = hash_mix(code->kind << 16 | code->op << 8 | code->type, (uint64_t)code->value);
  for (uint32_t i = 0; i < code->operand_count; i++)
    hash = hash_mix(hash, hash_formula(arena, seen, code->operands[i]));
  return code->kind == CODE_SYMBOL ? hash_mix(hash, hash_identity(arena, seen, code)) : hash;
}

static uint64_t hash_value(Evaluator *self, Map *seen, Value value) {
  const Tensor *tensor = tr_known_tensor(self, value);
  if (tensor) {
    uint64_t hash = hash_mix(hash_identity(self->arena, seen, tensor->owner), map_key(tr_as_type(tensor->type)));
    for (int axis = 0; axis < tensor->owner->sizes->rank; axis++)
      hash = hash_mix(hash, hash_value(self, seen, tensor->owner->sizes->along[axis]));
    return hash_mix(hash, hash_value(self, seen, tensor->start));
  }
  switch (value.kind) {
  case VALUE_NUMBER: return hash_formula(self->arena, seen, value.code);
  case VALUE_UNKNOWN:
    return hash_identity(self->arena, seen,
                         value.unknown->symbol ? (const void *)value.unknown->symbol : value.unknown);
  case VALUE_STRING:
  case VALUE_LIBRARY: return hash_string(0, value.text);
  case VALUE_FUNCTION: return map_key(value.closure->definition);
  default: return hash_mix(value.kind, map_key(value.foreign));
  }
}

uint64_t tr_launch_hash(Evaluator *self, const TileLaunch *launch) {
  Map seen = {0};
  uint64_t hash = hash_mix(launch->threads, launch->span.begin);
  VEC_EACH (argument, launch->arguments) hash = hash_mix(hash, hash_value(self, &seen, (*argument)->value));
  for (int axis = 0; axis < 3; axis++) hash = hash_mix(hash, hash_value(self, &seen, launch->grid[axis]));
  return hash;
}
