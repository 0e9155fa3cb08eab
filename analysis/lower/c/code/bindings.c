// Structured bindings: auto [a, b] = whole;
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/statements.h"
#include "analysis/lower/c/syntax.h"

static bool has_tuple_interface(Env *env, const Type *type) {
  DeclarationList declarations = unit_find(env->lowerer->unit, intern(env, "tuple_size"));
  VEC_EACH (declaration, declarations) {
    for (uint32_t i = 0; i < (*declaration)->token_count; i++) {
      if ((*declaration)->tokens[i].text == type->record->name) return true;
    }
  }
  return false;
}

static Value binding_part(Env *env, Value whole, uint32_t index) {
  if (whole.type->kind == TYPE_ARRAY)
    return value_part(env, whole, whole.type->element, index * type_size(whole.type->element));
  Record *record = whole.type->record;
  if (record) record_layout(record);
  if (record && !type_is_of_library(whole.type) && has_tuple_interface(env, whole.type))
    return value_materialize(
        env, value_opaque(env, whole.span, VALUES(whole), "a binding through std::tuple_size is not followed"));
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
