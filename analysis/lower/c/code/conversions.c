#include "analysis/lower/c/expressions.h"
#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/lifetimes.h"
#include "analysis/lower/c/overloads.h"

static bool is_base_of(const Type *base, const Type *derived, int64_t *offset) {
  return base->record && derived->record && record_derives_from(derived->record, base->record, offset);
}

const Code *code_retyped(Env *env, const Code *code, Scalar type) {
  bool is_sequence = code->kind == CODE_SEQUENCE && code->operand_count;
  const Code *last = is_sequence ? code->operands[code->operand_count - 1] : code;
  if (last->kind != CODE_OPAQUE) return code_cast(env->arena, type, code);
  Code *opaque = arena_copy(env->arena, last, 1, sizeof *last);
  opaque->type = type;
  return is_sequence ? code_after(env, (CodeList){code->operands, code->operand_count - 1, 0}, opaque) : opaque;
}

static Value not_convertible(Env *env, Value value, const Type *type) {
  const char *reason = arena_printf(env->arena, "no conversion from `%s` to `%s` is known",
                                    type_text(env->arena, value.type), type_text(env->arena, type));
  if (type->kind != TYPE_UNKNOWN) reject(env, VALUES(value));
  CodeList steps = {0};
  value = value_pin(env, &steps, value);
  Value opaque = value_opaque(env, value.span, VALUES(value), "%s", unknown_reason(env, value, reason));
  const Code *code = hold(env, &steps, code_retyped(env, opaque.code, type->scalar));
  // A lambda that is kept, as in a std::function, runs at a time when its captures may hold anything.
  emit(env, &steps, call_if_launching(env, value));
  return value_scalar(type, code_after(env, steps, code), value.span);
}

static const Code *convert_pointer(Env *env, Value value, const Type *to) {
  int64_t offset = 0;
  if (is_base_of(to->element, value.type->element, &offset))
    check_base_access(env, value.type->element->record, to->element->record);
  else if (is_base_of(value.type->element, to->element, &offset))
    offset = -offset;
  if (!offset) return value.code;
  // A null pointer stays null.
  CodeList steps = {0};
  const Code *pointer = hold(env, &steps, value.code), *null = code_integer(env->arena, SCALAR_POINTER, 0);
  const Code *moved = code_offset(env->arena, pointer, code_integer(env->arena, SCALAR_I64, offset));
  return code_after(
      env, steps, code_if(env, code_binary(env->arena, OP_EQUAL, SCALAR_BOOL, pointer, null), null, moved, value.span));
}

static Value convert_to_scalar(Env *env, Value value, const Type *type, bool is_explicit) {
  if (value.kind == VALUE_FUNCTIONS) value = function_pointer(env, value, type);
  if (is_lambda_as_pointer(value, type)) value = lambda_pointer(env, value, type);
  if (value.kind == VALUE_LIST && value.items.count == 0)
    return value_scalar(type, code_integer(env->arena, type->scalar, 0), value.span);
  if (value.kind == VALUE_LIST && value.items.count == 1) {
    check_conversion(env, value.items.items[0], type, true);
    return convert_to_scalar(env, value.items.items[0], type, value.is_direct);
  }
  value = value_read(env, value);
  if (value.type->record && type->kind != TYPE_UNKNOWN) {
    Choice choice = choose_conversion(env, value, type, is_explicit, false);
    if (!choice.instance && !is_explicit) choice = choose_conversion(env, value, type, true, false);
    if (choice.instance) value = value_read(env, call_choice(env, &choice, &value, (ValueList){0}, value.span));
  }
  if (value.kind != VALUE_SCALAR || value.type->kind == TYPE_VOID) return not_convertible(env, value, type);
  if (value.type->kind == TYPE_POINTER && type->kind == TYPE_POINTER)
    return value_scalar(type, convert_pointer(env, value, type), value.span);
  const Code *code = value.code;
  bool is_number_as_pointer = type->kind == TYPE_POINTER && code->kind == CODE_CONSTANT && code->value;
  if (is_number_as_pointer || (type->kind == TYPE_POINTER && scalar_is_float(code->type)))
    return value_scalar(type, code_unknown(env->arena, SCALAR_POINTER, SCOPE_GRID, "a number is used as an address"),
                        value.span);
  return value_scalar(type, code_retyped(env, code, type->scalar), value.span);
}

Value convert(Env *env, Value value, const Type *type) {
  if (type->kind == TYPE_VOID) return value_void(env, value_effects(env, value), value.span);
  if (type->scalar != SCALAR_VOID) return convert_to_scalar(env, value, type->plain, false);
  if (value.kind == VALUE_PLACE && value.type->plain == type->plain && type->kind != TYPE_ARRAY)
    return value_read(env, value);
  CodeList steps = {0};
  Value target = value_temporary(env, &steps, type, value.span);
  emit(env, &steps, initialize(env, target, value));
  return temporary_built(env, steps, target);
}

const Code *convert_to_truth(Env *env, Value value) {
  ill_formed_if(env, value.type->is_scoped);
  return convert_to_scalar(env, value, type_scalar(env, SCALAR_BOOL), true).code;
}

const Code *bind_reference(Env *env, Value value, const Type *type) {
  int64_t offset = 0;
  if (value.kind == VALUE_LIST && value.items.count == 1 && value.items.items[0].type->plain == type->plain)
    value = value.items.items[0];
  if (value.kind == VALUE_FUNCTIONS && type->kind == TYPE_FUNCTION)
    return function_pointer(env, value, type_pointer(env, type)).code;
  bool is_direct = value.kind == VALUE_PLACE && !value.bit_field && !value.swizzle;
  // A constant is copied, so that it stays one, and so is a packed member, to which no reference can point.
  bool is_packed =
      value.type->qualifiers & QUALIFIERS_ALIGNED && type_access_alignment(value.type) < type_access_alignment(type);
  if (is_direct && type->qualifiers & QUALIFIER_CONST &&
      (is_packed || (value.loaded && code_is_symbolic(value.loaded))))
    is_direct = false;
  bool is_unsure = value.type->kind == TYPE_UNKNOWN || type->kind == TYPE_UNKNOWN ||
                   (value.type->kind == TYPE_ARRAY && type->kind == TYPE_ARRAY);
  if (is_direct && (value.type->plain == type->plain || is_unsure || is_base_of(type, value.type, &offset)))
    return value_part(env, value, type, offset).code;
  if (value.kind == VALUE_SCALAR && value.type->kind == TYPE_UNKNOWN && !value.type->name)
    return code_retyped(env, value.code, SCALAR_POINTER);
  if (value.kind == VALUE_PLACE && value.type->record && value.type->plain != type->plain) {
    Choice choice = choose_conversion(env, value, type_reference(env, type, false), false, false);
    if (choice.instance)
      return bind_reference(env, call_choice(env, &choice, &value, (ValueList){0}, value.span), type);
  }
  return value_materialize(env, convert(env, value, type)).code;
}

Value convert_to_number(Env *env, Value value) {
  value = value_read(env, value);
  Choice choice = value.type->record ? choose_operand_conversion(env, value) : (Choice){0};
  return choice.instance ? value_read(env, call_choice(env, &choice, &value, (ValueList){0}, value.span)) : value;
}

static Value cast_to_reference(Env *env, Value value, const Type *type, bool reinterprets) {
  int64_t offset = 0;
  const Type *to = type->element;
  const Code *address = NULL;
  if (!reinterprets && is_base_of(value.type, to, &offset) && value.kind == VALUE_PLACE)
    address = value_part(env, value, to, -offset).code;
  else if (!reinterprets && is_base_of(to, value.type, &offset) && value.kind == VALUE_PLACE)
    address = value_part(env, value, to, offset).code;
  else if (value.kind == VALUE_LIST ||
           (!reinterprets && value.type->plain != to->plain && is_convertible(env, value, type)))
    address = bind_reference(env, value, to);
  else
    address = value_materialize(env, value).code;
  Value place = value_place(to, address, value.span);
  place.is_temporary = type->is_rvalue;
  return place;
}

Value convert_by_cast(Env *env, Value value, const Type *type, bool reinterprets) {
  if (type->kind == TYPE_REFERENCE) return cast_to_reference(env, value, type, reinterprets);
  if (type->kind == TYPE_UNKNOWN && type->name && !(env->body && env->body->is_host))
    return value_opaque(env, value.span, VALUES(value), "the type `%s` is not declared", type->name);
  if (reinterprets && type->kind == TYPE_POINTER && value.kind <= VALUE_PLACE &&
      type_decayed(env, value.type)->kind == TYPE_POINTER)
    return value_scalar(type, value_read(env, value).code, value.span);
  if (type->scalar != SCALAR_VOID) return convert_to_scalar(env, value, type->plain, true);
  if (!type_is_composite(type) || value.kind == VALUE_LIST) return convert(env, value, type);
  CodeList steps = {0};
  Value target = value_temporary(env, &steps, type, value.span);
  emit(env, &steps, construct(env, target, VALUES(value)));
  return temporary_built(env, steps, target);
}

static bool is_valid_cast(Env *env, Value value, const Type *to, bool is_static) {
  const Type *from = type_decayed(env, value.type);
  bool is_down = from->kind == TYPE_POINTER && to->kind == TYPE_POINTER && !from->name && !to->name &&
                 (from->element->kind == TYPE_VOID || is_base_of(from->element, to->element, &(int64_t){0})) &&
                 !(from->element->qualifiers & ~to->element->qualifiers & QUALIFIERS_CV);
  if (is_down || (type_is_arithmetic(from) && type_is_arithmetic(to)) || is_convertible(env, value, to)) return true;
  if (is_static) return false;
  if (to->kind == TYPE_POINTER) return from->kind == TYPE_POINTER || type_is_integer(from);
  return from->kind == TYPE_POINTER && to->kind == TYPE_NUMBER && type_is_integer(to) &&
         type_size(to) == type_size(from);
}

// A cast from or to a class is checked as it is made.
void check_cast(Env *env, Value value, const Type *type, bool is_static) {
  if (value.kind == VALUE_LIST && type->kind == TYPE_REFERENCE) check_conversion(env, value, type, false);
  if (!in_trial(env) || value.kind > VALUE_PLACE) return;
  if (type->kind == TYPE_REFERENCE) {
    bool is_related = value.type->plain == type->element->plain ||
                      is_base_of(value.type, type->element, &(int64_t){0}) ||
                      is_base_of(type->element, value.type, &(int64_t){0});
    bool can_be_referred_to = value_is_lvalue(value) || type->is_rvalue;
    bool can_be_reinterpreted = !is_static && value.kind == VALUE_PLACE && !value.is_prvalue;
    if (!(can_be_referred_to && (is_related || can_be_reinterpreted)) && !is_convertible(env, value, type))
      reject(env, VALUES(value));
  } else if (type->scalar != SCALAR_VOID && !value.type->record && !is_valid_cast(env, value, type->plain, is_static)) {
    reject(env, VALUES(value));
  }
}
