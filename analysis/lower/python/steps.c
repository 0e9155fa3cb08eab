// The list of steps that a kernel emits. A region is made by taking back the steps since a mark.
#include "analysis/lower/python/library.h"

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
  py_emit(self, step_if(self->arena, py_cast(self, SCALAR_BOOL, condition).code, then, otherwise));
}

void py_close_region(Evaluator *self, Code *region, Mark mark) {
  if (region) py_emit(self, step_close(region, py_take(self, mark)));
}

void py_emit_leave(Evaluator *self, Code **region) {
  if (!*region) *region = step_region(self->arena);
  py_emit(self, step_leave(self->arena, *region));
}

void py_close_call(Evaluator *self, const Frame *frame) {
  const Code *body = py_take(self, frame->start);
  if (body->operand_count == 1 && !frame->result_declaration) return;
  const Phrase *definition = frame->closure->definition;
  Function callee = {.name = py_definition_name(definition), .span = definition->span, .body = body};
  if (frame->result_declaration) py_emit(self, frame->result_declaration);
  py_emit(self, step_inlined_call(self->arena, frame->call, callee));
}

const Phrase *py_read_condition(Evaluator *self, const char *written) {
  Text text = {.arena = self->arena};
  for (const char *at = written; *at; at++) {
    bool is_logical = (*at == '&' || *at == '|') && at[1] == *at;
    if (is_logical)
      text_add(&text, *at++ == '&' ? " and " : " or ");
    else
      text_append(&text, at, 1);
  }
  SourceFile *line = source_create(self->arena, "", text_string(&text), (uint32_t)text.length);
  line->built_in = true;
  const Phrase *condition =
      phrase_first(phrase_first(phrase_read_statements(&self->reader, (Span){line, 0, line->size})));
  return condition && !condition->broken ? condition : NULL;
}

void py_emit_assumption(Evaluator *self, Value condition, Span span) {
  condition = py_cast(self, SCALAR_BOOL, condition);
  if (py_is_constant(condition)) return;
  const Code *assume = step_assume(self->arena, span, condition.code, NULL);
  if (!self->kernel->nesting && condition.formula_size)
    VEC_PUSH(self->arena, self->kernel->premises, assume);
  else
    py_emit(self, assume);
}
