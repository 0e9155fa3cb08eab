// What a kernel's code shows about the arguments that its launch leaves open: which are pointers, which of those hold
// integers, and which constexprs are the sizes of tiles. Each finding asks for another attempt at the kernel.
#include "analysis/lower/triton/compiler.h"

// A stand-in for a size, in an attempt that will be thrown away.
enum { PROVISIONAL_SIZE = 16 };

static void learn(Evaluator *self, bool *fact) {
  tile_kernel(self)->has_learned |= !*fact;
  *fact = true;
}

// Lists the tiles that `start` comes from, itself first, through the operands that `follows` accepts.
static TileList sources_of(Evaluator *self, Tile *start, bool (*follows)(const Tile *tile, int operand)) {
  uint32_t visit = start->visit = ++tile_kernel(self)->visits;
  TileList found = {0}, pending = {0};
  VEC_PUSH(self->arena, pending, start);
  while (pending.count) {
    Tile *tile = pending.items[--pending.count];
    VEC_PUSH(self->arena, found, tile);
    for (int i = 3; i >= 0; i--) {
      Tile *source = i == 3 ? tile->next : tile->operands[i];
      if (!source || source->visit == visit || !follows(tile, i)) continue;
      source->visit = visit;
      VEC_PUSH(self->arena, pending, source);
    }
  }
  self->steps_left -= found.count / 8;
  return found;
}

static bool is_summand(const Tile *tile, int operand) {
  if (tile->kind != TILE_OPERATE) return tile->kind == TILE_VIEW || tile->kind == TILE_CARRIED;
  return tile->op == OP_ADD || tile->op == OP_CAST || (tile->op == OP_SUBTRACT && !operand) ||
         (tile->op == OP_SELECT && operand);
}

static bool may_be_pointer(const KernelArgument *argument) {
  Value value = argument->value;
  return !argument->is_constexpr && !argument->declared &&
         (value.kind == VALUE_UNKNOWN || (value.kind == VALUE_NUMBER && value.untyped));
}

// Of the arguments that are added up, the first is the pointer.
Tile *tr_as_pointer(Evaluator *self, Value value) {
  Tile *tile = value.kind == VALUE_TILE ? value.foreign : NULL;
  if (!tile || tile_is_pointer(tile)) return tile;
  TileList sources = sources_of(self, tile, is_summand);
  VEC_EACH (source, sources) {
    KernelArgument *argument = (*source)->argument;
    if (!argument || tile_is_pointer(*source) || !may_be_pointer(argument)) continue;
    learn(self, (*source)->kind == TILE_ARGUMENT ? &argument->is_pointer : &argument->holds_pointers);
    return tr_cast(self, tile, tr_pointer_to(self, &tr_guessed_float));
  }
  return NULL;
}

// A pointer among them is like one that was read from memory.
Tile *tr_tuple_item(Evaluator *self, Tile *tuple, Value index) {
  KernelArgument *argument = tuple->kind == TILE_ARGUMENT ? tuple->argument : NULL;
  if (!argument || argument->value.kind != VALUE_UNKNOWN || tile_is_pointer(tuple)) return NULL;
  Tile *item = tr_apply(self, arena_printf(self->arena, "an item of %s", argument->name),
                        argument->holds_pointers ? &tr_int64 : &tr_int32, (ValueVector){&index, 1, 1});
  if (!item || item->shape.rank) return NULL;
  item->argument = argument;
  item->is_constexpr = false;
  return argument->holds_pointers ? tr_cast(self, item, tr_pointer_to(self, &tr_guessed_float)) : item;
}

static bool passes_float(const Tile *tile, int operand) {
  return tile->kind != TILE_LOADED && tile_is_float(operand == 3 ? tile->next : tile->operands[operand]);
}

Tile *tr_as_integer(Evaluator *self, Tile *tile) {
  if (!tile || !tile_is_float(tile)) return tile;
  TileList sources = sources_of(self, tile, passes_float);
  VEC_EACH (source, sources) {
    KernelArgument *argument = (*source)->type->guessed_for;
    if (argument && (*source)->kind >= TILE_LOADED) learn(self, &argument->holds_integers);
  }
  return tr_cast(self, tile, &tr_int64);
}

static bool is_any(const Tile *tile, int operand) {
  (void)tile;
  (void)operand;
  return true;
}

bool tr_depends_on(Evaluator *self, Tile *tile, const Tile *source) {
  sources_of(self, tile, is_any);
  return source->visit == tile->visit;
}

bool tr_as_size(Evaluator *self, Value value, int64_t *size) {
  if (py_is_integer(value, size)) return true;
  Tile *tile = value.kind == VALUE_TILE ? value.foreign : NULL;
  if (!tile || tile->shape.rank) return false;
  if (tile_is_integer(tile, size)) return true;
  bool is_learned = false;
  TileList sources = tile->is_constexpr && py_may_guess(self) ? sources_of(self, tile, is_any) : (TileList){0};
  VEC_EACH (source, sources) {
    if ((*source)->kind != TILE_ARGUMENT) continue;
    learn(self, &(*source)->argument->is_size_of_tile);
    is_learned = true;
  }
  *size = PROVISIONAL_SIZE;
  return is_learned;
}

// The argument that a factor is, if that may be a stride of 1: nothing shows its value, or that it is a size.
static KernelArgument *open_stride(const Tile *factor) {
  while (factor->kind == TILE_VIEW || (factor->kind == TILE_OPERATE && factor->op == OP_CAST))
    factor = factor->operands[0];
  if (factor->kind != TILE_ARGUMENT) return NULL;
  Value value = factor->argument->value;
  const Code *symbol = value.kind == VALUE_UNKNOWN ? value.unknown->symbol : value.code;
  return !symbol || (symbol->kind == CODE_SYMBOL && symbol->value != SYMBOL_SIZE) ? factor->argument : NULL;
}

static bool is_address_part(const Tile *tile, int operand) {
  (void)operand;
  return tile->kind < TILE_LOADED || tile->kind == TILE_CARRIED;
}

// Whether it may be a tensor's last stride, as far as the host shows.
static bool may_be_last(Evaluator *self, const KernelArgument *stride, uint32_t strides) {
  Value value = stride->value;
  Tensor *owner = value.kind == VALUE_NUMBER ? map_get(&triton(self)->stride_owners, map_key(value.code)) : NULL;
  if (!owner) return strides > 1;
  return owner->last_stride > 0 && tr_stride_along(self, owner, owner->last_stride).code == value.code;
}

// Kernels list a tensor's strides in order, and the last is nearly always 1.
bool tr_infer_unit_stride(Evaluator *self, Tile *pointer) {
  TileList sources = sources_of(self, pointer, is_address_part);
  KernelArgument *last = NULL;
  uint32_t strides = 0;
  bool spreads_lanes = false, last_spreads_lanes = false;
  VEC_EACH (source, sources) {
    for (int i = 0; i < 2 && (*source)->kind == TILE_OPERATE && (*source)->op == OP_MULTIPLY; i++) {
      KernelArgument *stride = open_stride((*source)->operands[i]);
      if (!stride) continue;
      strides += stride != last;
      spreads_lanes |= !(*source)->code;
      if (!last || stride->position > last->position) last = stride, last_spreads_lanes = false;
      last_spreads_lanes |= stride == last && !(*source)->code;
    }
  }
  if (last_spreads_lanes && may_be_last(self, last, strides)) learn(self, &last->is_unit_stride);
  return spreads_lanes;
}

static bool passes_pointer(const Tile *tile, int operand) {
  const Tile *source = operand == 3 ? tile->next : tile->operands[operand];
  return tile->kind != TILE_LOADED && (tile_is_pointer(source) || !tile_is_pointer(tile) || tile->op == OP_CAST);
}

void tr_find_bases(Evaluator *self, Tile *pointer, KernelArguments *bases) {
  TileList sources = sources_of(self, pointer, passes_pointer);
  VEC_EACH (source, sources) {
    if ((*source)->kind == TILE_ARGUMENT && tile_is_pointer(*source))
      VEC_PUSH(self->arena, *bases, (*source)->argument);
  }
}
