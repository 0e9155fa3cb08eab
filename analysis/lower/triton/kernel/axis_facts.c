// What Triton's compiler can tell about each value along each axis, blind spots included: addresses that really are
// aligned get no wide access unless these rules show it.
#include "analysis/lower/triton/compiler.h"

// All the numbers here are powers of two, so the greatest common divisor of two is the lesser.
static AxisFacts common(AxisFacts a, AxisFacts b) {
  return (AxisFacts){lesser(a.contiguity, b.contiguity), lesser(a.divisibility, b.divisibility),
                     lesser(a.constancy, b.constancy)};
}

static int64_t divisor_of(int64_t value) { return (int64_t)1 << __builtin_ctzll((uint64_t)value | ANY_DIVISOR); }

static int64_t product(int64_t a, int64_t b) { return lesser(a * b, ANY_DIVISOR); }

// Of every element, and not just of the first of each run.
static int64_t each_divisor(AxisFacts facts) { return facts.contiguity > 1 ? 1 : facts.divisibility; }

static int64_t length_of(const Tile *tile, uint32_t axis) { return tile->shape.rank ? tile->shape.sizes[axis] : 1; }

static bool is_one(const Tile *tile) {
  int64_t value = 0;
  return tile_is_integer(tile, &value) && value == 1;
}

// The runs in which a rising tile stays on one side of every multiple of a constant one.
static int64_t aligned_runs(AxisFacts rising, AxisFacts constant, int64_t length) {
  if (rising.contiguity != length || constant.constancy != length) return 1;
  return lesser(rising.contiguity, lesser(rising.divisibility, constant.divisibility));
}

static AxisFacts of_sum(AxisFacts a, AxisFacts b, bool commutes, int64_t scale) {
  return (AxisFacts){greater(lesser(a.contiguity, b.constancy), commutes ? lesser(a.constancy, b.contiguity) : 1),
                     lesser(a.divisibility, product(b.divisibility, scale)), lesser(a.constancy, b.constancy)};
}

static AxisFacts of_quotient(const Tile *tile, AxisFacts a, AxisFacts b, int64_t length) {
  int64_t divisor = 0;
  bool is_shift = tile->op == OP_SHIFT_RIGHT, has_divisor = tile_is_integer(tile->operands[1], &divisor);
  if (has_divisor && is_shift) divisor = divisor >= 0 && divisor < 31 ? (int64_t)1 << divisor : 0;
  if (has_divisor && divisor == 1) return a;
  bool is_exact = has_divisor && divisor > 0 && is_power_of_two(divisor);
  return (AxisFacts){1, is_exact ? greater(each_divisor(a) / divisor, 1) : 1,
                     greater(lesser(a.constancy, b.constancy), is_shift ? 1 : aligned_runs(a, b, length))};
}

static AxisFacts of_binary(const Tile *tile, AxisFacts a, AxisFacts b, int64_t length) {
  AxisFacts facts = {1, 1, lesser(a.constancy, b.constancy)};
  int64_t shift = 0;
  switch (tile->op) {
  case OP_ADD:
  case OP_SUBTRACT: return of_sum(a, b, tile->op == OP_ADD, 1);
  case OP_MULTIPLY:
    if (is_one(tile->operands[0]) || is_one(tile->operands[1])) return is_one(tile->operands[1]) ? a : b;
    return (AxisFacts){1, product(each_divisor(a), each_divisor(b)), facts.constancy};
  case OP_SHIFT_LEFT:
    if (!tile_is_integer(tile->operands[1], &shift) || shift < 0 || shift > 30)
      return (AxisFacts){1, each_divisor(a), facts.constancy};
    return shift ? (AxisFacts){1, product(each_divisor(a), (int64_t)1 << shift), facts.constancy} : a;
  case OP_DIVIDE:
  case OP_FLOOR_DIVIDE:
  case OP_SHIFT_RIGHT: return of_quotient(tile, a, b, length);
  case OP_REMAINDER:
  case OP_MODULO:
    return (AxisFacts){aligned_runs(a, b, length), lesser(a.divisibility, b.divisibility),
                       is_one(tile->operands[1]) ? length : facts.constancy};
  case OP_MIN:
  case OP_MAX: return common(a, b);
  case OP_LESS: return (AxisFacts){1, 1, greater(facts.constancy, aligned_runs(a, b, length))};
  case OP_LESS_EQUAL: return (AxisFacts){1, 1, greater(facts.constancy, aligned_runs(b, a, length))};
  default: return facts;
  }
}

static AxisFacts of_operation(const Tile *tile, uint32_t axis) {
  Tile *const *operands = tile->operands;
  AxisFacts first = operands[0]->facts[axis], none = {1, 1, 1};
  if (tile->op == OP_NOT || (tile->op == OP_CAST && tile->type == &tr_bool)) return (AxisFacts){1, 1, first.constancy};
  if (tile->op == OP_CAST) return tile_is_float(tile) || tile_is_float(operands[0]) ? none : first;
  if (tile->op == OP_APPLY) return none;
  if (tile->op != OP_SELECT) return of_binary(tile, first, operands[1]->facts[axis], length_of(tile, axis));
  AxisFacts either = common(operands[1]->facts[axis], operands[2]->facts[axis]);
  return common(either, (AxisFacts){first.constancy, ANY_DIVISOR, first.constancy});
}

static AxisFacts of_view(const Tile *tile, uint32_t axis) {
  const Tile *source = tile->operands[0];
  int64_t divisor = source->shape.rank ? ANY_DIVISOR : source->facts[0].divisibility;
  for (uint32_t old = 0; old < source->shape.rank; old++) {
    AxisFacts facts = source->facts[old];
    if (tile->axes[old] == axis)
      return source->shape.sizes[old] == 1 ? (AxisFacts){1, facts.divisibility, tile->shape.sizes[axis]} : facts;
    divisor = lesser(divisor, each_divisor(facts));
  }
  return (AxisFacts){1, divisor, tile->shape.sizes[axis]};
}

static AxisFacts facts_along(const Tile *tile, uint32_t axis) {
  Tile *const *operands = tile->operands;
  int64_t value = 0;
  if (tile_is_integer(tile, &value)) return (AxisFacts){1, divisor_of(value), length_of(tile, axis)};
  switch (tile->kind) {
  case TILE_ARGUMENT: return tile->facts[0];
  case TILE_RANGE: return (AxisFacts){tile->shape.sizes[0], divisor_of(tile->start), 1};
  case TILE_OPERATE: return of_operation(tile, axis);
  case TILE_OFFSET: return of_sum(operands[0]->facts[axis], operands[1]->facts[axis], true, tile->type->pointee->size);
  case TILE_VIEW: return of_view(tile, axis);
  case TILE_LOADED:
    return (AxisFacts){
        1, 1,
        lesser(operands[0]->facts[axis].constancy, operands[1] ? operands[1]->facts[axis].constancy : ANY_DIVISOR)};
  case TILE_CARRIED:
    return tile->next && tile->next->has_facts ? common(operands[0]->facts[axis], tile->next->facts[axis])
                                               : operands[0]->facts[axis];
  default: return (AxisFacts){1, 1, 1};
  }
}

static bool update(Tile *tile) {
  bool has_changed = !tile->has_facts;
  for (uint32_t axis = 0; axis < tile->shape.rank || !axis; axis++) {
    AxisFacts facts = facts_along(tile, axis), hints = tile->hints[axis];
    if (hints.contiguity) facts.contiguity = lesser(hints.contiguity, length_of(tile, axis));
    if (hints.divisibility) facts.divisibility = hints.divisibility;
    if (hints.constancy) facts.constancy = lesser(hints.constancy, length_of(tile, axis));
    if (tile->kind == TILE_CARRIED && tile->has_facts) facts = common(facts, tile->facts[axis]);
    has_changed |= memcmp(&facts, &tile->facts[axis], sizeof facts) != 0;
    tile->facts[axis] = facts;
  }
  tile->has_facts = true;
  return has_changed;
}

// A loop's variables start with the facts of their first values, and only lose from there.
void tr_find_axis_facts(TileKernel *kernel) {
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    VEC_EACH (tile, kernel->tiles) has_changed |= update(*tile);
  }
}
