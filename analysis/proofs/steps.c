// Trees, scans and sorting networks have a step that is a power of two, which makes `i & (step - 1)` a remainder. There
// are few of those, so the proof is made for each: the prover does far better with a number than with a divisor.
#include "analysis/proofs/overlap.h"

enum { MAX_EXPONENT = 32, SAMPLE_STEP = 16 };

static const Term *power_condition(Terms *terms, const Term *number) {
  return term_zero(terms, term_bitwise(terms, ATOM_AND, number, term_offset(terms, number, -1)));
}

// Whether the term is 0 or a power of two of at most 33 bits, provided that `*unknown`, if it sets that, is one too.
static bool is_power(const Model *model, const Term *term, const Atom **unknown) {
  const Atom *atom = term_as_atom(term);
  if (term_is_constant(term)) return is_power_of_two(term->constant) && term->constant <= 1LL << MAX_EXPONENT;
  if (!atom) return false;
  if (atom->kind == ATOM_POWER_OF_TWO) return atom->range.high <= 1LL << MAX_EXPONENT;
  if (atom->kind == ATOM_DIVIDE || atom->kind == ATOM_MODULO) {
    const Atom *shift = term_as_atom(atom->arguments[1]);
    bool is_by_power = shift ? shift->kind == ATOM_POWER_OF_TWO
                             : term_is_constant(atom->arguments[1]) && is_power_of_two(atom->arguments[1]->constant);
    return is_by_power && is_power(model, atom->arguments[0], unknown);
  }
  *unknown = atom;
  return atom->kind == ATOM_PARAMETER && scalar_size(model->kernel->unknowns.items[atom->value].type) <= 4;
}

static bool is_premise(const Model *model, const Term *truth) {
  VEC_EACH (premise, model->premises) {
    if (*premise == truth) return true;
  }
  return false;
}

static Step step_in(const OverlapQuery *overlap, const Term *mask) {
  Terms *terms = overlap->terms;
  AtomList atoms = {0};
  if (!(mask->depends & ON_EITHER)) term_atoms(overlap->model->arena, mask, UINT32_MAX, &(Map){0}, &atoms);
  for (uint32_t i = atoms.count; i-- > 0;) {
    const Term *size = atoms.items[i]->term;
    const Atom *unknown = NULL;
    if (!is_power(overlap->model, size, &unknown)) continue;
    const Term *sample = term_substitute(terms, mask, size, term_constant(terms, SAMPLE_STEP));
    if (!term_is_constant(sample) || sample->constant < 1 || !is_power_of_two(sample->constant + 1)) continue;
    const Term *condition = unknown ? power_condition(terms, unknown->term) : NULL;
    if (!condition || is_premise(overlap->model, condition)) return (Step){.size = size};
    // The term itself may have been cut down to the unknown's range.
    return (Step){size, arena_printf(overlap->model->arena, "(%s & (%s - 1)) == 0", unknown->name, unknown->name)};
  }
  return (Step){0};
}

Step masking_step(const OverlapQuery *overlap) {
  Step step = {0};
  for (int side = 0; side < 2; side++) {
    VEC_EACH (atom, overlap->atoms[side]) {
      for (int i = 0; i < 2 && (*atom)->kind == ATOM_AND && !step.size; i++)
        step = step_in(overlap, (*atom)->arguments[i]);
    }
  }
  return step;
}

Step doubling_step(const OverlapQuery *overlap) {
  AtomList atoms = {0};
  if (overlap->equation->depends & ON_COUNTER)
    term_atoms(overlap->model->arena, overlap->equation, ON_COUNTER, &(Map){0}, &atoms);
  VEC_EACH (atom, atoms) {
    const Atom *unknown = NULL;
    if ((*atom)->kind == ATOM_POWER_OF_TWO && !((*atom)->depends & ON_EITHER) &&
        is_power(overlap->model, (*atom)->term, &unknown))
      return (Step){.size = (*atom)->term};
  }
  return (Step){0};
}

// A large step times an id would wrap, but for a guard such as `id < n / step` on an `n` that fits its type.
static void add_type_limits(Model *model, TermList *truths) {
  AtomList atoms = {0};
  Map seen = {0};
  VEC_EACH (truth, *truths) term_atoms(model->arena, *truth, ON_PARAMETER, &seen, &atoms);
  VEC_EACH (atom, atoms) {
    if ((*atom)->kind != ATOM_PARAMETER) continue;
    Scalar type = model->kernel->unknowns.items[(*atom)->value].type;
    const Term *past = term_constant(&model->terms, type == SCALAR_I32 ? 1LL << 31 : 1LL << 32);
    if (type == SCALAR_I32 || type == SCALAR_U32)
      VEC_PUSH(model->arena, *truths, term_less(&model->terms, (*atom)->term, past));
  }
}

static bool refute_at(const OverlapQuery *overlap, const Term *size, int64_t value) {
  Terms *terms = overlap->terms;
  const Term *number = term_constant(terms, value), *equation = term_substitute(terms, overlap->equation, size, number);
  if (term_zero(terms, equation) == terms->zero) return true;
  TermList truths = {0};
  VEC_EACH (truth, overlap->truths) {
    const Term *settled = term_substitute(terms, *truth, size, number);
    TermList conjuncts = term_conjuncts(&settled);
    // Which of two keys is larger has no bearing on the places, and would only make the search branch.
    VEC_EACH (conjunct, conjuncts) {
      if (!((*conjunct)->depends & ON_OPAQUE)) VEC_PUSH(overlap->model->arena, truths, *conjunct);
    }
  }
  add_type_limits(overlap->model, &truths);
  VEC_EACH (premise, overlap->model->premises) {
    if (term_substitute(terms, *premise, size, number) == terms->zero) return true;
  }
  return proofs_refute_overlap(overlap->proofs, truths, (TermList){&equation, 1, 1}, NULL);
}

bool refute_for_each_step(const OverlapQuery *overlap, Step step) {
  Range range = step.size->range;
  for (int64_t value = 1; value <= lesser(range.high, 1LL << MAX_EXPONENT); value *= 2) {
    if (value >= range.low && !refute_at(overlap, step.size, value)) return false;
  }
  return range.low > 0 || refute_at(overlap, step.size, 0);
}
