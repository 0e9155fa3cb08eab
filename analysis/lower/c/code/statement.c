#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/library.h"
#include "analysis/lower/c/lifetimes.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/overloads.h"
#include "analysis/lower/c/statements.h"
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/templates.h"

ValueList named_variables(Env *env, const Node *node) {
  ValueList variables = {0};
  Map seen = {0};
  for (uint32_t i = node->first; i < node->end; i++) {
    const Token *token = &env->source->tokens[i];
    const Entity *entity = token->kind == TOKEN_NAME ? lookup_local(env, token->text) : NULL;
    if (entity && entity->kind == ENTITY_FIELD) entity = lookup_local(env, env->lowerer->this_name);
    if (!entity || entity->kind != ENTITY_VARIABLE || !entity->code || map_get(&seen, map_key(entity))) continue;
    map_put(env->arena, &seen, map_key(entity), entity);
    VEC_PUSH(env->arena, variables, value_place(entity->type, entity->code, token->span));
  }
  return variables;
}

static const Code *lower_nested(Env *env, const Node *node) {
  CodeList steps = {0};
  uint32_t depth = scope_depth(env);
  if (node) lower_statement(kind_of(env, node) == NODE_compound_statement ? env : env_new(env), node, &steps);
  scope_close(env, depth, &steps);
  return code_after(env, steps, NULL);
}

// The value of `(init; condition)`, where the condition may declare a variable.
static Value lower_clause(Env *env, const Node *clause, CodeList *steps) {
  if (kind_of(env, clause) != NODE_condition_clause) return lower_expression(env, clause);
  const Node *initializer = field_of(clause, "initializer"), *value = field_of(clause, "value");
  if (initializer) lower_statement(env, first_named(initializer), steps);
  if (kind_of(env, value) != NODE_declaration) return lower_expression(env, value);
  lower_declaration(env, value, steps);
  return lower_expression(env, declarator_name(env, field_of(value, "declarator")));
}

static const Code *truth(Env *env, Value value) { return full_expression(env, convert_to_truth(env, value)); }

static void lower_for_effects(Env *env, const Node *expression, CodeList *steps) {
  if (expression) emit(env, steps, full_expression(env, value_effects(env, lower_expression(env, expression))));
}

static void lower_unreadable(Env *env, const Node *node, Span span, const char *reason, CodeList *steps) {
  emit(env, steps, value_opaque(env, span, named_variables(env, node), "%s", reason).code);
}

static void lower_if(Env *env, const Node *node, CodeList *steps) {
  env = env_new(env);
  const Node *clause = field_of(node, "condition");
  const Node *then = field_of(node, "consequence"), *otherwise = first_named(field_of(node, "alternative"));
  const Code *condition = truth(env, lower_clause(env, clause, steps));
  int64_t number = condition->value;
  if (condition->kind == CODE_CONSTANT ||
      (has_token(env, node, "constexpr") && require_number(env, condition, &number))) {
    emit(env, steps, lower_nested(env, number ? then : otherwise));
    return;
  }
  // A library's algebra recurses on its constants, so to follow both arms would double the work at each level.
  if (has_token(env, node, "constexpr") && env->body && holds_building_blocks(env->source->scope)) {
    const char *reason = undecided_reason(env, condition);
    if (!reason)
      reason = arena_printf(env->arena, "the library's test `%s` rests on a type or a constant that is not known",
                            spelling_of(env, field_of(clause, "value")));
    if (env->body->instance->result->is_dependent) env->body->instance->result = type_undecided(env, reason);
    lower_unreadable(env, node, span_of(env, clause), reason, steps);
    return;
  }
  const Code *first = lower_nested(env, then);
  emit(env, steps,
       code_if(env, condition, first, lower_nested(env, otherwise), span_of(env, field_of(clause, "value"))));
}

typedef struct {
  Env *env; // of the body
  Code *whole, *trip;
  uint32_t depth; // of the scope around it
  CodeList steps;
} Loop;

static Loop loop_open(Env *env) {
  Loop loop = {.env = env_new(env), .whole = region_open(env), .trip = region_open(env), .depth = scope_depth(env)};
  loop.env->break_target = loop.whole;
  loop.env->continue_target = loop.trip;
  return loop;
}

static void loop_test(Loop *loop, const Code *condition, Span span) {
  const Code *ends = code_unary(loop->env->arena, OP_NOT, SCALAR_BOOL, condition);
  emit(loop->env, &loop->steps,
       code_if(loop->env, ends, region_leave(loop->env, loop->whole), step_nothing(loop->env->arena), span));
}

static void loop_body(Loop *loop, const Code *body) {
  emit(loop->env, &loop->steps, step_close(loop->trip, code_after(loop->env, (CodeList){&body, 1, 0}, NULL)));
}

// A variable of the condition outlives a `continue`.
static void loop_statement(Loop *loop, const Node *body) {
  region_settle(loop->env, loop->trip);
  loop_body(loop, lower_nested(loop->env, body));
}

static const Code *loop_close(Loop *loop, Span span, int64_t unroll) {
  Env *env = loop->env;
  scope_close(env, loop->depth, &loop->steps);
  Code *code = step_loop(env->arena, span, code_after(env, loop->steps, NULL));
  code->value = unroll;
  return step_close(loop->whole, code);
}

static const Code *loop_finish(Loop *loop, const Node *node) {
  const Attribute *unroll = find_attribute(loop->env, ATTRIBUTE_UNROLL, node->first, node->first);
  return loop_close(loop, span_of(loop->env, node), attribute_number(loop->env, unroll, 0));
}

const Code *code_while(Env *env, const Code *condition, const Code *body, Span span) {
  Loop loop = loop_open(env);
  loop_test(&loop, condition, span);
  loop_body(&loop, body);
  return loop_close(&loop, span, 0);
}

static void lower_for(Env *env, const Node *node, CodeList *steps) {
  const Node *initializer = field_of(node, "initializer"), *condition = field_of(node, "condition");
  env = env_new(env);
  if (kind_of(env, initializer) == NODE_declaration)
    lower_statement(env, initializer, steps);
  else
    lower_for_effects(env, initializer, steps);
  Loop loop = loop_open(env);
  if (condition) {
    const Code *test = truth(env, lower_clause(loop.env, condition, &loop.steps));
    loop_test(&loop, test,
              span_of(env, field_of(condition, "value") && kind_of(env, condition) == NODE_condition_clause
                               ? field_of(condition, "value")
                               : condition));
  }
  loop_statement(&loop, field_of(node, "body"));
  lower_for_effects(env, field_of(node, "update"), &loop.steps);
  emit(env, steps, loop_finish(&loop, node));
}

static void lower_do(Env *env, const Node *node, CodeList *steps) {
  Loop loop = loop_open(env);
  const Node *condition = first_named(field_of(node, "condition"));
  loop_statement(&loop, field_of(node, "body"));
  const Code *test = truth(env, lower_expression(env, condition));
  // do { ... } while (0) is how a macro makes one statement, and no loop.
  if (test->kind == CODE_CONSTANT && !test->value) {
    emit(env, steps, step_close(loop.whole, code_after(env, loop.steps, NULL)));
    return;
  }
  loop_test(&loop, test, span_of(env, condition));
  emit(env, steps, loop_finish(&loop, node));
}

static Value call_method(Env *env, Value object, const char *name) {
  const Entity *methods = object.type->record ? lookup_member(env, object.type->record, intern(env, name)) : NULL;
  const Entity *functions = methods ? NULL : with_associated(env, NULL, intern(env, name), VALUES(object), true);
  if (functions) return call_value(env, value_functions(env, functions, object.span), VALUES(object), object.span);
  if (!methods || methods->kind != ENTITY_FUNCTIONS)
    return value_opaque(env, object.span, VALUES(object), "%s",
                        unknown_reason(env, object, "this range is not understood"));
  Value callee = value_functions(env, methods, object.span);
  callee.object = &object;
  return call_value(env, callee, (ValueList){0}, object.span);
}

static Value keep(Env *env, Value value, CodeList *steps) {
  Value place = value_temporary(env, steps, type_decayed(env, value.type), value.span);
  place.is_temporary = place.is_prvalue = false;
  emit(env, steps, full_expression(env, initialize(env, place, value)));
  destroy_at_scope_end(env, place);
  return place;
}

static void lower_range_for(Env *env, const Node *node, CodeList *steps) {
  env = env_new(env);
  if (field_of(node, "initializer")) lower_statement(env, first_named(field_of(node, "initializer")), steps);
  Value range = lower_expression(env, field_of(node, "right"));
  Span span = range.span;
  if (range.kind == VALUE_LIST && range.items.count) {
    const Code *length = code_integer(env->arena, SCALAR_I64, range.items.count);
    const Type *element = type_decayed(env, range.items.items[0].type);
    range = convert(env, range, type_array(env, element, length));
    range.type = type_qualified(env, range.type, QUALIFIER_CONST);
  }
  range = value_materialize(env, range);
  temporary_extend(env, range.code);
  range = value_place(range.type, hold(env, steps, full_expression(env, range.code)), span);
  bool is_array = range.type->kind == TYPE_ARRAY && range.type->length;
  Value length = value_scalar(type_scalar(env, SCALAR_I64), range.type->length, span);
  Value next = keep(env, is_array ? range : call_method(env, range, "begin"), steps);
  Value end = keep(env, is_array ? apply_binary(env, "+", range, length, span) : call_method(env, range, "end"), steps);
  Loop loop = loop_open(env);
  // Counting keeps the trips of an array known, which a comparison of pointers might not.
  Value count = keep(env, value_integer(env, SCALAR_I64, 0, span), steps);
  loop_test(
      &loop,
      truth(env, is_array ? apply_binary(env, "<", count, length, span) : apply_binary(env, "!=", next, end, span)),
      span);
  Value item = is_array ? apply_subscript(env, range, count, span) : apply_unary(env, "*", next, span);
  declare_with_value(loop.env, node, field_of(node, "declarator"), item, &loop.steps);
  loop_statement(&loop, field_of(node, "body"));
  scope_close(env, loop.depth, &loop.steps);
  emit(env, &loop.steps,
       full_expression(env, value_effects(env, apply_increment(env, "++", is_array ? count : next, false, span))));
  emit(env, steps, loop_finish(&loop, node));
}

static void lower_static_assert(Env *env, const Node *node, CodeList *steps) {
  const Node *condition = field_of(node, "condition");
  const Code *code = lower_condition(env, condition);
  if (code->kind == CODE_CONSTANT && !code->value) feedback_from(env)->failed_assertions++;
  if (code->kind == CODE_CONSTANT || !code_is_symbolic(code)) return;
  emit(env, steps, step_assume(env->arena, span_of(env, condition), code, NULL));
}

static void lower_leave(Env *env, const Node *node, const Code *target, CodeList *steps) {
  if (target)
    emit(env, steps, region_leave(env, target));
  else
    lower_unreadable(env, node, span_of(env, node), "there is no loop to leave here", steps);
}

static void lower_throw(Env *env, const Node *node, CodeList *steps) {
  lower_for_effects(env, first_named(node), steps);
  emit(env, steps, step_at(span_of(env, node), code_leaf(env->arena, CODE_TRAP, SCALAR_VOID)));
}

// What matters of a handler is that its variables may have changed, and that it may launch.
static void lower_try(Env *env, const Node *node, CodeList *steps) {
  EACH_NAMED(part, node) {
    if (in_field(part, "body")) {
      lower_statement(env, part, steps);
      continue;
    }
    const Code *throws = code_unknown(env->arena, SCALAR_BOOL, SCOPE_THREAD, "an exception may be thrown");
    emit(env, steps,
         code_if(env, throws, lower_nested(env, field_of(part, "body")), step_nothing(env->arena), span_of(env, part)));
  }
}

static void lower_type_statement(Env *env, const Node *node, CodeList *steps) {
  declare(env, node);
  if (kind_of(env, node) == NODE_union_specifier && !field_of(node, "name")) declare_unnamed_union(env, node, steps);
}

static void lower_by_kind(Env *env, const Node *node, CodeList *steps) {
  switch (kind_of(env, node)) {
  case NODE_compound_statement: lower_statements(env_new(env), node->child, NULL, steps); break;
  case NODE_expression_statement: lower_for_effects(env, first_named(node), steps); break;
  case NODE_declaration:
    if (declaration_is_expression(env, node))
      lower_for_effects(env, as_expression(env, node), steps);
    else
      lower_declaration(env, node, steps);
    break;
  case NODE_if_statement: lower_if(env, node, steps); break;
  case NODE_for_statement:
  case NODE_while_statement: lower_for(env, node, steps); break;
  case NODE_do_statement: lower_do(env, node, steps); break;
  case NODE_for_range_loop: lower_range_for(env, node, steps); break;
  case NODE_switch_statement:
    env = env_new(env);
    lower_switch(env, lower_clause(env, field_of(node, "condition"), steps), field_of(node, "body"), steps);
    break;
  case NODE_return_statement: lower_return(env, node, steps); break;
  case NODE_break_statement: lower_leave(env, node, env->break_target, steps); break;
  case NODE_continue_statement: lower_leave(env, node, env->continue_target, steps); break;
  case NODE_goto_statement: emit(env, steps, lower_goto(env, node)); break;
  case NODE_labeled_statement:
  case NODE_attributed_statement: lower_statement(env, last_named(node), steps); break;
  case NODE_try_statement: lower_try(env, node, steps); break;
  case NODE_throw_statement: lower_throw(env, node, steps); break;
  case NODE_static_assert_declaration: lower_static_assert(env, node, steps); break;
  case NODE_type_definition:
  case NODE_alias_declaration:
  case NODE_using_declaration:
  case NODE_namespace_alias_definition:
  case NODE_struct_specifier:
  case NODE_class_specifier:
  case NODE_union_specifier:
  case NODE_enum_specifier: lower_type_statement(env, node, steps); break;
  default: lower_unreadable(env, node, span_of(env, node), "this statement is not understood", steps);
  }
}

// A fault inside a nested block is that block's own.
static bool is_broken_outside_blocks(const Env *env, const Node *node) {
  if (!node->broken || kind_of(env, node) == NODE_compound_statement) return false;
  bool is_in_child = false;
  EACH_CHILD(child, node) {
    if (is_broken_outside_blocks(env, child)) return true;
    is_in_child |= child->broken;
  }
  return !is_in_child || node_is(node, "ERROR");
}

void lower_statement(Env *env, const Node *node, CodeList *steps) {
  if (!node) return;
  if (is_broken_outside_blocks(env, node)) {
    lower_unreadable(env, node, broken_span(env, node), "the syntax is broken here", steps);
  } else if (lowering_enter(env->lowerer)) {
    uint32_t depth = scope_depth(env);
    const Node *declaration =
        kind_of(env, node) == NODE_expression_statement ? as_declaration(env, first_named(node)) : NULL;
    if (declaration) node = declaration;
    lower_by_kind(env, node, steps);
    // Only a declaration's variables outlive their statement.
    NodeKind kind = kind_of(env, node);
    if (kind != NODE_declaration && kind != NODE_labeled_statement && kind != NODE_attributed_statement)
      scope_close(env, depth, steps);
    lowering_leave(env->lowerer);
  } else {
    lower_unreadable(env, node, span_of(env, node), lowering_limit(env->lowerer), steps);
  }
}

Value lower_statement_expression(Env *env, const Node *node) {
  if (!env->body) return value_opaque(env, span_of(env, node), (ValueList){0}, "statements stand outside a function");
  CodeList steps = {0};
  const Node *last = last_named(node);
  bool has_value = kind_of(env, last) == NODE_expression_statement && first_named(last);
  env = env_new(env);
  uint32_t depth = scope_depth(env);
  lower_statements(env, node->child, has_value ? last : NULL, &steps);
  Value value = has_value ? value_read(env, lower_expression(env, first_named(last)))
                          : value_void(env, step_nothing(env->arena), span_of(env, node));
  if (scope_depth(env) > depth)
    value = value_pin(env, &steps, value.type->record ? convert_by_cast(env, value, value.type->plain, false) : value);
  scope_close(env, depth, &steps);
  return value_after(env, steps, value);
}
