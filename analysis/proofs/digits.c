// One form for the digits of a flat index. Kernels write `i / (c*d)`, `i % (c*d) / d` and `i / d % c` side by side, and
// the prover sees how they relate only once all are steps of one chain: i / d, then that / c.
#include "analysis/proofs/pairing.h"

enum { MAX_PASSES = 4, MAX_DIVISIONS = 64 };

// One rewriting pass over the terms, with the divisions that were known before it.
typedef struct {
  Rewrite rewrite;
  AtomList divisions;
} Pass;

struct Digits {
  Pass passes[MAX_PASSES];
  uint32_t count;
};

// `i % (c*d)` has the same low digits as `i`.
static const Term *number_of(const Atom *division) {
  const Atom *inner = term_as_atom(division->arguments[0]);
  return inner && inner->kind == ATOM_MODULO ? number_of(inner) : division->arguments[0];
}

// NULL unless `whole` is `part` times something positive that is not 1. Numbers alone need no help.
static const Term *ratio_of(Terms *terms, const Term *whole, const Term *part) {
  const Term *ratio = NULL, *rest = NULL;
  if (whole == part || term_is_constant(whole) || part->range.low < 1) return NULL;
  term_split(terms, whole, part, &ratio, &rest);
  return rest == terms->zero && ratio->range.low >= 1 ? ratio : NULL;
}

// The least other divisor of the same number that divides this one's; NULL if there is none.
static const Term *first_step(Terms *terms, AtomList divisions, const Atom *division) {
  const Term *step = division->arguments[1];
  VEC_EACH (other, divisions) {
    if (number_of(*other) == number_of(division) && ratio_of(terms, step, (*other)->arguments[1]))
      step = (*other)->arguments[1];
  }
  return step == division->arguments[1] ? NULL : step;
}

static bool is_division(const Atom *atom) {
  return (atom->kind == ATOM_DIVIDE || atom->kind == ATOM_MODULO) && (atom->depends & ON_POSITION) &&
         !(atom->arguments[1]->depends & ~(uint32_t)ON_PARAMETER);
}

static const Term *replace_division(Rewrite *rewrite, const Atom *atom) {
  Terms *terms = rewrite->terms;
  const Pass *pass = rewrite->context;
  const Term *step = is_division(atom) ? first_step(terms, pass->divisions, atom) : NULL;
  const Term *ratio = step ? ratio_of(terms, atom->arguments[1], step) : NULL;
  if (!ratio) return NULL;
  const Term *number = term_rewrite(rewrite, atom->arguments[0]), *higher = term_divide(terms, number, step);
  if (atom->kind == ATOM_DIVIDE) return term_divide(terms, higher, ratio);
  return term_add(terms, term_modulo(terms, number, step),
                  term_multiply(terms, step, term_modulo(terms, higher, ratio)));
}

const Term *in_chain_form(const Proofs *proofs, const Term *term) {
  for (uint32_t i = 0; i < proofs->digits->count; i++) term = term_rewrite(&proofs->digits->passes[i].rewrite, term);
  return term;
}

// Only those of buffers that are written, since the rest cannot race.
static AtomList find_divisions(Proofs *proofs) {
  Model *model = proofs->model;
  AtomList atoms = {0}, divisions = {0};
  Map seen = {0};
  VEC_EACH (access, model->accesses) {
    if (model->written[access->object->storage] && access->offset->depth > 1 &&
        (access->offset->depends & ON_PARAMETER))
      term_atoms(model->arena, in_chain_form(proofs, access->offset), ON_POSITION, &seen, &atoms);
  }
  VEC_EACH (atom, atoms) {
    if (is_division(*atom) && divisions.count < MAX_DIVISIONS) VEC_PUSH(model->arena, divisions, *atom);
  }
  return divisions;
}

void find_digit_chains(Proofs *proofs) {
  Terms *terms = &proofs->model->terms;
  struct Digits *digits = proofs->digits = ARENA_NEW(proofs->model->arena, struct Digits);
  for (; digits->count < MAX_PASSES; digits->count++) {
    Pass *pass = &digits->passes[digits->count];
    *pass = (Pass){{.terms = terms, .mask = ON_POSITION, .replace = replace_division, .context = pass},
                   find_divisions(proofs)};
    bool has_work = false;
    VEC_EACH (division, pass->divisions) has_work |= first_step(terms, pass->divisions, *division) != NULL;
    if (!has_work) return;
  }
}

// In `i / c % d` under `i < c * d`, the highest digit needs no reducing.
static const Term *drop_remainder(Rewrite *rewrite, const Atom *atom) {
  if (atom->kind != ATOM_MODULO || !is_division(atom)) return NULL;
  const Term *number = atom->arguments[0], *limit = atom->arguments[1];
  for (const Atom *step; (step = term_as_atom(number)) && step->kind == ATOM_DIVIDE && is_division(step);
       number = step->arguments[0])
    limit = term_multiply(rewrite->terms, limit, step->arguments[1]);
  bool is_idle = number->range.low >= 0 && term_implies(rewrite->context, term_less(rewrite->terms, number, limit));
  return is_idle ? atom->arguments[0] : NULL;
}

const Term *offset_in_chain_form(const Proofs *proofs, const Access *access) {
  const Term *offset = in_chain_form(proofs, access->offset);
  if (offset->depth < 3 || !(access->guard->depends & ON_PARAMETER)) return offset;
  return term_rewrite(&(Rewrite){.terms = &proofs->model->terms,
                                 .mask = ON_POSITION,
                                 .replace = drop_remainder,
                                 .context = in_chain_form(proofs, access->guard)},
                      offset);
}
