#include "analysis/lower/c/names.h"

#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/types.h"

Env *namespace_env(Lowerer *lowerer, const Namespace *space) {
  if (!space || !space->parent) return lowerer->global;
  Env *env = map_get(&lowerer->namespaces, map_key(space));
  if (env) return env;
  Env *parent = namespace_env(lowerer, space->parent);
  env = env_new(parent);
  env->space = ARENA_NEW(lowerer->arena, NamespaceNames);
  env->space->name = space->name;
  map_put(lowerer->arena, &lowerer->namespaces, map_key(space), env);
  Entity *entity = entity_new(env, ENTITY_NAMESPACE, NULL, NULL);
  entity->members = env;
  entity->position = lowerer->opening_position;
  map_put(lowerer->arena, &parent->space->library_names, tag_key(unit_intern(lowerer->unit, space->name)), entity);
  return env;
}

void names_start(Lowerer *lowerer) {
  if (!lowerer->global) {
    lowerer->global = ARENA_NEW(lowerer->arena, Env);
    *lowerer->global =
        (Env){.lowerer = lowerer, .arena = lowerer->arena, .space = ARENA_NEW(lowerer->arena, NamespaceNames)};
  }
  const Namespace *last = NULL;
  VEC_EACH (declaration, lowerer->unit->declarations) {
    lowerer->opening_position = (*declaration)->position;
    if ((*declaration)->scope != last) namespace_env(lowerer, last = (*declaration)->scope);
  }
}

Env *declaration_env(Lowerer *lowerer, const Declaration *declaration) {
  Env *env = env_new(namespace_env(lowerer, declaration->scope));
  env->source = declaration;
  return env;
}

static bool is_declaration_env(const Env *env) { return env->parent && env->parent->space && !env->space; }

static Map *names_of(Env *env) {
  if (!is_declaration_env(env)) return &env->names;
  return in_prelude(env) ? &env->parent->space->library_names : &env->parent->names;
}

static bool contains(const Entity *functions, const Callable *callable) {
  VEC_EACH (function, functions->functions) {
    if (*function == callable) return true;
  }
  return false;
}

Entity *merge_functions(Env *env, Entity *a, Entity *b) {
  if (!a || a == b) return b;
  if (!b || a->kind != ENTITY_FUNCTIONS || b->kind != ENTITY_FUNCTIONS) return a;
  if (contains(a, b->functions.items[0]) && contains(a, VEC_LAST(b->functions)) &&
      b->functions.count <= a->functions.count)
    return a;
  Entity *merged = arena_copy(env->arena, a, 1, sizeof *a);
  merged->functions.capacity = 0;
  VEC_EACH (function, b->functions) {
    if (!contains(a, *function)) VEC_PUSH(env->arena, merged->functions, *function);
  }
  return merged;
}

static void note_origin(Env *env, Entity *entity, const Entity *old) {
  if (is_declaration_env(env) && !entity->position && entity->kind != ENTITY_NAMESPACE)
    entity->position = old && old->kind == entity->kind ? old->position : env->source->position;
  if (env->record && env->record->is_reading_private && entity->kind != ENTITY_FUNCTIONS)
    entity->private_to = env->record;
}

void bind_name(Env *env, const char *name, Entity *entity) {
  Map *names = names_of(env);
  Entity *old = map_get(names, map_key(name));
  if (is_declaration_env(env)) note_binding(env, name);
  VEC_EACH (function, entity->functions) {
    bool is_import =
        is_declaration_env(env) && (*function)->env->source != env->source && !(old && contains(old, *function));
    if (is_import) map_put_number(env->arena, &env->parent->space->imports, map_key(*function), env->source->position);
  }
  if (old && old->kind == ENTITY_FUNCTIONS && entity->kind == ENTITY_FUNCTIONS) {
    VEC_EACH (function, entity->functions) VEC_PUSH(env->arena, old->functions, *function);
    env->lowerer->binding_count++;
    return;
  }
  note_origin(env, entity, old);
  if (!entity->order) entity->order = ++env->lowerer->binding_count;
  map_put(env->arena, names, map_key(name), entity);
}

void bind_tag(Env *env, const char *name, Entity *entity) {
  if (is_declaration_env(env)) note_binding(env, name);
  note_origin(env, entity, bound_tag(env, name));
  map_put(env->arena, names_of(env), tag_key(name), entity);
}
Entity *bound_name(Env *env, const char *name) { return map_get(names_of(env), map_key(name)); }
Entity *bound_tag(Env *env, const char *name) { return map_get(names_of(env), tag_key(name)); }
void bind_node(Env *env, const Node *node, Entity *entity) { map_put(env->arena, &env->names, map_key(node), entity); }

Entity *lookup_node(Env *env, const Node *node) {
  for (; env && !env->space; env = env->parent) {
    Entity *entity = map_get(&env->names, map_key(node));
    if (entity) return entity;
  }
  return NULL;
}

void add_directive(Env *env, const Node *name) {
  Entity *entity = resolve_name(env, name);
  if (!entity || entity->kind != ENTITY_NAMESPACE) return;
  Env *holder = is_declaration_env(env) ? env->parent : env;
  VEC_PUSH(env->arena, holder->directives, (Directive){entity->members, in_prelude(env), env->source->position});
}
