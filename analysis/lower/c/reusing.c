// Nearly all the work on a kernel that uses a template library is in the library's instances, and an edit changes few
// of those. So in an editor the lowerer stays on the shelf with its prefix, and forgets only what the file itself
// declared. Instances for the file's old types stay too, but nothing can name them.
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/shelved.h"

enum { LEAST_GROWTH_BYTES = 2 << 20 };

static uint64_t name_in(const Env *space, const char *name) { return hash_mix(map_key(space), map_key(name)); }

void note_sought_later(Env *space, const char *name) {
  map_put(space->arena, &space->lowerer->reusing->sought_later, name_in(space, name), name);
}

typedef struct Binding {
  const Declaration *declaration;
  const char *name;
} Binding;

// The scan of a declaration's tokens can miss a name, as that of the class in `struct Node *head;`.
void note_binding(Env *env, const char *name) {
  Reusing *reusing = env->lowerer->reusing;
  if (reusing && !env->source->is_in_prefix) VEC_PUSH(env->arena, reusing->own_bindings, (Binding){env->source, name});
}

static DeclarationList own_declarations(const Unit *unit) {
  DeclarationList all = unit->declarations;
  uint32_t first = all.count;
  while (first && !all.items[first - 1]->is_in_prefix) first--;
  return (DeclarationList){all.items + first, all.count - first, 0};
}

static bool is_directive(const char *name) { return strcmp(name, "using") == 0; }

// A specialisation, an explicit instance or a member may add to a template of any namespace.
static bool may_add_elsewhere(const Declaration *declaration) {
  for (uint32_t i = 0; i < declaration->token_count && declaration->is_template; i++) {
    const Token *token = &declaration->tokens[i];
    if (span_equals(token->span, declaration->name_span) && token->text == declaration->names.items[0])
      return declaration->is_qualified || token[1].text[0] == '<' || declaration->tokens[1].text[0] != '<';
  }
  return declaration->is_qualified;
}

static bool meets_prefix(Lowerer *lowerer, const Declaration *own, const char *name) {
  if (map_get(&lowerer->reusing->sought_later, name_in(namespace_env(lowerer, own->scope), name))) return true;
  DeclarationList others = unit_find(lowerer->unit, name);
  VEC_EACH (other, others) {
    if ((*other)->is_in_prefix && ((*other)->scope == own->scope || may_add_elsewhere(own))) return true;
  }
  return false;
}

// Whether the prefix's code is the same with the unit's own declarations as without.
static bool stands_apart(Lowerer *lowerer) {
  VEC_EACH (binding, lowerer->reusing->own_bindings) {
    if (meets_prefix(lowerer, binding->declaration, binding->name)) return false;
  }
  DeclarationList own = own_declarations(lowerer->unit);
  VEC_EACH (declaration, own) {
    VEC_EACH (name, (*declaration)->names) {
      if (!is_directive(*name) && meets_prefix(lowerer, *declaration, *name)) return false;
    }
  }
  return true;
}

static uint64_t surroundings(const Lowerer *lowerer) {
  uint64_t hash = hash_mix(lowerer->launching_hash, lowerer->unit->missing_headers.count > 0);
  DeclarationList own = own_declarations(lowerer->unit);
  VEC_EACH (each, own) {
    if (!(*each)->names.count || !is_directive((*each)->names.items[0])) continue;
    for (uint32_t i = 0; i < (*each)->token_count; i++) hash = hash_mix(hash, map_key((*each)->tokens[i].text));
  }
  return hash;
}

static void unload_name(Env *space, const char *name) {
  map_put(space->arena, &space->space->loaded_names, map_key(name), NULL);
  if (!is_directive(name)) return;
  uint32_t kept = 0,
           first_own = space->lowerer->unit->declarations.count - own_declarations(space->lowerer->unit).count + 1;
  VEC_EACH (directive, space->directives) {
    if (directive->position < first_own) space->directives.items[kept++] = *directive;
  }
  space->directives.count = kept;
  space->space->directives_loaded = false;
}

// Before a unit's run as after it, since a name that nothing declared may have been looked up.
static void unload_own_names(Lowerer *lowerer) {
  DeclarationList own = own_declarations(lowerer->unit);
  VEC_EACH (declaration, own) {
    map_put(lowerer->arena, &lowerer->declared, map_key(*declaration), NULL);
    VEC_EACH (name, (*declaration)->names) unload_name(namespace_env(lowerer, (*declaration)->scope), *name);
  }
}

static void forget_own_names(Lowerer *lowerer) {
  unload_own_names(lowerer);
  Reusing *reusing = lowerer->reusing;
  VEC_EACH (name, reusing->own_symbols) map_set(lowerer->arena, &lowerer->symbol_names, *name, NULL);
  VEC_EACH (binding, reusing->own_bindings) {
    Env *space = namespace_env(lowerer, binding->declaration->scope);
    map_put(space->arena, &space->names, map_key(binding->name), NULL);
    map_put(space->arena, &space->names, tag_key(binding->name), NULL);
  }
  reusing->own_symbols.count = reusing->own_bindings.count = 0;
}

static void forget_own_namespaces(Lowerer *lowerer) {
  DeclarationList own = own_declarations(lowerer->unit);
  VEC_EACH (declaration, own) {
    for (const Namespace *space = (*declaration)->scope; space->parent && !space->is_in_prefix; space = space->parent) {
      Env *env = map_get(&lowerer->namespaces, map_key(space));
      if (env) map_put(lowerer->arena, &env->parent->space->library_names, tag_key(space->name), NULL);
      map_put(lowerer->arena, &lowerer->namespaces, map_key(space), NULL);
    }
  }
}

static bool is_worth_keeping(Lowerer *lowerer) {
  const Reusing *reusing = lowerer->reusing;
  size_t growth = arena_size(lowerer->arena) - reusing->first_bytes;
  return !reusing->is_spoilt && lowerer->steps < LOWERING_MAX_STEPS && !lowerer->unit->problems.count &&
         !lowerer->macro_types.count && !lowerer->pointed_hosts.count &&
         growth < reusing->first_bytes / 2 + LEAST_GROWTH_BYTES && stands_apart(lowerer);
}

bool lowerer_forget_unit(Lowerer *lowerer) {
  Reusing *reusing = lowerer->reusing;
  if (!reusing->is_in_use) return true;
  reusing->is_in_use = false;
  if (!reusing->is_resumed) reusing->first_bytes = arena_size(lowerer->arena);
  if (!is_worth_keeping(lowerer)) return false;
  forget_own_names(lowerer);
  forget_own_namespaces(lowerer);
  return true;
}

static Lowerer *put_to_use(Lowerer *lowerer) {
  lowerer->reusing->is_in_use = true;
  unit_keep_trees(lowerer->unit, lowerer->arena, &lowerer->reusing->trees);
  return lowerer;
}

static Lowerer *replace_lowerer(Shelved *shelved, Unit *unit, Flavour flavour, const LowerOptions *options) {
  shelved_drop_lowerer(shelved);
  Lowerer *lowerer = shelved->lowerer = lowerer_create(arena_create(), unit, flavour, options);
  lowerer->reusing = ARENA_NEW(lowerer->arena, Reusing);
  *lowerer->reusing = (Reusing){.shelved = shelved, .prefix_version = unit->prefix_version};
  return put_to_use(lowerer);
}

Lowerer *lowerer_for_root(Arena *arena, Unit *unit, Shelved *shelved, Flavour flavour, const LowerOptions *options) {
  // Which files a thread has seen before must not show in a check, as it would where a budget runs out.
  bool is_edited = options->cache && !options->variant && !options->mentions.count;
  bool probes_header = options->probe && strcmp(options->probe->path, unit->files.items[0]->path) != 0;
  if (!is_edited || probes_header || !unit->prefix_version || (options->cancelled && *options->cancelled))
    return lowerer_create(arena, unit, flavour, options);
  Lowerer *kept = shelved->lowerer;
  if (!kept || kept->reusing->prefix_version != unit->prefix_version)
    return replace_lowerer(shelved, unit, flavour, options);
  lowerer_start(kept, unit, options);
  if (!stands_apart(kept)) return replace_lowerer(shelved, unit, flavour, options);
  unload_own_names(kept);
  kept->reusing->is_resumed = true;
  return put_to_use(kept);
}

Lowerer *lowerer_replace_if_stale(Lowerer *lowerer) {
  Reusing *reusing = lowerer->reusing;
  if (reusing && reusing->is_resumed && reusing->surroundings != surroundings(lowerer))
    return replace_lowerer(reusing->shelved, lowerer->unit, lowerer->flavour, lowerer->options);
  if (reusing) reusing->surroundings = surroundings(lowerer);
  return NULL;
}
