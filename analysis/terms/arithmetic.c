// Division, bit operations and extremes. Each takes out of its atom what a polynomial can say, so that, with
// 0 <= t < 256, (256*b + t) / 32 is 8*b + t/32 and (256*b + t) ^ 5 is 256*b + (t ^ 5).
#include "analysis/terms/term.h"

enum { MAX_MASK_RUNS = 3, MAX_SHIFT = 62, MAX_RECOMBINATIONS = 8 };

static const Term *binary_atom(Terms *terms, AtomKind kind, const Term *left, const Term *right, Range range,
                               Congruence congruence) {
  return term_atom(terms, (Atom){.kind = kind,
                                 .range = range,
                                 .congruence = congruence,
                                 .argument_count = 2,
                                 .arguments = (const Term *[]){left, right}});
}

static const Atom *atom_of_kind(const Term *term, AtomKind kind) {
  const Atom *atom = term_as_atom(term);
  return atom && atom->kind == kind ? atom : NULL;
}

// The largest factor g of the divisor with term = g*coarse + fine and 0 <= fine < g; 1 if there is none.
static int64_t split_fine_part(Terms *terms, const Term *term, int64_t divisor, const Term **coarse,
                               const Term **fine) {
  int64_t best = 1;
  TERM_EACH (summand, term) {
    int64_t factor = greatest_divisor(summand->coefficient, divisor);
    const Term *quotient = NULL, *rest = NULL;
    if (factor <= best || factor == divisor) continue;
    term_split(terms, term, term_constant(terms, factor), &quotient, &rest);
    if (!range_within(rest->range, 0, factor - 1)) continue;
    best = factor;
    *coarse = quotient;
    *fine = rest;
  }
  return best;
}

// Takes the multiples of the divisor out of the dividend, unless a symbolic divisor would leave a worse rest.
static const Term *take_multiples(Terms *terms, const Term **dividend, const Term *divisor) {
  const Term *quotient = NULL, *rest = NULL;
  term_split(terms, *dividend, divisor, &quotient, &rest);
  if (!term_is_constant(divisor) && rest->range.low < 0 && (*dividend)->range.low >= 0) return terms->zero;
  *dividend = rest;
  return quotient;
}

// Whether 0 <= term < divisor.
static bool is_below(Terms *terms, const Term *term, const Term *divisor) {
  const Atom *remainder = atom_of_kind(term, ATOM_MODULO);
  return term == terms->zero || (remainder && remainder->arguments[1] == divisor) ||
         (term->range.low >= 0 && term_subtract(terms, divisor, term)->range.low >= 1);
}

// `x - x % d` has the quotient of `x`.
static const Term *with_remainder(Terms *terms, const Term *dividend, const Term *divisor) {
  TERM_EACH (summand, dividend) {
    const Atom *atom = summand->product->atoms[0];
    if (summand->coefficient == -1 && atom->kind == ATOM_MODULO && atom->arguments[1] == divisor &&
        term_add(terms, dividend, atom->term) == atom->arguments[0])
      return atom->arguments[0];
  }
  return dividend;
}

const Term *term_divide(Terms *terms, const Term *dividend, const Term *divisor) {
  if (divisor->range.high < 1) return terms->zero;
  dividend = with_remainder(terms, dividend, divisor);
  const Term *whole = take_multiples(terms, &dividend, divisor), *coarse = NULL, *fine = NULL;
  if (is_below(terms, dividend, divisor)) return whole;
  const Atom *inner = atom_of_kind(dividend, ATOM_DIVIDE);
  if (inner && term_is_constant(divisor) && term_is_constant(inner->arguments[1]) && divisor->constant < INT32_MAX &&
      inner->arguments[1]->constant < INT32_MAX)
    return term_add(terms, whole,
                    term_divide(terms, inner->arguments[0], term_multiply(terms, inner->arguments[1], divisor)));
  int64_t factor = term_is_constant(divisor) ? split_fine_part(terms, dividend, divisor->constant, &coarse, &fine) : 1;
  if (factor > 1)
    return term_add(terms, whole, term_divide(terms, coarse, term_constant(terms, divisor->constant / factor)));
  Congruence congruence = CONGRUENCE_ANY;
  if (term_is_constant(divisor) && dividend->congruence.modulus % divisor->constant == 0)
    congruence = (Congruence){dividend->congruence.modulus / divisor->constant,
                              dividend->congruence.residue / divisor->constant};
  return term_add(
      terms, whole,
      binary_atom(terms, ATOM_DIVIDE, dividend, divisor, range_divide(dividend->range, divisor->range), congruence));
}

const Term *term_modulo(Terms *terms, const Term *dividend, const Term *divisor) {
  if (divisor->range.high < 1) return dividend;
  const Term *coarse = NULL, *fine = NULL;
  take_multiples(terms, &dividend, divisor);
  if (is_below(terms, dividend, divisor)) return dividend;
  Range quotient = range_divide(dividend->range, divisor->range);
  if (quotient.low == quotient.high) return term_add_scaled(terms, dividend, -quotient.low, divisor);
  if (term_is_constant(divisor)) {
    int64_t modulus = divisor->constant;
    if (dividend->congruence.modulus % modulus == 0)
      return term_constant(terms, dividend->congruence.residue % modulus);
    const Atom *inner = atom_of_kind(dividend, ATOM_MODULO);
    if (inner && term_is_constant(inner->arguments[1]) && inner->arguments[1]->constant % modulus == 0)
      return term_modulo(terms, inner->arguments[0], divisor);
    int64_t factor = split_fine_part(terms, dividend, modulus, &coarse, &fine);
    if (factor > 1)
      return term_add_scaled(terms, fine, factor, term_modulo(terms, coarse, term_constant(terms, modulus / factor)));
  }
  Range range = {0, divisor->range.high == INT64_MAX ? INT64_MAX : divisor->range.high - 1};
  if (dividend->range.low >= 0) range.high = lesser(range.high, dividend->range.high);
  Congruence multiple = {greatest_divisor(divisor->congruence.modulus, divisor->congruence.residue), 0};
  return binary_atom(terms, ATOM_MODULO, dividend, divisor, range, congruence_add(dividend->congruence, multiple));
}

// Uses d*(x/d) = x - x%d on one quotient, if that cancels x or x%d. NULL if it does not.
static const Term *recombine_quotient(Terms *terms, const Term *term, const Summand *summand, uint32_t index) {
  const Atom *quotient = summand->product->atoms[index];
  const Term *dividend = quotient->arguments[0], *divisor = quotient->arguments[1], *times = NULL, *rest = NULL;
  term_split(terms, term_scale(terms, product_without(terms, summand->product, index), summand->coefficient), divisor,
             &times, &rest);
  if (rest != terms->zero) return NULL;
  const Term *remainder = term_modulo(terms, dividend, divisor);
  const Term *others = term_subtract(terms, term, term_of_summand(terms, *summand));
  const Term *without_remainder = term_subtract(terms, others, term_multiply(terms, times, remainder));
  const Term *result = term_add(terms, without_remainder, term_multiply(terms, times, dividend));
  return without_remainder->count < others->count || result->count < term->count ? result : NULL;
}

// Uses x - x%d = d*(x/d) where the divisor is unknown, so that a later division by it is seen to be exact.
static const Term *recombine_remainder(Terms *terms, const Term *term, const Summand *summand) {
  const Atom *remainder = summand->product->atoms[0];
  if (summand->product->degree > 1 || summand->coefficient != -1 || term_is_constant(remainder->arguments[1]) ||
      term_add(terms, term, remainder->term) != remainder->arguments[0])
    return NULL;
  return term_multiply(terms, remainder->arguments[1],
                       term_divide(terms, remainder->arguments[0], remainder->arguments[1]));
}

// Writes `x/d + (x%d != 0)` and `x%d ? x/d + 1 : x/d` as (x + d - 1)/d, the one form of a rounded-up quotient.
static const Term *recombine_rounding(Terms *terms, const Term *term, const Summand *summand) {
  const Atom *choice = summand->product->atoms[0];
  bool selects = choice->kind == ATOM_SELECT;
  const Atom *test = selects ? atom_of_kind(choice->arguments[0], ATOM_NONNEGATIVE) : choice;
  if (!test || summand->product->degree > 1 || test->arguments[0]->count != 1) return NULL;
  const Atom *remainder = test->arguments[0]->summands[0].product->atoms[0];
  if (remainder->kind != ATOM_MODULO) return NULL;
  const Term *is_inexact = term_less(terms, terms->zero, remainder->term);
  if (test->term != is_inexact && test->term != term_not(terms, is_inexact)) return NULL;
  const Term *arms[] = {selects ? choice->arguments[1] : terms->one, selects ? choice->arguments[2] : terms->zero};
  const Term *exact = arms[test->term == is_inexact], *inexact = arms[test->term != is_inexact];
  const Term *dividend = remainder->arguments[0], *divisor = remainder->arguments[1];
  const Term *carry =
      term_subtract(terms, term_divide(terms, term_offset(terms, term_add(terms, dividend, divisor), -1), divisor),
                    term_divide(terms, dividend, divisor));
  const Term *chosen = term_add(terms, exact, term_multiply(terms, term_subtract(terms, inexact, exact), carry));
  const Term *result = term_add_scaled(terms, term, summand->coefficient, term_subtract(terms, chosen, choice->term));
  return result->count < term->count ? result : NULL;
}

static const Term *recombine_factor(Terms *terms, const Term *term, const Summand *summand, uint32_t index) {
  switch (summand->product->atoms[index]->kind) {
  case ATOM_DIVIDE: return recombine_quotient(terms, term, summand, index);
  case ATOM_MODULO: return recombine_remainder(terms, term, summand);
  case ATOM_NONNEGATIVE:
  case ATOM_SELECT: return index == 0 ? recombine_rounding(terms, term, summand) : NULL;
  default: return NULL;
  }
}

const Term *term_recombine(Terms *terms, const Term *term) {
  for (uint32_t i = 0, done = 0; term->count > 1 && i < term->count && done < MAX_RECOMBINATIONS; i++) {
    const Summand *summand = &term->summands[i];
    for (uint32_t index = 0; index < summand->product->degree; index++) {
      const Term *simpler = recombine_factor(terms, term, summand, index);
      if (!simpler) continue;
      term = simpler;
      i = UINT32_MAX;
      done++;
      break;
    }
  }
  return term;
}

// x & mask as a sum over the mask's runs of ones; NULL if there are too many.
static const Term *mask_runs(Terms *terms, const Term *term, int64_t mask) {
  const Term *sum = terms->zero;
  for (int runs = 0; mask; runs++) {
    int low = __builtin_ctzll((uint64_t)mask);
    if (runs == MAX_MASK_RUNS || low > MAX_SHIFT) return NULL;
    const Term *shifted = term_divide(terms, term, term_constant(terms, (int64_t)1 << low));
    if (mask >> low == -1) return term_add_scaled(terms, sum, (int64_t)1 << low, shifted);
    int length = __builtin_ctzll(~(uint64_t)(mask >> low));
    if (length > MAX_SHIFT) return NULL;
    sum = term_add_scaled(terms, sum, (int64_t)1 << low,
                          term_modulo(terms, shifted, term_constant(terms, (int64_t)1 << length)));
    mask &= ~((((int64_t)1 << length) - 1) << low);
  }
  return sum;
}

// The least power of two above every value; 0 if there is none or a value may be negative.
static int64_t bit_limit(Range range) {
  if (range.low < 0 || range.high >= (int64_t)1 << MAX_SHIFT) return 0;
  return range.high ? (int64_t)2 << (63 - __builtin_clzll((uint64_t)range.high)) : 1;
}

static const Term *bitwise_atom(Terms *terms, AtomKind kind, const Term *left, const Term *right) {
  Range range = RANGE_ANY;
  int64_t limit = bit_limit(range_union(left->range, right->range));
  if (left->range.low >= 0 && right->range.low >= 0) range = (Range){0, limit ? limit - 1 : INT64_MAX};
  if (kind == ATOM_AND && (left->range.low >= 0 || right->range.low >= 0))
    range = (Range){0, lesser(left->range.low >= 0 ? left->range.high : INT64_MAX,
                              right->range.low >= 0 ? right->range.high : INT64_MAX)};
  int64_t left_step = congruence_alignment(left->congruence, 1 << 30),
          right_step = congruence_alignment(right->congruence, 1 << 30);
  return binary_atom(
      terms, kind, left, right, range,
      (Congruence){kind == ATOM_AND ? greater(left_step, right_step) : lesser(left_step, right_step), 0});
}

const Term *term_bitwise(Terms *terms, AtomKind kind, const Term *left, const Term *right) {
  // The constant, or else the narrower operand, goes right.
  int64_t left_limit = bit_limit(left->range), limit = bit_limit(right->range);
  if (!term_is_constant(right) && (term_is_constant(left) || (left_limit && (!limit || left_limit < limit))))
    return term_bitwise(terms, kind, right, left);
  if (term_is_constant(left)) {
    int64_t a = left->constant, b = right->constant;
    return term_constant(terms, kind == ATOM_AND ? a & b : kind == ATOM_OR ? a | b : a ^ b);
  }
  if (left == right) return kind == ATOM_XOR ? terms->zero : left;
  if (term_is_constant(right)) {
    const Term *masked = kind == ATOM_AND ? mask_runs(terms, left, right->constant) : NULL;
    if (masked) return masked;
    if (kind == ATOM_XOR && right->constant == -1) return term_subtract(terms, right, left);
  }
  bool apart = (limit && congruence_alignment(left->congruence, limit) == limit) ||
               (left_limit && congruence_alignment(right->congruence, left_limit) == left_limit);
  if (apart) return kind == ATOM_AND ? terms->zero : term_add(terms, left, right);
  if (!limit || (left_limit && left_limit <= limit)) return bitwise_atom(terms, kind, left, right);
  const Term *modulus = term_constant(terms, limit), *low = term_modulo(terms, left, modulus);
  const Term *low_result = range_within(low->range, 0, limit - 1) ? term_bitwise(terms, kind, low, right)
                                                                  : bitwise_atom(terms, kind, low, right);
  return kind == ATOM_AND ? low_result : term_add_scaled(terms, low_result, limit, term_divide(terms, left, modulus));
}

const Term *term_extreme(Terms *terms, AtomKind kind, const Term *left, const Term *right) {
  Range difference = term_subtract(terms, left, right)->range;
  if (difference.high <= 0) return kind == ATOM_MIN ? left : right;
  if (difference.low >= 0) return kind == ATOM_MIN ? right : left;
  int64_t (*pick)(int64_t, int64_t) = kind == ATOM_MIN ? lesser : greater;
  Range range = {pick(left->range.low, right->range.low), pick(left->range.high, right->range.high)};
  return binary_atom(terms, kind, left, right, range, congruence_union(left->congruence, right->congruence));
}

const Term *term_power_of_two(Terms *terms, const Term *exponent) {
  Range range = {(int64_t)1 << lesser(greater(exponent->range.low, 0), MAX_SHIFT),
                 exponent->range.high > MAX_SHIFT ? INT64_MAX : (int64_t)1 << greater(exponent->range.high, 0)};
  return term_atom(terms, (Atom){.kind = ATOM_POWER_OF_TWO,
                                 .range = range,
                                 .congruence = {range.low, 0},
                                 .argument_count = 1,
                                 .arguments = &exponent});
}

Range scalar_range(Scalar type) {
  if (type == SCALAR_BOOL) return (Range){0, 1};
  if (type == SCALAR_VOID || scalar_is_float(type)) return RANGE_ANY;
  if (scalar_size(type) >= 4) return scalar_is_signed(type) ? RANGE_ANY : RANGE_NATURAL;
  int64_t count = (int64_t)1 << scalar_size(type) * 8;
  return scalar_is_signed(type) ? (Range){-count / 2, count / 2 - 1} : (Range){0, count - 1};
}

int64_t atom_operate(const Atom *atom, int64_t left, int64_t right) {
  Scalar operand_type = (Scalar)(atom->value >> 16);
  return op_evaluate((Op)(atom->value & 0xff), (Scalar)(atom->value >> 8 & 0xff), operand_type,
                     scalar_wrap(operand_type, left), right, 0);
}

const Term *term_operate(Terms *terms, Op op, Scalar type, Scalar operand_type, const Term *left, const Term *right) {
  Atom atom = {.kind = ATOM_OPERATE,
               .value = op | type << 8 | operand_type << 16,
               .name = op_name(op),
               .range = type == SCALAR_U64 ? RANGE_ANY : scalar_range(type),
               .argument_count = right ? 2 : 1,
               .arguments = (const Term *[]){left, right}};
  if (term_is_constant(left) && (!right || term_is_constant(right)))
    return term_constant(terms, atom_operate(&atom, left->constant, right ? right->constant : 0));
  if (op == OP_POPCOUNT || op == OP_LEADING_ZEROS) atom.range = (Range){0, (int64_t)scalar_size(operand_type) * 8};
  if (op == OP_POPCOUNT && bit_limit(left->range)) atom.range.high = __builtin_ctzll((uint64_t)bit_limit(left->range));
  return term_atom(terms, atom);
}
