// From truths to rows and choices, with the definition of each atom that they bring in.
#include "analysis/solver/search.h"

static void at_least(Prover *prover, const Term *larger, const Term *smaller) {
  assert_row(prover, (Row){.term = term_subtract(prover->terms, larger, smaller)});
}

static void add_choice(Prover *prover, const Option *options, uint32_t count) {
  Arena *arena = prover->terms->arena;
  if (prover->choices.count < MAX_CHOICES)
    VEC_PUSH(arena, prover->choices, (Choice){arena_copy(arena, options, count, sizeof *options), count});
}

static void choose_value(Prover *prover, const Atom *atom, const Term *condition, const Term *if_true,
                         const Term *if_false) {
  Terms *terms = prover->terms;
  add_choice(prover,
             (Option[]){{condition, term_subtract(terms, atom->term, if_true)},
                        {term_not(terms, condition), term_subtract(terms, atom->term, if_false)}},
             2);
}

// Where x/d is divided again, x is also spelled out in all its digits, so that equal digits make equal numbers.
static void define_by_digits(Prover *prover, const Term *number, const Term *value) {
  Terms *terms = prover->terms;
  bool is_linear = true;
  for (const Atom *outer = NULL; (outer = term_as_atom(number)) && outer->kind == ATOM_DIVIDE;
       number = outer->arguments[0]) {
    const Term *divisor = outer->arguments[1];
    if (divisor->depends & ~(uint32_t)ON_PARAMETER) return;
    is_linear &= term_is_constant(divisor);
    value = term_add(terms, term_multiply(terms, divisor, value), term_modulo(terms, outer->arguments[0], divisor));
  }
  if (!is_linear && (number->depends & ON_POSITION))
    assert_row(prover, (Row){.term = term_subtract(terms, number, value), .is_equality = true});
}

// x = d*q + r with 0 <= r < d. A divisor that the launch fixes is positive by a premise.
static void define_division(Prover *prover, const Atom *atom) {
  Terms *terms = prover->terms;
  const Term *dividend = atom->arguments[0], *divisor = atom->arguments[1];
  if (divisor->range.low < 1 && divisor->depends != ON_PARAMETER) return;
  const Term *quotient = atom->kind == ATOM_DIVIDE ? atom->term : term_divide(terms, dividend, divisor);
  const Term *rest = atom->kind == ATOM_MODULO ? atom->term : term_modulo(terms, dividend, divisor);
  const Term *value = term_add(terms, term_multiply(terms, divisor, quotient), rest);
  assert_row(prover, (Row){.term = term_subtract(terms, dividend, value), .is_equality = true});
  define_by_digits(prover, dividend, value);
  if (!term_is_constant(divisor)) at_least(prover, divisor, term_offset(terms, rest, 1));
}

// a|b = a + b - (a&b), and a^b = a + b - 2*(a&b).
static void define_bitwise(Prover *prover, const Atom *atom) {
  Terms *terms = prover->terms;
  const Term *left = atom->arguments[0], *right = atom->arguments[1];
  if (atom->kind == ATOM_AND) {
    if (left->range.low >= 0) at_least(prover, left, atom->term);
    if (right->range.low >= 0) at_least(prover, right, atom->term);
    return;
  }
  const Term *value = term_add_scaled(terms, term_add(terms, left, right), atom->kind == ATOM_OR ? -1 : -2,
                                      term_bitwise(terms, ATOM_AND, left, right));
  assert_row(prover, (Row){.term = term_subtract(terms, atom->term, value), .is_equality = true});
}

static void define_extreme(Prover *prover, const Atom *atom) {
  Terms *terms = prover->terms;
  Option options[2];
  for (int i = 0; i < 2; i++) {
    options[i] = (Option){.zero = term_subtract(terms, atom->term, atom->arguments[i])};
    assert_row(prover, (Row){.term = term_scale(terms, options[i].zero, atom->kind == ATOM_MIN ? -1 : 1)});
  }
  // Which of two sizes is the smaller is almost never worth a split.
  if (atom->depends != ON_PARAMETER) add_choice(prover, options, 2);
}

static void define_congruence(Prover *prover, const Atom *atom) {
  Terms *terms = prover->terms;
  const Term *times =
      term_atom(terms, (Atom){.kind = ATOM_PLACEHOLDER, .value = INT64_MAX - atom->id, .range = RANGE_ANY});
  const Term *value = term_offset(terms, term_scale(terms, times, atom->congruence.modulus), atom->congruence.residue);
  assert_row(prover, (Row){.term = term_subtract(terms, atom->term, value), .is_equality = true});
}

static void define(Prover *prover, const Atom *atom) {
  Terms *terms = prover->terms;
  uint32_t position = map_get_number(&prover->defined_at, atom->id);
  if (position && position <= prover->defined.count && prover->defined.items[position - 1] == atom) return;
  VEC_PUSH(terms->arena, prover->defined, atom);
  map_put_number(terms->arena, &prover->defined_at, atom->id, prover->defined.count);
  if (atom->congruence.modulus > 1 && atom->kind != ATOM_DIVIDE && atom->kind != ATOM_MODULO)
    define_congruence(prover, atom);
  switch (atom->kind) {
  case ATOM_BLOCK:
    if (!term_is_constant(prover->grid[atom->value]))
      at_least(prover, prover->grid[atom->value], term_offset(terms, atom->term, 1));
    break;
  case ATOM_DIVIDE:
  case ATOM_MODULO: define_division(prover, atom); break;
  case ATOM_AND:
  case ATOM_OR:
  case ATOM_XOR: define_bitwise(prover, atom); break;
  case ATOM_MIN:
  case ATOM_MAX: define_extreme(prover, atom); break;
  case ATOM_SELECT: choose_value(prover, atom, atom->arguments[0], atom->arguments[1], atom->arguments[2]); break;
  case ATOM_NONNEGATIVE:
  case ATOM_ZERO:
  case ATOM_ALL: choose_value(prover, atom, atom->term, terms->one, terms->zero); break;
  default: break;
  }
}

void assert_row(Prover *prover, Row row) {
  if (row.term->range.low >= 0 && (!row.is_equality || row.term->range.high <= 0)) return;
  VEC_EACH (known, prover->rows) {
    if (known->term == row.term && known->is_equality >= row.is_equality && known->is_address >= row.is_address) return;
  }
  prover->steps += prover->rows.count;
  VEC_PUSH(prover->terms->arena, prover->rows, row);
  TERM_EACH (summand, row.term) {
    for (uint32_t i = 0; i < summand->product->degree; i++) define(prover, summand->product->atoms[i]);
  }
}

static void assert_negation(Prover *prover, const Atom *atom) {
  Terms *terms = prover->terms;
  if (atom->kind == ATOM_ZERO) {
    const Term *value = atom->arguments[0];
    add_choice(
        prover,
        (Option[]){{.truth = term_less(terms, terms->zero, value)}, {.truth = term_less(terms, value, terms->zero)}},
        2);
    return;
  }
  Option *options = ARENA_ARRAY(terms->arena, Option, atom->argument_count);
  for (uint32_t i = 0; i < atom->argument_count; i++) options[i].truth = term_not(terms, atom->arguments[i]);
  add_choice(prover, options, atom->argument_count);
}

void assert_truth(Prover *prover, const Term *truth) {
  const Atom *atom = term_as_atom(truth), *negated = term_negated_atom(truth);
  if (atom && atom->kind == ATOM_ALL) {
    for (uint32_t i = 0; i < atom->argument_count; i++) assert_truth(prover, atom->arguments[i]);
  } else if (atom && (atom->kind == ATOM_NONNEGATIVE || atom->kind == ATOM_ZERO)) {
    assert_row(prover, (Row){atom->arguments[0], atom->kind == ATOM_ZERO,
                             atom->kind == ATOM_ZERO && (atom->depends & ON_EITHER) == ON_EITHER});
  } else if (negated && (negated->kind == ATOM_ALL || negated->kind == ATOM_ZERO)) {
    assert_negation(prover, negated);
  } else {
    assert_row(prover, (Row){.term = term_offset(prover->terms, truth, -1)});
  }
}

void assert_option(Prover *prover, Option option) {
  if (option.truth) assert_truth(prover, option.truth);
  if (option.zero) assert_row(prover, (Row){.term = option.zero, .is_equality = true});
}
