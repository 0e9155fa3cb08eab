// Operators, which work on each part of a vector.
#include "analysis/lower/wgsl/shader.h"

const Layout *data_common(Shader *shader, DatumList data) {
  const Layout *widest = layout_scalar(NUMBER_ABSTRACT_INT);
  Number number = NUMBER_ABSTRACT_INT;
  VEC_EACH (datum, data) {
    if (layout_parts(datum->layout) > layout_parts(widest)) widest = datum->layout;
    if (datum->layout->number > number) number = datum->layout->number;
  }
  return layout_with(shader->arena, widest, number);
}

Datum datum_combine(Shader *shader, Op op, Datum left, Datum right) {
  Arena *arena = shader->arena;
  bool shifts = op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT, compares = op >= OP_EQUAL;
  const Layout *common = data_common(shader, (DatumList){(Datum[]){left, right}, 2, 2});
  if (shifts) common = layout_with(arena, common, left.layout->number);
  if (shifts && datum_part(right, 0)->kind != CODE_CONSTANT) common = layout_concrete(arena, common);
  Scalar type = number_scalar(common->number);
  Datum result = datum_new(shader, compares ? layout_with(arena, common, NUMBER_BOOL) : common);
  for (uint32_t i = 0; i < layout_parts(common); i++) {
    const Code *a = code_cast(arena, type, datum_part(left, i)), *b = code_cast(arena, type, datum_part(right, i));
    if (shifts) b = step_shift_count(arena, b, 8 * scalar_size(type));
    // An integer divided by zero is itself, with no remainder.
    if ((op == OP_DIVIDE || op == OP_REMAINDER) && !scalar_is_float(type)) b = step_nonzero_divisor(arena, b);
    result.parts[i] = shader_hold(shader, code_binary(arena, op, compares ? SCALAR_BOOL : type, a, b));
  }
  return result;
}

static Datum multiply_matrices(Shader *shader, Datum left, Datum right) {
  DatumList operands = {(Datum[]){left, right}, 2, 2};
  Number number = data_common(shader, operands)->number;
  const Layout *a = left.layout, *b = right.layout;
  const Layout *layout = a->form == FORM_VECTOR   ? layout_vector(shader->arena, number, b->count)
                         : b->form == FORM_VECTOR ? layout_vector(shader->arena, number, a->element->count)
                                                  : layout_matrix(shader->arena, number, b->count, a->element->count);
  return datum_pure(shader, "matrix product", layout, operands);
}

Datum datum_binary(Shader *shader, const char *spelling, Datum left, Datum right) {
  // `++` is `+`, and `&&` on vectors is `&`.
  const Operator *rule = operator_of(spelling) ? operator_of(spelling) : operator_of((char[]){*spelling, 0});
  if (datum_is_unknown(left) || datum_is_unknown(right)) return datum_is_unknown(left) ? left : right;
  Form a = left.layout->form, b = right.layout->form;
  if (!rule || !layout_parts(left.layout) || !layout_parts(right.layout))
    return datum_fail(shader, left.span, "`%s` does not apply to these types", spelling);
  if (*spelling == '*' && (a == FORM_MATRIX || b == FORM_MATRIX) && a != FORM_SCALAR && b != FORM_SCALAR)
    return multiply_matrices(shader, left, right);
  Datum result = datum_combine(shader, rule->op, rule->swaps ? right : left, rule->swaps ? left : right);
  return rule->negates ? datum_unary(shader, '!', result) : result;
}

Datum datum_unary(Shader *shader, char spelling, Datum operand) {
  if (datum_is_unknown(operand)) return operand;
  if (!layout_parts(operand.layout))
    return datum_fail(shader, operand.span, "`%c` does not apply to this type", spelling);
  if (spelling == '-')
    return datum_combine(shader, OP_SUBTRACT, datum_scalar(shader, NUMBER_ABSTRACT_INT, shader_integer(shader, 0)),
                         operand);
  if (spelling == '~')
    return datum_combine(shader, OP_XOR, operand,
                         datum_scalar(shader, NUMBER_ABSTRACT_INT, shader_integer(shader, -1)));
  Datum result = datum_new(shader, layout_with(shader->arena, operand.layout, NUMBER_BOOL));
  for (uint32_t i = 0; i < layout_parts(operand.layout); i++)
    result.parts[i] = shader_hold(shader, code_unary(shader->arena, OP_NOT, SCALAR_BOOL,
                                                     code_cast(shader->arena, SCALAR_BOOL, operand.parts[i])));
  return result;
}
