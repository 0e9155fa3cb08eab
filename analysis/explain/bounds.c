// Bounds over the launch's unknowns. Each name gets the tightest of what the guard, its formula and its range say.
#include "analysis/explain/draft.h"

enum { BOUNDING_STEPS = 64, SMALL_NUMBER = 1 << 16, MOVING = ON_POSITION | ON_OPAQUE };

static const Term *bound(Draft *draft, const Term *spelled, int sign);

// The first, unless the second is proved to be no looser.
static const Term *tighter(Terms *terms, const Term *first, const Term *second, int sign) {
  if (!first || !second) return first ? first : second;
  return term_scale(terms, term_subtract(terms, first, second), sign)->range.low >= 0 ? second : first;
}

// Where the guard says `x >= 0` and `value + c*x` is fixed, that is a bound.
static const Term *bound_by_guard(Draft *draft, const Term *real, int sign) {
  Terms *terms = draft->terms;
  const Term *best = NULL;
  int64_t content = term_content(term_part(terms, real, MOVING));
  TermList conjuncts = term_conjuncts(&draft->guard);
  VEC_EACH (conjunct, conjuncts) {
    const Atom *test = term_as_atom(*conjunct);
    if (!test || test->kind != ATOM_NONNEGATIVE || (test->depends & MOVING) != (real->depends & MOVING)) continue;
    int64_t own = term_content(term_part(terms, test->arguments[0], MOVING));
    if (!own || content % own) continue;
    const Term *limit = term_add_scaled(terms, real, sign * (content / own), test->arguments[0]);
    if (is_fixed(limit)) best = tighter(terms, best, limit, sign);
  }
  return best;
}

static const Term *bound_over_threads(Draft *draft, const Term *real, int sign) {
  Model *model = draft->model;
  int64_t most = INT64_MIN;
  // The range is exact where no guard drops a thread and each id has a summand to itself.
  bool is_plain = !(draft->guard->depends & ON_THREAD);
  TERM_EACH (summand, real)
    is_plain &= summand->product->degree == 1 && summand->product->atoms[0]->kind == ATOM_THREAD;
  if (is_plain) return term_constant(draft->terms, sign > 0 ? real->range.high : real->range.low);
  for (uint32_t warp = 0; warp < kernel_warps(model->kernel); warp++) {
    uint64_t lanes = model_possible_lanes(model, draft->guard, warp);
    LaneSplit split;
    if (lanes && (!model_split_lanes(model, real, (LaneQuery){warp, lanes, 0}, &split) || split.shared.modulus))
      return NULL;
    for (; lanes; lanes &= lanes - 1)
      most = greater(most, sign * (split.lanes[__builtin_ctzll(lanes)] + split.shared.residue));
  }
  return most == INT64_MIN ? NULL : term_constant(draft->terms, sign * most);
}

static const Term *bound_of_extreme(Draft *draft, const Atom *atom, int sign) {
  const Term *left = bound(draft, atom->arguments[0], sign), *right = bound(draft, atom->arguments[1], sign);
  if ((atom->kind == ATOM_MIN) == (sign > 0)) return tighter(draft->terms, right, left, sign);
  return left && right ? term_extreme(draft->terms, atom->kind, left, right) : NULL;
}

static const Term *bound_of_atom(Draft *draft, const Atom *atom, int sign) {
  Terms *terms = draft->terms;
  const Name *name = name_defined(draft, atom);
  if (name) return expand(draft, name->formula) == expand(draft, atom->term) ? bound(draft, name->formula, sign) : NULL;
  const Term *limit = NULL;
  switch (atom->kind) {
  case ATOM_BLOCK: return sign > 0 ? term_offset(terms, draft->model->grid[atom->value], -1) : NULL;
  case ATOM_COUNTER: {
    const LoopModel *loop = model_loop(draft->model, (uint32_t)atom->value);
    return sign > 0 && loop->passes && is_fixed(loop->passes) ? term_offset(terms, loop->passes, -loop->tests_first)
                                                              : NULL;
  }
  case ATOM_MODULO:
    limit = sign > 0 ? bound(draft, atom->arguments[1], 1) : NULL;
    return limit ? term_offset(terms, limit, -1) : NULL;
  case ATOM_DIVIDE:
    limit = is_fixed(expand(draft, atom->arguments[1])) ? bound(draft, atom->arguments[0], sign) : NULL;
    return limit ? term_divide(terms, limit, expand(draft, atom->arguments[1])) : NULL;
  case ATOM_MIN:
  case ATOM_MAX: return bound_of_extreme(draft, atom, sign);
  default: return NULL;
  }
}

static const Term *bound_of_summand(Draft *draft, const Summand *summand, int sign) {
  AtomList moving;
  const Term *product = NULL;
  split_summand(draft, summand, &moving, &product);
  product = expand(draft, product);
  if (moving.count && product->range.low < 0 && product->range.high > 0) return NULL;
  if (product->range.low < 0) sign = -sign;
  VEC_EACH (atom, moving) {
    const Term *limit = moving.count == 1 || (*atom)->range.low >= 0 ? bound(draft, (*atom)->term, sign) : NULL;
    if (!limit || (moving.count > 1 && limit->range.low < 0)) return NULL;
    product = term_multiply(draft->terms, product, limit);
  }
  return product;
}

static const Term *bound_by_parts(Draft *draft, const Term *spelled, int sign) {
  if (term_as_atom(spelled)) return bound_of_atom(draft, term_as_atom(spelled), sign);
  const Term *sum = term_constant(draft->terms, spelled->constant);
  TERM_EACH (summand, spelled) {
    const Term *part = bound_of_summand(draft, summand, sign);
    if (!part) return NULL;
    sum = term_add(draft->terms, sum, part);
  }
  return sum;
}

static const Term *bound(Draft *draft, const Term *spelled, int sign) {
  Terms *terms = draft->terms;
  const Term *real = expand(draft, spelled);
  if (is_fixed(real)) return real;
  const Term *best = bound_by_guard(draft, real, sign), *worked_out = NULL;
  if (!(real->depends & ~(uint32_t)ON_THREAD) && range_is_bounded(real->range))
    worked_out = bound_over_threads(draft, real, sign);
  else if (--draft->bounding_budget >= 0)
    worked_out = bound_by_parts(draft, spelled, sign);
  if (worked_out && is_fixed(worked_out)) best = tighter(terms, best, worked_out, sign);
  int64_t limit = sign > 0 ? real->range.high : real->range.low;
  return magnitude(limit) == INT64_MAX ? best : tighter(terms, best, term_constant(terms, limit), sign);
}

const Term *draft_bound(Draft *draft, const Term *spelled, int sign) {
  draft->bounding_budget = BOUNDING_STEPS;
  const Term *found = bound(draft, spelled, sign);
  // Of a bound over the unknowns and a small number, either may be the one that matters.
  Range range = expand(draft, spelled)->range;
  int64_t limit = sign > 0 ? range.high : range.low;
  if (!found || magnitude(limit) > SMALL_NUMBER) return found;
  return term_extreme(draft->terms, sign > 0 ? ATOM_MIN : ATOM_MAX, found, term_constant(draft->terms, limit));
}
