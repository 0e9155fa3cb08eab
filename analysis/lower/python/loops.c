// Loops. A short static one is unrolled; of any other in module code, one trip stands for all.
#include "analysis/lower/python/library.h"

enum { MAX_RANGE_TRIPS = 32 };

Flow py_jump(Evaluator *self, Flow flow) {
  Jumps *jumps = self->frame->jumps;
  if (!self->kernel || !jumps || (jumps->is_static && jumps->nesting == self->kernel->nesting)) return flow;
  py_emit_leave(self, flow == FLOW_BREAK ? &jumps->loop_region : &jumps->trip_region);
  return FLOW_NEXT;
}

Flow py_run_trip(Evaluator *self, const Phrase *loop, Value value) {
  Frame *frame = self->frame;
  Names *outer = frame->names;
  Mark start = self->kernel ? py_mark(self) : (Mark){0};
  if (frame->is_device) frame->names = py_names(self, outer);
  if (value.kind) py_bind_targets(self, phrase_field(loop, "left"), value);
  Flow flow = py_run(self, phrase_field(loop, "body"));
  py_close_region(self, frame->jumps->trip_region, start);
  frame->jumps->trip_region = NULL;
  frame->names = outer;
  return flow;
}

Flow py_run_unrolled(Evaluator *self, const Phrase *loop, ValueVector values, const Guess *guess) {
  Jumps *jumps = self->frame->jumps;
  Mark start = self->kernel ? py_mark(self) : (Mark){0};
  const Guess *setting = self->path_guess;
  Flow flow = FLOW_NEXT;
  jumps->is_static = true;
  if (guess) self->path_guess = guess;
  for (uint32_t i = 0; i < values.count && (flow == FLOW_NEXT || flow == FLOW_CONTINUE); i++)
    flow = py_run_trip(self, loop, values.items[i]);
  self->path_guess = setting;
  py_close_region(self, jumps->loop_region, start);
  return flow >= FLOW_RETURN ? flow : FLOW_NEXT;
}

static Flow run_once_or_never(Evaluator *self, const void *loop, bool runs) {
  Flow flow =
      runs ? py_run_trip(self, loop, phrase_is(loop, "for_statement") ? py_unknown(self) : PY_ABSENT) : FLOW_NEXT;
  return flow >= FLOW_RETURN ? flow : FLOW_NEXT;
}

// A later trip may take branches that the first did not, so a main loop is followed again for the kernels there.
static Flow run_python_loop(Evaluator *self, const Phrase *loop) {
  Flow flow = py_run_undecided(self, PY_ABSENT, run_once_or_never, loop);
  bool was_exploring = self->is_exploring;
  self->is_exploring = true;
  if ((self->repeating == 1 || !py_may_guess(self)) && py_has_steps(self))
    py_run_undecided(self, PY_ABSENT, run_once_or_never, loop);
  self->is_exploring = was_exploring;
  return flow;
}

void py_close_loop(Evaluator *self, const Phrase *loop, Mark start) {
  py_emit(self, step_loop(self->arena, loop->child->span, py_take(self, start)));
  py_close_region(self, self->frame->jumps->loop_region, start);
}

void py_leave_unless(Evaluator *self, Value condition) {
  condition = py_cast(self, SCALAR_BOOL, condition);
  Mark mark = py_open_arm(self);
  py_emit_leave(self, &self->frame->jumps->loop_region);
  py_emit_if(self, condition, NULL, py_close_arm(self, mark));
}

static Flow run_for(Evaluator *self, const Phrase *loop) {
  if (self->kernel) return self->library->code.loop(self, loop);
  Value over = py_value(self, phrase_field(loop, "right"));
  ValueVector values = {0};
  bool is_known = py_has_steps(self) &&
                  py_enumerate(self, over, over.kind == VALUE_RANGE ? MAX_RANGE_TRIPS : MAX_STATIC_TRIPS, &values);
  return is_known ? py_run_unrolled(self, loop, values, over.guess) : run_python_loop(self, loop);
}

static Flow run_while(Evaluator *self, const Phrase *loop) {
  const Phrase *test = phrase_field(loop, "condition");
  if (!self->kernel) return py_truth(py_value(self, test)) ? run_python_loop(self, loop) : FLOW_NEXT;
  Mark start = py_open_arm(self);
  py_leave_unless(self, py_value(self, test));
  py_run_trip(self, loop, PY_ABSENT);
  py_close_loop(self, loop, start);
  self->kernel->nesting--;
  return FLOW_NEXT;
}

Flow py_run_loop(Evaluator *self, const Phrase *statement) {
  Frame *frame = self->frame;
  Jumps *outer = frame->jumps;
  frame->jumps = &(Jumps){.nesting = self->kernel ? self->kernel->nesting : 0, .doubt = outer ? outer->doubt : NULL};
  self->repeating++;
  Flow flow = phrase_is(statement, "for_statement") ? run_for(self, statement) : run_while(self, statement);
  self->repeating--;
  frame->jumps = outer;
  return flow;
}
