// Mixed-radix reasoning. If radix*high + low = 0 and |low| < radix, then high and low are both 0: so from
// row*n + col = row'*n + col' with both columns below n follow row = row' and col = col'.
#include "analysis/solver/search.h"

enum { MAX_RADIXES = 8, MAX_BOUND_STEPS = 24, LARGE_PITCH = 1 << 16 };

typedef struct {
  const Term *radix, *high, *low;
} Digits;

typedef struct {
  Digits items[MAX_RADIXES];
  uint32_t count;
} DigitsList;

static bool is_common(uint32_t depends) { return !(depends & ON_EITHER); }

// Keeps the list ordered by the size of the low part, so that the innermost radix comes first.
static void add_radix(Terms *terms, DigitsList *list, const Term *equation, const Term *radix) {
  const Term *rest = NULL;
  if (list->count == MAX_RADIXES || (term_is_constant(radix) && radix->constant < 2)) return;
  if (!term_is_constant(radix) && radix->constant % term_content(radix) == 0)
    term_split(terms, radix, term_constant(terms, term_content(radix)), &radix, &rest);
  if (radix->count && radix->range.low < 0 && radix->summands[0].coefficient < 0) radix = term_scale(terms, radix, -1);
  Digits digits = {.radix = radix};
  term_split(terms, equation, radix, &digits.high, &digits.low);
  if (digits.high == terms->zero || (term_is_constant(radix) && term_is_constant(digits.low))) return;
  // A small step back stays in its row, rather than going to the far end of the one before.
  if (term_is_constant(radix) && radix->constant >= LARGE_PITCH && digits.low->constant > radix->constant / 2)
    digits = (Digits){radix, term_offset(terms, digits.high, 1), term_subtract(terms, digits.low, radix)};
  // A factor that all of the high part has belongs to the radix.
  int64_t content = greatest_divisor(term_content(digits.high), digits.high->constant);
  term_split(terms, digits.high, term_constant(terms, content), &digits.high, &rest);
  digits.radix = term_scale(terms, radix, content);
  for (uint32_t i = 0; i < list->count; i++) {
    if (list->items[i].radix == digits.radix) return;
  }
  uint32_t at = list->count++;
  for (; at > 0 && list->items[at - 1].low->count >= digits.low->count; at--) list->items[at] = list->items[at - 1];
  list->items[at] = digits;
}

// The product of a summand's atoms that belong to one of the two threads.
static const Term *own_part(Terms *terms, const Product *product) {
  const Term *own = terms->one;
  for (uint32_t i = 0; i < product->degree; i++)
    own = is_common(product->atoms[i]->depends) ? own : term_multiply(terms, own, product->atoms[i]->term);
  return own;
}

// A radix is something that both threads share: a factor of a product, or all that multiplies one thread's variable.
static DigitsList find_radixes(Terms *terms, const Term *equation) {
  DigitsList list = {0};
  TERM_EACH (summand, equation) {
    const Product *product = summand->product;
    if (product->degree == 1 || is_common(product->depends)) continue;
    const Term *multiplier = NULL, *rest = NULL;
    term_split(terms, equation, own_part(terms, product), &multiplier, &rest);
    add_radix(terms, &list, equation, term_subtract(terms, multiplier, term_part(terms, multiplier, ON_EITHER)));
    for (uint32_t i = 0; i < product->degree; i++) {
      if (is_common(product->atoms[i]->depends)) add_radix(terms, &list, equation, product->atoms[i]->term);
    }
  }
  return list;
}

static DigitsList find_constant_radixes(Terms *terms, const Term *equation, int64_t least) {
  DigitsList list = {0};
  TERM_EACH (summand, equation) {
    if (summand->coefficient >= least) add_radix(terms, &list, equation, term_constant(terms, summand->coefficient));
  }
  return list;
}

static bool has_products(const Prover *prover) {
  VEC_EACH (atom, prover->defined) {
    if ((*atom)->kind == ATOM_DIVIDE && !term_is_constant((*atom)->arguments[1]) && ((*atom)->depends & ON_EITHER))
      return true;
  }
  return false;
}

static bool contradicts(Prover *prover, const Term *const *rows, uint32_t count) {
  Mark mark = search_mark(prover);
  for (uint32_t i = 0; i < count; i++) assert_row(prover, (Row){.term = rows[i]});
  bool found = rows_contradict(prover, EFFORT_LEMMAS);
  search_undo(prover, mark);
  return found;
}

// With a radix of at least 0, sign*high >= 1 makes sign*radix*high >= radix.
static bool high_is_zero(Prover *prover, Digits digits) {
  Terms *terms = prover->terms;
  if (digits.radix->range.low < 0 &&
      !contradicts(prover, (const Term *[]){term_offset(terms, term_scale(terms, digits.radix, -1), -1)}, 1))
    return false;
  for (int sign = -1; sign <= 1; sign += 2) {
    const Term *rows[] = {term_offset(terms, term_scale(terms, digits.high, sign), -1),
                          term_subtract(terms, term_scale(terms, digits.low, -sign), digits.radix)};
    if (!contradicts(prover, rows, 2)) return false;
  }
  return true;
}

static bool is_open_equation(const Prover *prover, uint32_t index) {
  return prover->rows.items[index].is_address && !search_is_settled(prover, MAX_CHOICES + index);
}

static bool split_equation(Prover *prover, uint32_t index, const DigitsList *list, bool by_ranges_only) {
  for (const Digits *digits = list->items; digits < list->items + list->count && prover->steps < prover->proof_limit;
       digits++) {
    bool comes_apart = range_within(digits->low->range, 1 - greater(digits->radix->range.low, 0),
                                    greater(digits->radix->range.low, 0) - 1);
    if (!comes_apart && !by_ranges_only) {
      // The equation is left out of this, where it would only multiply the lemmas.
      Row equation = prover->rows.items[index];
      prover->rows.items[index] = (Row){.term = prover->terms->zero};
      comes_apart = high_is_zero(prover, *digits);
      prover->rows.items[index] = equation;
    }
    if (!comes_apart) continue;
    VEC_PUSH(prover->terms->arena, prover->settled, MAX_CHOICES + index);
    assert_row(prover, (Row){digits->high, true, true});
    assert_row(prover, (Row){digits->low, true, true});
    return true;
  }
  return false;
}

bool radix_split(Prover *prover) {
  for (uint32_t index = 0; index < prover->rows.count; index++) {
    if (!is_open_equation(prover, index)) continue;
    const Term *equation = prover->rows.items[index].term;
    DigitsList list = find_radixes(prover->terms, equation);
    // Elimination sees through constant radixes by itself, unless the digits are also factors of products.
    bool is_linear = !list.count;
    // An image's rows, or those of a large fixed table, may hold a whole tensor.
    DigitsList outer = is_linear ? list : find_constant_radixes(prover->terms, equation, LARGE_PITCH);
    if (split_equation(prover, index, &outer, false)) return true;
    if (is_linear) list = find_constant_radixes(prover->terms, equation, 2);
    if (split_equation(prover, index, &list, is_linear && !has_products(prover))) return true;
  }
  return false;
}

static uint32_t varying_summands(const Term *term) {
  uint32_t count = 0;
  TERM_EACH (summand, term) count += summand->product->depends != ON_PARAMETER;
  return count;
}

// The term plus a multiple of something that is not negative, such that the summand's atom number `index` goes.
static const Term *bound_atom(Prover *prover, const Term *term, const Summand *summand, uint32_t index) {
  Terms *terms = prover->terms;
  const Atom *atom = summand->product->atoms[index];
  const Term *others = product_without(terms, summand->product, index), *best = NULL;
  int64_t end = summand->coefficient > 0 ? atom->range.high : atom->range.low;
  if (others->range.low < 0 && others->depends != ON_PARAMETER) return NULL;
  if (end != INT64_MIN && end != INT64_MAX)
    best = term_add_scaled(terms, term, summand->coefficient,
                           term_multiply(terms, others, term_subtract(terms, term_constant(terms, end), atom->term)));
  VEC_EACH (row, prover->rows) {
    int64_t coefficient = term_coefficient(row->term, atom->term->summands[0].product);
    bool is_of_one_thread = (row->term->depends & ON_EITHER) != ON_EITHER;
    if (!coefficient || row->is_equality || !is_of_one_thread || (coefficient > 0) == (summand->coefficient > 0) ||
        summand->coefficient % coefficient)
      continue;
    const Term *bounded =
        term_add_scaled(terms, term, -summand->coefficient / coefficient, term_multiply(terms, others, row->term));
    if (!best ? varying_summands(bounded) <= varying_summands(term) + 2
              : varying_summands(bounded) < varying_summands(best) + !(best->depends & ON_PARAMETER & ~term->depends))
      best = bounded;
  }
  return best;
}

// An upper bound in the unknowns alone, or NULL. It need not be right, as the condition made from it is then proved
// with.
static const Term *upper_bound(Prover *prover, const Term *term) {
  for (int step = 0; term && varying_summands(term); step++) {
    const Term *best = NULL;
    TERM_EACH (summand, term) {
      for (uint32_t i = 0; step < MAX_BOUND_STEPS && i < summand->product->degree; i++) {
        const Term *bounded =
            summand->product->atoms[i]->depends == ON_PARAMETER ? NULL : bound_atom(prover, term, summand, i);
        if (bounded && (!best || varying_summands(bounded) < varying_summands(best))) best = bounded;
      }
    }
    term = best;
  }
  return term;
}

static const Term *exceeds(Prover *prover, const Term *radix, const Term *low, bool either_sign) {
  Terms *terms = prover->terms;
  const Term *above = upper_bound(prover, term_scale(terms, low, -1)),
             *below = either_sign ? upper_bound(prover, low) : above;
  if (!above || !below || (radix->depends & ~(uint32_t)ON_PARAMETER)) return NULL;
  const Term *condition = term_less(terms, term_extreme(terms, ATOM_MAX, above, below), radix);
  if (radix->range.low < 0 && !term_is_constant(above) && above->range.low < 0)
    condition = term_and(terms, condition, term_less(terms, terms->zero, radix));
  if (term_is_constant(condition)) return NULL;
  VEC_EACH (truth, prover->conjecture->truths) {
    if (*truth == condition) return NULL;
  }
  return condition;
}

// Rows of a fixed pitch, whose length only the launch or an argument limits. The equation as it was first stated has
// the column in the form that a guard limits.
static const Term *fixed_pitch_condition(Prover *prover) {
  for (uint32_t index = 0; index < prover->rows.count; index++) {
    if (!prover->rows.items[index].is_address) continue;
    DigitsList list = find_constant_radixes(prover->terms, prover->rows.items[index].term, 2);
    for (const Digits *digits = list.items; digits < list.items + list.count; digits++) {
      const Term *condition =
          digits->low->depends & ON_PARAMETER ? NULL : exceeds(prover, digits->radix, digits->low, true);
      if (condition) return condition;
    }
  }
  return NULL;
}

const Term *radix_condition(Prover *prover) {
  Terms *terms = prover->terms;
  for (uint32_t index = 0; index < prover->rows.count; index++) {
    if (!is_open_equation(prover, index)) continue;
    const Term *equation = prover->rows.items[index].term, *condition = NULL;
    DigitsList list = find_radixes(terms, equation);
    for (uint32_t i = 0; i < list.count && !condition; i++)
      condition = exceeds(prover, list.items[i].radix, list.items[i].low, true);
    // Two parts of one buffer that an unknown distance separates.
    const Term *varying = term_part(terms, equation, ~(uint32_t)ON_PARAMETER),
               *distance = term_subtract(terms, equation, varying);
    int sign = distance->count && distance->summands[0].coefficient < 0 ? -1 : 1;
    if (!condition && !term_is_constant(distance))
      condition = exceeds(prover, term_scale(terms, distance, sign), term_scale(terms, varying, sign), false);
    if (condition) return condition;
  }
  return fixed_pitch_condition(prover);
}
