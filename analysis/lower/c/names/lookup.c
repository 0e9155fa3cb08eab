#include "analysis/lower/c/names.h"

#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/templates.h"
#include "analysis/lower/c/types.h"

typedef struct {
  Env *from;
  const char *name;
  bool types_only;
  bool is_lenient; // it also finds what is declared later, and what a dependent base has
} Query;

static bool can_have_members(const Entity *entity) {
  return entity->kind == ENTITY_TYPE || entity->kind == ENTITY_TEMPLATE || entity->kind == ENTITY_NAMESPACE;
}

static Entity *find_in(const Map *names, const Query *query) {
  if (names->count == 0) return NULL;
  Entity *entity = map_get(names, map_key(query->name));
  if (entity && entity->is_hidden) entity = NULL;
  if (entity && !query->types_only) return entity;
  Entity *tag = map_get(names, tag_key(query->name));
  return tag ? tag : entity && can_have_members(entity) ? entity : NULL;
}

static bool encloses(const Env *space, const Env *inner) {
  while (inner && inner != space) inner = inner->parent;
  return inner;
}

static void load_name(Env *space, const char *name) {
  Lowerer *lowerer = space->lowerer;
  if (map_get(&space->space->loaded_names, map_key(name))) return;
  map_put(space->arena, &space->space->loaded_names, map_key(name), name);
  DeclarationList declarations = unit_find(lowerer->unit, name);
  VEC_EACH (declaration, declarations) {
    const Env *scope = namespace_env(lowerer, (*declaration)->scope);
    // template <> struct space::Traits<int> stands outside the namespace that it adds to.
    bool may_specialise = (*declaration)->is_template && (*declaration)->is_qualified && encloses(scope, space);
    if (scope == space || may_specialise) declare_top_level(lowerer, *declaration);
  }
}

static bool is_earlier(uint32_t position, const Query *query) {
  const Declaration *use = query->from->source;
  return query->is_lenient || !use || !use->position || position <= use->position;
}

static uint32_t position_in(const Env *space, const Callable *function) {
  uint32_t imported = map_get_number(&space->space->imports, map_key(function));
  return imported ? imported : function->env->source->position;
}

// Code sees only what was declared before it, even in a template that is instantiated later.
static Entity *earlier_part(const Env *space, Entity *entity, const Query *query) {
  if (!entity || !is_earlier(entity->position, query)) return NULL;
  uint32_t count = 0;
  VEC_EACH (function, entity->functions) count += is_earlier(position_in(space, *function), query);
  if (count == entity->functions.count) return entity;
  Entity *part = entity_new(query->from, ENTITY_FUNCTIONS, NULL, NULL);
  VEC_EACH (function, entity->functions) {
    if (is_earlier(position_in(space, *function), query)) VEC_PUSH(query->from->arena, part->functions, *function);
  }
  return count ? part : NULL;
}

// Without what its using-directives bring in.
static Entity *search_own_names(Env *space, const Query *query) {
  load_name(space, query->name);
  const Declaration *use = query->from->source;
  if (space->lowerer->reusing && (!use || (use->is_in_prefix && !use->built_in && is_earlier(UINT32_MAX, query))))
    note_sought_later(space, query->name);
  Entity *found = in_prelude(query->from) ? NULL : earlier_part(space, find_in(&space->names, query), query);
  Entity *other = find_in(&space->space->library_names, query);
  bool is_opened_later =
      other && other->kind == ENTITY_NAMESPACE && !in_prelude(query->from) && !is_earlier(other->position, query);
  return merge_functions(space, found, is_opened_later ? NULL : other);
}

// The namespaces that using-directives have named, directly or through each other.
enum { MAX_NOMINATED = 64 };
typedef struct {
  Env *spaces[MAX_NOMINATED];
  bool is_searched[MAX_NOMINATED];
  uint32_t count;
} Nominated;

static void nominate(Nominated *nominated, Env *holder, const Query *query) {
  if (holder->space && !holder->space->directives_loaded) {
    holder->space->directives_loaded = true;
    load_name(holder, intern(holder, "using"));
  }
  for (uint32_t i = 0; i < holder->directives.count && nominated->count < MAX_NOMINATED; i++) {
    Directive directive = holder->directives.items[i];
    bool is_wanted = directive.built_in || (!in_prelude(query->from) && is_earlier(directive.position, query));
    for (uint32_t k = 0; k < nominated->count; k++) is_wanted &= nominated->spaces[k] != directive.members;
    if (!is_wanted) continue;
    nominated->is_searched[nominated->count] = false;
    nominated->spaces[nominated->count++] = directive.members;
    nominate(nominated, directive.members, query);
  }
}

// For `space::name`, the directives count only if the namespace itself lacks the name. The prelude's always do.
static Entity *search_namespace(Env *space, const Query *query) {
  Entity *found = search_own_names(space, query);
  if (found && (found->kind != ENTITY_FUNCTIONS || !in_prelude(found->functions.items[0]->env))) return found;
  Nominated nominated;
  nominated.count = 0;
  nominate(&nominated, space, query);
  for (uint32_t i = 0; i < nominated.count; i++)
    found = merge_functions(space, found, search_own_names(nominated.spaces[i], query));
  return found;
}

// A directive's names appear in the nearest namespace that holds both it and the namespace that it names.
static Entity *search_enclosing_namespace(Env *space, const Query *query, Nominated *nominated) {
  Entity *found = search_own_names(space, query);
  for (uint32_t i = 0; i < nominated->count && (!found || found->kind == ENTITY_FUNCTIONS); i++) {
    if (nominated->is_searched[i] || !encloses(space, nominated->spaces[i])) continue;
    nominated->is_searched[i] = true;
    found = merge_functions(space, found, search_own_names(nominated->spaces[i], query));
  }
  return found;
}

static Entity *search_record(Record *record, const Query *query, bool skips_dependent) {
  record_open(record);
  Entity *found = find_in(&record->env->names, query);
  if (found || !lowering_enter(query->from->lowerer)) return found;
  VEC_EACH (member, record->members) {
    if (!(*member)->is_base || found) break;
    if (!skips_dependent || !(*member)->is_dependent) found = search_record((*member)->type->record, query, false);
  }
  lowering_leave(query->from->lowerer);
  return found;
}

typedef enum { REACH_ALL, REACH_LOCAL, REACH_OUTSIDE_CLASSES } Reach;

static Entity *search_outward(const Query *query, Reach reach) {
  uint32_t visible_before = UINT32_MAX;
  Nominated nominated;
  nominated.count = 0;
  for (Env *env = query->from; env && !(reach == REACH_LOCAL && env->space); env = env->parent) {
    if (env->record && reach == REACH_OUTSIDE_CLASSES) continue;
    if (reach != REACH_LOCAL && (env->space || env->directives.count)) nominate(&nominated, env, query);
    Entity *found = env->space    ? search_enclosing_namespace(env, query, &nominated)
                    : env->record ? search_record(env->record, query, !query->is_lenient)
                                  : find_in(&env->names, query);
    if (found && !(env->body && !env->record && found->order >= visible_before)) return found;
    if (env->visible_before && env->visible_before < visible_before) visible_before = env->visible_before;
  }
  return NULL;
}

// Where the rules find nothing, what they hide is taken: a declaration may have been unreadable, or a compiler lax.
static Entity *search_plain_name(Query query) {
  Entity *found = search_outward(&query, REACH_ALL);
  query.is_lenient = true;
  return entity_ready(found || in_trial(query.from) ? found : search_outward(&query, REACH_ALL));
}

Entity *lookup_name(Env *env, const char *name) { return search_plain_name((Query){env, name, .types_only = false}); }
Entity *lookup_tag(Env *env, const char *name) { return search_plain_name((Query){env, name, .types_only = true}); }

Entity *lookup_visible(Env *env, const char *name) {
  return entity_ready(search_outward(&(Query){.from = env, .name = name}, REACH_ALL));
}

Entity *lookup_for_argument(Env *from, Env *space, const char *name, bool sees_later) {
  return search_own_names(space, &(Query){from, name, .is_lenient = sees_later});
}
Entity *lookup_local(Env *env, const char *name) {
  return search_outward(&(Query){.from = env, .name = name}, REACH_LOCAL);
}
Entity *lookup_outside_classes(Env *env, const char *name) {
  return entity_ready(search_outward(&(Query){.from = env, .name = name}, REACH_OUTSIDE_CLASSES));
}

Entity *lookup_member(Env *from, Record *record, const char *name) {
  return entity_ready(search_record(record, &(Query){.from = from, .name = name}, false));
}

Entity *lookup_in_namespace(Env *from, Env *space, const char *name) {
  return entity_ready(search_namespace(space, &(Query){.from = from, .name = name}));
}

static Entity *dependent_entity(Env *env) { return type_entity(env, env->lowerer->dependent_type); }

static Entity *undecided_entity(Env *env, const char *reason) {
  Entity *entity = entity_new(env, ENTITY_BROKEN, NULL, NULL);
  cannot_tell(env, entity->doubt = reason);
  return entity;
}

static Entity *search_type(const Type *type, const Query *query) {
  Env *env = query->from;
  if (type->is_dependent) return dependent_entity(env);
  Record *record = type->record;
  Entity *found = record              ? search_record(record, query, false)
                  : type->enumerators ? find_in(&type->enumerators->names, query)
                                      : NULL;
  if (found) {
    check_access(env, found->private_to);
    const Record *owner = found->kind == ENTITY_FIELD ? found->type->record
                          : found->functions.count    ? found->functions.items[0]->owner
                                                      : NULL;
    if (record && owner && !find_in(&record->env->names, query)) check_base_access(env, record, owner);
    return found;
  }
  if (type->doubt || (record && record->is_undecided))
    return undecided_entity(env, record ? record->doubt : type->doubt);
  const char *doubt = type_doubt(env, type);
  cannot_tell(env, doubt);
  ill_formed_if(env, !doubt);
  return NULL;
}

static Entity *search_scope(Entity *scope, Query query) {
  if (scope->doubt) return undecided_entity(query.from, scope->doubt);
  if (scope->kind == ENTITY_TYPE) return search_type(scope->type, &query);
  if (scope->kind != ENTITY_NAMESPACE) return NULL;
  Entity *found = search_namespace(scope->members, &query);
  query.is_lenient = true;
  return found ? found : search_namespace(scope->members, &query);
}

static const Node *without_template_keyword(const Env *env, const Node *name) {
  return kind_of(env, name) == NODE_dependent_name ? first_named(name) : name;
}

// The keyword `template` can share the field with the name.
static const Node *qualified_rest(const Node *name) { return last_named(name); }

const Node *last_name_part(const Env *env, const Node *name) {
  while (kind_of(env, name) == NODE_qualified_identifier) name = qualified_rest(name);
  return without_template_keyword(env, name);
}

// In `a.operator[](i)` the node holds only the keyword; the operator's tokens start at `first`.
static const char *member_operator_key(Env *env, uint32_t first) {
  if (first + 1 >= env->source->token_count) return "";
  const char *sign = env->source->tokens[first].text;
  bool is_pair = sign[0] == '(' || sign[0] == '[';
  return intern(env,
                arena_printf(env->arena, "operator%s%s", sign, is_pair ? env->source->tokens[first + 1].text : ""));
}

const char *name_key(Env *env, const Node *name) {
  name = last_name_part(env, name);
  if (field_of(name, "arguments")) name = field_of(name, "name");
  NodeKind kind = kind_of(env, name);
  if ((kind == NODE_field_identifier || kind == NODE_identifier) && !is_opencl(env) &&
      starts_with(env, name, "operator"))
    return member_operator_key(env, name->first + 1);
  return kind == NODE_operator_name || kind == NODE_destructor_name ? intern(env, spelling_of(env, name))
                                                                    : text_of(env, name);
}

// One part of a name, in `scope` or, without one, outward from `env`.
static Entity *resolve_part(Env *env, Entity *scope, const Node *part, bool types_only) {
  part = without_template_keyword(env, part);
  if (kind_of(env, part) == NODE_decltype) return type_entity(env, resolve_type(env, part));
  const Node *arguments = field_of(part, "arguments");
  Query query = {env, name_key(env, part), .types_only = types_only};
  Entity *entity = scope ? entity_ready(search_scope(scope, query)) : search_plain_name(query);
  if (!entity || !arguments || entity->doubt || entity->type == env->lowerer->dependent_type) return entity;
  return apply_template_arguments(env, entity, arguments);
}

static Entity *resolve_scopes(Env *env, Entity *scope, const Node *name) {
  for (; kind_of(env, name) == NODE_qualified_identifier; name = qualified_rest(name)) {
    const Node *part = field_of(name, "scope");
    if (part) {
      scope = resolve_part(env, scope, part, true);
    } else {
      scope = entity_new(env, ENTITY_NAMESPACE, NULL, NULL);
      scope->members = env->lowerer->global;
    }
    if (!scope && in_trial(env))
      cannot_tell(env, arena_printf(env->arena, "`%s` is not declared", spelling_of(env, part)));
    if (!scope) return NULL;
  }
  return scope;
}

Entity *resolve_qualifier(Env *env, const Node *name) { return resolve_scopes(env, NULL, name); }

Entity *resolve_name(Env *env, const Node *name) {
  if (!name || !lowering_enter(env->lowerer)) return entity_new(env, ENTITY_BROKEN, NULL, NULL);
  Entity *scope = resolve_scopes(env, NULL, name), *entity = NULL;
  if (scope || kind_of(env, name) != NODE_qualified_identifier)
    entity = resolve_part(env, scope, last_name_part(env, name), false);
  lowering_leave(env->lowerer);
  return entity;
}

Entity *resolve_member_name(Env *env, Record *record, const Node *name) {
  if (kind_of(env, name) == NODE_qualified_identifier) return resolve_name(env, name);
  return resolve_part(env, type_entity(env, record->type), name, false);
}

bool may_be_dependent(Env *env, const Node *node) {
  for (uint32_t i = node->first; env->is_instance && !env->source->built_in && i < node->end; i++) {
    if (env->source->tokens[i].kind == TOKEN_NAME && lookup_local(env, env->source->tokens[i].text)) return true;
  }
  return false;
}
