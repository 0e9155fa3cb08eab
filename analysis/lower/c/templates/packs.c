// A pack is expanded by reading its pattern once for each element, in a scope where the pack's name means that element.
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/templates.h"

typedef struct {
  uint64_t key; // its name, or the node of an `auto...`
  const Entity *pack;
} PackUse;

typedef VEC(PackUse) PackUses;

const Entity *lookup_pack(const Env *env, uint64_t key) {
  for (; env && !env->space; env = env->parent) {
    // An expansion inside another expands the whole pack again.
    const Entity *entity = env->is_element ? NULL : map_get(&env->names, key);
    if (entity) return entity->kind == ENTITY_PACK ? entity : NULL;
  }
  return NULL;
}

static void find_packs(Env *env, const Node *node, PackUses *uses) {
  NodeKind kind = kind_of(env, node);
  if (kind == NODE_parameter_pack_expansion || kind == NODE_fold_expression) return;
  if (kind == NODE_sizeof_expression && has_token(env, node, "...")) return;
  if (kind == NODE_placeholder_type_specifier || (!node->child && is_name(env, node))) {
    uint64_t key = node->child ? map_key(node) : map_key(text_of(env, node));
    const Entity *pack = lookup_pack(env, key);
    if (pack) VEC_PUSH(env->arena, *uses, (PackUse){key, pack});
  }
  EACH_NAMED(child, node) find_packs(env, child, uses);
}

EnvList expansion_scopes(Env *env, const Node *pattern, bool is_expanded) {
  PackUses uses = {0};
  if (is_expanded && pattern) find_packs(env, pattern, &uses);
  if (uses.count == 0) return (EnvList){arena_copy(env->arena, &env, 1, sizeof(Env *)), 1, 1};
  uint32_t count = uses.items[0].pack->items.count;
  EnvList scopes = {ARENA_ARRAY(env->arena, Env *, count), count, count};
  for (uint32_t i = 0; i < count; i++) {
    Env *scope = scopes.items[i] = env_new(env);
    scope->is_element = true;
    map_reserve(env->arena, &scope->names, uses.count);
    VEC_EACH (use, uses) {
      if (i < use->pack->items.count) map_put(env->arena, &scope->names, use->key, use->pack->items.items[i]);
    }
  }
  return scopes;
}
