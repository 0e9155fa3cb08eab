// Lanes concretely, the rest symbolically: what a term is across one warp, whatever the block and the trip.
#include "analysis/model/model.h"

enum { MAX_SPLIT_STEPS = 256 };

uint64_t model_warp_lanes(const Model *model, uint32_t warp) {
  uint32_t lanes = model->kernel->target->lanes;
  return first_bits((uint32_t)lesser(lanes, kernel_threads(model->kernel) - warp * lanes));
}

void model_thread_ids(const Model *model, uint32_t warp, int64_t axis, Batch *batch) {
  const uint32_t *block = model->kernel->block;
  uint32_t lanes = model->kernel->target->lanes, ids[3];
  kernel_thread_ids(model->kernel, warp * lanes, ids);
  batch->varies = false;
  for (uint32_t lane = 0; lane < lanes; lane++) {
    batch->values[lane] = ids[axis];
    batch->varies |= ids[axis] != batch->values[0];
    // Lanes past the block's end repeat its last thread.
    if (warp * lanes + lane + 1 >= block[0] * block[1] * block[2]) continue;
    for (int carry = 0; ++ids[carry] == block[carry]; carry++) ids[carry] = 0;
  }
}

static Evaluator *evaluator_for(Model *model, uint32_t warp) {
  if (warp != model->lanes_warp) evaluator_invalidate(&model->lanes, ON_THREAD);
  model->lanes_warp = warp;
  return &model->lanes;
}

static bool is_of_threads_alone(uint32_t depends) { return !(depends & ~(uint32_t)ON_THREAD); }

uint64_t model_possible_lanes(Model *model, const Term *guard, uint32_t warp) {
  uint64_t lanes = model_warp_lanes(model, warp);
  TermList conjuncts = term_conjuncts(&guard);
  VEC_EACH (conjunct, conjuncts) {
    if (is_of_threads_alone((*conjunct)->depends)) lanes &= evaluate_truth(evaluator_for(model, warp), *conjunct);
  }
  return lanes;
}

// Moves the lanes' number into the shared part if they all have the same one.
static bool make_uniform(LaneSplit *split, LaneQuery query, uint32_t count) {
  int64_t first = split->lanes[query.lanes ? __builtin_ctzll(query.lanes) : 0];
  for (uint32_t lane = 0; lane < count; lane++) {
    if (query.lanes >> lane & 1 && split->lanes[lane] != first) return false;
  }
  *split = (LaneSplit){.shared = congruence_add(split->shared, (Congruence){0, first})};
  return true;
}

static bool split_uniform(Model *model, const Term *term, LaneQuery query, Congruence *congruence) {
  LaneSplit split;
  if (!model_split_lanes(model, term, query, &split) || !make_uniform(&split, query, model->kernel->target->lanes))
    return false;
  *congruence = split.shared;
  return true;
}

// With the shared part a multiple of g, and g a factor of the divisor, the lanes' quotients by g decide the rest: if
// those agree, so do the whole quotients, and the remainders differ just as the dividends do.
static bool split_division(Model *model, const Atom *atom, LaneQuery query, LaneSplit *split) {
  uint32_t count = model->kernel->target->lanes;
  Congruence divisor;
  LaneSplit dividend;
  if (!split_uniform(model, atom->arguments[1], query, &divisor) ||
      !model_split_lanes(model, atom->arguments[0], query, &dividend))
    return false;
  int64_t factor = greatest_divisor(dividend.shared.modulus, greatest_divisor(divisor.modulus, divisor.residue));
  if (factor < 1) return false;
  LaneSplit quotients = {.shared = {dividend.shared.modulus / factor, 0}}, remainders = {.shared = {0, 0}};
  for (uint32_t lane = 0; lane < count; lane++) {
    int64_t value = (int64_t)((uint64_t)dividend.lanes[lane] + (uint64_t)dividend.shared.residue);
    quotients.lanes[lane] = floor_divide(value, factor);
    remainders.lanes[lane] = floor_modulo(value, factor);
  }
  if (divisor.modulus != 0 || divisor.residue != factor) {
    if (!make_uniform(&quotients, query, count)) return false;
    quotients.shared = CONGRUENCE_ANY;
    remainders.shared.modulus = factor;
  }
  *split = atom->kind == ATOM_DIVIDE ? quotients : remainders;
  return true;
}

// A choice that the whole warp makes keeps what both arms have in common.
static bool split_select(Model *model, const Atom *atom, LaneQuery query, LaneSplit *split) {
  Congruence ignored, gap;
  if (!split_uniform(model, atom->arguments[0], query, &ignored) ||
      !model_split_lanes(model, atom->arguments[1], query, split))
    return false;
  if (!split_uniform(model, term_subtract(&model->terms, atom->arguments[2], atom->arguments[1]), query, &gap))
    return false;
  split->shared = congruence_union(split->shared, congruence_add(split->shared, gap));
  return true;
}

static bool split_atom(Model *model, const Atom *atom, LaneQuery query, LaneSplit *split) {
  if (is_of_threads_alone(atom->depends)) {
    const Batch *batch = evaluate_atom(evaluator_for(model, query.warp), atom);
    *split = (LaneSplit){.shared = {0, 0}};
    for (uint32_t lane = 0; lane < model->kernel->target->lanes; lane++) split->lanes[lane] = batch_at(batch, lane);
    return true;
  }
  if (++model->split_steps > MAX_SPLIT_STEPS) return false;
  bool divides = atom->kind == ATOM_DIVIDE || atom->kind == ATOM_MODULO;
  if (atom->depends & ON_THREAD) {
    if (divides) return split_division(model, atom, query, split);
    if (atom->kind == ATOM_SELECT) return split_select(model, atom, query, split);
    Congruence ignored;
    for (uint32_t i = 0; i < atom->argument_count; i++) {
      if (!split_uniform(model, atom->arguments[i], query, &ignored)) return false;
    }
  }
  *split = (LaneSplit){.shared = atom->congruence};
  bool is_size = atom->depends == ON_PARAMETER &&
                 (atom->kind == ATOM_DIVIDE || (atom->kind == ATOM_PARAMETER && model->unknowns[atom->value].is_size));
  if (query.size_multiple && is_size && atom->range.high >= query.size_multiple && !atom->congruence.residue &&
      atom->congruence.modulus < INT32_MAX)
    split->shared = (Congruence){query.size_multiple / greatest_divisor(query.size_multiple, atom->congruence.modulus) *
                                     atom->congruence.modulus,
                                 0};
  return true;
}

static bool multiply(LaneSplit *product, LaneSplit *factor, LaneQuery query, uint32_t count) {
  if (product->shared.modulus == 0 && factor->shared.modulus == 0) {
    for (uint32_t lane = 0; lane < count; lane++)
      product->lanes[lane] = (int64_t)(((uint64_t)product->lanes[lane] + (uint64_t)product->shared.residue) *
                                       ((uint64_t)factor->lanes[lane] + (uint64_t)factor->shared.residue));
    product->shared.residue = 0;
    return true;
  }
  // An inexact shared part times differing lanes would be neither a number for each lane nor shared.
  bool product_uniform = make_uniform(product, query, count), factor_uniform = make_uniform(factor, query, count);
  const LaneSplit *scale = factor_uniform ? factor : product, *scaled = factor_uniform ? product : factor;
  if (!(product_uniform && factor_uniform) && (!(product_uniform || factor_uniform) || scale->shared.modulus != 0))
    return false;
  int64_t constant = scale->shared.residue;
  Congruence shared = congruence_multiply(product->shared, factor->shared);
  for (uint32_t lane = 0; lane < count; lane++)
    product->lanes[lane] = (int64_t)((uint64_t)scaled->lanes[lane] * (uint64_t)constant);
  product->shared = shared;
  return true;
}

static bool split_term(Model *model, const Term *term, LaneQuery query, LaneSplit *split) {
  uint32_t count = model->kernel->target->lanes;
  *split = (LaneSplit){.shared = {0, term->constant}};
  TERM_EACH (summand, term) {
    LaneSplit product, factor;
    if (!split_atom(model, summand->product->atoms[0], query, &product)) return false;
    for (uint32_t i = 1; i < summand->product->degree; i++) {
      if (!split_atom(model, summand->product->atoms[i], query, &factor) || !multiply(&product, &factor, query, count))
        return false;
    }
    for (uint32_t lane = 0; lane < count; lane++)
      split->lanes[lane] =
          (int64_t)((uint64_t)split->lanes[lane] + (uint64_t)product.lanes[lane] * (uint64_t)summand->coefficient);
    split->shared =
        congruence_add(split->shared, congruence_multiply(product.shared, (Congruence){0, summand->coefficient}));
  }
  return true;
}

bool model_split_lanes(Model *model, const Term *term, LaneQuery query, LaneSplit *split) {
  if (model->split_depth++ == 0) model->split_steps = 0;
  bool found = split_term(model, term, query, split);
  model->split_depth--;
  return found;
}

Scope model_scope(Model *model, const Term *term) {
  if (!(term->depends & ON_THREAD)) return term->depends & ON_BLOCK ? SCOPE_BLOCK : SCOPE_GRID;
  if (!kernel_knows_warps(model->kernel)) return SCOPE_THREAD;
  uint32_t known = map_get_number(&model->scopes, term->id);
  if (known) return (Scope)(known - 1);
  Scope scope = SCOPE_WARP;
  Congruence ignored;
  for (uint32_t warp = 0; scope == SCOPE_WARP && warp < kernel_warps(model->kernel); warp++) {
    if (!split_uniform(model, term, (LaneQuery){warp, model_warp_lanes(model, warp), 0}, &ignored))
      scope = SCOPE_THREAD;
  }
  map_put_number(model->arena, &model->scopes, term->id, scope + 1);
  return scope;
}
