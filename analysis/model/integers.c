// Machine integers as terms. A term only has to agree with its value in the low bits, which sums and products keep.
// It is brought into its type's range where that matters: for comparing, dividing and widening. Even there, a size
// that is merely unbounded is taken not to overflow; a negative unsigned value, a hash or a known overflow does wrap.
#include "analysis/model/model.h"

// Of a type of at most 32 bits.
static int64_t modulus_of(Scalar type) { return (int64_t)1 << lesser(scalar_size(type), 4) * 8; }

// Whether a coefficient is too large for any pitch, so that the formula mixes or packs bits.
static bool mixes_bits(const Term *term, Scalar type) {
  bool wide = scalar_size(type) == 8;
  TERM_EACH (summand, term) {
    int64_t size = magnitude(summand->coefficient);
    bool suspicious = (size & 1) || (summand->product->depends & ON_OPAQUE);
    if (size >= (int64_t)1 << (wide ? (suspicious ? 32 : 48) : suspicious ? 16 : 26)) return true;
  }
  return false;
}

static bool overflows(const Term *term, Scalar type) {
  Range range = term->range;
  if (scalar_size(type) == 8) return mixes_bits(term, type) && !range_is_bounded(range);
  int64_t low = scalar_is_signed(type) ? -modulus_of(type) / 2 : 0, high = low + modulus_of(type) - 1;
  if (range_within(range, low, high)) return false;
  return scalar_size(type) < 4 || range.high < low || (range.high != INT64_MAX && range.high > high) ||
         (range.low != INT64_MIN && range.low < INT32_MIN) || mixes_bits(term, type);
}

static const Term *wrap(Terms *terms, const Term *term, Scalar type) {
  if (scalar_size(type) == 8) return term_operate(terms, OP_CAST, type, type, term, NULL);
  int64_t half = scalar_is_signed(type) ? modulus_of(type) / 2 : 0;
  return term_offset(terms, term_modulo(terms, term_offset(terms, term, half), term_constant(terms, modulus_of(type))),
                     -half);
}

static bool is_integer(Scalar type) { return type > SCALAR_BOOL && !scalar_is_float(type); }

// Leaves an unsigned value that may be negative as it is.
static const Term *unless_overflowing(Terms *terms, const Term *term, Scalar type) {
  return is_integer(type) && overflows(term, type) ? wrap(terms, term, type) : term;
}

const Term *translate_wrapped(Terms *terms, const Term *term, Scalar type) {
  return type == SCALAR_U32 && term->range.low < 0 ? wrap(terms, term, type) : unless_overflowing(terms, term, type);
}

// Unsigned, a negative term stands for a value above every other: `i - 1u < n` is `i >= 1 && i - 1 < n`.
static const Term *less(Terms *terms, const Term *left, const Term *right, Scalar type) {
  left = unless_overflowing(terms, left, type);
  right = unless_overflowing(terms, right, type);
  const Term *ordered = term_less(terms, left, right);
  if (scalar_is_signed(type)) return ordered;
  const Term *left_small = term_nonnegative(terms, left), *right_large = term_less(terms, right, terms->zero);
  return term_or(terms, term_and(terms, ordered, term_or(terms, left_small, right_large)),
                 term_and(terms, left_small, right_large));
}

static const Term *equal(Terms *terms, const Term *left, const Term *right, Scalar type) {
  bool large_constant = type == SCALAR_U32 && term_is_constant(right) && right->constant < 0;
  if (large_constant || overflows(left, type) || overflows(right, type))
    return term_equal(terms, translate_wrapped(terms, left, type), translate_wrapped(terms, right, type));
  return term_equal(terms, left, right);
}

// C rounds towards zero, so a negative dividend is divided as its magnitude.
static const Term *divide(Model *model, const Instruction *instruction, const Term *dividend, const Term *divisor) {
  Terms *terms = &model->terms;
  Scalar type = instruction->type;
  bool fixed_by_launch = !(divisor->depends & ~(uint32_t)ON_PARAMETER) && divisor->range.high > 0;
  dividend = translate_wrapped(terms, dividend, type);
  if (!fixed_by_launch) divisor = translate_wrapped(terms, divisor, type);
  if (divisor->range.high < 1 || (divisor->range.low < 0 && !fixed_by_launch) ||
      (type == SCALAR_U64 && dividend->range.low < 0 && (dividend->depends & ON_OPAQUE)))
    return term_operate(terms, instruction->op, type, type, dividend, divisor);
  if (fixed_by_launch && divisor->range.low < 1) VEC_PUSH(model->arena, model->divisors, divisor);
  const Term *(*operation)(Terms *, const Term *, const Term *) =
      instruction->op == OP_DIVIDE || instruction->op == OP_FLOOR_DIVIDE ? term_divide : term_modulo;
  const Term *result = operation(terms, dividend, divisor);
  if (dividend->range.low >= 0 || !scalar_is_signed(type) || instruction->op >= OP_FLOOR_DIVIDE) return result;
  const Term *mirrored = term_scale(terms, operation(terms, term_scale(terms, dividend, -1), divisor), -1);
  return term_select(terms, term_nonnegative(terms, dividend), result, mirrored);
}

static const Term *shift(Terms *terms, const Instruction *instruction, const Term *value, const Term *count) {
  Scalar type = instruction->type;
  bool may_lose_sign =
      type == SCALAR_U64 && instruction->op == OP_SHIFT_RIGHT &&
      (overflows(value, type) || (value->range.low < 0 && ((value->depends & ON_OPAQUE) || term_is_constant(value))));
  if (may_lose_sign || count->range.high < 0 || count->range.low > 61)
    return term_operate(terms, instruction->op, type, type, value, count);
  const Term *power = term_power_of_two(terms, count);
  return instruction->op == OP_SHIFT_LEFT ? term_multiply(terms, value, power)
                                          : term_divide(terms, translate_wrapped(terms, value, type), power);
}

static const Term *cast(Terms *terms, const Term *value, Scalar from, Scalar to) {
  if (scalar_size(to) > scalar_size(from)) return unless_overflowing(terms, value, from);
  // Data may use all its bits, so dropping its high half, or reading its top bit as a sign, changes it.
  const Atom *atom = term_as_atom(value);
  bool is_raw_data =
      atom && (atom->depends & (ON_DATA | ON_UNKNOWN)) && !range_is_bounded(atom->range) && atom->kind != ATOM_TICKET;
  if (is_raw_data && scalar_is_signed(to) && value->range.low >= 0)
    return term_operate(terms, OP_CAST, to, from, value, NULL);
  return value;
}

static const Term *translate_truth(Terms *terms, Op op, const Term *left, const Term *right) {
  switch (op) {
  case OP_NOT: return term_not(terms, left);
  case OP_AND: return term_and(terms, left, right);
  case OP_OR: return term_or(terms, left, right);
  case OP_EQUAL: return term_equal(terms, left, right);
  case OP_LESS: return term_less(terms, left, right);
  default: return term_operate(terms, op, SCALAR_BOOL, SCALAR_BOOL, left, right);
  }
}

const Term *translate_arithmetic(Model *model, const Instruction *instruction, const Term *const *operands) {
  Terms *terms = &model->terms;
  Op op = instruction->op;
  Scalar type = instruction->type, operand_type = kernel_at(model->kernel, instruction->operands[0])->type;
  const Term *left = operands[0], *right = operands[1];
  if (op == OP_SELECT) return term_recombine(terms, term_select(terms, left, right, operands[2]));
  if (scalar_is_float(type) || scalar_is_float(operand_type))
    return term_operate(terms, op, type, operand_type, left, right);
  if (operand_type == SCALAR_BOOL && op != OP_CAST) return translate_truth(terms, op, left, right);
  switch (op) {
  case OP_ADD: return term_recombine(terms, term_add(terms, left, right));
  case OP_SUBTRACT: return term_recombine(terms, term_subtract(terms, left, right));
  case OP_MULTIPLY: return term_multiply(terms, left, right);
  case OP_STAND_IN: return model->naming == KEEP_NAMES ? left : right;
  case OP_FLOOR_DIVIDE:
  case OP_MODULO:
  case OP_DIVIDE:
  case OP_REMAINDER: return divide(model, instruction, left, right);
  case OP_AND: return term_bitwise(terms, ATOM_AND, left, right);
  case OP_OR: return term_bitwise(terms, ATOM_OR, left, right);
  case OP_XOR: return term_bitwise(terms, ATOM_XOR, left, right);
  case OP_SHIFT_LEFT:
  case OP_SHIFT_RIGHT: return shift(terms, instruction, left, right);
  case OP_MIN:
  case OP_MAX:
    return term_extreme(terms, op == OP_MIN ? ATOM_MIN : ATOM_MAX, translate_wrapped(terms, left, type),
                        translate_wrapped(terms, right, type));
  case OP_EQUAL: return equal(terms, left, right, operand_type);
  case OP_LESS: return less(terms, left, right, operand_type);
  case OP_CAST: return cast(terms, left, operand_type, type);
  default:
    return term_operate(terms, op, type, operand_type, left,
                        right ? translate_wrapped(terms, right, operand_type) : NULL);
  }
}
