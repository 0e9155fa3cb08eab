#include "analysis/lower/c/templates.h"

#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/expressions.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/syntax.h"

static TemplateParameter read_parameter(Env *env, const Node *node) {
  TemplateParameter parameter = {.kind = ENTITY_TYPE, .node = node};
  NodeKind kind = kind_of(env, node);
  const Node *name = NULL;
  if (kind == NODE_parameter_declaration || kind == NODE_optional_parameter_declaration ||
      kind == NODE_variadic_parameter_declaration) {
    parameter.constraint = names_concept(env, field_of(node, "type")) ? field_of(node, "type") : NULL;
    parameter.kind = parameter.constraint ? ENTITY_TYPE : ENTITY_CONSTANT;
    parameter.is_pack = kind == NODE_variadic_parameter_declaration;
    parameter.default_argument = field_of(node, "default_value");
    name = declarator_name(env, field_of(node, "declarator"));
  } else {
    if (kind == NODE_template_template_parameter_declaration) parameter.kind = ENTITY_TEMPLATE, node = last_named(node);
    parameter.is_pack = has_token(env, node, "...");
    parameter.default_argument = field_of(node, "default_type");
    name = first_named(node) == parameter.default_argument ? NULL : first_named(node);
  }
  parameter.name = name && name->first < name->end ? text_of(env, name) : NULL;
  return parameter;
}

Template *template_new(Env *env, const Node *parameters, const Node *node) {
  Template *template = ARENA_NEW(env->arena, Template);
  *template = (Template){.env = env, .node = node};
  EACH_NAMED(parameter, parameters) VEC_PUSH(env->arena, template->parameters, read_parameter(env, parameter));
  return template;
}

bool has_broken_head(const Template *template) {
  EACH_CHILD(part, template->header) {
    if (part->broken && part != template->node) return true;
  }
  return false;
}

static uint32_t default_count(const Template *template) {
  uint32_t count = 0;
  VEC_EACH (parameter, template->parameters) count += parameter->default_argument != NULL;
  return count;
}

// The template keeps its identity, and takes its parameters from the declaration that has the defaults.
static void redeclare(Template *primary, Template *again) {
  if (!primary->definition && field_of(primary->node, "body"))
    primary->definition = arena_copy(primary->env->arena, primary, 1, sizeof *primary);
  if (field_of(again->node, "body")) primary->definition = again;
  if (default_count(again) <= default_count(primary)) return;
  primary->env = again->env;
  primary->node = again->node;
  primary->header = again->header;
  primary->parameters = again->parameters;
}

void bind_template(Env *env, Template *template, const Node *name) {
  if (!name) return;
  template->name = name_key(env, name);
  template->specialised = field_of(last_name_part(env, name), "arguments");
  const Entity *old = bound_name(env, template->name);
  if (kind_of(env, name) == NODE_qualified_identifier) {
    const Entity *scope = template->specialised ? resolve_qualifier(env, name) : NULL;
    Record *class = scope && scope->kind == ENTITY_TYPE ? scope->type->record : NULL;
    if (!class && !(scope && scope->members)) return;
    old = class ? lookup_member(env, class, template->name) : lookup_in_namespace(env, scope->members, template->name);
  } else if (!old && template->specialised) {
    old = lookup_name(env, template->name);
  }
  Template *primary = old && old->kind == ENTITY_TEMPLATE ? old->template : NULL;
  if (primary && primary->env->source->is_in_prefix && !env->source->is_in_prefix) spoil_reuse(env->lowerer);
  if (template->specialised) {
    if (primary) VEC_PUSH(env->arena, primary->specialisations, template);
    env->lowerer->binding_count++;
  } else if (!primary) {
    Entity *entity = entity_new(env, ENTITY_TEMPLATE, NULL, NULL);
    entity->template = template;
    bind_name(env, template->name, entity);
  } else {
    redeclare(primary, template);
    env->lowerer->binding_count++;
  }
}

Entity *apply_template_arguments(Env *env, Entity *entity, const Node *list) {
  Template *template = entity->template;
  if (entity->kind == ENTITY_TYPE && entity->type->record) template = entity->type->record->template;
  if (template) return instantiate_template(env, template, template_arguments(env, list));
  if (entity->kind == ENTITY_TYPE && entity->type->kind == TYPE_UNKNOWN) return entity;
  if (entity->kind != ENTITY_FUNCTIONS) return entity_new(env, ENTITY_BROKEN, NULL, NULL);
  Entity *named = arena_copy(env->arena, entity, 1, sizeof *entity);
  named->items = template_arguments(env, list);
  named->has_arguments = true;
  return named;
}

static Entity *class_instance(Template *template, EntityList arguments, bool is_pattern) {
  Record *record = record_new(template->env, template->name);
  record->template = template;
  record->arguments = arguments;
  Type *type = (Type *)record->type;
  type->is_dependent = is_pattern;
  type->name = instance_text(template->env->arena, template->name, arguments);
  return type_entity(template->env, type);
}

static Entity *variable_instance(Template *template, EntityList arguments) {
  Definition chosen = choose_definition(template, arguments);
  Entity *entity = entity_new(template->env, chosen.template ? ENTITY_VARIABLE : ENTITY_BROKEN, NULL, NULL);
  entity->doubt = chosen.is_undecided ? chosen.doubt : NULL;
  if (!chosen.template) return entity;
  entity->pending.env = chosen.scope;
  entity->pending.declaration = chosen.template->node;
  entity->pending.declarator = field_of(chosen.template->node, "declarator");
  return entity;
}

static const Type *stripped(Env *env, const Type *type, int64_t removed) {
  enum { REMOVES_REFERENCE = 4 };
  if (type_may_be_any(type))
    return type->name ? type_unknown(env, arena_printf(env->arena, "std::remove_cvref_t<%s>", type->name)) : type;
  return type_without(env, removed & REMOVES_REFERENCE ? type_referred(type) : type, removed & QUALIFIERS_CV);
}

// The prelude's aliases that libraries use most are computed here, since each would take several classes.
static const Type *aliased_type(Env *scope, const Template *template, EntityList arguments) {
  bool strips = template->env->source->built_in && strcmp(template->name, "__lanewise_stripped") == 0;
  bool picks = template->env->source->built_in && strcmp(template->name, "__type_pack_element") == 0;
  if (!strips && !picks) return resolve_type(scope, field_of(template->node, "type"));
  if (scope->is_pattern) return scope->lowerer->dependent_type;
  const Code *number = arguments.items[strips]->code;
  if (strips) return stripped(scope, arguments.items[0]->type, number->value);
  if (number->kind != CODE_CONSTANT) return type_undecided(scope, "the index of a tuple's element is not known");
  bool is_inside = (uint64_t)number->value < arguments.count - 1;
  ill_formed_if(scope, !is_inside);
  return is_inside ? arguments.items[number->value + 1]->type : scope->lowerer->unknown_type;
}

static Entity *instantiate(Env *env, Template *template, EntityList arguments) {
  Lowerer *lowerer = env->lowerer;
  if (!template->node) return class_instance(template, arguments, true);
  NodeKind kind = kind_of(template->env, template->node);
  bool is_variable = kind == NODE_declaration || kind == NODE_field_declaration;
  bool is_class = !is_variable && kind != NODE_concept_definition && kind != NODE_alias_declaration;
  if (is_class && arguments.count && VEC_LAST(arguments)->is_expansion)
    return class_instance(template, arguments, true);
  Env *scope = complete_arguments(template, &arguments);
  ill_formed_if(env, !scope);
  if (!scope || lowerer->instance_count > LOWERING_MAX_INSTANCES) return entity_new(env, ENTITY_BROKEN, NULL, NULL);
  if (!scope->is_pattern && in_trial(env)) check_constraints(scope, template, NULL);
  if (kind == NODE_alias_declaration) return type_entity(env, aliased_type(scope, template, arguments));
  if (scope->is_pattern)
    return is_class ? class_instance(template, arguments, true) : type_entity(env, lowerer->dependent_type);

  uint64_t hash = arguments_hash(arguments);
  Entity *instance = map_get(&template->instances, hash);
  if (!instance) {
    lowerer->instance_count++;
    instance = is_class      ? class_instance(template, arguments, false)
               : is_variable ? variable_instance(template, arguments)
                             : concept_instance(scope, template->node);
    map_put(env->arena, &template->instances, hash, instance);
  }
  cannot_tell(env, instance->doubt);
  return entity_ready(instance);
}

typedef struct {
  Entity *entity;
  bool is_ill_formed;
} Outcome;

// A library asks for the same few traits over and over, so whatever is certain is kept.
Entity *instantiate_template(Env *env, Template *template, EntityList arguments) {
  uint64_t given = given_hash(arguments.items, arguments.count), key = given + in_trial(env);
  const Outcome *known = given ? map_get(&template->outcomes, key) : NULL;
  if (known) return ill_formed_if(env, known->is_ill_formed), known->entity;
  Validity outer = in_trial(env) ? validity_open_trial(env) : validity_open(env);
  Entity *entity = instantiate(env, template, arguments);
  Validity found = validity_close(env, outer);
  ill_formed_if(env, found.is_ill_formed);
  cannot_tell(env, found.doubt);
  if (given && !found.doubt && (found.is_ill_formed || (entity->type && entity->type->kind != TYPE_UNKNOWN)))
    map_put(env->arena, &template->outcomes, key,
            arena_copy(env->arena, &(Outcome){entity, found.is_ill_formed}, 1, sizeof(Outcome)));
  return entity;
}

const Type *library_instance(Env *env, const char *name, EntityList arguments) {
  const Entity *std = lookup_in_namespace(env, env->lowerer->global, intern(env, "std"));
  const Entity *found = std && std->members ? lookup_in_namespace(env, std->members, intern(env, name)) : NULL;
  const Entity *instance = found && found->template ? instantiate_template(env, found->template, arguments) : NULL;
  return instance ? instance->type : NULL;
}
