#include "analysis/lower/build/notation.h"
#include "analysis/lower/c/expressions.h"
#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/lifetimes.h"
#include "analysis/lower/c/overloads.h"

#include <string.h>

static bool is(const char *sign, const char *text) { return sign[0] == text[0] && strcmp(sign, text) == 0; }
static bool is_comparison(Op op) { return op >= OP_EQUAL && op <= OP_LESS_EQUAL; }

static Value not_applicable(Env *env, const char *sign, ValueList operands, Span span) {
  const char *reason = arena_printf(
      env->arena, "no `%s` for `%s`%s is known", sign, type_text(env->arena, operands.items[0].type),
      operands.count > 1 ? arena_printf(env->arena, " and `%s`", type_text(env->arena, operands.items[1].type)) : "");

  for (uint32_t i = operands.count; i-- > 0;) {
    bool is_plain_index = i > 0 && type_is_arithmetic(operands.items[i].type);
    if (!is_plain_index) reason = unknown_reason(env, operands.items[i], reason);
  }
  reject(env, operands);
  return value_opaque(env, span, operands, "%s", reason);
}

static bool is_number(Value value) {
  return value.kind == VALUE_SCALAR && (type_is_arithmetic(value.type) || value.type->kind == TYPE_UNKNOWN);
}

static Value compare(Env *env, const Operator *rule, const Code *left, const Code *right, Span span) {
  const Code *code =
      code_binary(env->arena, rule->op, SCALAR_BOOL, rule->swaps ? right : left, rule->swaps ? left : right);
  if (rule->negates) code = code_unary(env->arena, OP_NOT, SCALAR_BOOL, code);
  return value_scalar(type_scalar(env, SCALAR_BOOL), code, span);
}

static Value arithmetic(Env *env, const Operator *rule, Value left, Value right, Span span) {
  Op op = rule->op;
  bool is_shift = op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT;
  const Type *type = is_shift ? type_promoted(env, left.type) : type_common(env, left.type, right.type);
  bool needs_integers = is_shift || op == OP_REMAINDER || op == OP_AND || op == OP_OR || op == OP_XOR;
  if (needs_integers && (scalar_is_float(type->scalar) || scalar_is_float(right.type->scalar)))
    return not_applicable(env, rule->sign, VALUES(left, right), span);
  bool is_scoped = left.type->is_scoped || right.type->is_scoped;
  ill_formed_if(env, is_scoped && (!is_comparison(op) || left.type != right.type));
  const Code *a = convert(env, left, type).code;
  const Code *b = convert(env, right, is_shift ? type_promoted(env, right.type) : type).code;
  if (is_comparison(op)) return compare(env, rule, a, b, span);
  if (is_shift && is_opencl(env)) b = step_shift_count(env->arena, b, 8 * (uint32_t)type_size(type));
  return value_scalar(type, code_binary(env->arena, op, type->scalar, a, b), span);
}

static bool can_step(const Type *pointer) {
  const Type *element = pointer->element;
  return !type_uncertain_part(element) && (type_size(element) || element->length || element->kind == TYPE_VOID);
}

static Value step_pointer(Env *env, Value pointer, Value index, bool is_backward, Span span) {
  Arena *arena = env->arena;
  if (!can_step(pointer.type) || scalar_is_float(index.type->scalar))
    return not_applicable(env, "+", VALUES(pointer, index), span);
  ill_formed_if(env, pointer.type->element->kind == TYPE_VOID || index.type->is_scoped);
  const Code *size = type_size_code(env, pointer.type->element);
  if (is_backward) size = code_binary(arena, OP_SUBTRACT, SCALAR_I64, code_integer(arena, SCALAR_I64, 0), size);
  const Code *bytes = code_binary(arena, OP_MULTIPLY, SCALAR_I64, code_cast(arena, SCALAR_I64, index.code), size);
  return value_scalar(pointer.type, code_offset(arena, pointer.code, bytes), span);
}

static Value pointer_arithmetic(Env *env, const Operator *rule, Value left, Value right, Span span) {
  Arena *arena = env->arena;
  const Type *wide = type_scalar(env, SCALAR_I64);
  bool left_points = left.type->kind == TYPE_POINTER, right_points = right.type->kind == TYPE_POINTER;
  if (is_comparison(rule->op)) {
    const Type *type =
        left_points && (!right_points || !is_convertible(env, left, right.type)) ? left.type : right.type;
    if (in_trial(env) && !(is_convertible(env, left, type) && is_convertible(env, right, type)))
      reject(env, VALUES(left, right));
    return compare(env, rule, convert(env, left, type).code, convert(env, right, type).code, span);
  }
  if (rule->op == OP_ADD && is_number(left)) return step_pointer(env, right, left, false, span);
  if (rule->op <= OP_SUBTRACT && is_number(right)) return step_pointer(env, left, right, rule->op == OP_SUBTRACT, span);
  if (rule->op != OP_SUBTRACT || !left_points || !right_points || !can_step(left.type))
    return not_applicable(env, rule->sign, VALUES(left, right), span);
  ill_formed_if(env, left.type->element->kind == TYPE_VOID || left.type->element->plain != right.type->element->plain);
  const Code *bytes =
      code_binary(arena, OP_SUBTRACT, SCALAR_I64, convert(env, left, wide).code, convert(env, right, wide).code);
  return value_scalar(wide, code_binary(arena, OP_DIVIDE, SCALAR_I64, bytes, type_size_code(env, left.type->element)),
                      span);
}

static Value logical(Env *env, bool is_and, Value left, Value right, Span span) {
  const Type *type = type_scalar(env, SCALAR_BOOL);
  const Code *first = convert_to_truth(env, left), *second = convert_to_truth(env, right);
  const Code *settled = code_integer(env->arena, SCALAR_BOOL, !is_and);
  return value_scalar(type, code_if(env, first, is_and ? second : settled, is_and ? settled : second, left.span), span);
}

static bool is_vector(Value value) { return value.type->kind == TYPE_VECTOR; }

Value apply_binary(Env *env, const char *sign, Value left, Value right, Span span) {
  Value result;
  if (call_operator(env, sign, VALUES(left, right), span, &result)) return result;
  if (is(sign, ",")) {
    CodeList steps = {0};
    emit(env, &steps, value_effects(env, left));
    return value_after(env, steps, right.kind == VALUE_FUNCTIONS ? value_read(env, right) : right);
  }
  if (is_vector(left) || is_vector(right)) return vector_operate(env, sign, left, &right, span);
  if (is(sign, "&&") || is(sign, "||")) return logical(env, sign[0] == '&', left, right, span);
  // A stream writes to what stands right of >>, and only reads what stands right of <<.
  bool may_be_stream = type_uncertain_part(left.type) || (left.code && left.code->kind == CODE_SYMBOL && is_host(env));
  if (is(sign, ">>") && may_be_stream) return not_applicable(env, sign, VALUES(left, right), span);
  left = convert_to_number(env, left);
  right = convert_to_number(env, right);
  // In C++20, == serves for != too.
  if (is(sign, "!=") && (left.type->record || right.type->record) &&
      call_operator(env, "==", VALUES(left, right), span, &result))
    return apply_unary(env, "!", result, span);
  const Operator *rule = operator_of(sign);
  if (rule && is_number(left) && is_number(right)) return arithmetic(env, rule, left, right, span);
  bool is_scalar = left.type->scalar != SCALAR_VOID && right.type->scalar != SCALAR_VOID;
  if (rule && is_scalar) return pointer_arithmetic(env, rule, left, right, span);
  return not_applicable(env, sign, VALUES(left, right), span);
}

static Value dereference(Env *env, Value pointer, Span span) {
  if (pointer.type->kind != TYPE_POINTER) return not_applicable(env, "*", VALUES(pointer), span);
  ill_formed_if(env, pointer.type->element->kind == TYPE_VOID);
  return value_place(pointer.type->element, pointer.code, span);
}

Value value_address(Env *env, Value operand, Span span) {
  if (operand.kind == VALUE_FUNCTIONS) return operand;
  if (operand.kind != VALUE_PLACE || operand.swizzle) return not_applicable(env, "&", VALUES(operand), span);
  ill_formed_if(env, operand.is_temporary || operand.bit_field);
  return value_scalar(type_pointer(env, operand.type), operand.code, span);
}

Value apply_unary(Env *env, const char *sign, Value operand, Span span) {
  Value result;
  if (call_operator(env, sign, VALUES(operand), span, &result)) return result;
  if (is(sign, "&")) return value_address(env, operand, span);
  if (is(sign, "*"))
    return operand.kind == VALUE_FUNCTIONS ? operand : dereference(env, convert_to_number(env, operand), span);
  if (is_vector(operand)) return vector_operate(env, sign, operand, NULL, span);
  const Type *truth = type_scalar(env, SCALAR_BOOL);
  if (is(sign, "!"))
    return value_scalar(truth, code_unary(env->arena, OP_NOT, SCALAR_BOOL, convert_to_truth(env, operand)), span);
  operand = convert_to_number(env, operand);
  if (is(sign, "+") && operand.type->kind == TYPE_POINTER) return operand;
  if (!is_number(operand) || sign[1]) return not_applicable(env, sign, VALUES(operand), span);
  ill_formed_if(env, operand.type->is_scoped);
  if (is(sign, "+")) return convert(env, operand, type_promoted(env, operand.type));
  Value minus_one = value_integer(env, SCALAR_I32, -1, span);
  if (is(sign, "~")) return arithmetic(env, operator_of("^"), operand, minus_one, span);
  if (scalar_is_float(operand.type->scalar)) return arithmetic(env, operator_of("*"), operand, minus_one, span);
  return arithmetic(env, operator_of("-"), value_integer(env, SCALAR_I32, 0, span), operand, span);
}

// The result of an assignment is its left side, but reading that must not load it again.
static Value assigned(Env *env, CodeList steps, Value place, Value source) {
  if (type_is_composite(place.type)) {
    int64_t offset = 0;
    bool is_derived = source.type->record && place.type->record && source.kind == VALUE_PLACE &&
                      record_derives_from(source.type->record, place.type->record, &offset);
    source = is_derived ? value_part(env, value_read(env, source), place.type->plain, offset)
                        : convert(env, source, place.type);
    source = value_pin(env, &steps, source);
    place = value_pin(env, &steps, place);
    place.is_temporary = place.is_prvalue = false;
    emit(env, &steps, value_copy(env, place, source));
    return value_after(env, steps, place);
  }
  ill_formed_if(env, place.is_temporary || place.type->qualifiers & QUALIFIER_CONST);
  check_conversion(env, source, place.type, false);
  const Code *code = hold(env, &steps, convert(env, source, place.type).code);
  place = value_pin(env, &steps, place);
  emit(env, &steps, value_store(env, place, code));
  place.loaded = place.bit_field ? bit_field_value(env, place, code) : code;
  return value_after(env, steps, place);
}

static bool is_assignable(Value place) {
  return place.kind == VALUE_PLACE && place.type->kind != TYPE_ARRAY && place.type->kind != TYPE_FUNCTION &&
         place.type->kind != TYPE_VOID;
}

// A proxy that converts to a reference can be updated through it.
static Value through_proxy(Env *env, Value value) {
  Choice choice = value.type->record ? choose_operand_conversion(env, value) : (Choice){0};
  if (choice.instance && instance_result(choice.instance)->kind == TYPE_REFERENCE)
    return call_choice(env, &choice, &value, (ValueList){0}, value.span);
  // The prelude gives a class `+` and leaves `+=` to follow from it.
  if (value.type->record && !type_is_of_library(value.type)) reject(env, VALUES(value));
  return value;
}

Value apply_assignment(Env *env, const char *sign, Value left, Value right, Span span) {
  Value result;
  if (call_operator(env, sign, VALUES(left, right), span, &result)) return result;
  if (!is_assignable(left)) return not_applicable(env, sign, VALUES(left, right), span);
  CodeList steps = {0};
  if (is(sign, "=")) return assigned(env, steps, left, right);
  right = value_pin(env, &steps, value_read(env, right));
  left = value_pin(env, &steps, through_proxy(env, left));
  left.loaded = NULL;
  char operation[4] = "";
  memcpy(operation, sign, strnlen(sign, sizeof operation) - 1);
  return assigned(env, steps, left, apply_binary(env, operation, left, right, span));
}

Value apply_increment(Env *env, const char *sign, Value operand, bool is_postfix, Span span) {
  Value one = value_integer(env, SCALAR_I32, 1, span), result;
  if (call_operator(env, sign, values_of((Value[]){operand, one}, is_postfix ? 2 : 1), span, &result)) return result;
  if (!is_assignable(operand)) return not_applicable(env, sign, VALUES(operand), span);
  ill_formed_if(env, operand.type->scalar == SCALAR_BOOL);
  if (!is_postfix) return apply_assignment(env, sign[0] == '+' ? "+=" : "-=", operand, one, span);
  CodeList steps = {0};
  operand = value_pin(env, &steps, through_proxy(env, operand));
  Value old = value_read(env, operand);
  if (old.kind == VALUE_PLACE) old = convert_by_cast(env, old, old.type->plain, false);
  old = value_pin(env, &steps, old);
  Value next = apply_binary(env, sign[0] == '+' ? "+" : "-", old, one, span);
  emit(env, &steps, value_effects(env, assigned(env, (CodeList){0}, operand, next)));
  return value_after(env, steps, operand.bit_field ? convert(env, old, operand.type) : old);
}

Value apply_subscript(Env *env, Value base, Value index, Span span) {
  Value result;
  if (call_operator(env, "[]", VALUES(base, index), span, &result)) return result;
  if (is_vector(base)) {
    base = value_materialize(env, base);
    base = value_scalar(type_pointer(env, type_qualified(env, base.type->element, base.type->qualifiers)), base.code,
                        span);
  }
  bool is_of_rvalue = base.type->kind == TYPE_ARRAY && base.is_temporary;
  base = convert_to_number(env, base);
  const Type *wide = type_scalar(env, SCALAR_I64);
  index = index.type->record && is_convertible(env, index, wide) ? convert(env, index, wide)
                                                                 : convert_to_number(env, index);
  bool is_swapped = index.type->kind == TYPE_POINTER && type_is_integer(base.type);
  Value pointer = is_swapped ? index : base, number = is_swapped ? base : index;
  if (pointer.type->kind != TYPE_POINTER || !is_number(number))
    return not_applicable(env, "[]", VALUES(base, index), span);
  Value address = step_pointer(env, pointer, number, false, span);
  if (address.type->kind != TYPE_POINTER) return address;
  Value element = dereference(env, address, span);
  element.is_temporary = is_of_rvalue;
  return element;
}

Value apply_arrow(Env *env, Value pointer, Span span) {
  enum { MAX_ARROWS = 16 };
  for (int i = 0; i < MAX_ARROWS && call_operator(env, "->", VALUES(pointer), span, &pointer); i++) continue;
  pointer = value_read(env, pointer);
  if (pointer.type->kind != TYPE_POINTER) reject(env, VALUES(pointer));
  return pointer.type->kind == TYPE_POINTER ? dereference(env, pointer, span) : pointer;
}
