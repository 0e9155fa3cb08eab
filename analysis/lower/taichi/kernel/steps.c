// The list of steps that a kernel emits. A region is made by taking back the steps since a mark.
#include "analysis/lower/taichi/evaluator.h"

#include "analysis/lower/build/steps.h"

void py_emit(Evaluator *self, const Code *code) { VEC_PUSH(self->arena, self->kernel->steps, code); }

Mark py_mark(const Evaluator *self) { return (Mark){self->kernel->stage, self->kernel->steps.count}; }

// A mark from an earlier stage stands for the start of this one.
const Code *py_take(Evaluator *self, Mark mark) {
  CodeList *steps = &self->kernel->steps;
  uint32_t start = mark.stage == self->kernel->stage && mark.step <= steps->count ? mark.step : 0;
  py_emit(self, step_nothing(self->arena));
  const Code *taken = code_new(self->arena, CODE_SEQUENCE, SCALAR_VOID, steps->count - start, steps->items + start);
  steps->count = start;
  return taken;
}

Mark py_open_arm(Evaluator *self) {
  self->kernel->nesting++;
  return py_mark(self);
}

const Code *py_close_arm(Evaluator *self, Mark mark) {
  self->kernel->nesting--;
  return py_take(self, mark);
}

void py_emit_if(Evaluator *self, Value condition, const Code *then, const Code *otherwise) {
  const Code *test = py_cast(self, SCALAR_BOOL, condition).code, *nothing = step_nothing(self->arena);
  py_emit(self,
          CODE_NEW(self->arena, CODE_IF, SCALAR_VOID, test, then ? then : nothing, otherwise ? otherwise : nothing));
}

void py_close_region(Evaluator *self, Code *region, Mark mark) {
  if (!region) return;
  region->operands[0] = py_take(self, mark);
  py_emit(self, region);
}

void py_emit_leave(Evaluator *self, Code **region) {
  if (!*region) *region = step_region(self->arena);
  py_emit(self, step_leave(self->arena, *region));
}

// The callee shares its caller's variables, so it needs no parameters.
void py_close_call(Evaluator *self, const Frame *frame) {
  const Code *body = py_take(self, frame->start);
  if (body->operand_count == 1 && !frame->result_declaration) return;
  const Phrase *definition = frame->closure->definition;
  Code *callee = code_leaf(self->arena, CODE_FUNCTION, SCALAR_POINTER);
  callee->function = ARENA_NEW(self->arena, Function);
  *callee->function = (Function){.name = py_definition_name(definition), .span = definition->span, .body = body};
  Code *call = CODE_NEW(self->arena, CODE_CALL, SCALAR_VOID, callee);
  call->span = frame->call;
  if (frame->result_declaration) py_emit(self, frame->result_declaration);
  py_emit(self, call);
}

void py_emit_probed(Evaluator *self, Value value) {
  if (value.kind == VALUE_SLOT && !value.slot->memory->array) value = py_outer_value(self, value.slot);
  if (value.kind != VALUE_NUMBER) return;
  Code *placed = CODE_NEW(self->arena, CODE_SEQUENCE, value.code->type, value.code);
  placed->span = self->here;
  py_emit(self, placed);
}

void py_emit_assumption(Evaluator *self, Value condition, Span span) {
  condition = py_cast(self, SCALAR_BOOL, condition);
  if (py_is_constant(condition)) return;
  Code *assume = CODE_NEW(self->arena, CODE_ASSUME, SCALAR_VOID, condition.code);
  assume->span = span;
  if (!self->kernel->nesting && condition.weight)
    VEC_PUSH(self->arena, self->kernel->premises, assume);
  else
    py_emit(self, assume);
}

void py_emit_barrier(Evaluator *self, Scope scope, const Code *mask) {
  Code *barrier = CODE_NEW(self->arena, CODE_BARRIER, SCALAR_VOID, code_integer(self->arena, SCALAR_I32, scope),
                           code_integer(self->arena, SCALAR_I32, FENCE_SHARED | FENCE_GLOBAL),
                           mask ? mask : code_integer(self->arena, SCALAR_U64, -1));
  barrier->span = self->here;
  py_emit(self, barrier);
}

Value py_position(Evaluator *self, Op op, int axis) {
  const Code *code = code_unary(self->arena, op, SCALAR_U32, code_integer(self->arena, SCALAR_U32, axis));
  return py_computed(self, code_cast(self->arena, SCALAR_I32, code));
}

// Taichi's blocks have one axis, but the user may try any shape.
Value py_thread_in_block(Evaluator *self) {
  Value number = py_position(self, OP_THREAD_ID, 2);
  for (int axis = 1; axis >= 0; axis--) {
    number = py_math(self, OP_MULTIPLY, number, py_position(self, OP_BLOCK_SIZE, axis));
    number = py_math(self, OP_ADD, number, py_position(self, OP_THREAD_ID, axis));
  }
  return number;
}
