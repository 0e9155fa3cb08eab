// What the prover cannot know of two threads' atoms: that xor and rotation are one-to-one, and that tickets differ.
#include "analysis/proofs/overlap.h"

enum { MAX_LEMMA_ATOMS = 6, MAX_ROTATIONS = 3 };

// Xor with one value is one-to-one.
static void add_xor_lemmas(OverlapQuery *overlap) {
  Terms *terms = overlap->terms;
  uint32_t added = 0;
  VEC_EACH (first, overlap->atoms[0]) {
    if ((*first)->kind != ATOM_XOR || term_is_constant((*first)->arguments[1])) continue;
    VEC_EACH (second, overlap->atoms[1]) {
      if ((*second)->kind != ATOM_XOR || added++ >= MAX_LEMMA_ATOMS) continue;
      const Term *differ = term_not(terms, term_equal(terms, (*first)->term, (*second)->term)), *same[2];
      for (int i = 0; i < 2; i++) same[i] = term_equal(terms, (*first)->arguments[i], (*second)->arguments[i]);
      for (int i = 0; i < 2; i++)
        add_truth(overlap, term_or(terms, differ, term_or(terms, term_not(terms, same[i]), same[!i])));
    }
  }
}

static const Atom *first_unknown_xor(OverlapQuery *overlap, int side) {
  const Term *guard = overlap->pair->accesses[side]->guard;
  AtomList atoms = {0};
  if (guard->depth > 2)
    term_atoms(overlap->model->arena, view_term(overlap->pair->views[side], guard), ON_EITHER, &(Map){0}, &atoms);
  VEC_EACH (atom, atoms) {
    if ((*atom)->kind == ATOM_XOR && ((*atom)->depends & ON_PARAMETER)) return *atom;
  }
  return NULL;
}

// (i ^ j) ^ j = i, which is why `if ((i ^ j) > i)` gives each pair of elements to one thread.
static void add_partner_lemmas(OverlapQuery *overlap) {
  Terms *terms = overlap->terms;
  const Atom *first = first_unknown_xor(overlap, 0), *second = first ? first_unknown_xor(overlap, 1) : NULL;
  for (int mask = 0; second && mask < 2; mask++) {
    if (first->arguments[mask] != second->arguments[mask]) continue;
    const Term *meets[] = {term_equal(terms, first->term, second->arguments[!mask]),
                           term_equal(terms, second->term, first->arguments[!mask])};
    for (int i = 0; i < 2; i++) add_truth(overlap, term_or(terms, term_not(terms, meets[i]), meets[!i]));
  }
}

static bool has_quotient(Terms *terms, AtomList atoms, const Atom *remainder) {
  const Atom *quotient = term_as_atom(term_divide(terms, remainder->arguments[0], remainder->arguments[1]));
  VEC_EACH (atom, atoms) {
    if (*atom == quotient) return true;
  }
  return false;
}

// Numbers with one remainder are equal or a whole divisor apart, so `(i + shift) % n` only rotates.
static void add_rotation_lemmas(OverlapQuery *overlap) {
  Terms *terms = overlap->terms;
  uint32_t added = 0;
  for (uint32_t i = 0; i < overlap->atoms[0].count && i < overlap->atoms[1].count && added < MAX_ROTATIONS; i++) {
    const Atom *first = overlap->atoms[0].items[i], *second = overlap->atoms[1].items[i];
    if (first->kind != ATOM_MODULO || second->kind != ATOM_MODULO || first->arguments[1] != second->arguments[1] ||
        first->arguments[1]->depends != ON_PARAMETER || first->arguments[1]->range.low < 1 ||
        term_part(terms, first->arguments[0], ON_EITHER) == first->arguments[0] ||
        has_quotient(terms, overlap->atoms[0], first))
      continue;
    const Term *gap = term_subtract(terms, first->arguments[0], second->arguments[0]), *divisor = first->arguments[1];
    const Term *meet_apart[] = {term_equal(terms, first->term, second->term), term_not(terms, term_zero(terms, gap)),
                                term_less(terms, gap, divisor), term_less(terms, term_scale(terms, gap, -1), divisor)};
    add_truth(overlap, term_not(terms, term_all(terms, meet_apart, COUNT_OF(meet_apart))));
    added++;
  }
}

static bool has_product(const Term *term) {
  TERM_EACH (summand, term) {
    if (summand->product->degree > 1) return true;
  }
  return false;
}

// For an index cut into x/d and x%d, splits on x = x', so that the prover goes on to take `x = row*n + col` apart too.
static void add_dividend_lemmas(OverlapQuery *overlap) {
  Terms *terms = overlap->terms;
  VEC_EACH (first, overlap->atoms[0]) {
    if ((*first)->kind != ATOM_DIVIDE || !has_product((*first)->arguments[0])) continue;
    VEC_EACH (second, overlap->atoms[1]) {
      if ((*second)->kind != ATOM_DIVIDE || (*second)->arguments[1] != (*first)->arguments[1]) continue;
      const Term *left = (*first)->arguments[0], *right = (*second)->arguments[0];
      add_truth(overlap, term_or(terms, term_equal(terms, left, right),
                                 term_or(terms, term_less(terms, left, right), term_less(terms, right, left))));
      return;
    }
  }
}

// What an atomic adds, if its counter only ever grows from then on; else NULL.
static const Term *ticket_size(Model *model, ValueId ticket) {
  const Kernel *kernel = model->kernel;
  const Term *size = NULL;
  VEC_EACH (write, model->accesses) {
    if (write->object->storage != kernel_object(kernel, ticket)->storage || write->site->kind == ACCESS_LOAD) continue;
    const Term *amount = write->site->kind == ACCESS_ATOMIC && write->site->atomic == ATOMIC_ADD
                             ? model_exact(model, kernel_at(kernel, write->id)->operands[2])
                             : NULL;
    uint32_t outermost = kernel_at(kernel, ticket)->loop;
    while (outermost && kernel_loop(kernel, outermost)->parent) outermost = kernel_loop(kernel, outermost)->parent;
    bool initialises = write->id < ticket && write->site->kind == ACCESS_STORE &&
                       (!outermost || !graph_loop_within(&kernel->graph, write->loop, outermost));
    if (!initialises && (!amount || amount->range.low < 0)) return NULL;
    if (write->id == ticket) size = amount;
  }
  return scalar_is_float(kernel_at(kernel, ticket)->type) ? NULL : size;
}

// Two threads that draw from one counter get ranges that do not overlap.
static void add_ticket_lemma(OverlapQuery *overlap, const Atom *const tickets[2]) {
  Model *model = overlap->model;
  Terms *terms = overlap->terms;
  const Term *ends[2];
  for (int side = 0; side < 2; side++) {
    ValueId id = (ValueId)tickets[side]->value;
    View *view = overlap->pair->views[side];
    const Term *size = ticket_size(model, id);
    bool is_one_counter =
        view->relation == RELATION_SAME_BLOCK || (kernel_object(model->kernel, id)->space == SPACE_GLOBAL &&
                                                  kernel_site(model->kernel, id)->scope == SCOPE_GRID);
    if (!size || !is_one_counter || view_term(view, model_value(model, id)) != tickets[side]->term) return;
    if (!term_implies(overlap->pair->accesses[side]->guard, model_value(model, kernel_at(model->kernel, id)->guard)))
      return;
    ends[side] = term_add(terms, tickets[side]->term, view_term(view, size));
  }
  if (kernel_object(model->kernel, (ValueId)tickets[0]->value)->storage !=
      kernel_object(model->kernel, (ValueId)tickets[1]->value)->storage)
    return;
  const Term *meet[] = {term_equal(terms, tickets[0]->arguments[0], tickets[1]->arguments[0]),
                        term_less(terms, tickets[0]->term, ends[1]), term_less(terms, tickets[1]->term, ends[0])};
  add_truth(overlap, term_not(terms, term_all(terms, meet, COUNT_OF(meet))));
}

void add_lemmas(OverlapQuery *overlap) {
  for (int side = 0; side < 2; side++) {
    if (overlap->offsets[side]->depth > 1)
      term_atoms(overlap->model->arena, overlap->offsets[side], ON_EITHER, &(Map){0}, &overlap->atoms[side]);
  }
  add_order_lemmas(overlap);
  add_xor_lemmas(overlap);
  add_partner_lemmas(overlap);
  add_rotation_lemmas(overlap);
  add_dividend_lemmas(overlap);
  VEC_EACH (first, overlap->atoms[0]) {
    if ((*first)->kind != ATOM_TICKET) continue;
    VEC_EACH (second, overlap->atoms[1]) {
      if ((*second)->kind == ATOM_TICKET) add_ticket_lemma(overlap, (const Atom *[]){*first, *second});
    }
  }
}
