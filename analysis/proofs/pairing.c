#include "analysis/proofs/pairing.h"

enum { PROVER_BUDGET = 6000000, ENUMERATION_BUDGET = 1500000, MAX_PAIRING_STEPS = 400000, MAX_TERM_STEPS = 1500000 };

static bool starts_phase(const Kernel *kernel, ValueId id) {
  const Instruction *barrier = kernel_at(kernel, id);
  const Site *site = kernel_site(kernel, id);
  return !barrier->loop && graph_equals(&kernel->graph, barrier->guard, true) && site->scope >= SCOPE_BLOCK &&
         (site->fences & FENCE_SHARED);
}

void proofs_init(Proofs *proofs, Model *model) {
  *proofs = (Proofs){.model = model,
                     .prover = prover_create(&model->terms, model->grid, PROVER_BUDGET),
                     .enumeration_budget = ENUMERATION_BUDGET};
  find_digit_chains(proofs);
  find_grouped_orders(proofs);
  model->terms.steps = 0;
  proofs->phases = ARENA_ARRAY(model->arena, uint32_t, model->kernel->graph.instructions.count);
  uint32_t phase = 0;
  VEC_EACH (id, model->kernel->effects) {
    proofs->phases[*id] = phase;
    if (kernel_at(model->kernel, *id)->op != OP_BARRIER) continue;
    phase += starts_phase(model->kernel, *id);
    VEC_PUSH(model->arena, proofs->barriers, *id);
    if (kernel_site(model->kernel, *id)->scope == SCOPE_GRID) VEC_PUSH(model->arena, proofs->grid_barriers, *id);
  }
  find_turns(proofs);
}

bool proofs_are_exhausted(const Proofs *proofs) {
  return prover_is_exhausted(proofs->prover) || proofs->steps > MAX_PAIRING_STEPS ||
         proofs->model->terms.steps > MAX_TERM_STEPS;
}

typedef struct {
  View view;
  const Kernel *kernel;
} KernelView;

static const Term *replace_variable(Rewrite *rewrite, const Atom *atom) {
  const KernelView *context = rewrite->context;
  const View *view = &context->view;
  if (atom->kind > ATOM_COUNTER) return NULL;
  if (atom->kind == ATOM_BLOCK && view->relation == RELATION_SAME_BLOCK) return atom->term;
  if (atom->kind == ATOM_COUNTER && atom->value >= 0 &&
      graph_loop_within(&context->kernel->graph, view->common_loop, (uint32_t)atom->value))
    return atom->term;
  bool is_later = atom->kind == ATOM_COUNTER && atom->value == view->later_loop;
  Atom own = *atom;
  own.side = is_later ? ON_FIRST : view->side;
  return term_offset(rewrite->terms, term_atom(rewrite->terms, own), is_later);
}

View *proofs_view(Proofs *proofs, uint32_t side, Relation relation, uint32_t common_loop, uint32_t later_loop) {
  Model *model = proofs->model;
  uint64_t key = hash_mix(side | relation, (uint64_t)common_loop << 32 | later_loop);
  KernelView *known = map_get(&proofs->views, key);
  if (known) return &known->view;
  known = ARENA_NEW(model->arena, KernelView);
  *known = (KernelView){{side,
                         relation,
                         common_loop,
                         later_loop,
                         NULL,
                         {.terms = &model->terms, .mask = ON_POSITION, .replace = replace_variable, .context = known}},
                        model->kernel};
  map_put(model->arena, &proofs->views, key, known);
  return &known->view;
}

const Term *threads_differ(Proofs *proofs, View *const views[2]) {
  Model *model = proofs->model;
  Terms *terms = &model->terms;
  if (views[1]->differs) return views[1]->differs;
  const Term *differ = terms->zero;
  for (int axis = 0; axis < 3; axis++) {
    const Term *id = views[0]->relation == RELATION_SAME_BLOCK ? model->thread[axis] : model->block[axis];
    const Term *first = view_term(views[0], id), *second = view_term(views[1], id);
    differ = term_or(terms, differ, term_or(terms, term_less(terms, first, second), term_less(terms, second, first)));
  }
  return views[1]->differs = differ;
}

const Term *share_a_warp(Proofs *proofs, View *first, View *second) {
  const Term *warp = proofs->model->warp;
  return term_equal(&proofs->model->terms, view_term(first, warp), view_term(second, warp));
}

// The width of the tile, if each lane's mask names just the lanes of its own aligned tile; else 0.
static uint32_t tile_width(Model *model, const Term *mask) {
  uint32_t width = 0;
  for (uint32_t warp = 0; warp < kernel_warps(model->kernel); warp++) {
    LaneSplit split;
    uint64_t lanes = model_warp_lanes(model, warp);
    if (!model_split_lanes(model, mask, (LaneQuery){warp, lanes, 0}, &split) || split.shared.modulus) return 0;
    for (; lanes; lanes &= lanes - 1) {
      uint32_t lane = (uint32_t)__builtin_ctzll(lanes);
      uint64_t bits =
          ((uint64_t)split.lanes[lane] + (uint64_t)split.shared.residue) & first_bits(model->kernel->target->lanes);
      if (!width) width = (uint32_t)__builtin_popcountll(bits);
      if (!is_power_of_two(width) || bits != first_bits(width) << lane / width * width) return 0;
    }
  }
  return width;
}

const Term *mask_names(Proofs *proofs, const Term *mask, View *own, View *other) {
  Model *model = proofs->model;
  Terms *terms = &model->terms;
  const Term *same_warp = share_a_warp(proofs, own, other), *lane = view_term(other, model->lane);
  if (term_is_constant(mask)) {
    // One run of lanes is two inequalities, which the prover takes far better than a shift.
    uint64_t bits = (uint64_t)mask->constant & first_bits(model->kernel->target->lanes);
    if (!bits) return terms->zero;
    int first = __builtin_ctzll(bits), count = __builtin_popcountll(bits);
    if (bits >> first == first_bits((uint32_t)count))
      return term_all(terms,
                      (const Term *[]){same_warp, term_nonnegative(terms, term_offset(terms, lane, -first)),
                                       term_less(terms, lane, term_constant(terms, first + count))},
                      3);
  }
  uint32_t width = mask->depends && !(mask->depends & ~(uint32_t)ON_THREAD) ? tile_width(model, mask) : 0;
  if (width) {
    const Term *tile = term_divide(terms, model->thread_number, term_constant(terms, width));
    return term_equal(terms, view_term(own, tile), view_term(other, tile));
  }
  const Term *bit = term_modulo(terms, term_divide(terms, view_term(own, mask), term_power_of_two(terms, lane)),
                                term_constant(terms, 2));
  return term_and(terms, same_warp, term_nonnegative(terms, term_offset(terms, bit, -1)));
}

// A bit for each unknown in the term, shared where there are more than 64.
static uint64_t unknowns_in(Proofs *proofs, const Term *term) {
  if (!(term->depends & (ON_PARAMETER | ON_BLOCK))) return 0;
  uint64_t *bits = map_get(&proofs->unknown_sets, term->id);
  if (bits) return *bits;
  bits = ARENA_NEW(proofs->model->arena, uint64_t);
  TERM_EACH (summand, term) {
    for (uint32_t i = 0; i < summand->product->degree; i++) {
      const Atom *atom = summand->product->atoms[i];
      if (atom->kind == ATOM_PARAMETER || atom->kind == ATOM_BASE) *bits |= (uint64_t)1 << atom->value % 64;
      if (atom->kind == ATOM_BLOCK) *bits |= unknowns_in(proofs, proofs->model->grid[atom->value]);
      for (uint32_t j = 0; j < atom->argument_count; j++) *bits |= unknowns_in(proofs, atom->arguments[j]);
    }
  }
  map_put(proofs->model->arena, &proofs->unknown_sets, term->id, bits);
  return *bits;
}

// Those that speak of the conjecture's own unknowns; all of them if it is empty.
static void add_relevant_premises(Proofs *proofs, Conjecture *conjecture) {
  uint64_t relevant = conjecture->equations.count || conjecture->truths.count ? 0 : UINT64_MAX;
  VEC_EACH (equation, conjecture->equations) relevant |= unknowns_in(proofs, *equation);
  VEC_EACH (truth, conjecture->truths) relevant |= unknowns_in(proofs, *truth);
  VEC_EACH (premise, proofs->model->premises) {
    if (!unknowns_in(proofs, *premise) || (unknowns_in(proofs, *premise) & relevant))
      VEC_PUSH(proofs->model->arena, conjecture->truths, *premise);
  }
}

bool proofs_refute(Proofs *proofs, TermList truths) {
  return proofs_refute_overlap(proofs, truths, (TermList){0}, NULL);
}

bool proofs_refute_overlap(Proofs *proofs, TermList truths, TermList equations, const Term **condition) {
  Model *model = proofs->model;
  uint64_t key = equations.count;
  VEC_EACH (equation, equations) key = hash_mix(key, (*equation)->id);
  VEC_EACH (truth, truths) {
    if (*truth == model->terms.zero) return true;
    key = hash_mix(key, (*truth)->id);
  }
  if (map_get(&proofs->refuted, key)) return true;
  if (proofs_are_exhausted(proofs)) return false;
  Conjecture conjecture = {.equations = equations, .wants_condition = condition != NULL};
  VEC_EACH (truth, truths) VEC_PUSH(model->arena, conjecture.truths, *truth);
  add_relevant_premises(proofs, &conjecture);
  bool refuted = prover_refute(proofs->prover, &conjecture);
  if (refuted) map_put(model->arena, &proofs->refuted, key, proofs);
  if (condition) *condition = conjecture.condition;
  return refuted;
}
