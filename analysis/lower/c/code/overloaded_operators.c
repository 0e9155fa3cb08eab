// An operator with a class or an enum among its operands may be a call.
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/overloads.h"

#include <stdio.h>
#include <string.h>

// Against operands that convert to numbers, the built-in operator wins unless the function takes one of them better.
static bool built_in_wins(Env *env, const Choice *choice, ValueList operands) {
  if (operands.count < 2 || choice->instance->callable->owner) return false;
  Rank worst_kept = choice->instance->env->source->built_in ? RANK_LENIENT : RANK_EXACT;
  for (uint32_t i = 0; i < operands.count; i++) {
    Value operand = operands.items[i];
    Rank rank = choice->conversions[i + 1].rank;
    if (operand.type->record ? rank != RANK_USER || !choose_operand_conversion(env, operand).instance
                             : rank <= worst_kept)
      return false;
  }
  return true;
}

static Entity *operator_functions(Env *env, const char *sign, ValueList operands) {
  char spelled[16];
  snprintf(spelled, sizeof spelled, "operator%s", sign);
  const char *name = intern(env, spelled);
  Record *record = operands.items[0].type->record;
  Entity *methods = record ? only_functions(lookup_member(env, record, name)) : NULL;
  if (strchr("([", sign[0]) || strcmp(sign, "->") == 0) return methods;
  return merge_functions(env, methods,
                         with_associated(env, only_functions(lookup_outside_classes(env, name)), name, operands, true));
}

// False if the built-in assignment, which copies bytes, is all that it takes.
static bool call_assignment(Env *env, ValueList operands, Span span, Value *result) {
  Value to = operands.items[0], from = operands.items[1];
  const SpecialMembers *special = to.type->record ? special_members(to.type->record) : NULL;
  if (!special || (special->assigns_by_bytes && !special->assignments.functions.items[0]->node && !in_trial(env)))
    return false;
  Choice choice = resolve_overload(env, &(Call){&special->assignments, .arguments = operands, .is_operator = true});
  if (!choice.instance) return reject(env, operands), false;
  if (!choice.instance->callable->is_defaulted || choice_fault(env, &choice)) {
    *result = call_choice(env, &choice, &to, VALUES(from), span);
    return true;
  }
  if (special->assigns_by_bytes) return false;
  CodeList steps = {0};
  const Type *taken = choice.instance->formals.items[0].type;
  from =
      value_place(type_referred(taken), hold(env, &steps, bind_reference(env, from, type_referred(taken))), from.span);
  from.is_temporary = taken->is_rvalue;
  to = value_pin(env, &steps, to);
  to.is_temporary = to.is_prvalue = false;
  emit(env, &steps, copy_members(env, to, from, true));
  *result = value_after(env, steps, to);
  return true;
}

bool call_operator(Env *env, const char *sign, ValueList operands, Span span, Value *result) {
  bool has_record = false, has_enum = false;
  VEC_EACH (operand, operands) {
    has_record |= operand->type->kind == TYPE_RECORD;
    has_enum |= operand->type->kind == TYPE_ENUM;
  }
  if (!has_record && !has_enum) return false;
  if (strcmp(sign, "=") == 0) return call_assignment(env, operands, span, result);
  Call call = {operator_functions(env, sign, operands), .arguments = operands, .is_operator = true,
               .is_standard_only = !has_record};
  Choice choice = resolve_overload(env, &call);
  if (!choice.instance || choice.instance->callable->is_defaulted || built_in_wins(env, &choice, operands)) {
    cannot_tell(env, choice.instance && choice.instance->callable->is_defaulted
                         ? "a defaulted comparison is not followed"
                         : choice.doubt);
    return false;
  }
  bool is_method = choice.instance->callable->owner;
  *result = call_choice(env, &choice, is_method ? operands.items : NULL,
                        values_of(operands.items + is_method, operands.count - is_method), span);
  return true;
}
