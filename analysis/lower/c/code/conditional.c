// condition ? then : otherwise
#include "analysis/lower/c/lifetimes.h"
#include "analysis/lower/c/overloads.h"

static const Type *common_pointer(Env *env, Value then, Value otherwise) {
  const Type *a = type_decayed(env, then.type), *b = type_decayed(env, otherwise.type);
  if (a->kind != TYPE_POINTER || a == env->lowerer->null_type) return b->kind == TYPE_POINTER ? b : a;
  if (b->kind != TYPE_POINTER || b == env->lowerer->null_type) return a;
  unsigned qualifiers = (a->element->qualifiers | b->element->qualifiers) & QUALIFIERS_CV;
  const Type *second = type_pointer(env, type_qualified(env, b->element, qualifiers));
  return is_convertible(env, then, second) ? second : type_pointer(env, type_qualified(env, a->element, qualifiers));
}

static const Type *common_type(Env *env, Value then, Value otherwise) {
  const Type *a = type_decayed(env, then.type), *b = type_decayed(env, otherwise.type);
  if (a == b || a->kind == TYPE_VOID || b->kind == TYPE_UNKNOWN) return a;
  if (b->kind == TYPE_VOID || a->kind == TYPE_UNKNOWN) return b;
  if (type_is_arithmetic(a) && type_is_arithmetic(b))
    return type_common(env, then.bit_field ? bit_field_promoted(env, then) : a,
                       otherwise.bit_field ? bit_field_promoted(env, otherwise) : b);
  if (!a->record && !b->record && (a->kind == TYPE_POINTER || b->kind == TYPE_POINTER))
    return common_pointer(env, then, otherwise);
  if (is_convertible(env, then, b)) return b;
  return a;
}

// The type of the place that it names if both arms are places of one category; else NULL.
static const Type *common_place(Env *env, Value then, Value otherwise) {
  if (then.kind != VALUE_PLACE || otherwise.kind != VALUE_PLACE || then.is_prvalue || otherwise.is_prvalue ||
      then.is_temporary != otherwise.is_temporary)
    return NULL;
  if (then.bit_field || otherwise.bit_field || then.swizzle || otherwise.swizzle) return NULL;
  const Type *a = then.type, *b = otherwise.type;
  if (a->plain == b->plain) return type_qualified(env, a, b->qualifiers);
  if (!a->record || !b->record) return NULL;
  if (record_derives_from(a->record, b->record, &(int64_t){0}) && !(a->qualifiers & ~b->qualifiers)) return b;
  return record_derives_from(b->record, a->record, &(int64_t){0}) && !(b->qualifiers & ~a->qualifiers) ? a : NULL;
}

static const Code *address_as(Env *env, Value place, const Type *type) {
  int64_t offset = 0;
  if (type->record) record_derives_from(place.type->record, type->record, &offset);
  return value_part(env, place, type, offset).code;
}

static unsigned class_constness(Value arm) { return arm.type->record ? arm.type->qualifiers & QUALIFIER_CONST : 0; }

static Value choose_value(Env *env, const Code *test, Value then, Value otherwise, Span test_span, Span span) {
  const Type *type = common_type(env, then, otherwise);
  if (type->kind != TYPE_VOID) check_conversion(env, then, type, false), check_conversion(env, otherwise, type, false);
  if (!type_is_composite(type))
    return value_scalar(
        type, code_if(env, test, convert(env, then, type).code, convert(env, otherwise, type).code, test_span), span);
  CodeList steps = {0};
  Value result = value_temporary(env, &steps, type, span);
  // Beside a const object, the other arm is not moved from either.
  unsigned constness = class_constness(then) | class_constness(otherwise);
  if (then.type->record == otherwise.type->record && !then.is_prvalue && !otherwise.is_prvalue)
    then.type = otherwise.type = type_qualified(env, then.type, otherwise.type->qualifiers);
  const Code *first = initialize(env, result, then);
  emit(env, &steps, code_if(env, test, first, initialize(env, result, otherwise), test_span));
  result.type = type_qualified(env, type, constness);
  return temporary_built(env, steps, result);
}

Value apply_conditional(Env *env, Value condition, Value then, Value otherwise, Span span) {
  if (condition.type->kind == TYPE_VECTOR) return vector_choose(env, condition, then, otherwise, span);
  if (then.kind > VALUE_PLACE) then = value_read(env, then);
  if (otherwise.kind > VALUE_PLACE) otherwise = value_read(env, otherwise);
  // Two classes that know nothing of each other may both be numbers.
  if (then.type->record && otherwise.type->record && !is_convertible(env, then, otherwise.type->plain) &&
      !is_convertible(env, otherwise, then.type->plain) && then.type->plain != otherwise.type->plain)
    then = convert_to_number(env, then), otherwise = convert_to_number(env, otherwise);
  const Code *test = convert_to_truth(env, condition);
  const Type *type = common_place(env, then, otherwise);
  if (!type) return choose_value(env, test, then, otherwise, condition.span, span);
  Value place = value_place(
      type, code_if(env, test, address_as(env, then, type), address_as(env, otherwise, type), condition.span), span);
  place.is_temporary = then.is_temporary;
  // It can be assigned to, but when it is only read each arm keeps its own access.
  if (type->kind != TYPE_ARRAY && is_trivially_copied(type) && then.type->plain == otherwise.type->plain &&
      (!type->record || type_is_of_library(type) || is_aggregate_class(type)))
    place.loaded = choose_value(env, test, then, otherwise, condition.span, span).code;
  return place;
}
