// A layout cuts a thread's number or a short loop's counter into many fields, as in `i / 4 % 2`. Each field would bring
// a quotient, a remainder and their definition into the linear system. So the fields become the variables instead, and
// the number their sum.
#include "analysis/solver/search.h"

enum { FEWEST_CUTS = 3, GREATEST_NUMBER = 1 << 16 };

// If the term is bits of a variable, that variable. `weight` is multiplied by that of the lowest of those bits.
static const Atom *variable_of(const Term *term, int64_t *weight) {
  const Atom *atom = term_as_atom(term);
  if (!atom || atom->kind == ATOM_THREAD || atom->kind == ATOM_COUNTER) return atom;
  if (atom->kind != ATOM_DIVIDE && atom->kind != ATOM_MODULO) return NULL;
  const Term *divisor = atom->arguments[1];
  if (!term_is_constant(divisor) || !is_power_of_two(divisor->constant) ||
      divisor->constant > GREATEST_NUMBER / *weight)
    return NULL;
  if (atom->kind == ATOM_DIVIDE) *weight *= divisor->constant;
  return variable_of(atom->arguments[0], weight);
}

// `cuts` has, by variable, a bit for each power of two at which it is cut. True if this one has enough.
static bool add_cut(Terms *terms, Map *cuts, const Atom *division) {
  int64_t weight = 1;
  const Atom *variable = division->argument_count ? variable_of(division->term, &weight) : NULL;
  if (!variable || !range_within(variable->range, 0, GREATEST_NUMBER)) return false;
  if (division->kind == ATOM_MODULO) weight *= division->arguments[1]->constant;
  uint32_t bits = map_get_number(cuts, variable->id) | (weight <= variable->range.high ? (uint32_t)weight : 0);
  map_put_number(terms->arena, cuts, variable->id, bits);
  return __builtin_popcount(bits) >= FEWEST_CUTS;
}

static const Term *sum_of_fields(Rewrite *rewrite, const Atom *atom) {
  uint32_t cuts = map_get_number(rewrite->context, atom->id);
  if (__builtin_popcount(cuts) < FEWEST_CUTS) return NULL;
  const Term *sum = rewrite->terms->zero;
  for (int64_t weight = 1, next = 0; weight; weight = next, cuts &= cuts - 1) {
    next = cuts & -cuts;
    Atom field = {.kind = ATOM_COUNTER,
                  .side = atom->side,
                  .value = INT64_MIN + ((int64_t)atom->id << 40 | weight << 20 | next),
                  .range = {0, next ? next / weight - 1 : atom->range.high / weight}};
    sum = term_add_scaled(rewrite->terms, sum, weight, term_atom(rewrite->terms, field));
  }
  return sum;
}

void assert_in_fields(Prover *prover, const Conjecture *conjecture) {
  Terms *terms = prover->terms;
  AtomList atoms = {0};
  Map seen = {0}, cuts = {0};
  VEC_EACH (equation, conjecture->equations) {
    if ((*equation)->depth > 1) term_atoms(terms->arena, *equation, ON_THREAD | ON_COUNTER, &seen, &atoms);
  }
  Rewrite rewrite = {.terms = terms, .replace = sum_of_fields, .context = &cuts};
  VEC_EACH (atom, atoms) rewrite.mask |= add_cut(terms, &cuts, *atom) ? ON_THREAD | ON_COUNTER : 0;
  VEC_EACH (equation, conjecture->equations) assert_row(prover, (Row){term_rewrite(&rewrite, *equation), true, true});
  VEC_EACH (truth, conjecture->truths) assert_truth(prover, term_rewrite(&rewrite, *truth));
  // The highest field alone does not keep the sum in the variable's range.
  VEC_EACH (atom, atoms) {
    const Term *sum = rewrite.mask ? sum_of_fields(&rewrite, *atom) : NULL;
    if (sum) assert_row(prover, (Row){.term = term_subtract(terms, term_constant(terms, (*atom)->range.high), sum)});
  }
}
