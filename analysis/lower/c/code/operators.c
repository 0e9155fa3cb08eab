#include "analysis/lower/build/notation.h"
#include "analysis/lower/c/expressions.h"
#include "analysis/lower/c/functions.h"

#include <string.h>

static bool is(const char *sign, const char *text) { return sign[0] == text[0] && strcmp(sign, text) == 0; }
static bool is_comparison(Op op) { return op >= OP_EQUAL && op <= OP_LESS_EQUAL; }

static Value not_applicable(Env *env, const char *sign, ValueList operands, Span span) {
  const char *reason =
      arena_printf(env->arena, "no `%s` for `%s` is known", sign, type_text(env->arena, operands.items[0].type));
  const char *plain_reason = reason;
  for (uint32_t i = operands.count; i-- > 0;) {
    bool is_plain_index = i > 0 && type_is_arithmetic(operands.items[i].type);
    if (!is_plain_index) reason = unknown_reason(env, operands.items[i], reason);
  }
  if (reason == plain_reason && operands.items[0].type->kind != TYPE_UNKNOWN) env->lowerer->errors++;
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
  const Code *a = convert(env, left, type).code;
  const Code *b = convert(env, right, is_shift ? type_promoted(env, right.type) : type).code;
  if (is_comparison(op)) return compare(env, rule, a, b, span);
  if (is_shift && is_opencl(env) && b->kind == CODE_CONSTANT)
    b = code_integer(env->arena, b->type, b->value & (type_size(type) * 8 - 1));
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
    const Type *type = left_points ? left.type : right.type;
    return compare(env, rule, convert(env, left, type).code, convert(env, right, type).code, span);
  }
  if (rule->op == OP_ADD && is_number(left)) return step_pointer(env, right, left, false, span);
  if (rule->op <= OP_SUBTRACT && is_number(right)) return step_pointer(env, left, right, rule->op == OP_SUBTRACT, span);
  if (rule->op != OP_SUBTRACT || !left_points || !right_points || !can_step(left.type))
    return not_applicable(env, rule->sign, VALUES(left, right), span);
  const Code *bytes =
      code_binary(arena, OP_SUBTRACT, SCALAR_I64, convert(env, left, wide).code, convert(env, right, wide).code);
  return value_scalar(wide, code_binary(arena, OP_DIVIDE, SCALAR_I64, bytes, type_size_code(env, left.type->element)),
                      span);
}

static Value logical(Env *env, bool is_and, Value left, Value right, Span span) {
  const Type *type = type_scalar(env, SCALAR_BOOL);
  const Code *first = convert(env, left, type).code, *second = convert(env, right, type).code;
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
  const Operator *rule = operator_of(sign);
  if (rule && is_number(left) && is_number(right)) return arithmetic(env, rule, left, right, span);
  bool is_scalar = left.type->scalar != SCALAR_VOID && right.type->scalar != SCALAR_VOID;
  if (rule && is_scalar) return pointer_arithmetic(env, rule, left, right, span);
  return not_applicable(env, sign, VALUES(left, right), span);
}

static Value dereference(Env *env, Value pointer, Span span) {
  if (pointer.type->kind != TYPE_POINTER) return not_applicable(env, "*", VALUES(pointer), span);
  return value_place(pointer.type->element, pointer.code, span);
}

Value value_address(Env *env, Value operand, Span span) {
  if (operand.kind == VALUE_FUNCTIONS) return operand;
  if (operand.kind != VALUE_PLACE || operand.swizzle) return not_applicable(env, "&", VALUES(operand), span);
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
    return value_scalar(truth, code_unary(env->arena, OP_NOT, SCALAR_BOOL, convert(env, operand, truth).code), span);
  operand = convert_to_number(env, operand);
  if (is(sign, "+") && operand.type->kind == TYPE_POINTER) return operand;
  if (!is_number(operand) || sign[1]) return not_applicable(env, sign, VALUES(operand), span);
  if (is(sign, "+")) return convert(env, operand, type_promoted(env, operand.type));
  Value minus_one = value_integer(env, SCALAR_I32, -1, span);
  if (is(sign, "~")) return arithmetic(env, operator_of("^"), operand, minus_one, span);
  if (scalar_is_float(operand.type->scalar)) return arithmetic(env, operator_of("*"), operand, minus_one, span);
  return arithmetic(env, operator_of("-"), value_integer(env, SCALAR_I32, 0, span), operand, span);
}

// The result of an assignment is its left side, but reading that must not load it again.
static Value assigned(Env *env, CodeList steps, Value place, Value source) {
  if (type_is_aggregate(place.type)) {
    source = convert(env, source, place.type);
    source = value_pin(env, &steps, source);
    place = value_pin(env, &steps, place);
    emit(env, &steps, value_copy(env, place, source));
    return value_after(env, steps, place);
  }
  const Code *code = hold(env, &steps, convert(env, source, place.type).code);
  place = value_pin(env, &steps, place);
  emit(env, &steps, value_store(env, place, code));
  place.loaded = code;
  return value_after(env, steps, place);
}

static bool is_assignable(Value place) {
  return place.kind == VALUE_PLACE && place.type->kind != TYPE_ARRAY && place.type->kind != TYPE_FUNCTION &&
         place.type->kind != TYPE_VOID;
}

// A proxy that converts to a reference can be updated through it.
static Value through_proxy(Env *env, Value value) {
  Instance *conversion = value.type->record ? find_conversion(env, value, NULL, false, &(int){0}) : NULL;
  bool refers = conversion && instance_result(conversion)->kind == TYPE_REFERENCE;
  return refers ? call_instance(env, conversion, &value, (ValueList){0}, value.span) : value;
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
  if (!is_postfix) return apply_assignment(env, sign[0] == '+' ? "+=" : "-=", operand, one, span);
  CodeList steps = {0};
  operand = value_pin(env, &steps, through_proxy(env, operand));
  Value old = value_read(env, operand);
  if (old.kind == VALUE_PLACE) old = convert_by_cast(env, old, old.type->plain, false);
  old = value_pin(env, &steps, old);
  Value next = apply_binary(env, sign[0] == '+' ? "+" : "-", old, one, span);
  emit(env, &steps, value_effects(env, assigned(env, (CodeList){0}, operand, next)));
  return value_after(env, steps, old);
}

Value apply_subscript(Env *env, Value base, Value index, Span span) {
  Value result;
  if (call_operator(env, "[]", VALUES(base, index), span, &result)) return result;
  if (is_vector(base)) {
    base = value_materialize(env, base);
    base = value_scalar(type_pointer(env, type_qualified(env, base.type->element, base.type->qualifiers)), base.code,
                        span);
  }
  base = convert_to_number(env, base);
  index = convert_to_number(env, index);
  bool is_swapped = index.type->kind == TYPE_POINTER && type_is_integer(base.type);
  Value pointer = is_swapped ? index : base, number = is_swapped ? base : index;
  if (pointer.type->kind != TYPE_POINTER || !is_number(number))
    return not_applicable(env, "[]", VALUES(base, index), span);
  Value address = step_pointer(env, pointer, number, false, span);
  return address.type->kind == TYPE_POINTER ? dereference(env, address, span) : address;
}

Value apply_arrow(Env *env, Value pointer, Span span) {
  enum { MAX_ARROWS = 16 };
  for (int i = 0; i < MAX_ARROWS && call_operator(env, "->", VALUES(pointer), span, &pointer); i++) continue;
  pointer = value_read(env, pointer);
  return pointer.type->kind == TYPE_POINTER ? dereference(env, pointer, span) : pointer;
}

static const Type *conditional_type(Env *env, Value then, Value otherwise) {
  const Type *a = type_decayed(env, then.type), *b = type_decayed(env, otherwise.type);
  if (a == b || a->kind == TYPE_VOID || b->kind == TYPE_UNKNOWN) return a;
  if (b->kind == TYPE_VOID || a->kind == TYPE_UNKNOWN || a == env->lowerer->null_type) return b;
  if (type_is_arithmetic(a) && type_is_arithmetic(b)) return type_common(env, a, b);
  if (a->kind == TYPE_POINTER && b->kind != TYPE_POINTER) return a;
  if (b->kind == TYPE_POINTER && a->kind != TYPE_POINTER) return b;
  return conversion_rank(env, then, b, true) != RANK_NONE ? b : a;
}

Value apply_conditional(Env *env, Value condition, Value then, Value otherwise, Span span) {
  if (is_vector(condition)) return vector_choose(env, condition, then, otherwise, span);
  if (then.kind > VALUE_PLACE) then = value_read(env, then);
  if (otherwise.kind > VALUE_PLACE) otherwise = value_read(env, otherwise);
  const Code *test = convert(env, condition, type_scalar(env, SCALAR_BOOL)).code;
  const Type *type = conditional_type(env, then, otherwise);
  Value result;
  if (type_is_aggregate(type)) {
    CodeList steps = {0};
    result = value_temporary(env, &steps, type, span);
    emit(env, &steps,
         code_if(env, test, initialize(env, result, then), initialize(env, result, otherwise), condition.span));
    result = value_after(env, steps, result);
  } else {
    result = value_scalar(
        type, code_if(env, test, convert(env, then, type).code, convert(env, otherwise, type).code, condition.span),
        span);
  }
  bool are_places = value_is_lvalue(then) && value_is_lvalue(otherwise) && then.type->plain == otherwise.type->plain;
  if (!are_places || then.type->kind == TYPE_ARRAY || then.bit_field || otherwise.bit_field || then.swizzle ||
      otherwise.swizzle)
    return result;
  // It can be assigned to, but when it is only read each arm keeps its own access.
  Value place = value_place(type_qualified(env, then.type, otherwise.type->qualifiers),
                            code_if(env, test, then.code, otherwise.code, condition.span), span);
  place.loaded = result.code;
  return place;
}
