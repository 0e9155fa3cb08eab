// A pack is expanded by reading its pattern once for each element, in a scope where the pack's name means that element.
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/templates.h"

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
    // An expansion inside another expands the whole pack again.
    if (entity && entity->whole_pack) entity = entity->whole_pack;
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
      Entity *element = arena_copy(env->arena, use->pack->items.items[i], 1, sizeof *element);
      element->whole_pack = use->pack;
      if (use->name)
        bind_name(scope, use->name, element);
      else
        bind_node(scope, use->node, element);
    }
    VEC_PUSH(env->arena, scopes, scope);
  }
  return scopes;
}
