#include "analysis/facts/pattern.h"

// The summands that have one factor which all lanes share, and how they change from lane to lane.
typedef struct {
  const Term *factor, *varying;
  bool has_step;
  int64_t step;
} Column;

typedef VEC(Column) ColumnList;

int pattern_lane_axis(const Kernel *kernel) { return kernel->block[0] > 1 ? 0 : kernel->block[1] > 1 ? 1 : 2; }

uint64_t pattern_stepping_lanes(const Model *model, uint32_t warp) {
  uint32_t width = model->kernel->block[pattern_lane_axis(model->kernel)], lanes = model->kernel->target->lanes;
  uint64_t stepping = model_warp_lanes(model, warp) >> 1;
  for (uint32_t lane = width - 1 - warp * lanes % width; lane < lanes; lane += width)
    stepping &= ~((uint64_t)1 << lane);
  return stepping;
}

static ColumnList columns_of(Model *model, const Term *offset) {
  Terms *terms = &model->terms;
  ColumnList columns = {0};
  TERM_EACH (summand, offset) {
    if (!(summand->product->depends & ON_THREAD)) continue;
    const Term *parts[] = {terms->one, terms->one};
    for (uint32_t i = 0; i < summand->product->degree; i++) {
      const Atom *atom = summand->product->atoms[i];
      parts[(atom->depends & ON_THREAD) != 0] =
          term_multiply(terms, parts[(atom->depends & ON_THREAD) != 0], atom->term);
    }
    uint32_t at = 0;
    while (at < columns.count && columns.items[at].factor != parts[0]) at++;
    if (at == columns.count) VEC_PUSH(model->arena, columns, (Column){.factor = parts[0], .varying = terms->zero});
    columns.items[at].varying = term_add_scaled(terms, columns.items[at].varying, summand->coefficient, parts[1]);
  }
  return columns;
}

static bool is_linear_in_thread_ids(const Term *term) {
  TERM_EACH (summand, term) {
    if (summand->product->degree != 1 || summand->product->atoms[0]->kind != ATOM_THREAD) return false;
  }
  return true;
}

static StrideKind step_column(Model *model, const Term *guard, int64_t size_multiple, Column *column) {
  if (is_linear_in_thread_ids(column->varying)) {
    column->step =
        term_coefficient(column->varying, model->thread[pattern_lane_axis(model->kernel)]->summands[0].product);
    return STRIDE_CONSTANT;
  }
  for (uint32_t warp = 0; warp < kernel_warps(model->kernel); warp++) {
    uint64_t possible = model_possible_lanes(model, guard, warp),
             pairs = possible & possible >> 1 & pattern_stepping_lanes(model, warp);
    LaneSplit split;
    if (!pairs) continue;
    if (!model_split_lanes(model, column->varying, (LaneQuery){warp, possible, size_multiple}, &split))
      return STRIDE_UNKNOWN;
    for (; pairs; pairs &= pairs - 1) {
      int64_t step =
          (int64_t)((uint64_t)split.lanes[__builtin_ctzll(pairs) + 1] - (uint64_t)split.lanes[__builtin_ctzll(pairs)]);
      if (column->has_step && step != column->step) return STRIDE_VARIES;
      *column = (Column){column->factor, column->varying, true, step};
    }
  }
  // Where the guard never lets two neighbours through, the stride is that of the formula.
  return column->has_step || guard == model->terms.one ? STRIDE_CONSTANT
                                                       : step_column(model, model->terms.one, size_multiple, column);
}

static LaneStride stride_of(Model *model, const Access *access, int64_t size_multiple) {
  ColumnList columns = columns_of(model, access->offset);
  LaneStride stride = {STRIDE_CONSTANT, model->terms.zero, size_multiple};
  VEC_EACH (column, columns) {
    StrideKind kind = step_column(model, access->guard, size_multiple, column);
    if (kind == STRIDE_UNKNOWN) return (LaneStride){0};
    if (kind == STRIDE_VARIES) stride.kind = kind;
    stride.bytes = term_add_scaled(&model->terms, stride.bytes, column->step, column->factor);
  }
  if (stride.kind == STRIDE_VARIES || (stride.bytes->depends & ON_POSITION)) return (LaneStride){.kind = STRIDE_VARIES};
  if (!term_is_constant(stride.bytes)) stride.kind = STRIDE_SYMBOLIC;
  return stride.bytes->depends & ON_UNKNOWN ? (LaneStride){0} : stride;
}

LaneStride pattern_stride(Model *model, const Access *access) {
  LaneStride stride = stride_of(model, access, 0);
  for (int64_t multiple = model->kernel->target->lanes;
       stride.kind == STRIDE_UNKNOWN && (access->offset->depends & ON_PARAMETER) && multiple <= 1024; multiple *= 4)
    stride = stride_of(model, access, multiple);
  return stride;
}

uint32_t pattern_alignment(Model *model, const Access *access) {
  int64_t limit = lesser(access->object->alignment, ALLOCATION_ALIGNMENT),
          everywhere = congruence_alignment(access->offset->congruence, limit), alignment = limit;
  // Only a guard on the thread ids, or a formula whose congruence is not known in full, can make it more than that.
  for (uint32_t warp = 0;
       (access->offset->depends & ON_THREAD) && alignment > everywhere && warp < kernel_warps(model->kernel); warp++) {
    uint64_t lanes = model_possible_lanes(model, access->guard, warp);
    LaneSplit split;
    if (lanes && !model_split_lanes(model, access->offset, (LaneQuery){warp, lanes, 0}, &split))
      return (uint32_t)everywhere;
    for (; lanes; lanes &= lanes - 1)
      alignment = congruence_alignment(
          congruence_add(split.shared, (Congruence){0, split.lanes[__builtin_ctzll(lanes)]}), alignment);
  }
  return (uint32_t)(access->offset->depends & ON_THREAD ? greater(alignment, everywhere) : everywhere);
}
