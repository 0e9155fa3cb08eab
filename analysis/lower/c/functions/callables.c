#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/templates.h"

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
    TemplateParameter invented = {.kind = ENTITY_TYPE, .node = type};
    invented.is_pack = kind == NODE_variadic_parameter_declaration;
    VEC_PUSH(env->arena, callable->template->parameters, invented);
  }
  if (is_open) callable->most_arguments = UINT32_MAX;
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
  callable->is_explicit = has_token(env, node, "explicit");
  callable->is_constexpr = has_token(env, node, "constexpr");
  callable->is_virtual = has_token(env, node, "virtual");
  callable->is_const = has_token(env, callable->function, "const");
  callable->is_defaulted = child_of_kind(env, node, NODE_default_method_clause);
  uint32_t last = declarator && name ? name->first : node->first;
  callable->is_kernel = name && find_attribute(env, ATTRIBUTE_KERNEL, node->first, last);
  callable->is_device =
      callable->is_kernel || is_opencl(env) || env->source->built_in ||
      find_attribute(env, ATTRIBUTE_DEVICE, node->first, callable->body ? callable->body->first : last);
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
  if (!name || child_of_kind(env, node, NODE_delete_method_clause)) return;
  if (kind_of(env, name) == NODE_qualified_identifier) return;
  // A block's declaration of a function means the one outside.
  if (env->body && !env->record && lookup_name(env, name_key(env, name))) return;
  Callable *callable = callable_new(env, node, declarator, template);
  Record *record = callable->owner = env->record;
  if (record && kind_of(env, name) == NODE_operator_cast) {
    VEC_PUSH(env->arena, record->conversions, callable);
  } else if (record && callable->name == record->name) {
    callable->is_constructor = true;
    callable->is_static = false;
    VEC_PUSH(env->arena, record->constructors, callable);
  } else {
    bool does_work = callable->body ? first_named(callable->body) != NULL : !callable->is_defaulted;
    if (record && kind_of(env, name) == NODE_destructor_name && does_work) record->has_destructor = true;
    bind_callable(env, callable->name, callable);
  }
}

static const char *friend_key(Env *env, const char *name) {
  return intern(env, arena_printf(env->arena, "friend %s", name));
}

void declare_friend_function(Env *env, const Node *definition, Template *template) {
  Callable *callable = callable_new(env, definition, field_of(definition, "declarator"), template);
  env->record->has_friends = true;
  bind_callable(env, friend_key(env, callable->name), callable);
}

Entity *find_friends(Env *env, Record *record, const char *name) {
  record_open(record);
  return record->has_friends ? lookup_member(env, record, friend_key(env, name)) : NULL;
}

static FormalList read_formals(Env *env, const Callable *callable) {
  FormalList formals = {0};
  EACH_NAMED(node, field_of(callable->function, "parameters")) {
    if (is_lone_void(env, node)) continue;
    const Node *declarator = field_of(node, "declarator");
    Formal formal = {
        .node = node, .name = declarator_name(env, declarator), .fallback = field_of(node, "default_value")};
    formal.is_pack = kind_of(env, node) == NODE_variadic_parameter_declaration;
    EnvList scopes = expansion_scopes(env, node, formal.is_pack);
    VEC_EACH (scope, scopes) {
      formal.type = apply_declarator(*scope, specified_type(*scope, node), declarator);
      if (formal.type->kind == TYPE_ARRAY || formal.type->kind == TYPE_FUNCTION)
        formal.type = type_decayed(env, formal.type);
      if (formal.type->kind == TYPE_VOID) env->lowerer->errors++, formal.type = env->lowerer->unknown_type;
      VEC_PUSH(env->arena, formals, formal);
    }
  }
  return formals;
}

FormalList callable_pattern(Callable *callable) {
  if (callable->has_pattern) return callable->pattern;
  callable->has_pattern = true;
  uint32_t errors = callable->env->lowerer->errors;
  callable->pattern = read_formals(pattern_env(callable->template), callable);
  callable->env->lowerer->errors = errors;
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

// A trailing result type may name the parameters.
static const Type *read_result(Instance *instance) {
  Env *env = instance->env;
  if (child_of_kind(env, instance->callable->function, NODE_trailing_return_type)) {
    env = env_new(env);
    bind_empty_packs(env, instance->callable);
    const Code *nowhere =
        code_unknown(env->arena, SCALAR_POINTER, SCOPE_THREAD, "a parameter is named outside its body");
    VEC_EACH (formal, instance->formals)
      bind_formal(env, formal, entity_new(env, ENTITY_VARIABLE, type_referred(formal->type), nowhere));
  }
  return written_result(env, instance->callable);
}

Instance *instance_of(Callable *callable, Entity **bindings) {
  Lowerer *lowerer = callable->env->lowerer;
  uint32_t errors = lowerer->errors;
  Env *env = callable->template ? bind_parameters(callable->env, callable->template, bindings) : callable->env;
  bool fits = env && !env->is_pattern && lowerer->errors == errors;
  lowerer->errors = errors;
  if (!fits) return NULL;
  EntityList arguments = callable->template ? spread_bindings(env, callable->template, bindings) : (EntityList){0};
  uint64_t hash = arguments_hash(arguments);
  Instance *instance = map_get(&callable->instances, hash);
  if (instance) return instance->is_ill_formed ? NULL : instance;
  if (lowerer->instance_count > LOWERING_MAX_INSTANCES || !lowering_enter(lowerer)) return NULL;
  lowerer->instance_count += callable->template != NULL;
  instance = ARENA_NEW(env->arena, Instance);
  // A signature that needs itself finds no candidate.
  *instance = (Instance){.callable = callable, .env = env, .arguments = arguments, .is_ill_formed = true};
  map_put(env->arena, &callable->instances, hash, instance);
  instance->formals = read_formals(env, callable);
  if (callable->template) instance->result = read_result(instance);
  bool is_admitted = meets_constraints(env, callable->function) &&
                     (!callable->template || meets_constraints(env, callable->template->header));
  instance->is_ill_formed = !is_admitted || (callable->template && lowerer->errors != errors);
  lowerer->errors = errors;
  lowering_leave(lowerer);
  return instance->is_ill_formed ? NULL : instance;
}

const Type *instance_written_result(Instance *instance) {
  if (!instance->result) {
    instance->result = instance->env->lowerer->unknown_type;
    instance->result = read_result(instance);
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
