// The return statement, and what it deduces, moves and spares.
#include "analysis/lower/build/steps.h"
#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/lifetimes.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/overloads.h"
#include "analysis/lower/c/statements.h"
#include "analysis/lower/c/syntax.h"

#include <string.h>

bool is_always_returned(Env *env, const Node *name, const Type *type) {
  const Type *result = env->body->instance->result;
  bool fits = result == env->lowerer->auto_type || result->plain == type->plain;
  // A host's plain struct may point into itself, and get away with it.
  if (!type->record || !fits || (is_trivially_copied(type) && !is_host(env))) return false;
  const Token *tokens = env->source->tokens;
  bool is_returned = false;
  int depth = 0;
  for (uint32_t i = name->end; i + 2 < env->source->token_count && depth >= 0; i++) {
    if (tokens[i].kind == TOKEN_PUNCTUATION) depth += (tokens[i].text[0] == '{') - (tokens[i].text[0] == '}');
    if (strcmp(tokens[i].text, "return") != 0) continue;
    if (tokens[i + 1].text != text_of(env, name) || tokens[i + 2].text[0] != ';') return false;
    is_returned = true;
  }
  return is_returned;
}

static const Type *deduced_result(Env *env, const Type *pattern, const Node *expression, Value value) {
  if (pattern == env->lowerer->decltype_auto_type) return decltype_of_value(env, expression, value);
  if (value.type->kind == TYPE_VOID) return value.type;
  if (value.kind == VALUE_FUNCTIONS) value = value_read(env, value);
  const Type *deduced = deduce_auto(env, pattern, value.type, value_is_lvalue(value));
  return deduced ? type_with_auto(env, pattern, deduced) : env->lowerer->unknown_type;
}

// The function's own variable or parameter that the expression names, or NULL.
static const Entity *returned_variable(Env *env, const Node *expression) {
  while (kind_of(env, expression) == NODE_parenthesized_expression) expression = first_named(expression);
  const Entity *entity =
      kind_of(env, expression) == NODE_identifier ? lookup_local(env, text_of(env, expression)) : NULL;
  bool is_reference = entity && entity->declared && entity->declared->kind == TYPE_REFERENCE;
  return entity && entity->is_local && !entity->is_captured && !is_reference ? entity : NULL;
}

static const Code *return_object(Env *env, const Type *type, Value value, const Entity *variable) {
  // The variable is about to end, so it is moved if it can be.
  Value moved = value;
  moved.is_temporary = true;
  bool moves = variable && variable->type->record && type->record && !is_trivially_copied(variable->type) &&
               is_convertible(env, moved, type);
  return initialize(env, value_place(type->plain, env->body->result_address, value.span), moves ? moved : value);
}

void lower_return(Env *env, const Node *node, CodeList *steps) {
  Instance *instance = env->body->instance;
  const Node *expression = first_named(node);
  Span span = span_of(env, node);
  Value value = expression ? lower_expression(env, expression) : value_void(env, step_nothing(env->arena), span);
  if (instance->result->is_dependent) instance->result = deduced_result(env, instance->result, expression, value);
  const Type *type = instance->result;
  const Entity *variable = type->record ? returned_variable(env, expression) : NULL;
  bool is_in_place = variable && variable == env->body->named_result;
  const Code *result = NULL;
  if (type->kind == TYPE_VOID || !expression)
    emit(env, steps, full_expression(env, value_effects(env, value)));
  else if (!type_is_composite(type))
    result = full_expression(env, pass_argument(env, value, type));
  else if (!is_in_place)
    emit(env, steps, full_expression(env, return_object(env, type, value, variable)));
  if (result && scope_depth(env)) result = hold(env, steps, result);
  destroy_all(env, is_in_place, steps);
  emit(env, steps, step_at(span, code_new(env->arena, CODE_RETURN, SCALAR_VOID, result != NULL, &result)));
}
