// names.h: binding names and looking them up. A namespace's declarations are parsed when their name is first sought.
#pragma once
#include "analysis/lower/c/context.h"

// scopes.c
void names_start(Lowerer *lowerer);
Env *namespace_env(Lowerer *lowerer, const Namespace *space);
static inline bool in_prelude(const Env *env) { return env->source && env->source->built_in; }
// Tags share a scope's map with names. Those are pointers to strings, so the byte after a name's first is no other
// name.
static inline uint64_t tag_key(const char *name) { return map_key(name) + 1; }
// A scope inside the declaration's namespace, for reading its tokens.
Env *declaration_env(Lowerer *lowerer, const Declaration *declaration);

// Binds in `env`, or in its namespace for a declaration_env. Functions join those of the same name.
void bind_name(Env *env, const char *name, Entity *entity);
// A struct's or an enum's name, which any other name of the same scope hides.
void bind_tag(Env *env, const char *name, Entity *entity);
// What the scope that bind_name would use holds already.
Entity *bound_name(Env *env, const char *name);
Entity *bound_tag(Env *env, const char *name);
// Binds what has no name, such as an `auto` parameter or a struct's definition, to its node.
void bind_node(Env *env, const Node *node, Entity *entity);
Entity *lookup_node(Env *env, const Node *node);
// Both sets of functions; either may be NULL.
Entity *merge_functions(Env *env, Entity *a, Entity *b);
// using namespace
void add_directive(Env *env, const Node *name);

// lookup.c
// These return NULL if nothing declares the name.
Entity *lookup_name(Env *env, const char *name);
Entity *lookup_tag(Env *env, const char *name);
// Those two fall back on a name that the rules hide, such as one declared later. This does not.
Entity *lookup_visible(Env *env, const char *name);
// Only in the enclosing blocks, parameters and classes, so that it never parses anything.
Entity *lookup_local(Env *env, const char *name);
// As for an operator in an expression, which those of an enclosing class do not hide.
Entity *lookup_outside_classes(Env *env, const char *name);
Entity *lookup_member(Env *from, Record *record, const char *name);
Entity *lookup_in_namespace(Env *from, Env *space, const char *name);
// For argument-dependent lookup, which ignores using-directives.
Entity *lookup_for_argument(Env *from, Env *space, const char *name, bool sees_later);
// A name with any qualifiers and template arguments.
Entity *resolve_name(Env *env, const Node *name);
// The same for what follows a dot.
Entity *resolve_member_name(Env *env, Record *record, const Node *name);
// The scope of a qualified name, which is all but its last part.
Entity *resolve_qualifier(Env *env, const Node *name);
static inline Entity *only_functions(Entity *entity) {
  return entity && entity->kind == ENTITY_FUNCTIONS ? entity : NULL;
}

// The last part of a name, with its template arguments.
const Node *last_name_part(const Env *env, const Node *name);
// The interned text under which the last part is bound: "f", "operator+".
const char *name_key(Env *env, const Node *name);
// Whether the node, in a user's template, names one of its parameters or anything declared within it.
bool may_be_dependent(Env *env, const Node *node);
