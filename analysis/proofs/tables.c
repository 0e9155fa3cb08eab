// What a proof may assume about indices that a kernel reads from a table.
#include "analysis/proofs/overlap.h"

static AtomList loads_in(const OverlapQuery *overlap, const Term *term) {
  AtomList atoms = {0}, loads = {0};
  term_atoms(overlap->model->arena, term, ON_DATA, &(Map){0}, &atoms);
  VEC_EACH (atom, atoms) {
    if ((*atom)->kind == ATOM_LOAD) VEC_PUSH(overlap->model->arena, loads, *atom);
  }
  return loads;
}

const Term *table_switch(const OverlapQuery *overlap) {
  Terms *terms = overlap->terms;
  for (int side = 0; side < 2; side++) {
    const Term *offset = overlap->offsets[side];
    AtomList atoms = {0};
    if (offset->depends & ON_DATA) term_atoms(overlap->model->arena, offset, ON_PARAMETER, &(Map){0}, &atoms);
    VEC_EACH (atom, atoms) {
      for (int64_t value = 0; value < 2 && (*atom)->depends == ON_PARAMETER && range_within((*atom)->range, 0, 1);
           value++) {
        const Term *decided = term_substitute(terms, offset, (*atom)->term, term_constant(terms, value));
        if (loads_in(overlap, decided).count < loads_in(overlap, offset).count) return (*atom)->term;
      }
    }
  }
  return NULL;
}

// The second thread's load from the same table at another place; or NULL.
static const Atom *counterpart(const OverlapQuery *overlap, const Atom *first) {
  VEC_EACH (second, overlap->atoms[1]) {
    if (first->kind == ATOM_LOAD && (*second)->kind == ATOM_LOAD && (*second)->value == first->value &&
        (*second)->arguments[0] != first->arguments[0])
      return *second;
  }
  return NULL;
}

AtomList index_tables(const OverlapQuery *overlap) {
  AtomList loads = {0};
  VEC_EACH (atom, overlap->atoms[0]) {
    if (counterpart(overlap, *atom)) VEC_PUSH(overlap->model->arena, loads, *atom);
  }
  return loads;
}

// All constant tables that are read at that place give the two threads one value, and so does all that follows.
static void share_elements(OverlapQuery *overlap, const Term *const places[2]) {
  AtomList loads = loads_in(overlap, overlap->offsets[1]);
  VEC_EACH (load, loads) {
    if ((*load)->argument_count != 1 || (*load)->arguments[0] != places[1]) continue;
    Atom shared = **load;
    shared.arguments = places;
    overlap_substitute(overlap, (*load)->term, term_atom(overlap->terms, shared));
  }
}

void assume_distinct_indices(OverlapQuery *overlap, Conditions *conditions, const Atom *load) {
  Arena *arena = overlap->model->arena;
  const Term *places[] = {load->arguments[0], counterpart(overlap, load)->arguments[0]};
  share_elements(overlap, places);
  add_truth(overlap, term_equal(overlap->terms, places[0], places[1]));
  const char *text = arena_printf(arena, "different elements of `%s` lead to different elements of `%s`", load->name,
                                  overlap->pair->accesses[0]->object->name);
  assumptions_add(arena, &conditions->assumes, (Assumption){.kind = ASSUMES_DATA, .text = text});
}

// The `n` of a test `position < n` in the guard; or NULL.
static const Term *row_length(Model *model, const Term *guard) {
  TermList conjuncts = term_conjuncts(&guard);
  VEC_EACH (conjunct, conjuncts) {
    const Atom *test = term_as_atom(*conjunct);
    if (!test || test->kind != ATOM_NONNEGATIVE || (test->depends & (ON_OPAQUE | ON_BLOCK))) continue;
    const Term *position = term_part(&model->terms, test->arguments[0], ON_POSITION),
               *length = term_subtract(&model->terms, test->arguments[0], position);
    length = term_offset(&model->terms, length, -length->constant);
    if ((position->depends & ON_THREAD) && position->range.high <= 0 && term_as_atom(length)) return length;
  }
  return NULL;
}

// In `row[label]` beside a loop over the row, the label is taken to be one of its columns.
void assume_index_in_row(OverlapQuery *overlap, Conditions *conditions) {
  Model *model = overlap->model;
  Terms *terms = overlap->terms;
  int side = !(overlap->offsets[0]->depends & ON_DATA);
  const Access *other = overlap->pair->accesses[!side];
  const Term *data = term_part(terms, overlap->offsets[side], ON_DATA);
  const Atom *index =
      data->count == 1 ? term_as_atom(term_of_summand(terms, (Summand){1, data->summands[0].product})) : NULL;
  const Term *length =
      index && index->kind == ATOM_LOAD && !(other->offset->depends & ON_OPAQUE) && other->object->space == SPACE_GLOBAL
          ? row_length(model, other->guard)
          : NULL;
  if (!length || !term_text(model->arena, length)) return;
  add_truth(overlap, term_and(terms, term_nonnegative(terms, index->term), term_less(terms, index->term, length)));
  assumptions_add(
      model->arena, &conditions->assumes,
      (Assumption){.kind = ASSUMES_DATA,
                   .text = arena_printf(model->arena, "the indices that it reads from `%s` are from 0 to below %s",
                                        index->name, term_text(model->arena, length))});
}
