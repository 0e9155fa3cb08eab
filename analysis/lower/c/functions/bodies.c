#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/host.h"
#include "analysis/lower/c/library.h"
#include "analysis/lower/c/lifetimes.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/statements.h"
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/templates.h"

void bind_this(Env *env, const Type *type, const Code *address) {
  bind_name(env, env->lowerer->this_name, local_alias(env, type, address));
}

void bind_empty_packs(Env *env, const Node *function) {
  EACH_NAMED(node, field_of(function, "parameters")) {
    const Node *name = kind_of(env, node) == NODE_variadic_parameter_declaration
                           ? declarator_name(env, field_of(node, "declarator"))
                           : NULL;
    if (name) bind_name(env, text_of(env, name), entity_new(env, ENTITY_PACK, NULL, NULL));
  }
}

void bind_formal(Env *env, const Formal *formal, Entity *entity) {
  if (!formal->name) return;
  Entity *pack = formal->is_pack ? bound_name(env, text_of(env, formal->name)) : NULL;
  if (pack)
    VEC_PUSH(env->arena, pack->items, entity);
  else
    bind_name(env, text_of(env, formal->name), entity);
}

// The arguments are numbered after the body is lowered, since only then may it be known that a struct is returned.
typedef VEC(Code *) Arguments;

static const Code *next_argument(Env *env, Arguments *arguments, Scalar type) {
  VEC_PUSH(env->arena, *arguments, code_leaf(env->arena, CODE_ARGUMENT, type));
  return VEC_LAST(*arguments);
}

static void receive_formal(Env *env, const Formal *formal, Arguments *arguments, CodeList *steps) {
  const Type *type = formal->type;
  if (type->kind == TYPE_REFERENCE || type_is_composite(type)) {
    Entity *entity = local_alias(env, type_referred(type), next_argument(env, arguments, SCALAR_POINTER));
    entity->declared = type;
    bind_formal(env, formal, entity);
    return;
  }
  const Code *argument = next_argument(env, arguments, type->scalar);
  if (!formal->name) return;
  Span span = span_of(env, formal->name);
  Entity *entity = local_variable(env, text_of(env, formal->name), type, span, steps);
  // A parameter of an undeclared type costs nothing until it is read.
  emit(env, steps,
       value_store(env, value_place(type->kind == TYPE_UNKNOWN ? env->lowerer->unknown_type : type, entity->code, span),
                   argument));
  bind_formal(env, formal, entity);
}

// In `Base<T>(x)` the template's arguments are a part of the name.
static const Type *initialized_type(Env *env, const Node *initializer) {
  const Entity *entity = resolve_name(env, first_named(initializer));
  return entity && entity->kind == ENTITY_TYPE ? entity->type : env->lowerer->unknown_type;
}

// The scope in which to read it goes to *scope, since `Bases(arguments)...` has one for each base.
static const Node *initializer_for(Env *env, const Node *list, const Member *member, Env **scope) {
  EACH_NAMED(node, list) {
    const Node *name = first_named(node);
    if (!member->is_base && name_key(env, name) == member->name) return last_named(node);
    EnvList scopes = member->is_base ? expansion_scopes(env, node, has_token(env, node, "...")) : (EnvList){0};
    VEC_EACH (each, scopes) {
      if (initialized_type(*each, node)->plain == member->type) return *scope = *each, last_named(node);
    }
  }
  return NULL;
}

static void initialize_members(Env *env, const Node *list, Value object, CodeList *steps) {
  Record *record = object.type->record;
  record_layout(record);
  VEC_EACH (item, record->members) {
    const Member *member = *item;
    Value target = member_target(env, object, member, member->offset);
    Env *scope = env;
    const Node *given = initializer_for(env, list, member, &scope);
    if (given)
      emit(env, steps, full_expression(env, initialize_from(scope, target, given)));
    else if (!member->name && !member->is_base && member->type->record && list)
      initialize_members(env, list, target, steps);
    else if (!record->is_union || !list)
      emit(env, steps, full_expression(env, construct_member(env, object, member)));
  }
}

static void lower_member_initializers(Env *env, const Callable *callable, CodeList *steps) {
  const Node *list = child_of_kind(env, callable->node, NODE_field_initializer_list), *first = first_named(list);
  Value object = value_this(env, span_of(env, list));
  if (first && !has_token(env, first, "...") && initialized_type(env, first)->record == callable->owner)
    emit(env, steps, full_expression(env, initialize_from(env, object, last_named(first))));
  else
    initialize_members(env, list, object, steps);
}

static const Code *broken_body(Env *env, const Callable *callable, Arguments arguments) {
  ValueList pointers = {0};
  const Type *pointer = type_pointer(env, type_scalar(env, SCALAR_VOID));
  VEC_EACH (argument, arguments) {
    if ((*argument)->type == SCALAR_POINTER)
      VEC_PUSH(env->arena, pointers, value_scalar(pointer, *argument, (Span){0}));
  }
  return value_opaque(env, broken_span(env, callable->node), pointers, "the syntax of `%s` is broken here",
                      callable->name)
      .code;
}

static const Code *lower_source(Instance *instance) {
  const Callable *callable = instance->callable;
  Env *env = env_new(instance->env);
  env->break_target = env->continue_target = NULL;
  Body *body = env->body = ARENA_NEW(env->arena, Body);
  *body = (Body){.instance = instance, .is_host = !callable->is_device};
  // What happens to the objects of a function that launches kernels is of no interest.
  body->runs_destructors = callable->is_device || !instance->function->reaches_launch;
  body->result_address = code_leaf(env->arena, CODE_ARGUMENT, SCALAR_POINTER);
  Arguments arguments = {0};
  CodeList steps = {0};
  if (has_object(callable)) {
    const Code *self = next_argument(env, &arguments, SCALAR_POINTER);
    if (callable->owner->is_closure)
      bind_captures(env, callable->owner, self);
    else
      bind_this(env, type_qualified(env, callable->owner->type, callable->object_qualifiers), self);
  }
  bind_empty_packs(env, callable->function);
  VEC_EACH (formal, instance->formals) receive_formal(env, formal, &arguments, &steps);
  if (callable->node->broken && callable->is_device) {
    if (instance->result->is_dependent) instance->result = env->lowerer->unknown_type;
    emit(env, &steps, broken_body(env, callable, arguments));
  } else {
    if (callable->is_kernel) emit(env, &steps, lower_assumptions(env, instance->function));
    if (callable->is_constructor) lower_member_initializers(env, callable, &steps);
    lower_statement(env, callable->body, &steps);
  }
  if (instance->result->is_dependent) instance->result = type_scalar(env, SCALAR_VOID);
  for (uint32_t i = 0; i < arguments.count; i++) arguments.items[i]->value = i + type_is_composite(instance->result);
  return code_after(env, steps, NULL);
}

static void lower_body(Function *function) {
  Instance *instance = function->lower_context;
  Lowerer *lowerer = instance->env->lowerer;
  // A dispatcher's hundreds of instances must not leave the first few without the means to be analysed.
  if (function->reaches_launch && !function->is_kernel && !instance->callable->is_device &&
      !instance->result->is_dependent && lowering_is_past_hosts_share(lowerer)) {
    spoil_reuse(lowerer);
    Lowerer *reported = lowerer->home ? lowerer->home : lowerer;
    (reported->device_pass ? reported->device_pass : reported)->program->unread_launches =
        "some of the host's code is past the limit on templates in one file";
    function->body = step_opaque(lowerer->arena, function->span, "it is past the limit on templates in one file");
    return;
  }
  Validity outer = validity_open(instance->env);
  if (function->is_kernel) describe_kernel_limits(instance, function);
  function->body = instance->callable->body ? lower_source(instance) : intrinsic_body(lowerer->arena, function);
  validity_close(instance->env, outer);
}

static void link_body(Function *function) {
  Function *definition = linked_definition(function->lower_context);
  if (!definition || definition->result != function->result) return;
  function->body = function_body(definition);
  function->lower_context = definition->lower_context;
}

static void add_parameter(Arena *arena, Function *function, const char *name, const Type *type) {
  bool is_struct = type_is_composite(type);
  Parameter parameter = {.name = name, .type = is_struct ? SCALAR_POINTER : type->scalar};
  const Type *pointee = is_struct ? type : type->scalar == SCALAR_POINTER ? type->element : NULL;
  // A struct that is only pointed to is left unread until something needs it.
  bool is_wanted = is_struct || function->is_kernel || function->is_library;
  if (pointee && (is_wanted || !pointee->record) && !type_uncertain_part(pointee)) {
    parameter.pointee_size = (uint32_t)type_size(pointee);
    parameter.pointee_alignment = parameter.pointee_size ? type_alignment(pointee) : 0;
  }
  parameter.points_to_const = pointee && !is_struct && pointee->qualifiers & QUALIFIER_CONST;
  parameter.struct_size = is_struct ? (uint32_t)type_size(type) : 0;
  VEC_PUSH(arena, function->parameters, parameter);
}

static void describe_signature(Instance *instance, Function *function) {
  Env *env = instance->env;
  const Callable *callable = instance->callable;
  const Type *result = instance->result;
  function->result = result->scalar;
  const Type *built = callable->is_constructor ? callable->owner->type : type_is_composite(result) ? result : NULL;
  function->builds_first = built;
  function->builds_nothing = built && built->record && !type_uncertain_part(built) && built->record->is_empty;
  if (type_is_composite(result)) add_parameter(env->arena, function, "result", type_pointer(env, result->plain));
  if (has_object(callable)) {
    const Type *object = type_qualified(env, callable->owner->type, callable->object_qualifiers);
    add_parameter(env->arena, function, "this", type_pointer(env, object));
  }
  VEC_EACH (formal, instance->formals) add_parameter(env->arena, function, text_of(env, formal->name), formal->type);
}

Function *instance_function(Instance *instance) {
  instance = instance_definition(instance);
  if (instance->function) return instance->function;
  Env *env = instance->env;
  const Callable *callable = instance->callable;
  Function *function = instance->function = ARENA_NEW(env->arena, Function);
  const Node *name = last_name_part(env, declarator_name(env, callable->declarator));
  function->name = callable->name;
  function->instance =
      instance->arguments.count ? instance_text(env->arena, callable->name, instance->arguments) : callable->name;
  function->span =
      name && name->first < name->end ? env->source->tokens[name->first].span : span_of(env, callable->node->child);
  function->is_kernel = callable->is_kernel;
  function->is_library = env->source->built_in;
  function->is_building_block = !callable->is_kernel && holds_building_blocks(env->source->scope);
  bool is_followed = callable->is_constexpr || callable->is_device || function->is_building_block;
  function->token_count = is_followed ? 0 : callable->node->end - callable->node->first;
  function->reaches_launch = callable->body && reaches_launch(env, callable->body);
  function->lower_context = instance;
  function->lower = callable->body || function->is_library ? lower_body : NULL;
  if (!function->lower && callable->is_device && !callable->is_kernel && !is_opencl(env)) function->lower = link_body;
  if (instance_written_result(instance)->is_dependent) function_body(function);
  if (instance->result->is_dependent) instance->result = env->lowerer->unknown_type;
  describe_signature(instance, function);
  if (callable->is_kernel) describe_kernel(instance, function);
  return function;
}

const Code *instance_code(const Env *env, Instance *instance) {
  Lowerer *home = env->lowerer->home;
  bool is_elsewhere = home && !instance->env->source->built_in && !instance_definition(instance)->callable->body;
  Function *function = is_elsewhere ? definition_in(home->host_pass ? home->host_pass : home, instance) : NULL;
  if (!function && instance->callable->is_kernel && env->lowerer->device_pass) function = kernel_on_device(instance);
  return step_function(env->arena, function ? function : instance_function(instance));
}
