// Proofs that one instruction is in order. Where one fails, a witness is looked for.
#include "analysis/proofs/pairing.h"

// That the thread has not returned before `before`, in this trip of the loops around `loop`.
static const Term *is_alive(Model *model, ValueId before, uint32_t loop) {
  const Kernel *kernel = model->kernel;
  const Term *alive = model->terms.one;
  VEC_EACH (id, kernel->effects) {
    const Instruction *exit = kernel_at(kernel, *id);
    if (exit->op != OP_EXIT || *id > before || !graph_loop_within(&kernel->graph, loop, exit->loop)) continue;
    if (kernel->exited_threads_excused || kernel_site(kernel, *id)->reason)
      alive = term_and(&model->terms, alive, term_not(&model->terms, model_value(model, exit->guard)));
  }
  return alive;
}

// Whether two threads of the scope that are both `present` agree on the condition, in one trip of the loop. In a warp,
// only the lanes that `mask` names count.
static bool agree(Proofs *proofs, Scope scope, const Term *mask, const Term *condition, const Term *present,
                  uint32_t loop) {
  Model *model = proofs->model;
  Terms *terms = &model->terms;
  if (model_scope(model, condition) >= scope) return true;
  for (Relation relation = RELATION_SAME_BLOCK;
       relation <= (scope == SCOPE_GRID ? RELATION_OTHER_BLOCK : RELATION_SAME_BLOCK); relation++) {
    View *first = proofs_view(proofs, ON_FIRST, relation, loop, 0),
         *second = proofs_view(proofs, ON_SECOND, relation, loop, 0);
    const Term *together = scope == SCOPE_WARP ? mask_names(proofs, mask, first, second) : terms->one;
    const Term *truths[] = {view_term(first, term_and(terms, condition, present)),
                            term_not(terms, view_term(second, condition)), view_term(second, present), together};
    if (!proofs_refute(proofs, (TermList){truths, COUNT_OF(truths), COUNT_OF(truths)})) return false;
  }
  return true;
}

// All the threads of the scope that are alive run the instruction, or none: they agree on its guard, and on how often
// each loop around it runs.
static bool run_together(Proofs *proofs, ValueId id, Scope scope, const Term *given) {
  Model *model = proofs->model;
  Terms *terms = &model->terms;
  const Kernel *kernel = model->kernel;
  const Term *mask = model_value(model, kernel_at(kernel, id)->operands[0]);
  uint32_t innermost = kernel_at(kernel, id)->loop;
  const Term *assumed = term_and(terms, given, model_assumed(model, id));
  if (!agree(proofs, scope, mask, model_guard(model, id), term_and(terms, assumed, is_alive(model, id, innermost)),
             innermost))
    return false;
  for (uint32_t index = innermost; index; index = kernel_loop(kernel, index)->parent) {
    const Loop *loop = kernel_loop(kernel, index);
    const Term *entered =
        term_and(terms, model_guard(model, loop->start), term_and(terms, given, model_assumed(model, loop->start)));
    if (!agree(proofs, scope, mask, model_value(model, loop->again),
               term_and(terms, entered, is_alive(model, loop->start, index)), index))
      return false;
  }
  return true;
}

// For a test such as `blockIdx.x * 256 + threadIdx.x < n`, that n is a multiple of 256; else NULL.
static const Term *no_tail_condition(Model *model, const Term *test) {
  Terms *terms = &model->terms;
  const Atom *comparison = term_as_atom(test);
  if (!comparison || comparison->kind != ATOM_NONNEGATIVE) return NULL;
  const Term *threads = term_part(terms, comparison->arguments[0], ON_THREAD),
             *rest = term_subtract(terms, comparison->arguments[0], threads);
  const Term *limit =
      term_offset(terms, term_subtract(terms, rest, term_part(terms, rest, ON_POSITION)), -rest->constant);
  if (!threads->count || threads->depends & ~(uint32_t)ON_THREAD || limit->count != 1 ||
      limit->depends != ON_PARAMETER || limit->summands[0].coefficient != 1)
    return NULL;
  int64_t span = range_count(threads->range) - 1 + term_content(threads);
  return span > 1 && span <= INT32_MAX ? term_zero(terms, term_modulo(terms, limit, term_constant(terms, span))) : NULL;
}

bool prove_barrier_uniform(Proofs *proofs, ValueId barrier, Conditions *conditions) {
  Model *model = proofs->model;
  Scope scope = kernel_site(model->kernel, barrier)->scope;
  const Term *guard = model_guard(model, barrier), *given = model->terms.one;
  if (run_together(proofs, barrier, scope, given)) return true;
  TermList conjuncts = term_conjuncts(&guard);
  VEC_EACH (conjunct, conjuncts) {
    const Term *condition = no_tail_condition(model, *conjunct);
    if (condition && !term_is_constant(condition) && term_text(model->arena, condition))
      given = term_and(&model->terms, given, condition);
  }
  if (given == model->terms.one || proofs_refute(proofs, term_conjuncts(&given)) ||
      !run_together(proofs, barrier, scope, given))
    return false;
  conjuncts = term_conjuncts(&given);
  VEC_EACH (condition, conjuncts)
    assumptions_add(model->arena, &conditions->assumes,
                    (Assumption){.kind = ASSUMES_CONDITION, .text = term_text(model->arena, *condition)});
  conditions->were_used = true;
  return true;
}

bool prove_mask_right(Proofs *proofs, ValueId operation) {
  Model *model = proofs->model;
  const Instruction *instruction = kernel_at(model->kernel, operation),
                    *source = graph_without_casts(&model->kernel->graph, instruction->operands[0]);
  if (source->op == OP_ACTIVE_MASK && source->guard == instruction->guard) return true;
  // A ballot of the condition names just the lanes that then take the branch.
  if (source->op == OP_BALLOT && source->loop == instruction->loop &&
      model_value(model, instruction->guard) ==
          term_and(&model->terms, model_value(model, source->guard), model_value(model, source->operands[1])))
    return prove_mask_right(proofs, (ValueId)(source - kernel_at(model->kernel, 0)));
  const Term *mask = model_value(model, instruction->operands[0]);
  if (mask->depends & ON_OPAQUE) return false;
  View *own = proofs_view(proofs, ON_FIRST, RELATION_SAME_BLOCK, instruction->loop, 0);
  const Term *left_out[] = {term_not(&model->terms, mask_names(proofs, mask, own, own)),
                            view_term(own, model_guard(model, operation))};
  return proofs_refute(proofs, (TermList){left_out, COUNT_OF(left_out), COUNT_OF(left_out)}) &&
         run_together(proofs, operation, SCOPE_WARP, model->terms.one);
}

bool prove_in_bounds(Proofs *proofs, const Access *access) {
  Model *model = proofs->model;
  Terms *terms = &model->terms;
  if (!access->object->size || access->site->has_length) return false;
  const Term *end = term_offset(terms, access->offset, access->site->size);
  const Term *outside = term_or(terms, term_less(terms, access->offset, terms->zero),
                                term_less(terms, model_value(model, access->object->size), end));
  const Term *truths[] = {outside, access->guard, model_assumed(model, access->id)};
  return proofs_refute(proofs, (TermList){truths, COUNT_OF(truths), COUNT_OF(truths)});
}
