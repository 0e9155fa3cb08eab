// The template arguments that a call, a conversion or a pointer's type implies.
#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/overloads.h"
#include "analysis/lower/c/syntax.h"

static bool give_explicit(Deduction *deduction, const Callable *callable, const Entity *functions) {
  if (!distribute_arguments(deduction->env, callable->template, functions->items, deduction->bindings)) return false;
  for (uint32_t i = 0; i < deduction->placeholders.count && i < 64; i++)
    deduction->given |= (uint64_t)(deduction->bindings[i] != NULL) << i;
  return true;
}

static bool deduce_from_value(Deduction *deduction, const Type *pattern, Value argument);

// Braces deduce only a std::initializer_list or an array.
static bool deduce_from_list(Deduction *deduction, const Type *pattern, Value list) {
  Env *env = deduction->env;
  pattern = type_referred(pattern);
  const Type *element = pattern->kind == TYPE_ARRAY ? pattern->element->plain : type_list_element(pattern);
  if (!element || !list.items.count) return true;
  VEC_EACH (item, list.items) {
    if (!deduce_from_value(deduction, element, *item)) return false;
  }
  const Code *length = code_integer(env->arena, SCALAR_I64, list.items.count);
  const Type *any = env->lowerer->dependent_type;
  return !pattern->length || pattern->length->kind == CODE_CONSTANT ||
         deduce_type(deduction, type_array(env, any, pattern->length), type_array(env, any, length));
}

static bool deduce_from_value(Deduction *deduction, const Type *pattern, Value argument) {
  Env *env = deduction->env;
  if (!pattern->is_dependent) return true;
  if (argument.kind == VALUE_LIST) return deduce_from_list(deduction, pattern, argument);
  if (argument.kind == VALUE_FUNCTIONS) {
    Validity outer = validity_open_trial(env);
    argument = function_pointer(env, argument, NULL);
    validity_close(env, outer);
    if (argument.type->kind != TYPE_POINTER) return true;
  }
  return deduce_parameter(deduction, pattern, argument.type, value_is_lvalue(argument));
}

static bool deduce_from_call(Deduction *deduction, FormalList pattern, ValueList arguments) {
  uint32_t next = 0;
  bool matches = true;
  for (uint32_t i = 0; i < pattern.count && matches && next < arguments.count; i++) {
    const Formal *formal = &pattern.items[i];
    if (!formal->is_pack || !formal->type->is_dependent) {
      matches = deduce_from_value(deduction, formal->type, arguments.items[next++]);
      continue;
    }
    Entity **packs = ARENA_ARRAY(deduction->env->arena, Entity *, deduction->placeholders.count);
    for (uint32_t element = 0; next + (pattern.count - 1 - i) < arguments.count && matches; element++) {
      pack_element_start(deduction, packs, element);
      matches = deduce_from_value(deduction, formal->type, arguments.items[next++]);
      pack_element_finish(deduction, packs, element);
    }
    pack_finish(deduction, packs);
  }
  return matches;
}

Instance *instance_for_call(Env *env, Callable *callable, const Call *call, ValueList arguments, const char **doubt) {
  if (!callable->template) {
    Instance *instance = call->functions->has_arguments ? NULL : instance_of(callable, NULL);
    *doubt = instance ? instance->doubt : NULL;
    return instance;
  }
  Deduction deduction = deduction_start(env, callable->template);
  if (!give_explicit(&deduction, callable, call->functions)) return NULL;
  FormalList pattern = callable_pattern(callable);
  Validity outer = validity_open_trial(env);
  bool matches = deduce_from_call(&deduction, pattern, arguments);
  Validity found = validity_close(env, outer);
  if (!matches && !call->guesses) return NULL;
  *doubt = found.doubt;
  StringList guesses = {0};
  if (call->guesses) guess_bindings(callable->template, deduction.bindings, &guesses);
  Instance *instance = instance_of(callable, deduction.bindings);
  if (!instance) return NULL;
  if (!*doubt) *doubt = instance->doubt;
  VEC_EACH (guess, guesses)
    function_assume(env->arena, instance_code(env, instance)->function, ASSUMES_TEMPLATE, *guess);
  return instance;
}

Instance *conversion_instance(Env *env, Callable *callable, const Type *type) {
  if (!callable->template) return instance_of(callable, NULL);
  Deduction deduction = deduction_start(env, callable->template);
  Validity outer = validity_open(env);
  const Type *pattern = written_result(pattern_env(callable->template), callable);
  const Type *wanted = !type                             ? NULL
                       : pattern->kind == TYPE_REFERENCE ? type_referred(type)
                                                         : type_referred(type)->plain;
  bool matches =
      !type || deduce_type(&deduction, type_referred(pattern)->plain,
                           pattern->kind == TYPE_REFERENCE && pattern->element->qualifiers ? wanted->plain : wanted);
  validity_close(env, outer);
  return matches ? instance_of(callable, deduction.bindings) : NULL;
}

Instance *instance_for_type(Env *env, Callable *callable, const Entity *functions, const Type *function) {
  if (!callable->template) return functions->has_arguments ? NULL : instance_of(callable, NULL);
  Deduction deduction = deduction_start(env, callable->template);
  if (!give_explicit(&deduction, callable, functions)) return NULL;
  FormalList pattern = callable_pattern(callable);
  for (uint32_t i = 0; function && i < pattern.count && i < function->parameters.count; i++) {
    if (!pattern.items[i].is_pack) deduce_type(&deduction, pattern.items[i].type->plain, function->parameters.items[i]);
  }
  return instance_of(callable, deduction.bindings);
}

// Of two with the same type, a plain function goes before a template.
static bool is_likelier(Instance *a, Instance *b, const Type *wanted) {
  if (instance_type(a) != instance_type(b)) return instance_type(a) == wanted;
  if (!a->callable->template || !b->callable->template) return b->callable->template;
  return is_more_specialised(a, b, a->formals.count, false);
}

Value function_pointer(Env *env, Value functions, const Type *type) {
  const Type *wanted =
      type && type->kind == TYPE_POINTER && type->element->kind == TYPE_FUNCTION ? type->element : NULL;
  const CallableList *overloads = &functions.functions->functions;
  Instance *found = NULL;
  bool is_ambiguous = false;
  for (uint32_t i = 0; i < overloads->count; i++) {
    Callable *callable = overloads->items[i];
    if (callable->is_specialisation || has_object(callable)) continue;
    Instance *instance = instance_for_type(env, callable, functions.functions, wanted);
    if (!instance) continue;
    is_ambiguous |= found && instance_type(found) != instance_type(instance);
    if (!found || is_likelier(instance, found, wanted)) found = instance;
  }
  if (found && (!is_ambiguous || instance_type(found) == wanted)) {
    const Code *code = instance_code(env, found);
    if (found->callable->template && code->function->reaches_launch && !code->function->is_kernel)
      VEC_PUSH(env->arena, env->lowerer->pointed_hosts, code->function);
    return value_scalar(type_pointer(env, instance_type(found)), code, functions.span);
  }
  const Callable *first = overloads->items[0];
  if (has_object(first) && overloads->count == 1 && !first->template) {
    check_access(env, first->is_private ? first->owner : NULL);
    return value_unfollowed(env, functions.span, VALUES(functions), env->lowerer->unknown_type,
                            "pointers to members are not followed");
  }
  ill_formed_if(env, !wanted && !first->env->source->built_in &&
                         (is_ambiguous || (has_object(first) && overloads->count > 1)));
  return value_opaque(env, functions.span, VALUES(functions), "it is not clear which `%s` is meant", first->name);
}

// The written guides, and then each constructor as a function template with the class's parameters.
static Entity *guides_of(Env *env, Template *template) {
  Template *definition = template->definition ? template->definition : template;
  Env *scope = definition->env;
  Entity *guides = entity_new(env, ENTITY_FUNCTIONS, NULL, NULL);
  VEC_EACH (guide, template->guides) VEC_PUSH(env->arena, guides->functions, *guide);
  EACH_NAMED(node, field_of(definition->node, "body")) {
    const Node *declarator = field_of(node, "declarator");
    if (kind_of(scope, declarator) == NODE_function_declarator && text_of(scope, declarator) == template->name &&
        !child_of_kind(scope, node, NODE_default_method_clause))
      VEC_PUSH(env->arena, guides->functions, callable_new(scope, node, declarator, definition));
  }
  return guides;
}

// A class without constructors deduces from its data members. False if they do not fit the arguments.
static bool deduce_from_members(Env *env, Template *template, ValueList arguments, EntityList *deduced) {
  Template *definition = template->definition ? template->definition : template;
  Env *pattern = pattern_env(definition);
  if (child_of_kind(pattern, definition->node, NODE_base_class_clause)) return false;
  Deduction deduction = deduction_start(env, definition);
  const Value *argument = arguments.items, *end = argument + arguments.count;
  EACH_NAMED(node, field_of(definition->node, "body")) {
    if (kind_of(pattern, node) != NODE_field_declaration || has_token(pattern, node, "static")) continue;
    EACH_CHILD(declarator, node) {
      if (argument == end || !in_field(declarator, "declarator") || function_part(pattern, declarator)) continue;
      const Type *type = apply_declarator(pattern, specified_type(pattern, node), declarator);
      if (type->kind == TYPE_ARRAY) return false;
      bool deduces = type->is_dependent && argument->kind <= VALUE_PLACE;
      if (deduces && !deduce_parameter(&deduction, type, argument->type, value_is_lvalue(*argument))) return false;
      argument++;
    }
  }
  if (argument != end || !bind_parameters(definition->env, definition, deduction.bindings)) return false;
  *deduced = spread_bindings(env, definition, deduction.bindings);
  return true;
}

const Type *deduce_class(Env *env, Template *template, ValueList arguments) {
  if (arguments.count == 1 && arguments.items[0].type->record && arguments.items[0].type->record->template == template)
    return arguments.items[0].type->plain;
  // A written guide wins a tie, since it comes first.
  Instance *guide = resolve_overload(env, &(Call){guides_of(env, template), .arguments = arguments}).instance;
  if (guide && child_of_kind(guide->env, guide->callable->function, NODE_trailing_return_type))
    return instance_written_result(guide);
  Validity outer = validity_open(env);
  EntityList deduced = guide ? guide->arguments : (EntityList){0};
  bool fits = guide || !arguments.count || template->env->source->built_in ||
              deduce_from_members(env, template, arguments, &deduced);
  const Entity *instance = fits ? instantiate_template(env, template, deduced) : NULL;
  validity_close(env, outer);
  return instance && instance->kind == ENTITY_TYPE ? instance->type : NULL;
}
