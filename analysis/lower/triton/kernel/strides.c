// How far a tile's value moves with one step along an axis, where that is the same for all its elements.
#include "analysis/lower/triton/compiler.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_STEPS = 256 };

// A number times a product of arguments.
typedef struct {
  bool is_known;
  int64_t number;
  const char *names; // "n*pitch", or NULL
} Amount;

typedef struct {
  Arena *arena;
  int steps;
} Walk;

static Amount just(int64_t number) { return (Amount){true, number, NULL}; }
static bool is_zero(Amount amount) { return amount.is_known && !amount.number; }

static Amount times(Walk *walk, Amount a, Amount b) {
  if (is_zero(a) || is_zero(b)) return just(0);
  Amount product = {.names = a.names && b.names ? arena_printf(walk->arena, "%s*%s", a.names, b.names)
                             : a.names          ? a.names
                                                : b.names};
  product.is_known = a.is_known && b.is_known && !__builtin_mul_overflow(a.number, b.number, &product.number);
  return product;
}

static Amount plus(Amount a, Amount b) {
  if (is_zero(a) || is_zero(b)) return is_zero(a) ? b : a;
  bool are_alike = a.names && b.names ? strcmp(a.names, b.names) == 0 : a.names == b.names;
  a.is_known &= b.is_known && are_alike && !__builtin_add_overflow(a.number, b.number, &a.number);
  return a;
}

// A narrowing cast may wrap at any step.
static bool keeps_value(const Tile *tile) {
  return tile->kind == TILE_OPERATE && tile->op == OP_CAST && !tile_is_float(tile) &&
         !tile_is_float(tile->operands[0]) && tile->type->size >= sizeof(int32_t);
}

// Of a tile whose elements are all the same.
static Amount amount_of(Walk *walk, const Tile *tile) {
  int64_t number = 0;
  if (!tile || ++walk->steps > MAX_STEPS || tile_is_float(tile)) return (Amount){0};
  if (tile_is_integer(tile, &number)) return just(number);
  if (tile->kind == TILE_ARGUMENT) return (Amount){true, 1, tile->argument->name};
  if (tile->kind == TILE_VIEW || keeps_value(tile)) return amount_of(walk, tile->operands[0]);
  if (tile->kind != TILE_OPERATE || tile->op != OP_MULTIPLY) return (Amount){0};
  return times(walk, amount_of(walk, tile->operands[0]), amount_of(walk, tile->operands[1]));
}

static Amount step_of(Walk *walk, const Tile *tile, uint32_t axis);

static Amount step_of_operation(Walk *walk, const Tile *tile, uint32_t axis) {
  Amount steps[3] = {just(0), just(0), just(0)};
  for (int i = 0; i < 3 && tile->operands[i]; i++) steps[i] = step_of(walk, tile->operands[i], axis);
  if (is_zero(steps[0]) && is_zero(steps[1]) && is_zero(steps[2])) return just(0);
  if (tile->kind == TILE_OFFSET) return plus(steps[0], times(walk, steps[1], just(tile->type->pointee->size)));
  if (tile_is_float(tile)) return (Amount){0};
  if (keeps_value(tile)) return steps[0];
  if (tile->op == OP_ADD || tile->op == OP_SUBTRACT)
    return plus(steps[0], times(walk, steps[1], just(tile->op == OP_ADD ? 1 : -1)));
  int moving = is_zero(steps[0]);
  return tile->op == OP_MULTIPLY && is_zero(steps[!moving])
             ? times(walk, steps[moving], amount_of(walk, tile->operands[!moving]))
             : (Amount){0};
}

static Amount step_of(Walk *walk, const Tile *tile, uint32_t axis) {
  if (tile->code || axis >= tile->shape.rank || tile->shape.sizes[axis] == 1) return just(0);
  if (++walk->steps > MAX_STEPS) return (Amount){0};
  switch (tile->kind) {
  case TILE_RANGE: return just(1);
  case TILE_OPERATE:
  case TILE_OFFSET: return step_of_operation(walk, tile, axis);
  case TILE_CARRIED: return tile->shift ? step_of(walk, tile->operands[0], axis) : (Amount){0};
  case TILE_VIEW:
    for (uint32_t old = 0; old < tile->operands[0]->shape.rank; old++) {
      if (tile->axes[old] == axis) return step_of(walk, tile->operands[0], old);
    }
    return just(0);
  default: return (Amount){0};
  }
}

void tr_describe_stride(Arena *arena, const Tile *pointer, uint32_t axis, TileAxis *described) {
  Amount bytes = step_of(&(Walk){arena, 0}, pointer, axis);
  described->has_stride = bytes.is_known;
  described->stride = bytes.number;
  if (!bytes.is_known || !bytes.number || !bytes.names) return;
  described->stride_text =
      bytes.number == 1 ? bytes.names : arena_printf(arena, "%" PRId64 "*%s", bytes.number, bytes.names);
}
