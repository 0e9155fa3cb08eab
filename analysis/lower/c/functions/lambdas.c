// A lambda is a struct with a member for each local that its tokens name, and a call operator. A capture by reference
// is a reference member. The body sees the members under the locals' own names.
#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/lifetimes.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/overloads.h"
#include "analysis/lower/c/statements.h"
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/templates.h"

typedef struct {
  Env *env;
  Record *closure;
  ValueList values; // by member
  Map taken;
} Captures;

static void capture(Captures *captures, const char *name, Value value, const Type *type, bool in_pack) {
  Env *env = captures->env;
  Record *closure = captures->closure;

  int64_t alignment = type_alignment(type);
  Member *member = ARENA_NEW(env->arena, Member);
  *member = (Member){.name = name, .type = type, .in_pack = in_pack};
  member->offset = (closure->size + alignment - 1) / alignment * alignment;
  closure->size = member->offset + type_size(type);
  if (alignment > closure->alignment) closure->alignment = (uint32_t)alignment;
  closure->has_destructor |= type_innermost(type)->record && type_innermost(type)->record->has_destructor;
  VEC_PUSH(env->arena, closure->members, member);
  VEC_PUSH(env->arena, captures->values, value);
}

static void capture_variable(Captures *captures, const char *name, const Entity *variable, bool by_reference,
                             bool in_pack, Span span) {
  const Type *type = by_reference ? type_reference(captures->env, variable->type, false) : variable->type;
  capture(captures, name, value_place(variable->type, variable->code, span), type, in_pack);
}

static void capture_name(Captures *captures, const char *name, bool by_reference, Span span) {
  Env *env = captures->env;
  if (map_get(&captures->taken, map_key(name))) return;
  map_put(env->arena, &captures->taken, map_key(name), name);
  const Entity *entity = lookup_local(env, name);
  if (!entity) return;
  // What cannot be copied is at least reached.
  if (entity->is_local) {
    by_reference |= type_uncertain_part(entity->type) && !is_host(env);
    capture_variable(captures, name, entity, by_reference, false, span);
  }
  for (uint32_t i = 0; entity->kind == ENTITY_PACK && i < entity->items.count; i++) {
    const Entity *item = entity->items.items[i];
    if (item->is_local) capture_variable(captures, name, item, by_reference, true, span);
  }
}

static void capture_listed(Captures *captures, const Node *list) {
  Env *env = captures->env;
  const Node *previous = NULL;
  EACH_CHILD(node, list) {
    if (kind_of(env, node) == NODE_lambda_capture_initializer) {
      const char *name = text_of(env, field_of(node, "left"));
      Value value = lower_expression(env, field_of(node, "right"));
      bool by_reference = starts_with(env, node, "&");
      map_put(env->arena, &captures->taken, map_key(name), name);
      if (!by_reference) value = value.type->record ? value : value_read(env, value);
      capture(captures, name, value, by_reference ? type_reference(env, value.type, false) : value.type->plain, false);
    } else if (kind_of(env, node) == NODE_this) {
      capture_name(captures, env->lowerer->this_name, !starts_with(env, previous, "*"), span_of(env, node));
    } else if (node->named && kind_of(env, node) != NODE_lambda_default_capture) {
      capture_name(captures, text_of(env, node), starts_with(env, previous, "&"), span_of(env, node));
    }
    previous = node;
  }
}

static void capture_mentioned(Captures *captures, const Node *body, bool by_reference) {
  Env *env = captures->env;
  const Token *tokens = env->source->tokens;
  capture_name(captures, env->lowerer->this_name, true, span_of(env, body));
  for (uint32_t i = body->first + 1; i < body->end; i++) {
    bool is_member = tokens[i - 1].text[0] == '.' && !tokens[i - 1].text[1];
    if (tokens[i].kind == TOKEN_NAME && !is_member)
      capture_name(captures, tokens[i].text, by_reference, tokens[i].span);
  }
}

static Record *closure_new(Env *env, const Node *node) {
  Env *outer = env_new(env);
  outer->visible_before = env->lowerer->binding_count + 1;
  Record *closure = record_new(outer, "lambda");
  closure->env = env_new(outer);
  closure->is_closure = closure->is_laid_out = true;
  closure->alignment = 1;
  const Node *parameters = field_of(node, "template_parameters");
  Callable *callable = callable_new(outer, node, field_of(node, "declarator"),
                                    parameters ? template_new(outer, parameters, node) : NULL);
  callable->owner = closure;
  callable->object_qualifiers = 0;
  callable->is_device = !is_host(env) || find_attribute(env, ATTRIBUTE_DEVICE, node->first, callable->body->first);
  Entity *call = entity_new(env, ENTITY_FUNCTIONS, NULL, NULL);
  VEC_PUSH(env->arena, call->functions, callable);
  bind_name(closure->env, intern(env, "operator()"), call);
  return closure;
}

Value lower_lambda(Env *env, const Node *node) {
  const Node *list = field_of(node, "captures"), *body = field_of(node, "body");
  if (!body) return value_opaque(env, span_of(env, node), named_variables(env, node), "this lambda has no body");
  Captures captures = {.env = env, .closure = closure_new(env, node)};
  capture_listed(&captures, list);
  // A parameter hides the variable of its name.
  EACH_NAMED(parameter, field_of(field_of(node, "declarator"), "parameters")) {
    const char *name = text_of(env, declarator_name(env, field_of(parameter, "declarator")));
    map_put(env->arena, &captures.taken, map_key(name), name);
  }
  const Node *capture_default = child_of_kind(env, list, NODE_lambda_default_capture);
  capture_mentioned(&captures, body, !starts_with(env, capture_default, "="));
  Record *closure = captures.closure;
  closure->needs_object = first_named(list);
  closure->size =
      closure->size ? (closure->size + closure->alignment - 1) / closure->alignment * closure->alignment : 1;
  CodeList steps = {0};
  Value object = value_temporary(env, &steps, closure->type, span_of(env, node));
  for (uint32_t i = 0; i < captures.values.count; i++) {
    const Member *member = closure->members.items[i];
    emit(env, &steps, initialize(env, value_part(env, object, member->type, member->offset), captures.values.items[i]));
  }
  return temporary_built(env, steps, object);
}

const Callable *lambda_callable(const Record *closure) {
  return bound_name(closure->env, intern(closure->env, "operator()"))->functions.items[0];
}

bool is_lambda_as_pointer(Value value, const Type *to) {
  const Record *record = value.type->record;
  return record && record->is_closure && to->kind == TYPE_POINTER && to->element->kind == TYPE_FUNCTION &&
         !record->needs_object;
}

Value lambda_pointer(Env *env, Value lambda, const Type *type) {
  Callable *twin = arena_copy(env->arena, lambda_callable(lambda.type->record), 1, sizeof *twin);
  twin->is_static = true;
  twin->instances = twin->outcomes = (Map){0};
  Entity *functions = entity_new(env, ENTITY_FUNCTIONS, NULL, NULL);
  VEC_PUSH(env->arena, functions->functions, twin);
  return function_pointer(env, value_functions(env, functions, lambda.span), type);
}

void bind_captures(Env *env, Record *closure, const Code *address) {
  bool is_mutable = has_token(env, env->body->instance->callable->function, "mutable");
  Value object = value_place(type_qualified(env, closure->type, is_mutable ? 0 : QUALIFIER_CONST), address,
                             env->source->name_span);
  VEC_EACH (item, closure->members) {
    const Member *member = *item;
    Value place = value_member(env, object, member, member->offset);
    Entity *entity = local_alias(env, place.type, place.code);
    // decltype names the variable that was captured.
    const Entity *original = member->in_pack ? NULL : lookup_local(closure->outer, member->name);
    entity->declared = !original ? member->type : original->declared ? original->declared : original->type;
    entity->is_captured = true;
    if (member->in_pack && !bound_name(env, member->name))
      bind_name(env, member->name, entity_new(env, ENTITY_PACK, NULL, NULL));
    Entity *pack = member->in_pack ? bound_name(env, member->name) : NULL;
    if (pack)
      VEC_PUSH(env->arena, pack->items, entity);
    else
      bind_name(env, member->name, entity);
  }
}
