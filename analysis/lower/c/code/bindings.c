// Structured bindings: auto [a, b] = whole;
#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/statements.h"
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/templates.h"

static bool has_tuple_interface(Env *env, const Type *type) {
  Entity *argument = entity_new(env, ENTITY_TYPE, type->plain, NULL);
  const Type *size = library_instance(env, "tuple_size", (EntityList){&argument, 1, 0});
  return size && size->record && lookup_member(env, size->record, intern(env, "value"));
}

// whole.get<index>(), or else get<index>(whole).
static Value tuple_element(Env *env, Value whole, uint32_t index) {
  const char *name = intern(env, "get");
  const Entity *methods = only_functions(lookup_member(env, whole.type->record, name));
  const Entity *found = methods ? methods : with_associated(env, NULL, name, VALUES(whole), true);
  if (!found) return value_opaque(env, whole.span, VALUES(whole), "no `get` takes this apart");
  Entity *getter = arena_copy(env->arena, found, 1, sizeof *found);
  getter->items = (EntityList){0};
  getter->has_arguments = true;
  VEC_PUSH(env->arena, getter->items,
           entity_new(env, ENTITY_CONSTANT, type_scalar(env, SCALAR_U64), code_integer(env->arena, SCALAR_U64, index)));
  Value callee = value_functions(env, getter, whole.span);
  callee.object = methods ? &whole : NULL;
  return call_value(env, callee, methods ? (ValueList){0} : VALUES(whole), whole.span);
}

static Value binding_part(Env *env, Value whole, uint32_t index) {
  if (whole.type->kind == TYPE_ARRAY)
    return value_part(env, whole, whole.type->element, index * type_size(whole.type->element));
  Record *record = whole.type->record;
  if (record) record_layout(record);
  if (record && !type_is_of_library(whole.type) && has_tuple_interface(env, whole.type))
    return value_materialize(env, tuple_element(env, whole, index));
  if (record && record->members.count == 1 && record->members.items[0]->is_base)
    return binding_part(env, member_target(env, whole, record->members.items[0], record->members.items[0]->offset),
                        index);
  // std::array is taken apart as the array that it wraps.
  if (record && record->members.count == 1 && record->env->source->built_in &&
      record->members.items[0]->type->kind == TYPE_ARRAY)
    return value_part(env, whole, record->members.items[0]->type->element,
                      index * type_size(record->members.items[0]->type->element));
  for (uint32_t i = 0, seen = 0; record && !record->is_uncertain && i < record->members.count; i++) {
    const Member *member = record->members.items[i];
    if (member->name && seen++ == index && !member->bit_width) return value_member(env, whole, member, member->offset);
  }
  const char *reason = unknown_reason(env, whole, "this cannot be taken apart");
  return value_materialize(env, value_opaque(env, whole.span, VALUES(whole), "%s", reason));
}

void bind_parts(Env *env, const Node *names, const Entity *whole, CodeList *steps) {
  uint32_t index = 0;
  EACH_NAMED(name, names) {
    Value part = binding_part(env, value_place(whole->type, whole->code, span_of(env, name)), index++);
    bind_name(env, text_of(env, name), local_alias(env, part.type, hold(env, steps, part.code)));
  }
}
