// Template arguments: reading them, and binding them to parameters.
#include "analysis/lower/build/steps.h"
#include <stdio.h>

#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/templates.h"
#include "grammar/base/text.h"

enum { MAX_ARGUMENTS = 1024 };

static Entity *constant_argument(Env *env, Value value, const Node *node) {
  Entity *object = value.kind == VALUE_PLACE && value.type->record ? object_argument(env, value) : NULL;
  if (object) return object;
  if (value.kind == VALUE_PLACE && value.type->record) value = convert_to_number(env, value);
  value = value_read(env, value);
  const Code *code =
      value.kind == VALUE_SCALAR && value.type->kind != TYPE_VOID ? fold_constant(env, value.code) : NULL;
  if (code) return constant_entity(env, (Entity){.type = value.type, .code = code});

  const Type *type = type_is_integer(value.type) ? value.type : type_scalar(env, SCALAR_I32);
  return entity_new(env, ENTITY_CONSTANT, type, unknown_constant(env, node, type, value.code));
}

static Entity *value_argument(Env *env, const Node *node) {
  if (env->is_pattern && node->end > node->first + 1) return type_entity(env, env->lowerer->dependent_type);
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
    return is_type ? type_entity(env, resolve_type(env, node)) : value_argument(env, node);
  }
  Entity *entity = resolve_name(env, name);
  bool is_whole = name->first == node->first && name->end == node->end;
  if (!entity || entity->kind == ENTITY_BROKEN) {
    // Whether it is a type or a value is settled by the parameter that takes it.
    const Type *type =
        entity && entity->doubt ? type_undecided(env, entity->doubt) : type_unknown(env, spelling_of(env, name));
    if (in_trial(env) && field_of(last_name_part(env, name), "arguments") && type_may_be_any(type))
      cannot_tell(env, type_doubt(env, type));
    entity = type_entity(env, type);
  }
  if (entity->kind != ENTITY_TYPE) {
    if (!is_whole) return value_argument(env, as_expression(env, node));
    if (entity->kind == ENTITY_CONSTANT || entity->kind == ENTITY_TEMPLATE) return entity;
    return constant_argument(env, entity_value(env, entity, name), node);
  }
  if (is_whole && !find_attribute(env, ATTRIBUTE_VECTOR, node->first, node->end)) return entity;
  return type_entity(env, declared_around(env, node, declarator, entity->type));
}

EntityList template_arguments(Env *env, const Node *list) {
  EntityList arguments = {0};
  EACH_NAMED(node, list) {
    bool is_expanded = kind_of(env, node) == NODE_parameter_pack_expansion;
    const Node *pattern = is_expanded ? first_named(node) : node;
    const Entity *pack = is_expanded && pattern && pattern->end == pattern->first + 1
                             ? lookup_pack(env, map_key(text_of(env, pattern)))
                             : NULL;
    if (pack && (!pack->items.count || pack->items.items[0]->kind != ENTITY_VARIABLE) &&
        arguments.count + pack->items.count < MAX_ARGUMENTS) {
      VEC_EACH (item, pack->items) VEC_PUSH(env->arena, arguments, *item);
      continue;
    }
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

static Entity *fit_value(Env *env, const TemplateParameter *parameter, const Entity *argument) {
  const Node *node = parameter->node;
  const Type *type = type_decayed(env, apply_declarator(env, specified_type(env, node), field_of(node, "declarator")));
  if (argument->kind == ENTITY_TYPE && argument->type->kind == TYPE_UNKNOWN) {
    if (!type_is_arithmetic(type)) type = type_scalar(env, SCALAR_I32);
    const char *name = argument->type->name ? argument->type->name : arena_strdup(env->arena, "?");
    const Code *symbol = step_symbol(env->arena, SYMBOL_MACRO, type->scalar, name);
    mark_undecided(env, symbol, argument->type->doubt);
    return entity_new(env, ENTITY_CONSTANT, type, symbol);
  }
  if (argument->kind != ENTITY_CONSTANT) return NULL;
  if (argument->type->record && type_is_arithmetic(type))
    argument = constant_argument(
        env,
        convert(env, value_place(type_qualified(env, argument->type, QUALIFIER_CONST), argument->code, (Span){0}),
                type),
        node);
  bool converts = type != argument->type && (type_is_arithmetic(type) || type->kind == TYPE_POINTER);
  bool is_typed = type == env->lowerer->auto_type;
  if (converts && argument->must_keep_type) return NULL;
  if (!converts && is_typed == argument->is_typed && !argument->must_keep_type) return (Entity *)argument;
  Entity *fitted = constant_entity(
      env, (Entity){.type = converts ? type : argument->type,
                    .code = converts ? code_cast(env->arena, type->scalar, argument->code) : argument->code,
                    .is_typed = is_typed});
  bool narrows = fitted->code->kind == CODE_CONSTANT && argument->code->kind == CODE_CONSTANT &&
                 fitted->code->value != argument->code->value;
  ill_formed_if(env, narrows && type_is_integer(type) && !env->source->built_in);
  return fitted;
}

// The argument as its parameter takes it; NULL if it is of another kind.
static Entity *fit_argument(Env *env, const TemplateParameter *parameter, Entity *argument) {
  if (is_dependent(argument)) return argument;
  if (parameter->kind == ENTITY_CONSTANT) return fit_value(env, parameter, argument);
  if (argument->kind != ENTITY_TYPE) return argument->kind == parameter->kind ? argument : NULL;
  const Type *type = argument->type;
  if (parameter->kind == ENTITY_TYPE) {
    // Compilers drop a typedef's alignment here too.
    return type_entity(env, type_without(env, type, (unsigned)QUALIFIERS_ALIGNED));
  }
  if (!type->record || !type->record->template) return type->kind == TYPE_UNKNOWN ? argument : NULL;
  // Inside a class template, its own name also means the template.
  Entity *template = entity_new(env, ENTITY_TEMPLATE, NULL, NULL);
  template->template = type->record->template;
  return template;
}

static Entity *fit_binding(Env *env, const TemplateParameter *parameter, Entity *binding) {
  if (!parameter->is_pack) {
    if (binding) return fit_argument(env, parameter, binding);
    if (!parameter->default_argument) return NULL;
    bool is_plain_type = parameter->kind == ENTITY_TYPE;
    return is_plain_type ? type_entity(env, resolve_type(env, parameter->default_argument))
                         : fit_argument(env, parameter, template_argument(env, parameter->default_argument));
  }
  Entity *pack = binding ? binding : entity_new(env, ENTITY_PACK, NULL, NULL);
  for (uint32_t i = 0; i < pack->items.count; i++) {
    Entity *item = fit_argument(env, parameter, pack->items.items[i]);
    if (!item) return NULL;
    if (item != pack->items.items[i] && pack == binding) {
      pack = arena_copy(env->arena, binding, 1, sizeof *binding);
      VEC_DETACH(env->arena, pack->items);
    }
    pack->items.items[i] = item;
  }
  return pack;
}

static void bind_parameter(Env *env, const TemplateParameter *parameter, Entity *binding) {
  if (binding->is_expansion || binding->order || binding->private_to) {
    binding = arena_copy(env->arena, binding, 1, sizeof *binding);
    binding->is_expansion = false;
    binding->order = 0;
    binding->private_to = NULL;
  }
  map_put(env->arena, &env->names, parameter->name ? map_key(parameter->name) : map_key(parameter->node), binding);
}

Env *bind_parameters(Env *outer, const Template *template, Entity **bindings) {
  Env *env = env_new(outer);
  env->source = template->env->source;
  env->is_instance |= template->parameters.count > 0;
  map_reserve(env->arena, &env->names, template->parameters.count);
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
    bind_parameter(env, parameter, arena_copy(env->arena, placeholder, 1, sizeof *placeholder));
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
    if (argument->is_typed) hash = hash_mix(hash, map_key(argument->type));
    hash = hash_mix(hash, argument->kind == ENTITY_CONSTANT   ? symbolic_hash(argument->code)
                          : argument->kind == ENTITY_TEMPLATE ? map_key(argument->template)
                                                              : map_key(argument->type));
  }
  return hash;
}

uint64_t given_hash(Entity *const *given, uint32_t count) {
  uint64_t hash = 1;
  for (uint32_t i = 0; i < count; i++) {
    const Entity *item = given[i];
    if (item && (is_dependent(item) || (item->code && item->code->kind != CODE_CONSTANT))) return 0;
    uint64_t part = !item                       ? 1
                    : item->kind == ENTITY_PACK ? given_hash(item->items.items, item->items.count)
                    : item->code ? hash_mix(map_key(item->type) + item->must_keep_type, (uint64_t)item->code->value)
                                 : map_key(item->type) + map_key(item->template);
    if (!part) return 0;
    hash = hash_mix(hash, part);
  }
  return hash;
}

static const char *argument_text(Arena *arena, const Entity *argument) {
  if (argument->kind == ENTITY_CONSTANT && argument->type->record)
    return arena_printf(arena, "%s{...}", argument->type->name);
  if (argument->kind == ENTITY_CONSTANT) return symbolic_text(arena, argument->code);
  return argument->kind == ENTITY_TEMPLATE ? argument->template->name : type_text(arena, argument->type);
}

const char *instance_text(Arena *arena, const char *name, EntityList arguments) {
  enum { LONGEST = 400 };
  char bytes[2 * LONGEST + 8];
  int length = snprintf(bytes, LONGEST, "%.*s<", LONGEST / 2, name);
  for (uint32_t i = 0; i < arguments.count && length < LONGEST; i++)
    length += snprintf(bytes + length, LONGEST + 3, "%s%.*s", i ? ", " : "", LONGEST,
                       argument_text(arena, arguments.items[i]));
  bytes[length++] = '>';
  return arena_string(arena, bytes, (size_t)length);
}

Env *complete_arguments(Template *primary, EntityList *arguments) {
  Env *env = primary->env;
  Entity **bindings = ARENA_ARRAY(env->arena, Entity *, primary->parameters.count);
  if (!distribute_arguments(env, primary, *arguments, bindings)) return NULL;
  Env *scope = bind_parameters(env, primary, bindings);
  if (scope) *arguments = spread_bindings(env, primary, bindings);
  return scope;
}
