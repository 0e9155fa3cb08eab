// Blocks, branches and jumps.
#include "analysis/lower/cubecl/expander.h"

static void push_condition(Expander *expander, const Code *code) {
  Condition condition = {code, expander->condition};
  expander->condition = arena_copy(expander->arena, &condition, 1, sizeof condition);
}

// Makes the cells, and the result, what they are after either the exit or the way that the expander came.
static const Value *join_exit(Expander *expander, Mark mark, const Exit *taken, const Value *value) {
  WriteList ours = cube_writes_since(expander, mark);
  cube_undo(expander, mark);
  bool is_alone = expander->is_gone || !taken->condition;
  expander->is_gone = false;
  expander->visits++;
  WriteList merged = {0};
  VEC_EACH (write, taken->writes) {
    const Value *other = write->cell->content;
    VEC_EACH (our, ours) other = our->cell == write->cell ? our->content : other;
    expander->work += ours.count / 8;
    write->cell->visited = expander->visits;
    VEC_PUSH(expander->arena, merged,
             (Write){write->cell,
                     is_alone ? write->content : cube_merge(expander, taken->condition, write->content, other)});
  }
  VEC_EACH (our, ours) {
    if (!is_alone && our->cell->visited != expander->visits)
      VEC_PUSH(expander->arena, merged,
               (Write){our->cell, cube_merge(expander, taken->condition, our->cell->content, our->content)});
  }
  VEC_EACH (write, merged) cube_write(expander, write->cell, write->content);
  return is_alone ? taken->value : cube_merge(expander, taken->condition, taken->value, value);
}

Fork cube_fork(Expander *expander, const Code *condition) {
  condition = cube_hold(expander, condition);
  Fork fork = {
      .condition = condition, .locals = expander->locals, .mark = cube_mark(expander), .was_gone = expander->is_gone};
  if (condition->kind == CODE_CONSTANT) {
    expander->is_gone |= !condition->value;
    return fork;
  }
  fork.outer_steps = steps_open(&expander->steps);
  push_condition(expander, condition);
  return fork;
}

void cube_otherwise(Expander *expander, Fork *fork, const Value *value) {
  fork->first = (Exit){.condition = fork->condition, .value = value};
  fork->first_is_gone = expander->is_gone;
  expander->is_gone = fork->was_gone;
  expander->locals = fork->locals;
  if (fork->condition->kind == CODE_CONSTANT) {
    expander->is_gone |= fork->condition->value != 0;
    return;
  }
  fork->first.writes = cube_writes_since(expander, fork->mark);
  cube_undo(expander, fork->mark);
  fork->then = steps_close(expander->arena, &expander->steps, (CodeList){0});
  expander->condition = expander->condition->outer;
  push_condition(expander, cube_not(expander, fork->condition));
}

const Value *cube_join(Expander *expander, Fork *fork, const Value *value) {
  if (fork->condition->kind == CODE_CONSTANT) {
    if (fork->condition->value) expander->is_gone = fork->first_is_gone;
    return fork->condition->value ? fork->first.value : value;
  }
  const Code *otherwise = steps_close(expander->arena, &expander->steps, fork->outer_steps);
  expander->condition = expander->condition->outer;
  cube_add(expander, step_if(expander->arena, fork->condition, fork->then, otherwise));
  return fork->first_is_gone ? value : join_exit(expander, fork->mark, &fork->first, value);
}

void cube_enter(Expander *expander, Region *region, RegionKind kind, const Phrase *loop) {
  *region = (Region){.kind = kind,
                     .label = rust_name(phrase_first(phrase_child(loop, "label"))),
                     .outer = expander->region,
                     .block = step_region(expander->arena),
                     .outer_steps = steps_open(&expander->steps),
                     .condition = expander->condition,
                     .mark = cube_mark(expander)};
  expander->region = region;
}

// A jump that an inner region took first rules this one out; the region's own are told apart by their order.
static const Code *condition_since(Expander *expander, const Region *target) {
  const Code *all = code_integer(expander->arena, SCALAR_BOOL, true);
  for (const Condition *condition = expander->condition; condition != target->condition; condition = condition->outer)
    all = cube_both(expander, condition->code, all);
  for (const Region *inner = expander->region; inner != target; inner = inner->outer) {
    VEC_EACH (earlier, inner->exits) {
      if (earlier->condition) all = cube_both(expander, cube_not(expander, earlier->condition), all);
    }
    if (inner->kind != REGION_RUN_TIME_LOOP) continue;
    cube_fail(expander, expander->here, "this jump leaves more than its own loop");
    return cube_code(expander, cube_unknown(expander, NULL), &cube_bool);
  }
  return all->kind == CODE_CONSTANT ? NULL : all;
}

void cube_exit(Expander *expander, Region *target, const Value *value) {
  if (expander->is_gone) return;
  VEC_PUSH(expander->arena, target->exits,
           (Exit){condition_since(expander, target), cube_writes_since(expander, target->mark), value});
  cube_add(expander, step_leave(expander->arena, target->block));
  expander->is_gone = true;
}

const Value *cube_leave(Expander *expander, Region *region, const Value *value) {
  bool is_empty = !expander->steps.count;
  const Code *body = steps_close(expander->arena, &expander->steps, region->outer_steps);
  expander->region = region->outer;
  if (!is_empty) cube_add(expander, region->exits.count ? step_close(region->block, body) : body);
  for (uint32_t i = region->exits.count; i-- > 0;)
    value = join_exit(expander, region->mark, &region->exits.items[i], value);
  return value;
}

const Value *cube_end(Expander *expander, CodeKind kind, Span span) {
  const Code *end = step_at(crate_span(expander->crate, span), code_leaf(expander->arena, kind, SCALAR_VOID));
  if (!expander->is_gone) cube_add(expander, end);
  expander->is_gone = true;
  return &cube_nothing;
}

// A `return` in device code is the old spelling of `terminate!()`.
const Value *cube_jump(Expander *expander, const Phrase *phrase) {
  const Phrase *label = phrase_child(phrase, "label"), *result = label ? phrase_next(label) : phrase_first(phrase);
  const Value *value = result ? cube_operand(expander, result) : &cube_nothing;
  bool returns = phrase_is(phrase, "return_expression"), continues = phrase_is(phrase, "continue_expression");
  if (returns && !result && !expander->hosts && !expander->is_comptime)
    return cube_end(expander, CODE_EXIT, phrase->span);
  Region *target = expander->region;
  for (; target && target->kind != REGION_FUNCTION; target = target->outer) {
    if (!returns && (target->kind == REGION_TRIP) == continues &&
        (!label || name_is(target->label, rust_name(phrase_first(label)))))
      break;
  }
  if (!target || (target->kind == REGION_FUNCTION) != returns) return cube_fail_on(expander, phrase, (ValueList){0});
  cube_exit(expander, target, value);
  return &cube_nothing;
}

const Value *cube_block(Expander *expander, const Phrase *phrase) {
  const Local *outer = expander->locals;
  const Value *value = &cube_nothing;
  PHRASE_EACH (statement, phrase) {
    if (expander->is_gone) break;
    if (strstr(statement->kind, "_item") || is_one_of(statement->kind, "use_declaration macro_definition label"))
      continue;
    bool is_wrapped = phrase_is(statement, "expression_statement");
    value = cube_evaluate(expander, is_wrapped ? phrase_first(statement) : statement);
    value = phrase_next(statement) || (is_wrapped && phrase_child(statement, ";")) ? &cube_nothing
                                                                                   : cube_read(expander, value);
  }
  expander->locals = outer;
  return value;
}

static const Code *chain_from(Expander *expander, const Phrase *link) {
  const Code *first = cube_condition(expander, link);
  if (!phrase_next(link)) return first;
  Fork fork = cube_fork(expander, first);
  const Value *rest = cube_number(expander, &cube_bool, chain_from(expander, phrase_next(link)));
  const Local *bound = expander->locals;
  cube_otherwise(expander, &fork, rest);
  rest = cube_join(expander, &fork, cube_integer(expander, &cube_bool, false));
  expander->locals = bound;
  return cube_code(expander, rest, &cube_bool);
}

const Code *cube_condition(Expander *expander, const Phrase *phrase) {
  enum { MOST_LINKS = 64 };
  if (phrase_is(phrase, "let_chain") && phrase_count(phrase) < MOST_LINKS)
    return chain_from(expander, phrase_first(phrase));
  if (!phrase_is(phrase, "let_condition")) return cube_code(expander, cube_evaluate(expander, phrase), &cube_bool);
  return cube_bind(expander, phrase_field(phrase, "pattern"), cube_operand(expander, phrase_field(phrase, "value")),
                   false);
}

const Value *cube_if(Expander *expander, const Phrase *phrase) {
  const Local *outer = expander->locals;
  const Phrase *alternative = phrase_first(phrase_field(phrase, "alternative"));
  Fork fork = cube_fork(expander, cube_condition(expander, phrase_field(phrase, "condition")));
  const Value *value = cube_operand(expander, phrase_field(phrase, "consequence"));
  cube_otherwise(expander, &fork, alternative ? value : &cube_nothing);
  expander->locals = outer;
  value = alternative ? cube_operand(expander, alternative) : &cube_nothing;
  expander->here = phrase->span;
  return cube_join(expander, &fork, value);
}

// A match is exhaustive, so its last arm needs no test.
static const Value *match_from(Expander *expander, const Value *subject, const Phrase *arm) {
  if (!arm || expander->is_gone || !cube_descend(expander)) return &cube_nothing;
  const Local *outer = expander->locals;
  const Phrase *pattern = phrase_field(arm, "pattern"), *guard = phrase_field(pattern, "condition");
  const Code *matches = cube_bind(expander, pattern ? pattern->child : NULL, subject, false);
  if (guard) matches = cube_both(expander, matches, cube_condition(expander, guard));
  if (!phrase_next(arm) && matches->kind != CODE_CONSTANT) matches = code_integer(expander->arena, SCALAR_BOOL, true);
  Fork fork = cube_fork(expander, matches);
  cube_otherwise(expander, &fork, cube_operand(expander, phrase_field(arm, "value")));
  expander->locals = outer;
  const Value *rest =
      phrase_next(arm) ? match_from(expander, subject, phrase_next(arm)) : cube_end(expander, CODE_TRAP, arm->span);
  expander->depth--;
  expander->here = arm->span;
  return cube_join(expander, &fork, rest);
}

const Value *cube_match(Expander *expander, const Phrase *phrase) {
  return match_from(expander, cube_operand(expander, phrase_field(phrase, "value")),
                    phrase_first(phrase_field(phrase, "body")));
}
