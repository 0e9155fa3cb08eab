#include "analysis/proofs/extents.h"

#include "analysis/proofs/climb.h"

enum { ROUND_SIZE = 4096, LEAST_PITCH_STEP = 8, ODD_REST = 3 };

static bool has_only_sizes_of(Model *model, const Term *term, const Term *extent) {
  AtomList atoms = {0};
  term_atoms(model->arena, term, ON_PARAMETER, &(Map){0}, &atoms);
  VEC_EACH (atom, atoms) {
    if ((*atom)->kind != ATOM_PARAMETER) continue;
    const Unknown *unknown = &model->kernel->unknowns.items[(*atom)->value];
    if (!model->unknowns[(*atom)->value].is_size || unknown->has_former_value || unknown->kind == UNKNOWN_SYMBOL ||
        !term_mentions(&model->terms, extent, (*atom)->term))
      return false;
  }
  return !(term->depends & ON_OPAQUE);
}

static bool is_bound_by_extent_alone(Model *model, const Access *access, const Term *extent) {
  TermList conjuncts = term_conjuncts(&access->guard);
  VEC_EACH (conjunct, conjuncts) {
    bool bears_on_index = !((*conjunct)->depends & ON_POSITION) || shares_a_variable(model, *conjunct, access->offset);
    if (((*conjunct)->depends & ON_OPAQUE) || (bears_on_index && !has_only_sizes_of(model, *conjunct, extent)))
      return false;
  }
  for (int axis = 0; axis < 3; axis++) {
    if ((access->offset->depends & (uint32_t)ON_BLOCK_X << axis) &&
        !has_only_sizes_of(model, model->grid[axis], extent))
      return false;
  }
  return has_only_sizes_of(model, access->offset, extent) && has_only_sizes_of(model, extent, extent);
}

bool overruns_own_extent(const RunContext *context, const Counterexample *counterexample) {
  Model *model = context->model;
  Terms *terms = &model->terms;
  const Access *access = context->access_of[counterexample->steps[0].instruction];
  const Term *extent = model_value(model, access->object->size);
  // An index that no unknown moves only says that the size must be large enough.
  uint32_t grows = access->offset->depends & (ON_PARAMETER | ON_BLOCK | ON_COUNTER);
  if (!extent->depends || !grows || counterexample->values == VALUES_SPARSE ||
      !is_bound_by_extent_alone(model, access, extent))
    return false;
  const Term *excess = counterexample->steps[0].offset < 0
                           ? term_scale(terms, access->offset, -1)
                           : term_subtract(terms, term_offset(terms, access->offset, access->site->size), extent);
  // A size that is also a pitch has to suit the width of the access anyway.
  int64_t rest = access->offset->depends & ON_PARAMETER ? greater(access->site->size, LEAST_PITCH_STEP) : ODD_REST;
  // The host may keep a size at or below the first of these, as it must one that sets shared memory. A guessed block is
  // only the one that the host gives to large sizes.
  int64_t least = model->kernel->shape_is_guessed ? ROUND_SIZE : ROUND_SIZE / 4;
  for (int64_t size = ROUND_SIZE; size >= least; size /= 4) {
    const int64_t *unknowns = valuation_scale(context->valuations, size + rest, true);
    if (unknowns && climb(climber_create(model), (Slope){access, terms->one, excess, 1, unknowns, 1}) > 0) return true;
  }
  return false;
}
