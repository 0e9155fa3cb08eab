#include "analysis/lower/c/templates.h"

#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/expressions.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/statements.h"
#include "analysis/lower/c/syntax.h"
#include "grammar/base/text.h"

#include <string.h>

enum { MAX_ARGUMENTS = 1024 };

static TemplateParameter read_parameter(Env *env, const Node *node) {
  TemplateParameter parameter = {.kind = ENTITY_TYPE, .node = node};
  NodeKind kind = kind_of(env, node);
  const Node *name = NULL;
  if (kind == NODE_parameter_declaration || kind == NODE_optional_parameter_declaration ||
      kind == NODE_variadic_parameter_declaration) {
    parameter.kind = ENTITY_CONSTANT;
    parameter.is_pack = kind == NODE_variadic_parameter_declaration;
    parameter.fallback = field_of(node, "default_value");
    name = declarator_name(env, field_of(node, "declarator"));
  } else {
    if (kind == NODE_template_template_parameter_declaration) parameter.kind = ENTITY_TEMPLATE, node = last_named(node);
    parameter.is_pack = has_token(env, node, "...");
    parameter.fallback = field_of(node, "default_type");
    name = first_named(node) == parameter.fallback ? NULL : first_named(node);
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

static uint32_t default_count(const Template *template) {
  uint32_t count = 0;
  VEC_EACH (parameter, template->parameters) count += parameter->fallback != NULL;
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
  primary->parameters = again->parameters;
}

void bind_template(Env *env, Template *template, const Node *name) {
  if (!name) return;
  template->name = name_key(env, name);
  template->specialised = field_of(last_name_part(env, name), "arguments");
  const Entity *old = bound_name(env, template->name);
  if (kind_of(env, name) == NODE_qualified_identifier) {
    const Entity *scope = template->specialised ? resolve_qualifier(env, name) : NULL;
    if (!scope || scope->kind != ENTITY_NAMESPACE) return;
    old = lookup_in_namespace(env, scope->members, template->name);
  } else if (!old && template->specialised) {
    old = lookup_name(env, template->name);
  }
  Template *primary = old && old->kind == ENTITY_TEMPLATE ? old->template : NULL;
  if (template->specialised) {
    if (primary) VEC_PUSH(env->arena, primary->specialisations, template);
  } else if (!primary) {
    Entity *entity = entity_new(env, ENTITY_TEMPLATE, NULL, NULL);
    entity->template = template;
    bind_name(env, template->name, entity);
  } else {
    redeclare(primary, template);
  }
}

static Entity *constant_argument(Env *env, Value value, const Node *node) {
  if (value.kind == VALUE_PLACE && value.type->record) value = convert_to_number(env, value);
  value = value_read(env, value);
  const Code *code =
      value.kind == VALUE_SCALAR && value.type->kind != TYPE_VOID ? fold_constant(env, value.code) : NULL;
  if (code) return entity_new(env, ENTITY_CONSTANT, value.type, code);
  const char *name = fresh_symbol_name(env, node);
  const Type *type = type_is_integer(value.type) ? value.type : type_scalar(env, SCALAR_I32);
  require_number(env, value.code ? value.code : step_nothing(env->arena), &(int64_t){0});
  return entity_new(env, ENTITY_CONSTANT, type, step_symbol(env->arena, SYMBOL_MACRO, type->scalar, name));
}

static Entity *value_argument(Env *env, const Node *node) {
  if (env->is_pattern && node->end > node->first + 1)
    return entity_new(env, ENTITY_TYPE, env->lowerer->dependent_type, NULL);
  return constant_argument(env, lower_expression(env, node), node);
}

Entity *template_argument(Env *env, const Node *node) {
  bool is_descriptor = kind_of(env, node) == NODE_type_descriptor;
  const Node *name = is_descriptor ? field_of(node, "type") : node, *declarator = field_of(node, "declarator");
  // Mode(3) is a value, and Mode(int) a type.
  if (kind_of(env, declarator) == NODE_abstract_function_declarator && parameters_are_arguments(env, declarator))
    return value_argument(env, as_expression(env, node));
  if (!is_name(env, name) || keyword_type(env, text_of(env, name))) {
    bool is_type = is_descriptor || is_name(env, name) || kind_of(env, node) == NODE_primitive_type;
    return is_type ? entity_new(env, ENTITY_TYPE, resolve_type(env, node), NULL) : value_argument(env, node);
  }
  Entity *entity = resolve_name(env, name);
  bool is_whole = name->first == node->first && name->end == node->end;
  if (!entity || entity->kind == ENTITY_BROKEN) {
    // Whether it is a type or a value is settled by the parameter that takes it.
    entity = entity_new(env, ENTITY_TYPE, type_unknown(env, spelling_of(env, name)), NULL);
  }
  if (entity->kind != ENTITY_TYPE) {
    if (!is_whole) return value_argument(env, as_expression(env, node));
    if (entity->kind == ENTITY_CONSTANT || entity->kind == ENTITY_TEMPLATE) return entity;
    return constant_argument(env, entity_value(env, entity, name), node);
  }
  if (is_whole && !find_attribute(env, ATTRIBUTE_VECTOR, node->first, node->end)) return entity;
  return entity_new(env, ENTITY_TYPE, declared_around(env, node, declarator, entity->type), NULL);
}

EntityList template_arguments(Env *env, const Node *list) {
  EntityList arguments = {0};
  EACH_NAMED(node, list) {
    bool is_expanded = kind_of(env, node) == NODE_parameter_pack_expansion;
    const Node *pattern = is_expanded ? first_named(node) : node;
    EnvList scopes = expansion_scopes(env, pattern, is_expanded);
    VEC_EACH (scope, scopes) {
      Entity *argument = template_argument(*scope, pattern);
      if (is_expanded && *scope == env && env->is_pattern) {
        argument = arena_copy(env->arena, argument, 1, sizeof *argument);
        argument->is_expansion = true;
      }
      if (arguments.count < MAX_ARGUMENTS) VEC_PUSH(env->arena, arguments, argument);
    }
  }
  return arguments;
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

bool distribute_arguments(Env *env, const Template *template, EntityList arguments, Entity **bindings) {
  uint32_t next = 0;
  for (uint32_t i = 0; i < template->parameters.count && next < arguments.count; i++) {
    if (!template->parameters.items[i].is_pack) {
      bindings[i] = arguments.items[next++];
      continue;
    }
    bindings[i] = entity_new(env, ENTITY_PACK, NULL, NULL);
    while (next < arguments.count) VEC_PUSH(env->arena, bindings[i]->items, arguments.items[next++]);
  }
  return next == arguments.count;
}

static bool is_dependent(const Entity *argument) {
  if (argument->is_expansion) return true;
  if (argument->kind == ENTITY_CONSTANT) return argument->code->kind == CODE_SYMBOL && argument->code->value;
  return argument->kind == ENTITY_TYPE && argument->type->is_dependent;
}

// The argument as its parameter takes it; NULL if it is of another kind.
static Entity *fit_argument(Env *env, const TemplateParameter *parameter, Entity *argument) {
  if (is_dependent(argument)) return argument;
  bool is_unknown = argument->kind == ENTITY_TYPE && argument->type->kind == TYPE_UNKNOWN;
  if (parameter->kind == ENTITY_TEMPLATE && argument->kind == ENTITY_TYPE && argument->type->record) {
    Entity *template = entity_new(env, ENTITY_TEMPLATE, NULL, NULL);
    template->template = argument->type->record->template;
    return template->template ? template : NULL;
  }
  if (parameter->kind != ENTITY_CONSTANT) return argument->kind == parameter->kind || is_unknown ? argument : NULL;
  const Node *node = parameter->node;
  const Type *type = type_decayed(env, apply_declarator(env, specified_type(env, node), field_of(node, "declarator")));
  if (is_unknown) {
    if (!type_is_arithmetic(type)) type = type_scalar(env, SCALAR_I32);
    const char *name = argument->type->name ? argument->type->name : "?";
    return entity_new(env, ENTITY_CONSTANT, type, step_symbol(env->arena, SYMBOL_MACRO, type->scalar, name));
  }
  if (argument->kind != ENTITY_CONSTANT) return NULL;
  if (type == argument->type || (!type_is_arithmetic(type) && type->kind != TYPE_POINTER)) return argument;
  return entity_new(env, ENTITY_CONSTANT, type, code_cast(env->arena, type->scalar, argument->code));
}

static Entity *fit_binding(Env *env, const TemplateParameter *parameter, Entity *binding) {
  if (!parameter->is_pack) {
    if (binding) return fit_argument(env, parameter, binding);
    if (!parameter->fallback) return NULL;
    bool is_plain_type = parameter->kind == ENTITY_TYPE;
    return is_plain_type ? entity_new(env, ENTITY_TYPE, resolve_type(env, parameter->fallback), NULL)
                         : fit_argument(env, parameter, template_argument(env, parameter->fallback));
  }
  Entity *pack = entity_new(env, ENTITY_PACK, NULL, NULL);
  for (uint32_t i = 0; binding && i < binding->items.count; i++) {
    Entity *item = fit_argument(env, parameter, binding->items.items[i]);
    if (!item) return NULL;
    VEC_PUSH(env->arena, pack->items, item);
  }
  return pack;
}

static void bind_parameter(Env *env, const TemplateParameter *parameter, const Entity *binding) {
  Entity *copy = arena_copy(env->arena, binding, 1, sizeof *binding);
  copy->is_expansion = false;
  copy->order = 1;
  if (parameter->name)
    bind_name(env, parameter->name, copy);
  else
    bind_node(env, parameter->node, copy);
}

Env *bind_parameters(Env *outer, const Template *template, Entity **bindings) {
  Env *env = env_new(outer);
  env->source = template->env->source;
  for (uint32_t i = 0; i < template->parameters.count; i++) {
    const TemplateParameter *parameter = &template->parameters.items[i];
    bindings[i] = fit_binding(env, parameter, bindings[i]);
    if (!bindings[i]) return NULL;
    env->is_pattern |= is_dependent(bindings[i]);
    VEC_EACH (item, bindings[i]->items) env->is_pattern |= is_dependent(*item);
    bind_parameter(env, parameter, bindings[i]);
  }
  return env;
}

Env *pattern_env(Template *template) {
  if (template->pattern_env) return template->pattern_env;
  Env *env = template->pattern_env = env_new(template->env);
  env->is_pattern = true;
  VEC_EACH (parameter, template->parameters) {
    const char *name = parameter->name ? parameter->name : "auto";
    Entity *placeholder = entity_new(env, parameter->kind, NULL, NULL);
    if (parameter->kind == ENTITY_CONSTANT) {
      Code *symbol = step_symbol(env->arena, SYMBOL_MACRO, SCALAR_I64, name);
      symbol->value = 1;
      placeholder->type = type_scalar(env, SCALAR_I64);
      placeholder->code = symbol;
    } else if (parameter->kind == ENTITY_TYPE) {
      placeholder->type = type_unique(env, TYPE_PLACEHOLDER, name);
    } else {
      placeholder->template = template_new(env, NULL, NULL);
      placeholder->template->name = name;
    }
    bind_parameter(env, parameter, placeholder);
    placeholder->is_expansion = parameter->is_pack;
    VEC_PUSH(env->arena, template->placeholders, placeholder);
  }
  if (template->specialised) template->pattern = template_arguments(env, template->specialised);
  return env;
}

EntityList spread_bindings(Env *env, const Template *template, Entity **bindings) {
  EntityList arguments = {0};
  for (uint32_t i = 0; i < template->parameters.count; i++) {
    if (bindings[i]->kind != ENTITY_PACK)
      VEC_PUSH(env->arena, arguments, bindings[i]);
    else
      VEC_EACH (item, bindings[i]->items) VEC_PUSH(env->arena, arguments, *item);
  }
  return arguments;
}

uint64_t arguments_hash(EntityList arguments) {
  uint64_t hash = 0;
  VEC_EACH (item, arguments) {
    const Entity *argument = *item;
    hash = hash_mix(hash, argument->kind == ENTITY_CONSTANT   ? symbolic_hash(argument->code)
                          : argument->kind == ENTITY_TEMPLATE ? map_key(argument->template)
                                                              : map_key(argument->type));
  }
  return hash;
}

static const char *argument_text(Arena *arena, const Entity *argument) {
  if (argument->kind == ENTITY_CONSTANT) return symbolic_text(arena, argument->code);
  return argument->kind == ENTITY_TEMPLATE ? argument->template->name : type_text(arena, argument->type);
}

const char *instance_text(Arena *arena, const char *name, EntityList arguments) {
  enum { LONGEST = 400 };
  Text text = {.arena = arena};
  text_printf(&text, "%s<", name);
  for (uint32_t i = 0; i < arguments.count && text.length < LONGEST; i++)
    text_printf(&text, "%s%.*s", i ? ", " : "", LONGEST, argument_text(arena, arguments.items[i]));
  text_add(&text, ">");
  return text_string(&text);
}

// The arguments with the primary template's defaults and conversions; they stay as they are if that fails.
static Env *complete_arguments(Template *primary, EntityList *arguments) {
  Env *env = primary->env;
  Entity **bindings = ARENA_ARRAY(env->arena, Entity *, primary->parameters.count);
  if (!distribute_arguments(env, primary, *arguments, bindings)) return NULL;
  Env *scope = bind_parameters(env, primary, bindings);
  if (scope) *arguments = spread_bindings(env, primary, bindings);
  return scope;
}

// Deduction skips what it cannot see through, so the specialisation's arguments are read again and compared.
static Env *match_specialisation(Template *primary, Template *special, EntityList arguments) {
  Lowerer *lowerer = primary->env->lowerer;
  Deduction deduction = deduction_start(special->env, special);
  EntityList leading = arguments;
  bool is_open = special->pattern.count && VEC_LAST(special->pattern)->is_expansion;
  if (!is_open && leading.count > special->pattern.count) leading.count = special->pattern.count;
  if (!deduce_arguments(&deduction, special->pattern, leading)) return NULL;
  uint32_t errors = lowerer->errors;
  Env *scope = bind_parameters(special->env, special, deduction.bindings);
  EntityList own = scope ? template_arguments(scope, special->specialised) : (EntityList){0};
  bool fits = scope && complete_arguments(primary, &own) && lowerer->errors == errors &&
              meets_constraints(scope, special->header);
  lowerer->errors = errors;
  return fits && arguments_hash(own) == arguments_hash(arguments) ? scope : NULL;
}

static bool is_as_specialised(Template *a, Template *b) {
  Deduction deduction = deduction_start(b->env, b);
  return deduce_arguments(&deduction, b->pattern, a->pattern);
}

// An undeclared name may be an alias of anything; but Name<T> is a class of its own, unless it is spelled name_t<T>.
static bool may_be_any_type(const Type *type) {
  if (type->kind != TYPE_UNKNOWN) return false;
  return !type->name || type->name[strlen(type->name) - 1] != '>' || strstr(type->name, "_t<");
}

// The specialisation that fits best, and the scope in which to read it.
static Template *choose_specialisation(Template *primary, EntityList arguments, Env **scope) {
  Template *best = NULL;
  for (uint32_t i = 0; i < primary->specialisations.count; i++) {
    Template *special = primary->specialisations.items[i];
    Env *matched = match_specialisation(primary, special, arguments);
    if (matched && (!best || is_as_specialised(special, best))) best = special, *scope = matched;
  }
  if (best) return best;
  // A symbol or an undeclared type may stand for something that has a specialisation.
  VEC_EACH (argument, arguments) {
    bool is_symbol = (*argument)->kind == ENTITY_CONSTANT && (*argument)->code->kind != CODE_FUNCTION &&
                     (*argument)->code->kind != CODE_CONSTANT;
    bool is_undeclared = (*argument)->kind == ENTITY_TYPE && may_be_any_type((*argument)->type);
    if (primary->specialisations.count &&
        (is_undeclared || (is_symbol && !require_number(primary->env, (*argument)->code, &(int64_t){0}))))
      return NULL;
  }
  best = primary->definition ? primary->definition : primary;
  Entity **bindings = ARENA_ARRAY(best->env->arena, Entity *, best->parameters.count);
  *scope =
      distribute_arguments(best->env, best, arguments, bindings) ? bind_parameters(best->env, best, bindings) : NULL;
  return *scope ? best : NULL;
}

void choose_class_definition(Record *record) {
  Env *scope = NULL;
  const Template *chosen = choose_specialisation(record->template, record->arguments, &scope);
  if (!chosen || !field_of(chosen->node, "body")) return;
  record->outer = scope;
  record->node = chosen->node;
}

static bool may_hold(Env *env, const Node *constraint) {
  NodeKind kind = kind_of(env, constraint);
  if (kind == NODE_constraint_conjunction || kind == NODE_constraint_disjunction) {
    bool is_settled = may_hold(env, first_named(constraint)) == (kind == NODE_constraint_disjunction);
    return is_settled ? kind == NODE_constraint_disjunction : may_hold(env, last_named(constraint));
  }
  uint32_t errors = env->lowerer->errors;
  const Code *truth = fold_constant(env, lower_condition(env, constraint));
  bool is_well_formed = env->lowerer->errors == errors;
  env->lowerer->errors = errors;
  return is_well_formed && (!truth || truth->kind != CODE_CONSTANT || truth->value);
}

bool meets_constraints(Env *env, const Node *holder) {
  const Node *clause = child_of_kind(env, holder, NODE_requires_clause);
  return !clause || may_hold(env, first_named(clause));
}

static Entity *concept_instance(Env *scope, const Node *definition) {
  const Type *type = type_scalar(scope, SCALAR_BOOL);
  return entity_new(scope, ENTITY_CONSTANT, type, lower_constant(scope, last_named(definition), type));
}

static Entity *class_instance(Template *template, EntityList arguments, bool is_pattern) {
  Record *record = record_new(template->env, template->name);
  record->template = template;
  record->arguments = arguments;
  Type *type = (Type *)record->type;
  type->is_dependent = is_pattern;
  type->name = instance_text(template->env->arena, template->name, arguments);
  return entity_new(template->env, ENTITY_TYPE, type, NULL);
}

static Entity *variable_instance(Template *template, EntityList arguments) {
  Env *scope = NULL;
  const Template *chosen = choose_specialisation(template, arguments, &scope);
  Entity *entity = entity_new(template->env, chosen ? ENTITY_VARIABLE : ENTITY_BROKEN, NULL, NULL);
  if (!chosen) return entity;
  entity->pending.env = scope;
  entity->pending.declaration = chosen->node;
  entity->pending.declarator = field_of(chosen->node, "declarator");
  return entity;
}

Entity *instantiate_template(Env *env, Template *template, EntityList arguments) {
  Lowerer *lowerer = env->lowerer;
  if (!template->node) return class_instance(template, arguments, true);
  NodeKind kind = kind_of(template->env, template->node);
  bool is_variable = kind == NODE_declaration || kind == NODE_field_declaration;
  bool is_class = !is_variable && kind != NODE_concept_definition && kind != NODE_alias_declaration;
  if (is_class && arguments.count && VEC_LAST(arguments)->is_expansion)
    return class_instance(template, arguments, true);
  Env *scope = complete_arguments(template, &arguments);
  if (!scope) lowerer->errors++;
  if (!scope || lowerer->instance_count > LOWERING_MAX_INSTANCES) return entity_new(env, ENTITY_BROKEN, NULL, NULL);
  if (kind == NODE_alias_declaration)
    return entity_new(env, ENTITY_TYPE, resolve_type(scope, field_of(template->node, "type")), NULL);
  if (scope->is_pattern)
    return is_class ? class_instance(template, arguments, true)
                    : entity_new(env, ENTITY_TYPE, lowerer->dependent_type, NULL);
  if (kind == NODE_concept_definition) return concept_instance(scope, template->node);
  uint64_t hash = arguments_hash(arguments);
  Entity *instance = map_get(&template->instances, hash);
  if (!instance) {
    lowerer->instance_count++;
    instance = is_class ? class_instance(template, arguments, false) : variable_instance(template, arguments);
    map_put(env->arena, &template->instances, hash, instance);
  }
  return entity_ready(instance);
}

typedef struct {
  const char *name;
  const Node *node; // of an `auto...`
  const Entity *pack;
} PackUse;
typedef VEC(PackUse) PackUses;

static void find_packs(Env *env, const Node *node, PackUses *uses) {
  NodeKind kind = kind_of(env, node);
  if (kind == NODE_parameter_pack_expansion || kind == NODE_fold_expression) return;
  if (kind == NODE_sizeof_expression && has_token(env, node, "...")) return;
  if (kind == NODE_placeholder_type_specifier || (!node->child && is_name(env, node))) {
    const char *name = node->child ? NULL : text_of(env, node);
    const Entity *entity = name ? lookup_local(env, name) : lookup_node(env, node);
    if (entity && entity->kind == ENTITY_PACK) VEC_PUSH(env->arena, *uses, (PackUse){name, node, entity});
  }
  EACH_NAMED(child, node) find_packs(env, child, uses);
}

EnvList expansion_scopes(Env *env, const Node *pattern, bool is_expanded) {
  EnvList scopes = {0};
  PackUses uses = {0};
  if (is_expanded && pattern) find_packs(env, pattern, &uses);
  if (uses.count == 0) VEC_PUSH(env->arena, scopes, env);
  for (uint32_t i = 0; uses.count && i < uses.items[0].pack->items.count; i++) {
    Env *scope = env_new(env);
    VEC_EACH (use, uses) {
      if (i >= use->pack->items.count) continue;
      if (use->name)
        bind_name(scope, use->name, use->pack->items.items[i]);
      else
        bind_node(scope, use->node, use->pack->items.items[i]);
    }
    VEC_PUSH(env->arena, scopes, scope);
  }
  return scopes;
}
