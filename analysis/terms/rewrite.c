// Walks over terms: substitution, and the search for atoms.
#include "analysis/terms/term.h"

static const Term *rebuild(Terms *terms, const Atom *atom, const Term *const *arguments) {
  switch (atom->kind) {
  case ATOM_DIVIDE: return term_divide(terms, arguments[0], arguments[1]);
  case ATOM_MODULO: return term_modulo(terms, arguments[0], arguments[1]);
  case ATOM_AND:
  case ATOM_OR:
  case ATOM_XOR: return term_bitwise(terms, atom->kind, arguments[0], arguments[1]);
  case ATOM_MIN:
  case ATOM_MAX: return term_extreme(terms, atom->kind, arguments[0], arguments[1]);
  case ATOM_POWER_OF_TWO: return term_power_of_two(terms, arguments[0]);
  case ATOM_SELECT: return term_select(terms, arguments[0], arguments[1], arguments[2]);
  case ATOM_NONNEGATIVE: return term_nonnegative(terms, arguments[0]);
  case ATOM_ZERO: return term_zero(terms, arguments[0]);
  case ATOM_ALL: return term_all(terms, arguments, atom->argument_count);
  default: break;
  }
  const Term *last = arguments[atom->argument_count - 1];
  if (atom->kind == ATOM_OPERATE && term_is_constant(arguments[0]) && term_is_constant(last))
    return term_constant(terms, atom_operate(atom, arguments[0]->constant, last->constant));
  Atom changed = *atom;
  changed.arguments = arguments;
  return term_atom(terms, changed);
}

static const Term *rewrite_atom(Rewrite *rewrite, const Atom *atom) {
  if (!(atom->depends & rewrite->mask)) return atom->term;
  const Term *result = map_get(&rewrite->done, atom->id);
  if (result) return result;
  result = rewrite->replace(rewrite, atom);
  if (!result) {
    const Term **arguments = ARENA_ARRAY(rewrite->terms->arena, const Term *, atom->argument_count);
    bool changed = false;
    for (uint32_t i = 0; i < atom->argument_count; i++) {
      arguments[i] = term_rewrite(rewrite, atom->arguments[i]);
      changed |= arguments[i] != atom->arguments[i];
    }
    result = changed ? rebuild(rewrite->terms, atom, arguments) : atom->term;
  }
  map_put(rewrite->terms->arena, &rewrite->done, atom->id, result);
  return result;
}

const Term *term_rewrite(Rewrite *rewrite, const Term *term) {
  if (!(term->depends & rewrite->mask)) return term;
  Terms *terms = rewrite->terms;
  const Term *result = term_constant(terms, term->constant);
  TERM_EACH (summand, term) {
    const Term *product = terms->one;
    for (uint32_t i = 0; i < summand->product->degree; i++)
      product = term_multiply(terms, product, rewrite_atom(rewrite, summand->product->atoms[i]));
    result = term_add_scaled(terms, result, summand->coefficient, product);
  }
  return result;
}

static const Term *replace_variable(Rewrite *rewrite, const Atom *atom) {
  const Term *const *pair = rewrite->context;
  return atom->term == pair[0] ? pair[1] : NULL;
}

const Term *term_substitute(Terms *terms, const Term *term, const Term *variable, const Term *value) {
  return term_rewrite(&(Rewrite){.terms = terms,
                                 .mask = variable->depends,
                                 .replace = replace_variable,
                                 .context = (const Term *[]){variable, value}},
                      term);
}

static const Term *replace_decided(Rewrite *rewrite, const Atom *atom) {
  const Term *truth = rewrite->context;
  if (atom->kind != ATOM_SELECT) return atom->depth > 1 && atom->kind < ATOM_OPERATE ? NULL : atom->term;
  if (term_implies(truth, atom->arguments[0])) return term_rewrite(rewrite, atom->arguments[1]);
  return term_implies(truth, term_not(rewrite->terms, atom->arguments[0])) ? term_rewrite(rewrite, atom->arguments[2])
                                                                           : NULL;
}

const Term *term_given(Terms *terms, const Term *term, const Term *truth) {
  return term->depth < 3
             ? term
             : term_rewrite(
                   &(Rewrite){.terms = terms, .mask = truth->depends, .replace = replace_decided, .context = truth},
                   term);
}

void term_atoms(Arena *arena, const Term *term, uint32_t mask, Map *seen, AtomList *atoms) {
  if (!(term->depends & mask)) return;
  TERM_EACH (summand, term) {
    for (uint32_t i = 0; i < summand->product->degree; i++) {
      const Atom *atom = summand->product->atoms[i];
      if (!(atom->depends & mask) || map_get(seen, atom->id)) continue;
      map_put(arena, seen, atom->id, atom);
      for (uint32_t j = 0; j < atom->argument_count; j++) term_atoms(arena, atom->arguments[j], mask, seen, atoms);
      VEC_PUSH(arena, *atoms, atom);
    }
  }
}

bool term_mentions(Terms *terms, const Term *term, const Term *variable) {
  const Atom *wanted = term_as_atom(variable);
  if (!wanted || (term->depends & wanted->depends) != wanted->depends) return false;
  Map seen = {0};
  term_atoms(terms->arena, term, wanted->depends, &seen, &(AtomList){0});
  return map_get(&seen, wanted->id) != NULL;
}
