// What the threads of one program share, and what orders their accesses. Triton promises no order without a barrier,
// but code relies on two things that hold in practice. A proof that needs either says so, and no error goes against
// them: threads wait for each other where they exchange elements, and equal tiles of pointers get the same threads.
// Where nothing may be guessed, neither is relied on.
#include "analysis/lower/triton/compiler.h"

typedef struct {
  TileUse *use;
  KernelArguments bases;
} Reach;

static bool share_memory(Evaluator *self, const KernelArgument *a, const KernelArgument *b) {
  const Tensor *first = tr_known_tensor(self, a->value), *second = tr_known_tensor(self, b->value);
  return a == b || (first && second ? first->owner == second->owner : py_same(self, a->value, b->value));
}

// A pointer that was made from a number may point anywhere.
static bool may_meet(Evaluator *self, const Reach *a, const Reach *b) {
  VEC_EACH (first, a->bases) {
    VEC_EACH (second, b->bases) {
      if (share_memory(self, *first, *second)) return true;
    }
  }
  return !a->bases.count && !b->bases.count;
}

static void mark_shared(const TileKernel *kernel) {
  bool has_tiles = false;
  VEC_EACH (use, kernel->uses) {
    // One thread makes a scalar store, and the others repeat a scalar load only for its result.
    if (!use->pointer->shape.rank) continue;
    use->pointer->is_shared = has_tiles = true;
    if (use->mask) use->mask->is_shared = true;
  }
  // Where all accesses are scalar, it does not matter which way the other threads branch.
  VEC_EACH (tile, kernel->tiles) (*tile)->is_shared &= has_tiles;
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (uint32_t at = kernel->tiles.count; at-- > 0;) {
      Tile *tile = kernel->tiles.items[at];
      for (int i = 0; i < 4 && (tile->is_shared || tile->shape.rank); i++) {
        Tile *source = i == 3 ? tile->next : tile->operands[i];
        has_grown |= source && !source->is_shared;
        if (source) source->is_shared = true;
      }
    }
  }
}

static void name_load(Evaluator *self, const Reach *reach) {
  const TileUse *use = reach->use;
  if (!use->version) return;
  use->result->name =
      arena_printf(self->arena, "%c%s", APPLIED_LOAD, reach->bases.count ? reach->bases.items[0]->name : "memory");
  if (!use->result->may_change) *use->version = *code_integer(self->arena, SCALAR_U32, 0);
}

// The proofs give an element of two tiles of one shape to one thread. The compiler may not, and the threads that a
// small tile leaves over repeat its loads. A store of what was computed from a load waits for that load anyway.
static bool may_change_threads(Evaluator *self, const TileUse *writer, const TileUse *other) {
  TileShape shape = writer->pointer->shape;
  if (!shape.rank || !tile_shapes_equal(shape, other->pointer->shape)) return false;
  bool differ = !py_may_guess(self) || writer->run != other->run ||
                memcmp(writer->order, other->order, sizeof writer->order) != 0;
  bool may_follow =
      other > writer || (other->is_in_loop && writer->is_in_loop && other->pointer->hash != writer->pointer->hash);
  if (may_follow) return differ || (other->kind == ACCESS_LOAD && tile_elements(shape) < tile_kernel(self)->threads);
  return differ && !(other->result && tr_depends_on(self, writer->value, other->result));
}

static void assume_same_threads(Evaluator *self, Function *function, const TileUse *store, TileUse *load) {
  if (!may_change_threads(self, store, load)) return;
  load->has_own_threads = true;
  if (!py_may_guess(self)) return;
  function_assume(self->arena, function, ASSUMES_ORDER, "tiles of one shape give an element to the same thread");
}

// All threads repeat such a load, and only one of them makes a store through the same pointer.
static bool is_shared_scalar(const TileUse *use) {
  return use->kind == ACCESS_LOAD && !use->pointer->shape.rank && use->result && use->result->is_shared;
}

// True if some element may be reached by two threads, one of which writes.
static bool compare_accesses(Evaluator *self, Function *function, const Reach *reaches, uint32_t count) {
  bool is_mixed = false;
  for (const Reach *writer = reaches; writer < reaches + count && self->steps_left > 0; writer++) {
    self->steps_left -= count / 16;
    for (const Reach *other = reaches; writer->use->kind != ACCESS_LOAD && other < reaches + count; other++) {
      if (!may_meet(self, writer, other)) continue;
      other->use->is_harmless = false;
      if (other->use->result) other->use->result->may_change = true;
      if (other->use->kind != writer->use->kind) assume_same_threads(self, function, writer->use, other->use);
      is_mixed |= other->use->kind != writer->use->kind &&
                  (other->use->pointer->hash != writer->use->pointer->hash || is_shared_scalar(other->use));
    }
  }
  return is_mixed;
}

void tr_order_threads(Evaluator *self, Function *function) {
  const TileKernel *kernel = tile_kernel(self);
  Reach *reaches = ARENA_ARRAY(self->arena, Reach, kernel->uses.count);
  for (uint32_t i = 0; i < kernel->uses.count && self->steps_left > 0; i++) {
    reaches[i].use = &kernel->uses.items[i];
    tr_find_bases(self, reaches[i].use->pointer, &reaches[i].bases);
    reaches[i].use->is_harmless = reaches[i].bases.count > 0;
  }
  mark_shared(kernel);
  bool is_mixed = compare_accesses(self, function, reaches, kernel->uses.count);
  for (uint32_t i = 0; i < kernel->uses.count && reaches[i].use; i++) name_load(self, &reaches[i]);
  if (!is_mixed || !kernel->exchanges.count || !py_may_guess(self)) return;
  VEC_EACH (step, kernel->exchanges)
    **step = *step_barrier(self->arena, (*step)->span, SCOPE_BLOCK, FENCE_SHARED | FENCE_GLOBAL, NULL);
  function_assume(self->arena, function, ASSUMES_ORDER,
                  "a program's threads wait for each other at each reduction, product and transpose");
}
