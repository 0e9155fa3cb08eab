// Truth values and selects. A comparison is kept in lowest terms, so that one condition has one form.
#include "analysis/terms/term.h"

enum { MAX_CONJUNCTS = 128 };

static const Term *truth_atom(Terms *terms, AtomKind kind, const Term *const *arguments, uint32_t count) {
  return term_atom(terms, (Atom){.kind = kind, .range = {0, 1}, .argument_count = count, .arguments = arguments});
}

static bool is_truth_atom(const Term *term) { return term_as_atom(term) && range_within(term->range, 0, 1); }

const Term *term_nonnegative(Terms *terms, const Term *term) {
  if (term->range.low >= 0) return terms->one;
  if (term->range.high < 0) return terms->zero;
  const Term *rest = NULL;
  term_split(terms, term, term_constant(terms, term_content(term)), &term, &rest);
  if (term->count == 1 && range_within(term->range, -1, 0)) {
    const Term *truth = term_offset(terms, term, 1);
    if (is_truth_atom(truth)) return truth;
    if (is_truth_atom(term_scale(terms, term, -1))) return term_not(terms, term_scale(terms, term, -1));
  }
  return truth_atom(terms, ATOM_NONNEGATIVE, &term, 1);
}

const Term *term_zero(Terms *terms, const Term *term) {
  if (term_is_constant(term)) return term_constant(terms, term->constant == 0);
  if (term->range.low > 0 || term->range.high < 0 || term->congruence.residue != 0) return terms->zero;
  // At an end of the range, an equality is an inequality, whose negation is one too.
  if (term->range.low == 0) return term_nonnegative(terms, term_scale(terms, term, -1));
  if (term->range.high == 0) return term_nonnegative(terms, term);
  const Term *rest = NULL;
  term_split(terms, term, term_constant(terms, term_content(term)), &term, &rest);
  if (rest != terms->zero) return terms->zero;
  if (term->summands[0].coefficient < 0) term = term_scale(terms, term, -1);
  return truth_atom(terms, ATOM_ZERO, &term, 1);
}

const Term *term_not(Terms *terms, const Term *truth) {
  const Atom *atom = term_as_atom(truth);
  if (atom && atom->kind == ATOM_NONNEGATIVE) return term_less(terms, atom->arguments[0], terms->zero);
  return term_subtract(terms, terms->one, truth);
}

const Atom *term_negated_atom(const Term *truth) {
  bool negates = truth->count == 1 && truth->constant == 1 && truth->summands[0].coefficient == -1 &&
                 truth->summands[0].product->degree == 1;
  return negates ? truth->summands[0].product->atoms[0] : NULL;
}

TermList term_conjuncts(const Term *const *truth) {
  const Atom *atom = term_as_atom(*truth);
  if (atom && atom->kind == ATOM_ALL)
    return (TermList){(const Term **)atom->arguments, atom->argument_count, atom->argument_count};
  uint32_t count = !term_is_constant(*truth) || (*truth)->constant == 0;
  return (TermList){(const Term **)truth, count, count};
}

static bool contains(const Term *const *truths, uint32_t count, const Term *truth) {
  for (uint32_t i = 0; i < count; i++) {
    if (truths[i] == truth) return true;
  }
  return false;
}

bool term_implies(const Term *premise, const Term *conclusion) {
  TermList known = term_conjuncts(&premise), wanted = term_conjuncts(&conclusion);
  VEC_EACH (truth, wanted) {
    if (!contains(known.items, known.count, *truth)) return term_is_constant(premise) && !premise->constant;
  }
  return true;
}

const Term *term_all(Terms *terms, const Term *const *truths, uint32_t count) {
  const Term *sorted[MAX_CONJUNCTS + 1];
  uint32_t kept = 0;
  for (uint32_t i = 0; i < count; i++) {
    TermList conjuncts = term_conjuncts(&truths[i]);
    if (kept + conjuncts.count > MAX_CONJUNCTS) return truth_atom(terms, ATOM_ALL, truths, count);
    VEC_EACH (conjunct, conjuncts) {
      if (*conjunct == terms->zero || (i && contains(sorted, kept, term_not(terms, *conjunct)))) return terms->zero;
      if (contains(sorted, kept, *conjunct)) continue;
      uint32_t at = kept++;
      for (; at > 0 && sorted[at - 1]->id > (*conjunct)->id; at--) sorted[at] = sorted[at - 1];
      sorted[at] = *conjunct;
    }
  }
  return kept == 0 ? terms->one : kept == 1 ? sorted[0] : truth_atom(terms, ATOM_ALL, sorted, kept);
}

const Term *term_and(Terms *terms, const Term *left, const Term *right) {
  return term_all(terms, (const Term *[]){left, right}, 2);
}

const Term *term_or(Terms *terms, const Term *left, const Term *right) {
  return term_not(terms, term_and(terms, term_not(terms, left), term_not(terms, right)));
}

const Term *term_select(Terms *terms, const Term *condition, const Term *if_true, const Term *if_false) {
  if (term_is_constant(condition)) return condition->constant ? if_true : if_false;
  if (if_true == if_false) return if_true;
  if (term_negated_atom(condition)) return term_select(terms, term_negated_atom(condition)->term, if_false, if_true);
  // `a < b ? a : b` is a minimum.
  const Atom *test = term_as_atom(condition);
  const Term *gap = term_subtract(terms, if_true, if_false);
  for (int sign = -1; test && test->kind == ATOM_NONNEGATIVE && sign <= 1; sign += 2) {
    const Term *slack = term_add_scaled(terms, test->arguments[0], sign, gap);
    if (term_is_constant(slack) && range_within(slack->range, -1, 0))
      return term_extreme(terms, sign < 0 ? ATOM_MAX : ATOM_MIN, if_true, if_false);
  }
  // What both arms have is taken out, so that a uniform choice of a row leaves the lanes' own part in sight.
  const Term *common = terms->zero;
  TERM_EACH (summand, if_true) {
    if (term_coefficient(if_false, summand->product) == summand->coefficient)
      common = term_add(terms, common, term_of_summand(terms, *summand));
  }
  if_true = term_subtract(terms, if_true, common);
  if_false = term_subtract(terms, if_false, common);
  Atom select = {.kind = ATOM_SELECT,
                 .range = range_union(if_true->range, if_false->range),
                 .congruence = congruence_union(if_true->congruence, if_false->congruence),
                 .argument_count = 3,
                 .arguments = (const Term *[]){condition, if_true, if_false}};
  return term_add(terms, common, term_atom(terms, select));
}

// A summand that is a select whose second arm would make `truth` false; or NULL.
static const Atom *forced_step(Terms *terms, const Term *term, const Term *truth) {
  TERM_EACH (summand, term) {
    const Atom *step = summand->product->atoms[0];
    if (summand->product->degree == 1 && step->kind == ATOM_SELECT && truth->depth > step->depth &&
        term_implies(term_substitute(terms, truth, step->term, step->arguments[2]), step->arguments[0]))
      return step;
  }
  return NULL;
}

void term_settle_steps(Terms *terms, const Term **term, const Term **truth) {
  enum { MAX_STEPS = 16 };
  const Atom *step = NULL;
  for (int i = 0; i < MAX_STEPS && (step = forced_step(terms, *term, *truth)); i++) {
    *term = term_substitute(terms, *term, step->term, step->arguments[1]);
    *truth = term_and(terms, step->arguments[0], term_substitute(terms, *truth, step->term, step->arguments[1]));
  }
}
