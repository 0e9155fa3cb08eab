// Finds the conditions of the form `n % k == 0` that an index needs in order to stay within its row.
#include "analysis/proofs/overlap.h"

const Term *multiple_condition(Terms *terms, Multiple multiple) {
  return term_zero(terms, term_modulo(terms, multiple.size, term_constant(terms, multiple.factor)));
}

// Whether the guard limits a multiple of the column, give or take a constant.
static bool limits_column(Terms *terms, const Term *guard, const Term *column) {
  column = term_part(terms, column, ON_POSITION);
  TermList conjuncts = term_conjuncts(&guard);
  VEC_EACH (conjunct, conjuncts) {
    const Atom *test = term_as_atom(*conjunct);
    const Term *limited =
        test && test->kind == ATOM_NONNEGATIVE ? term_part(terms, test->arguments[0], ON_POSITION) : terms->zero;
    if (limited != terms->zero &&
        term_scale(terms, limited, -term_content(column)) == term_scale(terms, column, term_content(limited)))
      return true;
  }
  return false;
}

Multiple tiled_pitch(const OverlapQuery *overlap) {
  Model *model = overlap->model;
  Terms *terms = overlap->terms;
  const Term *offset = overlap->pair->accesses[0]->offset;
  for (int axis = 0; axis < 3; axis++) {
    const Atom *tiles = term_as_atom(model->grid[axis]);
    if (!tiles || tiles->kind != ATOM_DIVIDE || !term_is_constant(tiles->arguments[1]) ||
        term_is_constant(model->block[axis]))
      continue;
    int64_t tile = tiles->arguments[1]->constant,
            step = term_coefficient(offset, model->block[axis]->summands[0].product);
    const Term *size = term_offset(terms, tiles->arguments[0], 1 - tile), *rows = NULL, *rest = NULL;
    if (!step || !term_as_atom(size)) continue;
    term_split(terms, offset, size, &rows, &rest);
    if (rows->depends & ON_POSITION)
      return (Multiple){size, tile, !limits_column(terms, overlap->pair->accesses[0]->guard, rest)};
  }
  return (Multiple){0};
}

Multiple divided_pitch(const OverlapQuery *overlap) {
  TERM_EACH (outer, overlap->equation) {
    const Atom *division = outer->product->atoms[0];
    if (outer->product->degree > 1 || division->kind != ATOM_DIVIDE || !term_is_constant(division->arguments[1]))
      continue;
    int64_t divisor = division->arguments[1]->constant;
    TERM_EACH (summand, division->arguments[0]) {
      const Product *product = summand->product;
      for (uint32_t i = 0; product->degree == 2 && (product->depends & ON_POSITION) && i < 2; i++) {
        if (product->atoms[i]->kind == ATOM_PARAMETER)
          return (Multiple){.size = product->atoms[i]->term,
                            .factor = divisor / greatest_divisor(divisor, summand->coefficient)};
      }
    }
  }
  return (Multiple){0};
}

Multiple parted_size(const OverlapQuery *overlap) {
  AtomList atoms = {0};
  term_atoms(overlap->model->arena, overlap->equation, ON_PARAMETER, &(Map){0}, &atoms);
  VEC_EACH (each, atoms) {
    const Atom *part = *each, *size = part->kind == ATOM_DIVIDE ? term_as_atom(part->arguments[0]) : NULL;
    if (size && size->kind == ATOM_PARAMETER && term_is_constant(part->arguments[1]))
      return (Multiple){.size = size->term, .factor = part->arguments[1]->constant};
  }
  return (Multiple){0};
}

void write_as_multiple(OverlapQuery *overlap, const Term *size, const Term *factor) {
  Terms *terms = overlap->terms;
  const Term *multiple = term_multiply(terms, term_divide(terms, size, factor), factor);
  overlap_substitute(overlap, size, multiple);
  add_truth(overlap, term_equal(terms, size, multiple));
  for (int axis = 0; axis < 3; axis++) {
    const Term *grid = overlap->model->grid[axis];
    add_truth(overlap, term_equal(terms, grid, term_substitute(terms, grid, size, multiple)));
  }
}
