// Argument-dependent lookup: a call also finds the functions beside its arguments' types, and their classes' friends.
#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/templates.h"

enum { MAX_ASSOCIATED = 64 };

static void add_scope(Arena *arena, EnvList *scopes, Env *scope) {
  VEC_EACH (known, *scopes) {
    if (*known == scope) return;
  }
  if (scopes->count < MAX_ASSOCIATED) VEC_PUSH(arena, *scopes, scope);
}

// The class that something is a member of, and the namespace.
static void add_home(EnvList *scopes, Env *scope) {
  bool is_member = true;
  for (; !scope->space; scope = scope->parent) {
    if (scope->record && is_member && scope->record->defines_friends) add_scope(scope->arena, scopes, scope);
    is_member &= !scope->record;
  }
  add_scope(scope->arena, scopes, scope);
}

static void add_class_and_bases(EnvList *scopes, Record *record) {
  record_open(record);
  if (record->defines_friends || record->declares_friends) add_scope(record->env->arena, scopes, record->env);
  add_home(scopes, record->outer);
  VEC_EACH (member, record->members) {
    if ((*member)->is_base) add_class_and_bases(scopes, (*member)->type->record);
  }
}

static void add_type(Env *env, EnvList *scopes, const Type *type);

static void find_associated(Env *env, Record *record) {
  EnvList scopes = {0};
  add_class_and_bases(&scopes, record);
  VEC_EACH (argument, record->arguments) {
    if ((*argument)->kind == ENTITY_TYPE) add_type(env, &scopes, (*argument)->type);
    if ((*argument)->kind == ENTITY_TEMPLATE) add_home(&scopes, (*argument)->template->env);
  }
  record->associated = scopes;
}

static void add_type(Env *env, EnvList *scopes, const Type *type) {
  if (type->is_dependent || type->kind == TYPE_NUMBER || !lowering_enter(env->lowerer)) return;
  if (type->record) {
    if (!type->record->associated.count) find_associated(env, type->record);
    VEC_EACH (scope, type->record->associated) add_scope(env->arena, scopes, *scope);
  } else if (type->enumerators) {
    add_home(scopes, type->enumerators);
  } else if (type->element) {
    add_type(env, scopes, type->element);
    VEC_EACH (parameter, type->parameters) add_type(env, scopes, *parameter);
  }
  lowering_leave(env->lowerer);
}

Entity *with_associated(Env *env, Entity *functions, const char *name, ValueList arguments, bool is_dependent) {
  EnvList scopes = {0};
  Env *from = env;
  VEC_EACH (argument, arguments) {
    add_type(env, &scopes, argument->type);
    // The prelude's templates call the user's overloads for the user's types.
    const Type *type = argument->type->kind == TYPE_POINTER ? argument->type->element : argument->type;
    if (type->record && from->source->built_in) from = type->record->outer;
  }
  // A template's instance also sees what follows the template, and a friend is declared where its class is.
  bool sees_later = (env->is_instance && is_dependent) || env->source->built_in;
  VEC_EACH (scope, scopes) sees_later |= (*scope)->record && (*scope)->record->declares_friends;
  VEC_EACH (scope, scopes) {
    Entity *found =
        (*scope)->record ? find_friends((*scope)->record, name) : lookup_for_argument(from, *scope, name, sees_later);
    if (found && found->kind == ENTITY_FUNCTIONS) functions = merge_functions(env, functions, found);
  }
  return functions;
}
