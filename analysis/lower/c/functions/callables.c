#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/templates.h"

#include <string.h>

static bool is_lone_void(const Env *env, const Node *parameter) {
  return parameter->end == parameter->first + 1 && starts_with(env, parameter, "void");
}

// Also gives each `auto` parameter a template parameter of its own.
static void count_parameters(Callable *callable) {
  Env *env = callable->env;
  const Node *parameters = field_of(callable->function, "parameters");
  callable->is_variadic = has_token(env, parameters, "...");
  bool is_open = callable->is_variadic;
  EACH_NAMED(parameter, parameters) {
    if (is_lone_void(env, parameter)) continue;
    NodeKind kind = kind_of(env, parameter);
    callable->least_arguments += kind == NODE_parameter_declaration;
    callable->most_arguments++;
    is_open |= kind == NODE_variadic_parameter_declaration;
    const Node *type = field_of(parameter, "type");
    if (kind_of(env, type) != NODE_placeholder_type_specifier) continue;
    if (!callable->template) callable->template = template_new(env, NULL, callable->node);
    TemplateParameter invented = {.kind = ENTITY_TYPE, .node = type, .constraint = field_of(type, "constraint")};
    invented.is_pack = kind == NODE_variadic_parameter_declaration;
    VEC_PUSH(env->arena, callable->template->parameters, invented);
  }
  if (is_open) callable->most_arguments = UINT32_MAX;
}

// Outside a class, the grammar does not know `= delete`.
static bool is_deleted(const Env *env, const Node *node) {
  const Token *end = env->source->tokens + node->end;
  return node->end - node->first > 3 && end[-1].text[0] == ';' && strcmp(end[-2].text, "delete") == 0;
}

Callable *callable_new(Env *env, const Node *node, const Node *declarator, Template *template) {
  Callable *callable = ARENA_NEW(env->arena, Callable);
  const Node *name = declarator_name(env, declarator);
  *callable = (Callable){.env = env, .node = node, .declarator = declarator, .template = template};
  callable->name = name ? name_key(env, name) : "lambda";
  callable->function = function_part(env, declarator);
  callable->body = field_of(node, "body");
  callable->specialised = field_of(last_name_part(env, name), "arguments");
  callable->is_specialisation = template && template->parameters.count == 0;
  if (callable->is_specialisation) callable->template = NULL;
  callable->is_static = has_token(env, node, "static");
  callable->explicit_specifier = child_of_kind(env, node, NODE_explicit_function_specifier);
  callable->is_constexpr = has_token(env, node, "constexpr");
  callable->is_virtual = has_token(env, node, "virtual");
  callable->object_qualifiers = (has_token(env, callable->function, "const") ? QUALIFIER_CONST : 0) |
                                (has_token(env, callable->function, "volatile") ? QUALIFIER_VOLATILE : 0);
  callable->wants_lvalue = has_token(env, callable->function, "&");
  callable->wants_rvalue = has_token(env, callable->function, "&&");
  callable->is_deleted = is_deleted(env, node);
  callable->is_defaulted = child_of_kind(env, node, NODE_default_method_clause);
  uint32_t last = declarator && name ? name->first : node->first;
  callable->is_kernel = name && find_attribute(env, ATTRIBUTE_KERNEL, node->first, last);
  callable->is_device =
      callable->is_kernel || is_opencl(env) || env->source->built_in ||
      find_attribute(env, ATTRIBUTE_DEVICE, node->first, callable->body ? callable->body->first : last);
  uint32_t head_end = callable->body ? callable->body->first : node->end - 1;
  callable->is_host_too = find_attribute(env, ATTRIBUTE_HOST, node->first, head_end);
  callable->is_noreturn = find_attribute(env, ATTRIBUTE_NORETURN, node->first, head_end);
  count_parameters(callable);
  return callable;
}

static void bind_callable(Env *env, const char *name, Callable *callable) {
  Entity *entity = entity_new(env, ENTITY_FUNCTIONS, NULL, NULL);
  VEC_PUSH(env->arena, entity->functions, callable);
  bind_name(env, name, entity);
  callable->overloads = bound_name(env, name);
}

void declare_function(Env *env, const Node *node, const Node *declarator, Template *template) {
  const Node *name = declarator_name(env, declarator);
  if (!name || kind_of(env, name) == NODE_qualified_identifier) return;
  // A block's declaration of a function means the one outside.
  if (env->body && !env->record && lookup_name(env, name_key(env, name))) return;
  Callable *callable = callable_new(env, node, declarator, template);
  // Box(int) -> Box<long>;
  const Entity *class = field_of(node, "type") ? NULL : bound_name(env, callable->name);
  if (class && class->template && child_of_kind(env, callable->function, NODE_trailing_return_type)) {
    VEC_PUSH(env->arena, class->template->guides, callable);
    return;
  }
  Record *record = callable->owner = env->record;
  callable->is_private = record && record->is_reading_private;
  if (record && kind_of(env, name) == NODE_operator_cast) {
    VEC_PUSH(env->arena, record->conversions, callable);
  } else if (record && callable->name == record->name) {
    callable->is_constructor = true;
    callable->is_static = false;
    VEC_PUSH(env->arena, record->constructors, callable);
  } else if (record && kind_of(env, name) == NODE_destructor_name) {
    record->destructor = callable;
    record->is_non_pod |= !callable->is_defaulted;
    record->has_destructor |=
        callable->body ? first_named(callable->body) != NULL : !callable->is_defaulted && !callable->is_deleted;
  } else {
    bind_callable(env, callable->name, callable);
  }
}

void declare_unreadable_function(Env *env, const Node *node, const char *name, const char *reason) {
  Callable *callable = ARENA_NEW(env->arena, Callable);
  *callable = (Callable){
      .name = name, .env = env, .node = node, .owner = env->record, .is_specialisation = true, .unreadable = reason};
  bind_callable(env, name, callable);
}

static const char *friend_key(Env *env, const char *name) {
  return intern(env, arena_printf(env->arena, "friend %s", name));
}

void declare_friend_function(Env *env, const Node *definition, Template *template) {
  Callable *callable = callable_new(env, definition, field_of(definition, "declarator"), template);
  env->record->defines_friends = true;
  bind_callable(env, friend_key(env, callable->name), callable);
}

Entity *find_friends(Record *record, const char *name) {
  return record->defines_friends ? bound_name(record->env, friend_key(record->env, name)) : NULL;
}

FormalList read_formals(Env *env, const Node *function) {
  FormalList formals = {0};
  EACH_NAMED(node, field_of(function, "parameters")) {
    if (is_lone_void(env, node)) continue;
    const Node *declarator = field_of(node, "declarator");
    Formal formal = {
        .node = node, .name = declarator_name(env, declarator), .default_argument = field_of(node, "default_value")};
    formal.is_pack = kind_of(env, node) == NODE_variadic_parameter_declaration;
    EnvList scopes = expansion_scopes(env, node, formal.is_pack);
    VEC_EACH (scope, scopes) {
      formal.type = apply_declarator(*scope, specified_type(*scope, node), declarator);
      if (formal.type->kind == TYPE_ARRAY || formal.type->kind == TYPE_FUNCTION)
        formal.type = type_decayed(env, formal.type);
      if (formal.type->kind == TYPE_VOID) ill_formed(env), formal.type = env->lowerer->unknown_type;
      VEC_PUSH(env->arena, formals, formal);
    }
  }
  return formals;
}

FormalList callable_pattern(Callable *callable) {
  if (callable->has_pattern) return callable->pattern;
  callable->has_pattern = true;
  Validity outer = validity_open(callable->env);
  callable->pattern = read_formals(pattern_env(callable->template), callable->function);
  validity_close(callable->env, outer);
  return callable->pattern;
}

const Type *written_result(Env *env, const Callable *callable) {
  const Node *trailing = child_of_kind(env, callable->function, NODE_trailing_return_type);
  if (trailing) return resolve_type(env, first_named(trailing));
  if (kind_of(env, callable->node) == NODE_lambda_expression) return env->lowerer->auto_type;
  const Node *node = callable->node, *declarator = callable->declarator, *name = last_name_part(env, declarator);
  if (kind_of(env, name) == NODE_operator_cast) node = name, declarator = field_of(name, "declarator");
  if (!field_of(node, "type")) return type_scalar(env, SCALAR_VOID);
  return apply_declarator_until(env, specified_type(env, node), declarator, callable->function);
}

Env *prototype_scope(Env *env, const Node *function, FormalList formals) {
  env = env_new(env);
  bind_empty_packs(env, function);
  const Code *nowhere = code_unknown(env->arena, SCALAR_POINTER, SCOPE_THREAD, "a parameter is named outside its body");
  VEC_EACH (formal, formals) {
    Entity *entity = entity_new(env, ENTITY_VARIABLE, type_referred(formal->type), nowhere);
    entity->declared = formal->type;
    bind_formal(env, formal, entity);
  }
  return env;
}

// What follows the parameters may name them, and `this`.
static Env *trailing_scope(const Instance *instance) {
  const Callable *callable = instance->callable;
  if (!child_of_kind(instance->env, callable->function, NODE_trailing_return_type) &&
      !child_of_kind(instance->env, callable->function, NODE_requires_clause))
    return instance->env;
  Env *env = prototype_scope(instance->env, callable->function, instance->formals);
  if (has_object(callable) && !callable->owner->is_closure)
    bind_this(env, type_qualified(env, callable->owner->type, callable->object_qualifiers),
              code_integer(env->arena, SCALAR_POINTER, 0));
  return env;
}

// The signature is read in the order of the source, and no further than the first fault.
static void substitute(Instance *instance) {
  const Callable *callable = instance->callable;
  const Validity *so_far = &instance->env->lowerer->validity;
  if (callable->template && ((callable->function && callable->function->broken) || has_broken_head(callable->template)))
    cannot_tell(instance->env, arena_printf(instance->env->arena, "the syntax of `%s` is broken", callable->name));
  check_constraints(instance->env, callable->template, NULL);
  if (so_far->is_ill_formed) return;
  // Only a template can fail to be a function.
  Validity outer = callable->template ? *so_far : validity_open(instance->env);
  instance->formals = read_formals(instance->env, callable->function);
  if (!callable->template) validity_close(instance->env, outer);
  if (so_far->is_ill_formed) return;
  Env *scope = trailing_scope(instance);
  check_constraints(scope, NULL, callable->function);
  if (callable->template && !so_far->is_ill_formed) instance->result = written_result(scope, callable);
}

static Instance *find_or_make_instance(Callable *callable, Entity **bindings) {
  Lowerer *lowerer = callable->env->lowerer;
  Env *env = callable->template ? bind_parameters(callable->env, callable->template, bindings) : callable->env;
  if (!env || env->is_pattern || lowerer->validity.is_ill_formed) return NULL;
  EntityList arguments = callable->template ? spread_bindings(env, callable->template, bindings) : (EntityList){0};
  uint64_t hash = arguments_hash(arguments);
  // Two packs can share the same arguments between them in several ways.
  for (uint32_t i = 0; callable->template && i + 1 < callable->template->parameters.count; i++)
    hash = hash_step(hash, bindings[i]->items.count);
  Instance *instance = map_get(&callable->instances, hash);
  if (instance) return instance;
  if (lowerer->instance_count > LOWERING_MAX_INSTANCES || !lowering_enter(lowerer)) return NULL;
  lowerer->instance_count += callable->template != NULL;
  instance = ARENA_NEW(env->arena, Instance);
  // A signature that needs itself finds no candidate.
  *instance = (Instance){.callable = callable, .env = env, .arguments = arguments, .is_ill_formed = true};
  map_put(env->arena, &callable->instances, hash, instance);
  substitute(instance);
  instance->is_ill_formed = lowerer->validity.is_ill_formed;
  instance->doubt = lowerer->validity.doubt;
  lowering_leave(lowerer);
  return instance;
}

Instance *instance_of(Callable *callable, Entity **bindings) {
  static const Instance none = {.is_ill_formed = true};
  uint64_t given = callable->template ? given_hash(bindings, callable->template->parameters.count) : 0;
  Instance *instance = given ? map_get(&callable->outcomes, given) : NULL;
  if (!instance) {
    Validity outer = validity_open_trial(callable->env);
    instance = find_or_make_instance(callable, bindings);
    validity_close(callable->env, outer);
    if (given) map_put(callable->env->arena, &callable->outcomes, given, instance ? instance : &none);
  }
  return instance && !instance->is_ill_formed ? instance : NULL;
}

const Type *instance_written_result(Instance *instance) {
  if (!instance->result) {
    instance->result = instance->env->lowerer->unknown_type;
    Validity outer = validity_open(instance->env);
    instance->result = written_result(trailing_scope(instance), instance->callable);
    validity_close(instance->env, outer);
  }
  return instance->result;
}

const Type *instance_result(Instance *instance) {
  if (!instance_written_result(instance)->is_dependent) return instance->result;
  instance = instance_definition(instance);
  instance_function(instance);
  return instance->result->is_dependent ? instance->env->lowerer->unknown_type : instance->result;
}

static TypeList parameter_types(const Instance *instance) {
  TypeList types = {0};
  VEC_EACH (formal, instance->formals) VEC_PUSH(instance->env->arena, types, formal->type->plain);
  return types;
}

const Type *instance_type(Instance *instance) {
  return type_function(instance->env, instance_result(instance), parameter_types(instance));
}

bool is_explicit(const Instance *instance) {
  const Node *specifier = instance->callable->explicit_specifier, *condition = first_named(specifier);
  if (!condition) return specifier;
  const Code *holds = lower_constant(instance->env, condition, type_scalar(instance->env, SCALAR_BOOL));
  return holds->kind != CODE_CONSTANT || holds->value;
}
