// How Triton's compiler deals the elements of each access to threads, and how many it moves at once.
#include "analysis/lower/triton/compiler.h"

#include <inttypes.h>

enum { WIDEST_VECTOR = 16, FIRST_WITH_VECTOR_ATOMICS = 90 };

static int64_t element_size(const TileUse *use) { return use->pointer->type->pointee->size; }

// By falling contiguity. A tie goes to the earlier axis.
static void choose_order(TileUse *use) {
  const Tile *pointer = use->pointer;
  for (uint32_t axis = 0; axis < pointer->shape.rank; axis++) {
    uint32_t at = axis;
    for (; at && pointer->facts[use->order[at - 1]].contiguity < pointer->facts[axis].contiguity; at--)
      use->order[at] = use->order[at - 1];
    use->order[at] = (uint8_t)axis;
  }
  AxisFacts leading = pointer->facts[use->order[0]];
  use->width = greater(lesser(leading.contiguity, lesser(leading.divisibility, WIDEST_VECTOR) / element_size(use)), 1);
}

static int64_t elements_per_thread(const TileKernel *kernel, const TileUse *use) {
  return greater(tile_elements(use->pointer->shape) / kernel->threads, 1);
}

// A load takes the widest run of the accesses like it, so that its values need not move between threads.
static int64_t run_of(const TileKernel *kernel, const TileUse *use) {
  int64_t run = use->width;
  VEC_EACH (other, kernel->uses) {
    if (use->kind == ACCESS_LOAD && use->pointer->kind != TILE_CARRIED && !other->is_bulk &&
        tile_shapes_equal(other->pointer->shape, use->pointer->shape) &&
        memcmp(other->order, use->order, sizeof use->order) == 0)
      run = greater(run, other->width);
  }
  return lesser(run, elements_per_thread(kernel, use));
}

static int64_t unmasked_vector(const Evaluator *self, const TileUse *use) {
  const DataType *type = use->pointer->type->pointee;
  bool has_vectors =
      use->kind != ACCESS_ATOMIC || (use->atomic == ATOMIC_ADD && type->scalar == SCALAR_F32 && type->size > 1 &&
                                     self->options->target->version >= FIRST_WITH_VECTOR_ATOMICS);
  return has_vectors && !use->is_bulk ? lesser(use->run, use->width) : 1;
}

// The shape that a tile with one long axis is first broadcast to, and where that axis lies in it.
static const Tile *first_broadcast(Evaluator *self, const Tile *loaded, uint32_t *axis) {
  Map axes = {0}; // from 1, of the tiles that are computed from it element by element
  map_put_number(self->arena, &axes, map_key(loaded), *axis + 1);
  self->steps_left -= tile_kernel(self)->tiles.count / 16;
  VEC_EACH (each, tile_kernel(self)->tiles) {
    const Tile *tile = *each;
    for (int i = 0; i < 3 && tile->operands[i] && tile->kind >= TILE_OPERATE && tile->kind <= TILE_VIEW; i++) {
      uint32_t along = map_get_number(&axes, map_key(tile->operands[i]));
      if (!along) continue;
      *axis = tile->kind == TILE_VIEW ? tile->axes[along - 1] : along - 1;
      if (tile_elements(tile->shape) > tile_elements(loaded->shape)) return tile;
      map_put_number(self->arena, &axes, map_key(tile), *axis + 1);
    }
  }
  return NULL;
}

// A load of fewer elements than there are threads is cheap, so it is redone in the layout of the tile that it goes
// into.
static void follow_user(Evaluator *self, TileUse *use) {
  const TileKernel *kernel = tile_kernel(self);
  TileShape shape = use->pointer->shape;
  int64_t elements = tile_elements(shape);
  uint32_t own = 0;
  if (use->kind != ACCESS_LOAD || use->is_bulk || elements == 1 || elements >= kernel->threads || self->steps_left <= 0)
    return;
  while (shape.sizes[own] == 1) own++;
  use->user_axis = own;
  const Tile *wide = shape.sizes[own] == elements ? first_broadcast(self, use->result, &use->user_axis) : NULL;
  VEC_EACH (other, kernel->uses) {
    if (!use->user && wide && !other->is_bulk && tile_shapes_equal(other->pointer->shape, wide->shape))
      use->user = other;
  }
  if (!use->user) return;
  use->order[0] = (uint8_t)own;
  use->run = use->user->order[0] == use->user_axis ? use->user->run : 1;
}

void tr_choose_layouts(Evaluator *self) {
  TileKernel *kernel = tile_kernel(self);
  tr_find_axis_facts(kernel);
  VEC_EACH (use, kernel->uses) choose_order(use);
  VEC_EACH (use, kernel->uses) {
    bool has_gaps = !use->pointer->code && use->pointer->facts[use->order[0]].contiguity == 1;
    use->has_open_stride = has_gaps && tr_infer_unit_stride(self, use->pointer);
    use->run = run_of(kernel, use);
  }
  VEC_EACH (use, kernel->uses) {
    follow_user(self, use);
    use->vector = lesser(unmasked_vector(self, use), use->mask ? use->mask->facts[use->order[0]].constancy : use->run);
  }
}

// The operation that ended the runs along an axis, if there is just one way to it.
static const char *cause_of_gaps(Evaluator *self, const Tile *tile, uint32_t axis) {
  for (const Tile *source = tile; source && !source->code;) {
    tile = source;
    source = NULL;
    for (uint32_t old = 0; tile->kind == TILE_VIEW && !source && old < tile->operands[0]->shape.rank; old++) {
      if (tile->axes[old] == axis) source = tile->operands[0], axis = old;
    }
    bool is_sum = tile->kind == TILE_OFFSET || tile->kind == TILE_CARRIED ||
                  (tile->kind == TILE_OPERATE && (tile->op == OP_ADD || tile->op == OP_CAST));
    for (int i = 0; i < 2 && is_sum && tile->operands[i]; i++) {
      if (tile->operands[i]->facts[axis].constancy < tile->shape.sizes[axis]) source = tile->operands[i];
    }
  }
  if (tile->kind == TILE_LOADED) return ", since they are loaded";
  if (tile->kind != TILE_OPERATE) return "";
  if (tile->op == OP_REMAINDER) return ", because of a `%`; `tl.max_contiguous` and `tl.multiple_of` can say more";
  for (int i = 0; i < 2 && tile->op == OP_MULTIPLY; i++) {
    const Tile *factor = tile->operands[i];
    while (factor->code && factor->operands[0] && !factor->operands[1]) factor = factor->operands[0];
    if (factor->kind == TILE_ARGUMENT)
      return arena_printf(self->arena, ", since `%s` is not 1", factor->argument->name);
  }
  return "";
}

static void describe_limit(Evaluator *self, const TileUse *use, Text *text) {
  AxisFacts leading = use->pointer->facts[use->order[0]];
  if (use->vector * element_size(use) == WIDEST_VECTOR) return;
  if (use->user)
    text_printf(text, ": it takes the layout of the larger tile at line %u", span_start(use->user->span).line);
  else if (use->vector < unmasked_vector(self, use))
    text_add(text, ": its mask may change within a wider vector, which a bound that is a multiple of 16 rules out");
  else if (use->vector < lesser(use->run, use->width))
    text_add(text, ": this atomic has no vector form");
  else if (use->vector == elements_per_thread(tile_kernel(self), use) && use->vector < use->width)
    text_add(text, ": a thread has no more elements, but would with a larger tile or fewer warps");
  else if (use->width == leading.contiguity && use->width == use->pointer->shape.sizes[use->order[0]])
    text_add(text, ": the tile is no wider");
  else if (use->width == leading.contiguity)
    text_printf(text, ": no more of its addresses are known to be neighbours%s",
                cause_of_gaps(self, use->pointer, use->order[0]));
  else
    text_printf(text,
                ": its start is only known to be a multiple of %" PRId64
                " B, which strides that are multiples of 16, or "
                "`tl.multiple_of`, would raise",
                greater(leading.divisibility, element_size(use)));
}

// What leaves the reductions of a loaded tile unchanged, if they take it as it is and agree on that.
static const char *neutral_value(Evaluator *self, const Tile *loaded) {
  static const struct {
    const char *name, *value;
  } neutrals[] = {{"tl.max ", "float(\"-inf\")"}, {"tl.min ", "float(\"inf\")"}, {"tl.sum ", "0.0"}};
  const char *found = NULL;
  self->steps_left -= tile_kernel(self)->tiles.count / 16;
  VEC_EACH (each, tile_kernel(self)->tiles) {
    const Tile *source = (*each)->kind == TILE_REDUCED ? (*each)->operands[0] : NULL;
    while (source && source->kind == TILE_OPERATE && source->op == OP_CAST) source = source->operands[0];
    for (size_t i = 0; i < COUNT_OF(neutrals) && source == loaded; i++) {
      if (strncmp((*each)->name, neutrals[i].name, strlen(neutrals[i].name)) != 0) continue;
      if (found && found != neutrals[i].value) return NULL;
      found = neutrals[i].value;
    }
  }
  return found;
}

TileAccess *tr_describe_layout(Evaluator *self, const TileUse *use) {
  const DataType *type = use->pointer->type->pointee;
  TileShape shape = use->pointer->shape;
  TileAccess access = {(uint32_t)use->vector * type->size, (uint32_t)unmasked_vector(self, use) * type->size,
                       (uint32_t)(use->run / use->vector), .is_guessed = use->has_open_stride};
  if (use->result && use->result->may_be_undefined && tile_is_float(use->result) && self->steps_left > 0)
    access.neutral = neutral_value(self, use->result);
  if (type->is_guessed)
    access.assumption =
        arena_printf(self->arena, "the elements are %s", scalar_is_float(type->scalar) ? "float32" : "int64");
  Text text = {.arena = self->arena};
  for (uint32_t axis = 0; axis < shape.rank && !use->is_bulk; axis++)
    text_printf(&text, "%s%" PRId64, axis ? "×" : "a tile of ", shape.sizes[axis]);
  if (text.length) {
    if (shape.rank > 1) text_printf(&text, " with lanes along axis %u", use->order[0]);
    if (use->run > use->vector) text_printf(&text, " in runs of %" PRId64, use->run);
    text_printf(&text, ", moved %" PRId64 " at a time", use->vector);
    describe_limit(self, use, &text);
  }
  access.layout = text.bytes;
  return arena_copy(self->arena, &access, 1, sizeof access);
}
