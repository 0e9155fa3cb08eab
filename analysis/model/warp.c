// Warp operations as terms. Another lane's value is the same formula with that lane's thread ids put in.
#include "analysis/model/model.h"

static const Term *replace_thread(Rewrite *rewrite, const Atom *atom) {
  return atom->kind == ATOM_THREAD ? ((const Term *const *)rewrite->context)[atom->value] : NULL;
}

static const Term *in_lane(Model *model, const Term *value, const Term *lane) {
  Terms *terms = &model->terms;
  const uint32_t *block = model->kernel->block;
  const Term *number = term_add_scaled(terms, lane, model->kernel->target->lanes, model->warp), *ids[3];
  for (int axis = 0; axis < 3; axis++) {
    // The last axis takes the rest unreduced, which keeps a one-dimensional id simple.
    bool is_last = (axis == 0 && block[1] * block[2] == 1) || (axis == 1 && block[2] == 1) || axis == 2;
    const Term *size = term_constant(terms, block[axis]);
    ids[axis] = is_last ? number : term_modulo(terms, number, size);
    number = term_divide(terms, number, size);
  }
  return term_recombine(
      terms,
      term_rewrite(&(Rewrite){.terms = terms, .mask = ON_THREAD, .replace = replace_thread, .context = ids}, value));
}

// As op_shuffle_source.
static const Term *source_lane(Model *model, Op op, const Term *selector, int64_t width) {
  Terms *terms = &model->terms;
  const Term *lane = model->lane, *size = term_constant(terms, width),
             *step = term_modulo(terms, selector, term_constant(terms, model->kernel->target->lanes));
  const Term *within = term_modulo(terms, lane, size),
             *first = term_scale(terms, term_divide(terms, lane, size), width);
  if (op == OP_SHUFFLE_INDEX) return term_add(terms, first, term_modulo(terms, selector, size));
  if (op == OP_SHUFFLE_UP)
    return term_select(terms, term_less(terms, within, step), lane, term_subtract(terms, lane, step));
  if (op == OP_SHUFFLE_DOWN)
    return term_select(terms, term_less(terms, term_add(terms, within, step), size), term_add(terms, lane, step), lane);
  const Term *partner = term_bitwise(terms, ATOM_XOR, lane, step);
  return step->range.high < width
             ? partner
             : term_select(terms, term_less(terms, partner, term_add(terms, first, size)), partner, lane);
}

// Whether the lane exists and runs the operation.
static const Term *takes_part(Model *model, const Term *guard, uint32_t lane) {
  Terms *terms = &model->terms;
  const Term *number = term_offset(terms, term_scale(terms, model->warp, model->kernel->target->lanes), lane),
             *varying = terms->one;
  TermList conjuncts = term_conjuncts(&guard);
  VEC_EACH (conjunct, conjuncts) {
    if ((*conjunct)->depends & ON_THREAD) varying = term_and(terms, varying, *conjunct);
  }
  return term_and(terms, term_less(terms, number, term_constant(terms, kernel_threads(model->kernel))),
                  in_lane(model, varying, term_constant(terms, lane)));
}

// Folds the lanes that a constant mask names. NULL where the formula would say nothing that an unknown does not.
static const Term *over_lanes(Model *model, const Instruction *instruction, const Term *mask, const Term *value,
                              const Term *guard) {
  Terms *terms = &model->terms;
  Op op = instruction->op;
  if (!term_is_constant(mask) || ((value->depends | guard->depends) & ON_OPAQUE) ||
      (op != OP_BALLOT && op != OP_REDUCE_ADD) || model->kernel->block_is_limit)
    return NULL;
  const Term *sum = terms->zero;
  for (uint32_t lane = 0; lane < model->kernel->target->lanes; lane++) {
    if (!((uint64_t)mask->constant >> lane & 1)) continue;
    const Term *part = term_select(terms, takes_part(model, guard, lane),
                                   in_lane(model, value, term_constant(terms, lane)), terms->zero);
    if (op == OP_BALLOT && lane == 63 && part != terms->zero) return NULL;
    if (part != terms->zero) sum = term_add_scaled(terms, sum, op == OP_BALLOT ? (int64_t)1 << lane : 1, part);
  }
  return sum;
}

const Term *translate_warp_operation(Model *model, ValueId id, const Term *const *operands, const Term *guard,
                                     bool open) {
  const Instruction *instruction = kernel_at(model->kernel, id);
  Op op = instruction->op;
  const Term *mask = operands[0], *value = operands[1];
  int64_t lanes = model->kernel->target->lanes;
  // The lanes that run it together get one answer, unless they name different masks.
  Scope scope = op == OP_ACTIVE_MASK || model_scope(model, mask) >= SCOPE_WARP ? SCOPE_WARP : SCOPE_THREAD;
  if (op <= OP_SHUFFLE_XOR) {
    int64_t width =
        operands[3]->constant > 0 && operands[3]->constant <= lanes && is_power_of_two(operands[3]->constant)
            ? operands[3]->constant
            : lanes;
    bool is_traceable =
        term_is_constant(operands[3]) && !(value->depends & ON_PLACEHOLDER) && !scalar_is_float(instruction->type);
    if (is_traceable)
      return value->depends & ON_THREAD ? in_lane(model, value, source_lane(model, op, operands[2], width)) : value;
    bool broadcasts = op == OP_SHUFFLE_INDEX && term_is_constant(operands[3]) && width == lanes &&
                      model_scope(model, operands[2]) >= SCOPE_WARP;
    scope = broadcasts ? SCOPE_WARP : SCOPE_THREAD;
  } else if (op == OP_MATCH) {
    scope = SCOPE_THREAD;
  } else if (op != OP_ACTIVE_MASK && !scalar_is_float(instruction->type)) {
    const Term *folded = over_lanes(model, instruction, mask, value, guard);
    if (folded) return folded;
  }
  Atom result = {.kind = ATOM_UNKNOWN,
                 .value = id,
                 .name = "it depends on what other lanes hold",
                 .range = instruction->type == SCALAR_U64 ? RANGE_ANY : scalar_range(instruction->type)};
  return model_opaque(model, result, NULL, scope, instruction->loop, open);
}

// Assembly shuffles a float's bits.
static ValueId without_bitcasts(const Kernel *kernel, ValueId id) {
  while (kernel_at(kernel, id)->op == OP_BITCAST) id = kernel_at(kernel, id)->operands[0];
  return id;
}

// The shuffle, if `id` combines a value with that of the lane across a butterfly, as `v + shuffle_xor(v, 16)` does.
static const Instruction *butterfly_step(const Kernel *kernel, ValueId id) {
  const Instruction *step = kernel_at(kernel, id);
  for (int side = 0; op_commutes(step->op) && step->type != SCALAR_BOOL && side < 2; side++) {
    const Instruction *shuffle = kernel_at(kernel, without_bitcasts(kernel, step->operands[side]));
    if (shuffle->op == OP_SHUFFLE_XOR &&
        without_bitcasts(kernel, shuffle->operands[1]) == without_bitcasts(kernel, step->operands[!side]))
      return shuffle;
  }
  return NULL;
}

Butterfly butterfly_at(const Kernel *kernel, ValueId id) {
  const Instruction *last = butterfly_step(kernel, id);
  int64_t crossed = 0, distance = 0, width = 0;
  for (const Instruction *shuffle = last; shuffle;
       shuffle = butterfly_step(kernel, without_bitcasts(kernel, shuffle->operands[1]))) {
    if (shuffle->guard != last->guard || !graph_is_constant(&kernel->graph, shuffle->operands[2], &distance) ||
        !graph_is_constant(&kernel->graph, shuffle->operands[3], &width) || !is_power_of_two(distance) ||
        distance >= lesser(width, kernel->target->lanes) || kernel_threads(kernel) % (2 * distance) ||
        crossed & distance)
      break;
    crossed |= distance;
  }
  return crossed & 1 && !kernel->block_is_limit ? (Butterfly){(uint32_t)(~crossed & (crossed + 1)), last->guard}
                                                : (Butterfly){0};
}
