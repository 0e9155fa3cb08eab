// Two stores that overlap are harmless if their values are the same term.
#include "analysis/proofs/overlap.h"

enum { MAX_VALUE_DEPTH = 64 };

static bool refute_with(OverlapQuery *overlap, const Term *truth) {
  VEC_PUSH(overlap->model->arena, overlap->truths, truth);
  bool refuted = proofs_refute_overlap(overlap->proofs, overlap->truths, overlap->equations, NULL);
  overlap->truths.count--;
  return refuted;
}

static bool are_equal(OverlapQuery *overlap, const Term *left, const Term *right, Map *known, int depth);

// Equal functions of equal arguments are equal.
static bool are_equal_products(OverlapQuery *overlap, const Product *left, const Product *right, Map *known,
                               int depth) {
  bool equal = left->degree == right->degree;
  for (uint32_t i = 0; equal && i < left->degree; i++) {
    const Atom *a = left->atoms[i], *b = right->atoms[i];
    equal = a == b ||
            (a->argument_count && a->kind == b->kind && a->value == b->value && a->argument_count == b->argument_count);
    for (uint32_t j = 0; equal && a != b && j < a->argument_count; j++)
      equal = are_equal(overlap, a->arguments[j], b->arguments[j], known, depth + 1);
  }
  return equal;
}

static bool are_equal(OverlapQuery *overlap, const Term *left, const Term *right, Map *known, int depth) {
  if (left == right || map_get(known, (uint64_t)left->id << 32 | right->id)) return true;
  if (depth > MAX_VALUE_DEPTH) return false;
  const Atom *atom = term_as_atom(left);
  // The prover knows nothing of data or of floats, so those are matched part by part.
  bool by_parts =
      (atom && atom->kind == ATOM_OPERATE) || (term_subtract(overlap->terms, left, right)->depends & ON_OPAQUE);
  bool equal = by_parts ? left->count == right->count && left->constant == right->constant
                        : refute_with(overlap, term_not(overlap->terms, term_equal(overlap->terms, left, right)));
  for (uint32_t i = 0; by_parts && equal && i < left->count; i++)
    equal = left->summands[i].coefficient == right->summands[i].coefficient &&
            are_equal_products(overlap, left->summands[i].product, right->summands[i].product, known, depth);
  if (equal) map_put(overlap->model->arena, known, (uint64_t)left->id << 32 | right->id, left);
  return equal;
}

bool store_the_same(OverlapQuery *overlap) {
  Model *model = overlap->model;
  const Access *const *accesses = overlap->pair->accesses;
  const Term *values[2];
  Scalar types[2];
  for (int side = 0; side < 2; side++) {
    ValueId stored = kernel_at(model->kernel, accesses[side]->id)->operands[2];
    if (accesses[side]->site->kind != ACCESS_STORE || !stored) return false;
    values[side] = view_term(overlap->pair->views[side],
                             term_given(overlap->terms, model_value(model, stored), accesses[side]->guard));
    types[side] = kernel_at(model->kernel, stored)->type;
  }
  if (values[0] == overlap->terms->zero && values[1] == values[0]) return true;
  uint32_t size = accesses[0]->site->size;
  Congruence gap = term_subtract(overlap->terms, overlap->offsets[0], overlap->offsets[1])->congruence;
  bool coincide = size == accesses[1]->site->size && gap.modulus % size == 0 && gap.residue % size == 0 &&
                  scalar_is_float(types[0]) == scalar_is_float(types[1]);
  return coincide && are_equal(overlap, values[0], values[1], &(Map){0}, 0);
}
