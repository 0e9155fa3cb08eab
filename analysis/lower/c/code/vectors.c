// OpenCL's vectors. One moves through memory whole, and is taken apart only in a private copy.
#include "analysis/lower/c/expressions.h"

#include <ctype.h>
#include <string.h>

enum { MAX_COMPONENTS = sizeof(Swizzle) };

static int64_t width_of(const Type *type) {
  int64_t width = type->kind == TYPE_VECTOR ? type_length(type) : 0;
  return width > 0 && width <= MAX_COMPONENTS ? width : 0;
}

Value vector_component(Env *env, Value vector, int64_t index) {
  if (vector.type->kind != TYPE_VECTOR) return vector;
  if (vector.swizzle) index = vector.swizzle->components[index];
  return value_part(env, vector, vector.type->element, index * type_size(vector.type->element));
}

// The number of components that the name selects; 0 if it is no swizzle.
static int64_t parse_swizzle(const char *name, int64_t width, Swizzle *swizzle) {
  static const struct {
    const char *name;
    bool is_upper;
    int first, step;
  } halves[] = {{"lo", false, 0, 1}, {"hi", true, 0, 1}, {"even", false, 0, 2}, {"odd", false, 1, 2}};
  int64_t half = (width + 1) / 2, count = 0;
  for (size_t i = 0; i < COUNT_OF(halves); i++) {
    if (strcmp(name, halves[i].name) != 0) continue;
    for (; count < half; count++)
      swizzle->components[count] = (uint8_t)((halves[i].is_upper ? half : halves[i].first) + count * halves[i].step);
    return count;
  }
  bool is_numbered = tolower(name[0]) == 's';
  const char *letters = is_numbered ? "0123456789abcdefghijklmnopqrstuv" : strchr("xyzw", name[0]) ? "xyzw" : "rgba";
  for (name += is_numbered; *name; name++) {
    const char *letter = strchr(letters, tolower(*name));
    if (!letter || letter - letters >= width || count == MAX_COMPONENTS) return 0;
    swizzle->components[count++] = (uint8_t)(letter - letters);
  }
  return count;
}

Value vector_select(Env *env, Value vector, const char *name, Span span) {
  Swizzle *swizzle = ARENA_NEW(env->arena, Swizzle);
  int64_t count = parse_swizzle(name, width_of(vector.type), swizzle);
  if (count == 0) return value_opaque(env, span, VALUES(vector), "`%s` selects no components of this vector", name);
  vector.span = span;
  if (count == 1) return vector_component(env, vector, swizzle->components[0]);
  bool is_run = count != 3;
  for (int64_t i = 0; i < count; i++) {
    if (vector.swizzle) swizzle->components[i] = vector.swizzle->components[swizzle->components[i]];
    is_run &= swizzle->components[0] % count == 0 && swizzle->components[i] == swizzle->components[0] + i;
  }
  const Type *element = vector.type->element;
  const Type *type = type_vector(env, element, code_integer(env->arena, SCALAR_I64, count));
  Value part = value_part(env, vector, type, is_run ? swizzle->components[0] * type_size(element) : 0);
  part.swizzle = is_run ? NULL : swizzle;
  return part;
}

static Value private_copy(Env *env, CodeList *steps, Value value) {
  value = value_read(env, value);
  if (value.kind != VALUE_PLACE || value.is_temporary) return value_pin(env, steps, value);
  Value copy = value_temporary(env, steps, value.type, value.span);
  emit(env, steps, value_copy(env, copy, value));
  return copy;
}

static Value mismatched(Env *env, ValueList operands, Span span) {
  return value_opaque(env, span, operands, "the widths of these vectors do not match");
}

static bool fits(Value operand, int64_t width) {
  return width && (operand.type->kind != TYPE_VECTOR || width_of(operand.type) == width);
}

static bool yields_truth(const char *sign) {
  static const char *const signs[] = {"==", "!=", "<", ">", "<=", ">=", "&&", "||", "!"};
  for (size_t i = 0; i < COUNT_OF(signs); i++) {
    if (strcmp(sign, signs[i]) == 0) return true;
  }
  return false;
}

// A scalar operand takes the type of the vector's elements.
static Value operand_component(Env *env, Value operand, const Type *vector, int64_t index) {
  return operand.type->kind == TYPE_VECTOR ? vector_component(env, operand, index)
                                           : convert(env, operand, vector->element);
}

Value vector_operate(Env *env, const char *sign, Value left, const Value *right, Span span) {
  const Type *type = (left.type->kind == TYPE_VECTOR || !right ? left.type : right->type)->plain, *result_type = type;
  int64_t width = width_of(type);
  if (!fits(left, width) || (right && !fits(*right, width)))
    return mismatched(env, VALUES(left, right ? *right : left), span);
  bool is_test = yields_truth(sign);
  if (is_test)
    result_type =
        type_vector(env, type_scalar(env, scalar_integer((uint32_t)type_size(type->element), true)), type->length);
  CodeList steps = {0};
  Value a = private_copy(env, &steps, left), b = right ? private_copy(env, &steps, *right) : a;
  Value result = value_temporary(env, &steps, result_type, span);
  for (int64_t i = 0; i < width; i++) {
    Value x = operand_component(env, a, type, i);
    Value part =
        right ? apply_binary(env, sign, x, operand_component(env, b, type, i), span) : apply_unary(env, sign, x, span);
    // A component that is true has all its bits set.
    emit(env, &steps,
         initialize(env, vector_component(env, result, i), is_test ? apply_unary(env, "-", part, span) : part));
  }
  return value_after(env, steps, result);
}

Value vector_choose(Env *env, Value condition, Value then, Value otherwise, Span span) {
  int64_t width = width_of(condition.type);
  if (!fits(then, width) || !fits(otherwise, width)) return mismatched(env, VALUES(condition, then, otherwise), span);
  const Type *type = (then.type->kind == TYPE_VECTOR ? then.type : otherwise.type)->plain;
  if (type->kind != TYPE_VECTOR) type = type_vector(env, type, condition.type->length);
  CodeList steps = {0};
  condition = private_copy(env, &steps, condition);
  then = private_copy(env, &steps, then);
  otherwise = private_copy(env, &steps, otherwise);
  Value result = value_temporary(env, &steps, type, span), zero = value_integer(env, SCALAR_I32, 0, span);
  for (int64_t i = 0; i < width; i++) {
    Value is_set = apply_binary(env, "<", vector_component(env, condition, i), zero, span);
    Value part = apply_conditional(env, is_set, operand_component(env, then, type, i),
                                   operand_component(env, otherwise, type, i), span);
    emit(env, &steps, initialize(env, vector_component(env, result, i), part));
  }
  return value_after(env, steps, result);
}

const Code *vector_fill(Env *env, Value target, ValueList parts) {
  int64_t width = width_of(target.type), next = 0;
  if (parts.count == 1 && parts.items[0].type->plain == target.type->plain)
    return value_copy(env, target, parts.items[0]);
  CodeList steps = {0};
  VEC_EACH (given, parts) {
    Value part = private_copy(env, &steps, *given);
    int64_t count = part.type->kind == TYPE_VECTOR ? width_of(part.type) : parts.count == 1 ? width : 1;
    if (count == 0 || next + count > width) return value_effects(env, mismatched(env, parts, target.span));
    for (int64_t i = 0; i < count; i++)
      emit(env, &steps, initialize(env, vector_component(env, target, next++), vector_component(env, part, i)));
  }
  return code_after(env, steps, NULL);
}

Value vector_convert(Env *env, Value vector, const Type *type) {
  if (type->kind != TYPE_VECTOR) return convert(env, vector, type);
  return convert_by_cast(env, vector, type, false);
}
