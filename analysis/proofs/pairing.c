#include "analysis/proofs/pairing.h"

enum { PROVER_BUDGET = 8000000, ENUMERATION_BUDGET = 1500000, MAX_PAIRING_STEPS = 400000, MAX_TERM_STEPS = 1500000 };

void proofs_init(Proofs *proofs, Model *model) {
  *proofs = (Proofs){.model = model,
                     .prover = prover_create(&model->terms, model->grid, PROVER_BUDGET),
                     .enumeration_budget = ENUMERATION_BUDGET};
  model->terms.steps = 0;
  VEC_EACH (id, model->kernel->effects) {
    if (kernel_at(model->kernel, *id)->op == OP_BARRIER) VEC_PUSH(model->arena, proofs->barriers, *id);
  }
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
  if (atom->kind == ATOM_COUNTER &&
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
                         {.terms = &model->terms, .mask = ON_POSITION, .replace = replace_variable, .context = known}},
                        model->kernel};
  map_put(model->arena, &proofs->views, key, known);
  return &known->view;
}

const Term *threads_differ(Proofs *proofs, View *const views[2]) {
  Model *model = proofs->model;
  Terms *terms = &model->terms;
  const Term *differ = terms->zero;
  for (int axis = 0; axis < 3; axis++) {
    const Term *id = views[0]->relation == RELATION_SAME_BLOCK ? model->thread[axis] : model->block[axis];
    const Term *first = view_term(views[0], id), *second = view_term(views[1], id);
    differ = term_or(terms, differ, term_or(terms, term_less(terms, first, second), term_less(terms, second, first)));
  }
  return differ;
}

bool proofs_refute(Proofs *proofs, TermList truths, const Term *equation, const Term **condition) {
  Model *model = proofs->model;
  uint64_t key = equation ? equation->id + 1 : 0;
  VEC_EACH (truth, truths) {
    if (*truth == model->terms.zero) return true;
    key = hash_mix(key, (*truth)->id);
  }
  if (map_get(&proofs->refuted, key)) return true;
  if (proofs_are_exhausted(proofs)) return false;
  Conjecture conjecture = {.equation = equation, .wants_condition = condition != NULL};
  VEC_EACH (truth, truths) VEC_PUSH(model->arena, conjecture.truths, *truth);
  VEC_EACH (premise, model->premises) VEC_PUSH(model->arena, conjecture.truths, *premise);
  bool refuted = prover_refute(proofs->prover, &conjecture);
  if (refuted) map_put(model->arena, &proofs->refuted, key, proofs);
  if (condition) *condition = conjecture.condition;
  return refuted;
}
