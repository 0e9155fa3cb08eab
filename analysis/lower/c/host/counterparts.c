// Two units of one workspace, or two passes over one file, each have types and functions of their own. These find the
// same thing in the other by its scope and its name. What is local to a function has no counterpart.
#include "analysis/lower/c/host.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/templates.h"

#include <string.h>

static const Type *type_in(Lowerer *other, const Type *type);
static bool arguments_in(Lowerer *other, EntityList arguments, EntityList *found);

static Entity *namespace_member_in(Lowerer *other, const Env *space, const char *name) {
  const Entity *outer = space->parent ? namespace_member_in(other, space->parent, space->space->name) : NULL;
  Env *members = !space->parent ? other->global : outer ? outer->members : NULL;
  return members ? lookup_in_namespace(other->global, members, intern(other->global, name)) : NULL;
}

// What the class or namespace around `scope` calls `name`.
static Entity *member_in(Lowerer *other, const Env *scope, const char *name) {
  if (scope->body || !name) return NULL;
  while (!scope->record && !scope->space) scope = scope->parent;
  if (scope->space) return namespace_member_in(other, scope, name);
  const Type *class = type_in(other, scope->record->type);
  return class && class->record ? lookup_member(other->global, class->record, intern(other->global, name)) : NULL;
}

static Entity *template_in(Lowerer *other, const Template *template) {
  Entity *found = member_in(other, template->env, template->name);
  return found && found->kind == ENTITY_TEMPLATE ? found : NULL;
}

static const Type *named_type_in(Lowerer *other, const Type *type) {
  const Record *record = type->record;
  const Entity *found = NULL;
  if (record && record->template) {
    EntityList arguments = {0};
    found = arguments_in(other, record->arguments, &arguments) ? template_in(other, record->template) : NULL;
    if (found) found = instantiate_template(other->global, found->template, arguments);
  } else if (record || type->enumerators) {
    found = member_in(other, record ? record->outer : type->enumerators, type->name);
  } else if (type->name) {
    found = lookup_name(other->global, intern(other->global, type->name));
  }
  if (found && found->kind == ENTITY_TYPE) return found->type;
  return type->kind == TYPE_UNKNOWN ? type_unknown(other->global, type->name ? type->name : "") : NULL;
}

static const Type *number_type_in(Lowerer *other, const Type *type) {
  const Type *named = type_of_number(other, type->name);
  return named ? named : other->scalars[type->scalar];
}

static const Type *compound_type_in(Lowerer *other, const Type *type) {
  const Type *element = type_in(other, type->element);
  TypeList parameters = {0};
  VEC_EACH (parameter, type->parameters) {
    VEC_PUSH(other->arena, parameters, type_in(other, *parameter));
    if (!VEC_LAST(parameters)) return NULL;
  }
  if (!element) return NULL;
  switch (type->kind) {
  case TYPE_POINTER: return type->name ? other->null_type : type_pointer(other->global, element);
  case TYPE_REFERENCE: return type_reference(other->global, element, type->is_rvalue);
  case TYPE_ARRAY: return type_array(other->global, element, type->length);
  case TYPE_VECTOR: return type_vector(other->global, element, type->length);
  default: return type_function(other->global, element, parameters);
  }
}

static const Type *type_in(Lowerer *other, const Type *type) {
  const Type *known = map_get(&other->counterparts, map_key(type));
  if (known) return known;
  if (type->is_dependent || !lowering_enter(other)) return NULL;
  const Type *found = type->kind == TYPE_NUMBER || type->kind == TYPE_VOID ? number_type_in(other, type)
                      : type->element && type->kind != TYPE_ENUM           ? compound_type_in(other, type->plain)
                                                                           : named_type_in(other, type->plain);
  lowering_leave(other);
  if (found)
    map_put(other->arena, &other->counterparts, map_key(type),
            found = type_qualified(other->global, found, type->qualifiers));
  return found;
}

static Entity *argument_in(Lowerer *other, const Entity *argument) {
  if (argument->kind == ENTITY_TEMPLATE) return template_in(other, argument->template);
  const Type *type = argument->type ? type_in(other, argument->type) : NULL;
  if (argument->kind != ENTITY_CONSTANT) return type ? type_entity(other->global, type) : NULL;
  const Code *code = argument->code;
  if (code->kind == CODE_FUNCTION) {
    Instance *function = instance_in(other, code->function->lower_context);
    if (!function || !type) return NULL;
    code = instance_code(other->global, function);
  }
  return entity_new(other->global, ENTITY_CONSTANT, type ? type : other->scalars[code->type], code);
}

static bool arguments_in(Lowerer *other, EntityList arguments, EntityList *found) {
  VEC_EACH (argument, arguments) {
    VEC_PUSH(other->arena, *found, argument_in(other, *argument));
    if (!VEC_LAST(*found)) return false;
  }
  return true;
}

static bool same_parameters(const Instance *a, const Instance *b) {
  Arena *arena = a->env->arena;
  for (uint32_t i = 0; i < a->formals.count && i < b->formals.count; i++) {
    const char *own = type_text(arena, a->formals.items[i].type->plain);
    if (strcmp(own, type_text(arena, b->formals.items[i].type->plain)) != 0) return false;
  }
  return a->formals.count == b->formals.count && has_object(a->callable) == has_object(b->callable);
}

Instance *instance_like(Callable *callable, const Instance *model) {
  Entity **bindings = NULL;
  if (!callable->template != !model->arguments.count) return NULL;
  if (callable->template) {
    EntityList arguments = {0};
    bindings = ARENA_ARRAY(callable->env->arena, Entity *, callable->template->parameters.count);
    if (!arguments_in(callable->env->lowerer, model->arguments, &arguments) ||
        !distribute_arguments(callable->env, callable->template, arguments, bindings))
      return NULL;
  }
  Instance *instance = instance_of(callable, bindings);
  return instance && same_parameters(instance, model) ? instance : NULL;
}

Instance *instance_in(Lowerer *other, const Instance *instance) {
  const Callable *own = instance->callable;
  const Entity *functions = member_in(other, own->env, own->name);
  Instance *found = NULL;
  for (uint32_t i = 0; functions && i < functions->functions.count; i++) {
    Callable *callable = functions->functions.items[i];
    Instance *like = callable->is_specialisation ? NULL : instance_like(callable, instance);
    if (like && (!found || span_equals(span_of(callable->env, callable->node), span_of(own->env, own->node))))
      found = like;
  }
  return found;
}
