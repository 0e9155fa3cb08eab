// Whether two accesses of two threads can overlap, cheapest means first.
#include "analysis/proofs/conflicts.h"
#include "analysis/proofs/overlap.h"
#include "analysis/solver/enumerate.h"

void add_truth(OverlapQuery *overlap, const Term *truth) {
  if (truth != overlap->terms->one) VEC_PUSH(overlap->model->arena, overlap->truths, truth);
}

OverlapQuery overlap_copy(const OverlapQuery *overlap) {
  OverlapQuery copy = *overlap;
  VEC_DETACH(overlap->model->arena, copy.equations);
  VEC_DETACH(overlap->model->arena, copy.truths);
  return copy;
}

void overlap_substitute(OverlapQuery *overlap, const Term *variable, const Term *value) {
  Terms *terms = overlap->terms;
  for (int side = 0; side < 2; side++)
    overlap->offsets[side] = term_substitute(terms, overlap->offsets[side], variable, value);
  overlap->equation = term_substitute(terms, overlap->equation, variable, value);
  VEC_EACH (equation, overlap->equations) *equation = term_substitute(terms, *equation, variable, value);
  VEC_EACH (truth, overlap->truths) *truth = term_substitute(terms, *truth, variable, value);
}

// The equation that holds when the bytes overlap, in units of the difference's own step; NULL if they never do.
static const Term *overlap_equation(Terms *terms, const Term *difference, uint32_t first_size, uint32_t second_size) {
  int64_t least = 1 - (int64_t)first_size, most = (int64_t)second_size - 1, step = term_content(difference);
  if (difference->range.low > most || difference->range.high < least) return NULL;
  if (!step) return terms->zero;
  const Term *quotient = NULL, *rest = NULL;
  term_split(terms, difference, term_constant(terms, step), &quotient, &rest);
  Range range = {-floor_divide(rest->constant - least, step), floor_divide(most - rest->constant, step)};
  if (range.low > range.high) return NULL;
  // The slack belongs to neither thread's digits, but must not be taken for something that they share.
  Atom slack = {.kind = ATOM_PLACEHOLDER,
                .side = ON_FIRST,
                .value = (int64_t)hash_mix((uint64_t)range.low, (uint64_t)range.high),
                .range = range};
  return term_subtract(terms, quotient, term_atom(terms, slack));
}

static bool is_bit_twiddling(const OverlapQuery *overlap) {
  VEC_EACH (atom, overlap->atoms[0]) {
    if (((*atom)->kind >= ATOM_AND && (*atom)->kind <= ATOM_XOR) ||
        ((*atom)->kind >= ATOM_POWER_OF_TWO && (*atom)->kind <= ATOM_OPERATE))
      return true;
  }
  return false;
}

static bool enumerate(OverlapQuery *overlap) {
  const AccessPair *pair = overlap->pair;
  if (pair->views[0]->relation != RELATION_SAME_BLOCK) return false;
  Overlap concrete = {.truths = overlap->truths};
  for (int side = 0; side < 2; side++) {
    concrete.offsets[side] = overlap->offsets[side];
    concrete.sizes[side] = pair->accesses[side]->site->size;
    concrete.threads[side] = view_term(pair->views[side], overlap->model->thread_number);
  }
  return enumerate_apart(overlap->terms, &concrete, &overlap->proofs->enumeration_budget);
}

// No barrier completes an asynchronous access, and it can race with its own thread's. Waits are followed only for
// shared memory, so in global memory it must be apart from all others.
static bool may_be_pending(const Access *first, const Access *second, DisjointQuery query) {
  return query.is_for_race && (first->site->queue || second->site->queue);
}

// That the two sides of a pair are not one execution of one instruction.
static const Term *executions_differ(Proofs *proofs, const AccessPair *pair) {
  Model *model = proofs->model;
  Terms *terms = &model->terms;
  const Term *differ = pair->accesses[0] == pair->accesses[1] ? threads_differ(proofs, pair->views) : terms->one;
  for (uint32_t loop = pair->accesses[0]->loop; loop; loop = kernel_loop(model->kernel, loop)->parent) {
    const Term *counter = model_loop(model, loop)->counter, *first = view_term(pair->views[0], counter),
               *second = view_term(pair->views[1], counter);
    differ = term_or(terms, differ, term_or(terms, term_less(terms, first, second), term_less(terms, second, first)));
  }
  return differ;
}

static Disjointness prove_pair(Proofs *proofs, const AccessPair *pair, DisjointQuery query) {
  Model *model = proofs->model;
  Terms *terms = &model->terms;
  OverlapQuery overlap = {.proofs = proofs, .model = model, .terms = terms, .pair = pair};
  const Access *const *accesses = pair->accesses;
  View *const *views = pair->views;
  for (int side = 0; side < 2; side++)
    overlap.offsets[side] = view_term(views[side], offset_in_chain_form(proofs, accesses[side]));
  overlap.equation = overlap_equation(terms, term_subtract(terms, overlap.offsets[0], overlap.offsets[1]),
                                      accesses[0]->site->size, accesses[1]->site->size);
  if (!overlap.equation) return DISJOINT_PROVED;
  VEC_PUSH(model->arena, overlap.equations, overlap.equation);
  bool has_one_thread = may_be_pending(accesses[0], accesses[1], query) && views[0]->relation == RELATION_SAME_BLOCK;
  add_truth(&overlap, has_one_thread ? executions_differ(proofs, pair) : threads_differ(proofs, views));
  for (int side = 0; side < 2; side++)
    add_truth(&overlap,
              view_term(views[side], in_chain_form(proofs, term_and(terms, accesses[side]->guard,
                                                                    model_assumed(model, accesses[side]->id)))));
  VEC_EACH (truth, pair->truths) add_truth(&overlap, *truth);
  if (query.is_for_race && views[0]->relation == RELATION_SAME_BLOCK)
    add_truth(&overlap, term_not(terms, pair_is_excused(proofs, pair)));
  add_lemmas(&overlap);
  bool enumerate_first = !has_one_thread && is_bit_twiddling(&overlap);
  if (enumerate_first && enumerate(&overlap)) return DISJOINT_PROVED;
  Step step = masking_step(&overlap);
  if (step.size && !step.condition && refute_for_each_step(&overlap, step)) return DISJOINT_PROVED;
  // Once the verdict is conditional anyway, a proof without the conditions would mostly fail, and be of no use.
  bool is_worth_trying =
      !query.may_skip_plain_proof || !query.conditions->assumes.count || !(overlap.equation->depends & ON_PARAMETER);
  if ((is_worth_trying && proofs_refute_overlap(proofs, overlap.truths, overlap.equations, NULL)) ||
      (!enumerate_first && !has_one_thread && enumerate(&overlap)))
    return DISJOINT_PROVED;
  if (!step.size && (step = doubling_step(&overlap)).size && refute_for_each_step(&overlap, step))
    return DISJOINT_PROVED;
  if (query.accept_same_value && store_the_same(&overlap)) return DISJOINT_OR_SAME_VALUE;
  // The conditions that are tried take the two for different threads.
  if (!query.conditions || query.conditions->are_barred || has_one_thread) return DISJOINT_NOT_PROVED;
  bool is_refuted = (query.is_for_race && assume_turns(&overlap, query.conditions) &&
                     proofs_refute_overlap(proofs, overlap.truths, overlap.equations, NULL)) ||
                    (step.condition && refute_under_power(&overlap, query.conditions, step));
  return is_refuted ? DISJOINT_PROVED : refute_under_conditions(&overlap, query);
}

Disjointness prove_disjoint(Proofs *proofs, const Access *first, const Access *second, DisjointQuery query) {
  const Model *model = proofs->model;
  Range gap = range_add(first->offset->range, range_multiply((Range){-1, -1}, second->offset->range));
  proofs->steps++;
  if (gap.low >= second->site->size || gap.high <= -(int64_t)first->site->size) return DISJOINT_PROVED;
  if (proofs_are_exhausted(proofs)) return DISJOINT_NOT_PROVED;
  bool has_blocks =
      !term_is_constant(model->block[0]) || !term_is_constant(model->block[1]) || !term_is_constant(model->block[2]);
  Disjointness result = DISJOINT_PROVED;
  for (Relation relation = RELATION_SAME_BLOCK; relation <= RELATION_OTHER_BLOCK; relation++) {
    if (relation == RELATION_SAME_BLOCK
            ? (query.is_for_race && !accesses_conflict(first, second, SCOPE_BLOCK)) ||
                  (kernel_threads(model->kernel) == 1 && !may_be_pending(first, second, query))
            : !has_blocks || first->object->space == SPACE_SHARED)
      continue;
    AccessPairList pairs = unordered_pairs(proofs, first, second, relation, may_be_pending(first, second, query));
    VEC_EACH (pair, pairs) {
      Disjointness proved = proofs_are_exhausted(proofs) ? DISJOINT_NOT_PROVED : prove_pair(proofs, pair, query);
      if (proved == DISJOINT_NOT_PROVED) return proved;
      if (proved < result) result = proved;
    }
  }
  return result;
}
