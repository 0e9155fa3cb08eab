// An object as a template's argument. Those with equal members are one folded variable, whose address names the value.
#include "analysis/lower/c/expressions.h"

enum { MAX_SCALARS = 256 };

typedef struct {
  Env *env;
  CodeList stores;
  uint64_t hash;
} Copy;

static bool copy_constants(Copy *copy, Value to, Value from) {
  Env *env = copy->env;
  bool is_known = copy->stores.count < MAX_SCALARS;
  if (from.type->record) {
    VEC_EACH (member, from.type->record->members)
      is_known = is_known && copy_constants(copy, member_target(env, to, *member, (*member)->offset),
                                            member_target(env, from, *member, (*member)->offset));
    return is_known;
  }
  const Type *element = from.type->kind == TYPE_ARRAY ? from.type->element : NULL;
  for (int64_t i = 0; element && is_known && i < type_length(from.type); i++)
    is_known = copy_constants(copy, value_part(env, to, element, i * type_size(element)),
                              value_part(env, from, element, i * type_size(element)));
  if (element) return is_known;
  const Code *number =
      is_known && type_is_arithmetic(from.type) ? fold_constant(env, convert(env, from, from.type).code) : NULL;
  if (!number || number->kind != CODE_CONSTANT) return false;
  copy->hash = hash_mix(copy->hash, (uint64_t)number->value);
  VEC_PUSH(env->arena, copy->stores, value_store(env, to, number));
  return true;
}

Entity *object_argument(Env *env, Value object) {
  const Type *type = object.type->plain;
  if (type_uncertain_part(type)) return NULL;
  Variable *variable = variable_new(env, NULL, type, object.span);
  variable->storage = STORAGE_FOLDED;
  Value place = value_place(type, code_address(env->arena, variable), object.span);
  Copy copy = {.env = env, .hash = map_key(type)};
  if (!copy_constants(&copy, place, value_read(env, object))) return NULL;
  variable->initializer = code_after(env, copy.stores, NULL);
  Entity *known = map_get(&env->lowerer->constants, hash_mix(copy.hash, 0));
  if (!known)
    map_put(env->arena, &env->lowerer->constants, hash_mix(copy.hash, 0),
            known = entity_new(env, ENTITY_CONSTANT, type, place.code));
  return known;
}
