// Statements other than loops, assignments and definitions.
#include "analysis/lower/python/library.h"

static Flow run_block(Evaluator *self, const Phrase *block) {
  PHRASE_EACH (statement, block) {
    Flow flow = py_run(self, statement);
    if (flow) return flow;
  }
  return FLOW_NEXT;
}

// In a block of its own, in a device function.
static Flow run_scoped(Evaluator *self, const Phrase *block) {
  Names *outer = self->frame->names;
  if (self->frame->is_device) self->frame->names = py_names(self, outer);
  Flow flow = py_run(self, block);
  self->frame->names = outer;
  return flow;
}

static Flow run_expressions(Evaluator *self, const Phrase *statement) {
  PHRASE_EACH (expression, statement) py_evaluate(self, expression);
  return FLOW_NEXT;
}

// The arm that runs when the test of an `if` or an `elif` fails is the next clause.
static const Phrase *arm_of(const Phrase *branch, bool first) {
  if (first) return phrase_field(branch, "consequence");
  return phrase_is(branch, "if_statement") ? phrase_field(branch, "alternative") : phrase_next(branch);
}

Flow py_run_arm(Evaluator *self, const void *branch, bool first) { return py_run(self, arm_of(branch, first)); }

static Flow run_python_branch(Evaluator *self, const Phrase *branch, Value condition) {
  int truth = py_truth(condition);
  if (truth < 0 && self->library->undecided) return self->library->undecided(self, branch, condition);
  if (truth < 0) return py_run_undecided(self, condition, py_run_arm, branch);
  const Phrase *skipped = arm_of(branch, !truth);
  if (skipped && skipped->span.file == self->root && !self->kernel && !map_get(&self->visited, map_key(skipped)))
    VEC_PUSH(self->arena, self->unvisited, (Unvisited){.block = skipped, .frame = *self->frame});
  const Guess *outer = self->path_guess;
  if (condition.guess && (!outer || condition.guess->is_firm > outer->is_firm)) self->path_guess = condition.guess;
  if (arm_of(branch, truth)) map_put(self->arena, &self->visited, map_key(arm_of(branch, truth)), branch);
  Flow flow = py_run_arm(self, branch, truth);
  self->path_guess = outer;
  return flow;
}

Flow py_emit_branch(Evaluator *self, const Phrase *branch, Value condition, bool is_static) {
  const Code *arms[2] = {0};
  int truth = py_truth(condition);
  if (truth < 0) condition = py_cast(self, SCALAR_BOOL, condition);
  Flow flows[2] = {FLOW_NEXT, FLOW_NEXT};
  for (int i = 0; i < 2; i++) {
    if (truth == i) continue;
    Mark mark = py_open_arm(self);
    flows[i] = (is_static ? py_run : run_scoped)(self, arm_of(branch, i == 0));
    arms[i] = py_close_arm(self, mark);
  }
  py_emit_if(self, truth < 0 ? condition : py_boolean(self, truth), arms[0], arms[1]);
  return flows[0] == flows[1] ? flows[0] : FLOW_NEXT;
}

static Flow run_branch(Evaluator *self, const Phrase *branch) {
  const Phrase *test = phrase_field(branch, "condition");
  Value condition = py_value(self, test);
  bool is_static = !self->frame->is_device || self->library->code.is_static(test);
  if (!self->kernel || (is_static && py_truth(condition) >= 0)) return run_python_branch(self, branch, condition);
  return self->library->code.branch(self, branch, condition, is_static);
}

static Flow run_else(Evaluator *self, const Phrase *clause) { return py_run(self, phrase_child(clause, "block")); }

static Flow run_return(Evaluator *self, const Phrase *statement) {
  return py_return(self, phrase_first(statement) ? py_value(self, phrase_first(statement)) : PY_NONE);
}

static Flow run_jump(Evaluator *self, const Phrase *statement) {
  return py_jump(self, phrase_is(statement, "break_statement") ? FLOW_BREAK : FLOW_CONTINUE);
}

// Code that always raises is more likely misread than meant, so only an arm of a branch ends here.
static Flow run_raise(Evaluator *self, const Phrase *statement) {
  (void)statement;
  return self->undecided && !self->kernel ? FLOW_RAISE : FLOW_NEXT;
}

static Flow run_assert(Evaluator *self, const Phrase *statement) {
  const Phrase *test = phrase_first(statement);
  Value condition = py_value(self, test);
  if (self->frame->is_device && test) py_emit_assumption(self, condition, test->span);
  return FLOW_NEXT;
}

static Flow run_import(Evaluator *self, const Phrase *statement) {
  py_import(self, statement);
  return FLOW_NEXT;
}

static Flow run_definition(Evaluator *self, const Phrase *statement) {
  py_define(self, statement);
  return FLOW_NEXT;
}

// The function's name and the outer one become one.
static Flow run_global(Evaluator *self, const Phrase *statement) {
  Names *own = self->frame->own_names;
  PHRASE_EACH (name, statement) {
    Names *outer = own;
    while (outer->parent && (outer == own || phrase_is(statement, "global_statement") || !py_find(outer, name->text)))
      outer = outer->parent;
    map_set(self->arena, &own->by_text, name->text, py_name(self, outer, name->text));
  }
  return FLOW_NEXT;
}

static Flow run_with(Evaluator *self, const Phrase *statement) {
  PHRASE_EACH (item, phrase_child(statement, "with_clause")) {
    const Phrase *manager = phrase_first(item), *alias = phrase_field(manager, "alias");
    py_evaluate(self, alias ? phrase_first(manager) : manager);
    if (alias) py_assign(self, phrase_first(alias), py_unknown(self));
  }
  return py_run(self, phrase_field(statement, "body"));
}

// Nothing is taken to be raised.
static Flow run_try(Evaluator *self, const Phrase *statement) {
  Flow flow = py_run(self, phrase_field(statement, "body"));
  if (!flow) flow = py_run(self, phrase_child(statement, "else_clause"));
  py_run(self, phrase_child(statement, "finally_clause"));
  return flow;
}

static Flow run_nothing(Evaluator *self, const Phrase *statement) {
  (void)self;
  (void)statement;
  return FLOW_NEXT;
}

// Definitions and assignments may survive inside what does not parse.
static Flow run_broken(Evaluator *self, const Phrase *error) {
  if (!self->kernel) return run_block(self, error);
  py_fail(self, "the syntax is broken here");
  return FLOW_NEXT;
}

static const struct {
  const char *kind;
  Flow (*run)(Evaluator *self, const Phrase *statement);
} statements[] = {
    {"expression_statement", run_expressions},
    {"block", run_block},
    {"if_statement", run_branch},
    {"elif_clause", run_branch},
    {"else_clause", run_else},
    {"finally_clause", run_else},
    {"for_statement", py_run_loop},
    {"while_statement", py_run_loop},
    {"return_statement", run_return},
    {"break_statement", run_jump},
    {"continue_statement", run_jump},
    {"function_definition", run_definition},
    {"class_definition", run_definition},
    {"decorated_definition", run_definition},
    {"import_statement", run_import},
    {"import_from_statement", run_import},
    {"assert_statement", run_assert},
    {"raise_statement", run_raise},
    {"global_statement", run_global},
    {"nonlocal_statement", run_global},
    {"with_statement", run_with},
    {"try_statement", run_try},
    {"pass_statement", run_nothing},
    {"ERROR", run_broken},
};

// Whether the error is in the statement's own head, and not in a block, which reports it in its turn.
static bool has_broken_head(const Phrase *statement) {
  if (phrase_is(statement, "block") || phrase_is(statement, "expression_statement")) return false;
  for (const Phrase *part = statement->broken ? statement->child : NULL; part; part = part->next) {
    if (part->broken && !phrase_is(part, "block") && !strstr(part->kind, "_clause")) return true;
  }
  return false;
}

Flow py_run(Evaluator *self, const Phrase *statement) {
  if (!statement || !py_enter(self)) return FLOW_NEXT;
  Span outer = self->here;
  const Guess *guess = self->guess;
  self->here = phrase_error(statement);
  if (self->kernel && has_broken_head(statement)) py_fail(self, "the syntax is broken here");
  self->here = statement->span;
  const __typeof__(*statements) *row = ROW_NAMED(statements, statement->kind);
  Flow flow = FLOW_NEXT;
  if (row && !(self->library->run && self->library->run(self, statement, &flow))) flow = row->run(self, statement);
  if (!row && self->kernel) py_fail(self, "this kind of statement is not understood");
  self->here = outer;
  self->guess = guess;
  py_leave(self);
  return flow;
}
