// Whether ordinary sizes can meet a condition. One such as `n <= 1` would only explain a real fault away.
#include "analysis/proofs/overlap.h"

enum { ORDINARY_BLOCKS = 4, ROUND_SIZE = 4096 };
static const int64_t HUGE_SIZE = (int64_t)1 << 40;

static bool is_open(const Atom *atom) { return atom->kind == ATOM_PARAMETER && atom->range.high == INT64_MAX; }

// As `h` is in `w >= w*h + 256`, which only holds if there is no row.
static bool is_factor(const Term *condition, const Atom *unknown) {
  const Atom *test = term_as_atom(condition);
  if (!test || test->kind != ATOM_NONNEGATIVE) return false;
  TERM_EACH (summand, test->arguments[0]) {
    for (uint32_t i = 0; summand->product->degree > 1 && i < summand->product->degree; i++) {
      if (summand->product->atoms[i] == unknown) return true;
    }
  }
  return false;
}

// The least value that is ordinary for the unknown; 0 if any is.
static int64_t least_ordinary(const Model *model, const Term *condition, const Atom *unknown) {
  if (!model->unknowns[unknown->value].is_size) return is_factor(condition, unknown);
  return model->kernel->unknowns.items[unknown->value].kind == UNKNOWN_GRID ? ORDINARY_BLOCKS : ORDINARY_SIZE;
}

// All unknowns are round or as small as is ordinary, but for one.
typedef struct {
  const Model *model;
  const Term *condition;
  bool are_round;
  const Atom *exception;
  int64_t value;
} Trial;

static const Term *trial_value(Rewrite *rewrite, const Atom *atom) {
  const Trial *trial = rewrite->context;
  if (!is_open(atom)) return NULL;
  int64_t wanted = atom == trial->exception ? trial->value : trial->are_round ? ROUND_SIZE : 0;
  return term_constant(rewrite->terms, greater(wanted, least_ordinary(trial->model, trial->condition, atom)));
}

// The prover cannot refute a bound through products and quotients of unknowns, so values must be found that meet it.
static bool is_met_in_a_trial(Model *model, const Term *condition) {
  const Atom *test = term_as_atom(condition);
  if (!test || test->kind != ATOM_NONNEGATIVE) return true;
  AtomList atoms = {0};
  term_atoms(model->arena, condition, ON_PARAMETER, &(Map){0}, &atoms);
  bool was_tried = false;
  VEC_EACH (atom, atoms) {
    for (int way = 0; is_open(*atom) && way < 4; way++) {
      Trial trial = {model, condition, way & 1, *atom, way & 2 ? HUGE_SIZE : 0};
      Rewrite rewrite = {.terms = &model->terms, .mask = ON_PARAMETER, .replace = trial_value, .context = &trial};
      if (term_rewrite(&rewrite, condition) != model->terms.zero) return true;
      was_tried = true;
    }
  }
  return !was_tried;
}

bool is_reasonable(OverlapQuery *overlap, const Conditions *conditions, const Term *condition) {
  Model *model = overlap->model;
  if (!is_met_in_a_trial(model, condition)) return false;
  TermList truths = {0};
  AtomList atoms = {0};
  Map seen = {0};
  VEC_EACH (truth, conditions->truths) VEC_PUSH(model->arena, truths, *truth);
  VEC_PUSH(model->arena, truths, condition);
  VEC_EACH (truth, truths) term_atoms(model->arena, *truth, ON_PARAMETER, &seen, &atoms);
  VEC_EACH (atom, atoms) {
    int64_t least = is_open(*atom) ? least_ordinary(model, condition, *atom) : 0;
    if (least)
      VEC_PUSH(model->arena, truths,
               term_nonnegative(overlap->terms, term_offset(overlap->terms, (*atom)->term, -least)));
  }
  return !proofs_refute(overlap->proofs, truths);
}
