// Whether two accesses of two threads can overlap, cheapest means first.
#include "analysis/proofs/encounter.h"
#include "analysis/solver/enumerate.h"

void add_truth(Encounter *encounter, const Term *truth) {
  if (truth != encounter->terms->one) VEC_PUSH(encounter->model->arena, encounter->truths, truth);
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

static bool is_bit_twiddling(const Encounter *encounter) {
  VEC_EACH (atom, encounter->atoms[0]) {
    if (((*atom)->kind >= ATOM_AND && (*atom)->kind <= ATOM_XOR) ||
        ((*atom)->kind >= ATOM_POWER_OF_TWO && (*atom)->kind <= ATOM_OPERATE))
      return true;
  }
  return false;
}

static bool enumerate(Encounter *encounter) {
  const Meeting *meeting = encounter->meeting;
  if (meeting->views[0]->relation != RELATION_SAME_BLOCK) return false;
  Overlap overlap = {.truths = encounter->truths};
  for (int side = 0; side < 2; side++) {
    overlap.offsets[side] = encounter->offsets[side];
    overlap.sizes[side] = meeting->accesses[side]->site->size;
    overlap.threads[side] = view_term(meeting->views[side], encounter->model->thread_number);
  }
  return enumerate_apart(encounter->terms, &overlap, &encounter->proofs->enumeration_budget);
}

static Apartness prove_meeting(Proofs *proofs, const Meeting *meeting, ApartQuery query) {
  Model *model = proofs->model;
  Terms *terms = &model->terms;
  Encounter encounter = {.proofs = proofs, .model = model, .terms = terms, .meeting = meeting};
  const Access *const *accesses = meeting->accesses;
  View *const *views = meeting->views;
  for (int side = 0; side < 2; side++)
    encounter.offsets[side] = view_term(views[side], in_chain_form(proofs, accesses[side]->offset));
  encounter.equation = overlap_equation(terms, term_subtract(terms, encounter.offsets[0], encounter.offsets[1]),
                                        accesses[0]->site->size, accesses[1]->site->size);
  if (!encounter.equation) return APART_PROVED;
  VEC_PUSH(model->arena, encounter.equations, encounter.equation);
  add_truth(&encounter, threads_differ(proofs, views));
  for (int side = 0; side < 2; side++)
    add_truth(&encounter,
              view_term(views[side], in_chain_form(proofs, term_and(terms, accesses[side]->guard,
                                                                    model_assumed(model, accesses[side]->id)))));
  VEC_EACH (truth, meeting->truths) add_truth(&encounter, *truth);
  if (query.in_lockstep && accesses[0] != accesses[1] && views[0]->relation == RELATION_SAME_BLOCK)
    add_truth(&encounter,
              term_not(terms, term_equal(terms, view_term(views[0], model->warp), view_term(views[1], model->warp))));
  add_lemmas(&encounter);
  bool enumerate_first = is_bit_twiddling(&encounter);
  if (enumerate_first && enumerate(&encounter)) return APART_PROVED;
  // Once the verdict is conditional anyway, a proof without the conditions would mostly fail, and be of no use.
  bool is_worth_trying =
      !query.may_skip_plain_proof || !query.conditions->texts.count || !(encounter.equation->depends & ON_PARAMETER);
  if ((is_worth_trying && proofs_refute_overlap(proofs, encounter.truths, encounter.equations, NULL)) ||
      (!enumerate_first && enumerate(&encounter)))
    return APART_PROVED;
  if (query.accept_same_value && store_the_same(&encounter)) return APART_OR_SAME_VALUE;
  return query.conditions && refute_under_conditions(&encounter, query) ? APART_PROVED : APART_NOT_PROVED;
}

Apartness prove_apart(Proofs *proofs, const Access *first, const Access *second, ApartQuery query) {
  const Model *model = proofs->model;
  Range gap = range_add(first->offset->range, range_multiply((Range){-1, -1}, second->offset->range));
  proofs->steps++;
  if (gap.low >= second->site->size || gap.high <= -(int64_t)first->site->size) return APART_PROVED;
  if (proofs_are_exhausted(proofs)) return APART_NOT_PROVED;
  bool has_blocks =
      !term_is_constant(model->block[0]) || !term_is_constant(model->block[1]) || !term_is_constant(model->block[2]);
  Apartness result = APART_PROVED;
  for (Relation relation = RELATION_SAME_BLOCK; relation <= RELATION_OTHER_BLOCK; relation++) {
    if (relation == RELATION_SAME_BLOCK ? query.only_other_blocks || kernel_threads(model->kernel) == 1
                                        : !has_blocks || first->object->space == SPACE_SHARED)
      continue;
    MeetingList meetings = possible_meetings(proofs, first, second, relation);
    VEC_EACH (meeting, meetings) {
      Apartness proved = proofs_are_exhausted(proofs) ? APART_NOT_PROVED : prove_meeting(proofs, meeting, query);
      if (proved == APART_NOT_PROVED) return proved;
      if (proved < result) result = proved;
    }
  }
  return result;
}
