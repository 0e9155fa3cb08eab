// Turns each top-level loop into a kernel of the IR, with one thread for each iteration:
//
//   if (first thread) { the serial code before the loop }   grid barrier
//   if (iteration < iterations) { the loop's body }
//   grid barrier   if (first thread) { the serial code after the last loop }
#include "analysis/lower/taichi/compiler.h"

Value ti_position(Evaluator *self, Op op, int axis) {
  const Code *code = code_unary(self->arena, op, SCALAR_U32, code_integer(self->arena, SCALAR_U32, axis));
  return py_computed(self, code_cast(self->arena, SCALAR_I32, code));
}

// Taichi's blocks have one axis, but the user may try any shape.
Value ti_thread_in_block(Evaluator *self) {
  Value number = ti_position(self, OP_THREAD_ID, 2);
  for (int axis = 1; axis >= 0; axis--) {
    number = py_math(self, OP_MULTIPLY, number, ti_position(self, OP_BLOCK_SIZE, axis));
    number = py_math(self, OP_ADD, number, ti_position(self, OP_THREAD_ID, axis));
  }
  return number;
}

void ti_emit_barrier(Evaluator *self, Scope scope, const Code *mask) {
  py_emit(self, step_barrier(self->arena, self->here, scope, FENCE_ALL, mask));
}

static void next_stage(Compilation *kernel, bool is_parallel) {
  kernel->base.stage++;
  kernel->is_parallel = is_parallel;
  kernel->base.has_effects = false;
  kernel->stage_copies.count = 0;
}

// The frames that the stage ends in get their calls, although they go on in the next.
static const Code *close_stage(Evaluator *self, Mark start) {
  Compilation *kernel = compilation(self);
  for (const Frame *frame = self->frame; frame && frame->closure != kernel->base.function && frame->caller;
       frame = frame->caller) {
    Frame open = *frame;
    if (kernel->is_parallel) open.start = start;
    if (frame->closure) py_close_call(self, &open);
  }
  const Code *steps = py_take(self, start);
  VEC_EACH (copy, kernel->stage_copies) {
    if (copy->variable->storage != STORAGE_PRIVATE) continue;
    steps_declare(self->arena, &kernel->base.steps, copy->variable);
    if (copy->initializer) py_emit(self, copy->initializer);
  }
  py_emit(self, steps);
  return py_take(self, start);
}

// NULL if it touches no memory.
static const Code *close_serial_stage(Evaluator *self) {
  const Code *code = close_stage(self, (Mark){0});
  return self->kernel->has_effects ? code : NULL;
}

// A loop in a helper is shown at the kernel's call.
static Span loop_span(const Evaluator *self, Span span) {
  for (const Frame *frame = self->frame; frame && frame->closure != self->kernel->function; frame = frame->caller)
    span = frame->call;
  return span;
}

static Span name_span(const Closure *kernel) {
  const Phrase *name = phrase_field(kernel->definition, "name");
  return name ? name->span : kernel->definition->span;
}

static void assume_text(Evaluator *self, const char *written) {
  const Phrase *condition = py_read_condition(self, written);
  if (!condition) return;
  KernelBuilder before = *self->kernel;
  Value holds = py_value(self, condition);
  self->kernel->steps.count = before.steps.count;
  self->kernel->failures = before.failures;
  self->kernel->has_effects = before.has_effects;
  if (holds.formula_size || holds.kind == VALUE_UNKNOWN) py_emit_assumption(self, holds, name_span(before.function));
}

static void add_assumptions(Evaluator *self) {
  const Closure *kernel = self->kernel->function;
  StringList assumptions =
      user_assumptions(self->options, py_definition_name(kernel->definition), name_span(kernel), self->arena);
  VEC_EACH (text, assumptions) assume_text(self, *text);
}

void ti_keep_serial_notes(Evaluator *self) {
  Notes notes = self->kernel->notes;
  notes.guesses.capacity = notes.guesses.count;
  notes.assumptions.capacity = notes.assumptions.count;
  compilation(self)->serial_notes = notes;
}

void ti_begin_task(Evaluator *self, Span loop, Value iterations, uint32_t block) {
  Compilation *kernel = compilation(self);
  add_assumptions(self);
  Task task = {
      .span = loop_span(self, loop), .iterations = iterations, .block = block, .premises = kernel->base.premises};
  task.before = close_serial_stage(self);
  VEC_PUSH(self->arena, kernel->tasks, task);

  next_stage(kernel, true);
  kernel->base.nesting++;
  Value first = py_cast(self, iterations.code->type, ti_position(self, OP_BLOCK_ID, 0));
  for (int axis = 0; axis < 3; axis++)
    first = py_math(self, OP_MULTIPLY, first, ti_position(self, OP_BLOCK_SIZE, axis));
  kernel->iterations = iterations;
  kernel->iteration = py_math(self, OP_ADD, first, ti_thread_in_block(self));
  kernel->is_iteration = py_math(self, OP_LESS, kernel->iteration, iterations);
  kernel->body_start = py_mark(self);
}

// Other elements of a word may be stored while one is read, which is safe since the stores are atomic.
static void mark_packed_loads(Evaluator *self) {
  Compilation *kernel = compilation(self);
  VEC_EACH (load, kernel->packed_loads) {
    if (!map_get(&kernel->packed_stores, map_key(load->memory))) continue;
    const Code *zero = code_integer(self->arena, load->code->type, 0);
    *load->code = *step_at(load->code->span,
                           step_atomic(self->arena, ATOMIC_LOAD, SCOPE_GRID, load->code->operands[0], zero, zero));
  }
  kernel->packed_loads.count = 0;
  kernel->packed_stores = (Map){0};
}

void ti_end_task(Evaluator *self) {
  Compilation *kernel = compilation(self);
  mark_packed_loads(self);
  py_emit_if(self, kernel->is_iteration, close_stage(self, kernel->body_start), NULL);
  VEC_LAST(kernel->tasks).body = py_take(self, (Mark){0});
  VEC_LAST(kernel->tasks).notes = kernel->base.notes;
  kernel->base.notes = kernel->serial_notes;
  kernel->base.nesting--;
  next_stage(kernel, false);
}

void ti_end_serial_code(Evaluator *self) {
  Compilation *kernel = compilation(self);
  if (!kernel->tasks.count) {
    add_assumptions(self);
    Task task = {name_span(kernel->base.function), .iterations = py_integer(self, 1), .block = 1,
                 .premises = kernel->base.premises};
    task.body = close_stage(self, (Mark){0});
    VEC_PUSH(self->arena, kernel->tasks, task);
  } else {
    VEC_LAST(kernel->tasks).after = close_serial_stage(self);
  }
  Task *last = &VEC_LAST(kernel->tasks);
  if (last->block > 1 && !last->after) return;
  VEC_EACH (guess, kernel->base.notes.guesses) string_list_add(self->arena, &last->notes.guesses, *guess);
  VEC_EACH (text, kernel->base.notes.assumptions) string_list_add(self->arena, &last->notes.assumptions, *text);
  last->notes.is_conditional |= kernel->base.notes.is_conditional;
}

static void emit_serial(Evaluator *self, const Code *code) {
  Value position = ti_thread_in_block(self);
  Value is_first = py_math(self, OP_EQUAL, position, py_integer(self, 0));
  is_first =
      py_math(self, OP_AND, is_first, py_math(self, OP_EQUAL, ti_position(self, OP_BLOCK_ID, 0), py_integer(self, 0)));
  py_emit_if(self, is_first, code, NULL);
}

static const Code *task_body(Evaluator *self, const Task *task) {
  self->here = task->span;
  VEC_EACH (premise, task->premises) py_emit(self, *premise);
  if (task->before) {
    emit_serial(self, task->before);
    ti_emit_barrier(self, SCOPE_GRID, NULL);
  }
  py_emit(self, task->body);
  if (task->after) {
    ti_emit_barrier(self, SCOPE_GRID, NULL);
    emit_serial(self, task->after);
  }
  return py_take(self, (Mark){0});
}

// The IR tells symbols apart by their names alone, so two that have one name get different ones.
static void separate_symbols(Evaluator *self, const Code *code, Map *symbols) {
  if (code->kind == CODE_FUNCTION) separate_symbols(self, code->function->body, symbols);
  for (uint32_t i = 0; i < code->operand_count; i++) separate_symbols(self, code->operands[i], symbols);
  if (code->kind != CODE_SYMBOL) return;
  const Code *namesake = map_get_string(symbols, code->text, strlen(code->text));
  if (namesake && namesake != code) {
    uint64_t key = hash_string(0, code->text);
    uint32_t count = map_get_number(&taichi(self)->namesakes, key) + 1;
    map_put_number(self->arena, &taichi(self)->namesakes, key, count);
    ((Code *)code)->text = arena_printf(self->arena, "(%s, no. %u)", code->text, count + 1);
  }
  map_set(self->arena, symbols, code->text, code);
}

static const Code *launch_of(Evaluator *self, const Task *task, const char *instance, Span call) {
  Function *function = ARENA_NEW(self->arena, Function);
  *function = (Function){.name = py_definition_name(self->kernel->function->definition),
                         .instance = instance,
                         .span = task->span,
                         .is_kernel = true,
                         .is_parallel_loop = true,
                         .body = task_body(self, task)};
  VEC_EACH (text, task->notes.assumptions)
    function_assume(self->arena, function, task->notes.is_conditional ? ASSUMES_DEFAULT : ASSUMES_FOR_COST, *text);
  VEC_EACH (text, task->notes.guesses) function_assume(self->arena, function, ASSUMES_GUESS, *text);
  separate_symbols(self, function->body, &(Map){0});
  const Code *callee = step_function(self->arena, function);
  int64_t iterations = 0;
  const Code *one = code_integer(self->arena, SCALAR_U32, 1),
             *grid = code_unknown(self->arena, SCALAR_U32, SCOPE_GRID, "the loop's length is not known");
  if (py_is_integer(task->iterations, &iterations) && iterations / task->block < INT32_MAX)
    grid = iterations < 1 ? one : code_integer(self->arena, SCALAR_U32, (iterations + task->block - 1) / task->block);
  return step_at(call, CODE_NEW(self->arena, CODE_LAUNCH, SCALAR_VOID, callee, grid, one, one,
                                code_integer(self->arena, SCALAR_U32, task->block), one, one,
                                code_integer(self->arena, SCALAR_U32, 0)));
}

void ti_finish_tasks(Evaluator *self, const char *instance, Span call) {
  CodeList launches = {0};
  VEC_EACH (task, compilation(self)->tasks) VEC_PUSH(self->arena, launches, launch_of(self, task, instance, call));
  Function *host = ARENA_NEW(self->arena, Function);
  *host =
      (Function){.name = instance, .span = call, .reaches_launch = true, .body = code_sequence(self->arena, launches)};
  VEC_PUSH(self->arena, self->program->hosts, host);
}
