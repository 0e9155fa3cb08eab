// Fills in each access of a kernel, as loops over the elements that one thread has:
//   for each repeat of the threads along each axis:  for each vector of the run:  if (mask) access
// Costs see the compiler's layout. Proofs see one element at a time, dealt out along the last axis first, so that they
// rest on no vector width and tiles of one shape give an element to one thread. ir/tile.h says how both are there.
// Where nothing is guessed, each element gets a thread of its own, which covers every layout and number of warps.
#include "analysis/lower/triton/compiler.h"

// Along each axis: how many threads lie side by side, how many there are to one step, and a thread's run.
typedef struct {
  int64_t threads[MAX_RANK], thread_step[MAX_RANK], run[MAX_RANK];
  int64_t used_threads;
} Layout;

static Layout layout_of(TileShape shape, const uint8_t *order, int64_t run, int64_t threads) {
  Layout layout = {.used_threads = 1};
  for (uint32_t i = 0; i < shape.rank; i++) {
    uint32_t axis = order ? order[i] : shape.rank - 1 - i;
    layout.run[axis] = i ? 1 : run;
    layout.thread_step[axis] = layout.used_threads;
    layout.threads[axis] = lesser(greater(shape.sizes[axis] / layout.run[axis], 1), threads / layout.used_threads);
    layout.used_threads *= layout.threads[axis];
  }
  return layout;
}

static Layout compiled_layout(const TileUse *use, int64_t threads) {
  const TileUse *user = use->user;
  if (!user) return layout_of(use->pointer->shape, use->order, use->run, threads);
  Layout layout = layout_of(use->pointer->shape, NULL, 1, threads),
         whole = layout_of(user->pointer->shape, user->order, user->run, threads);
  layout.threads[use->order[0]] = whole.threads[use->user_axis];
  layout.thread_step[use->order[0]] = whole.thread_step[use->user_axis];
  layout.run[use->order[0]] = use->run;
  return layout;
}

typedef struct {
  Evaluator *evaluator;
  Arena *arena;
  const TileUse *use;
  const Code *thread;
  Layout compiled, plain;
  const Code *counters[MAX_RANK + 1]; // by axis, and then of the vectors; NULL without a loop
} Emitter;

static const Code *number(const Emitter *self, int64_t value) { return code_integer(self->arena, SCALAR_I32, value); }

static const Code *with(const Emitter *self, Op op, const Code *value, int64_t constant) {
  if (constant == 1 && (op == OP_MULTIPLY || op == OP_DIVIDE)) return value;
  return code_binary(self->arena, op, SCALAR_I32, value, number(self, constant));
}

static const Code *plus(const Emitter *self, const Code *sum, const Code *counter, int64_t step) {
  return counter ? code_binary(self->arena, OP_ADD, SCALAR_I32, sum, with(self, OP_MULTIPLY, counter, step)) : sum;
}

static const Code *stand_in(const Emitter *self, const Code *compiled, const Code *plain) {
  return STEP_OPERATE(self->arena, OP_STAND_IN, compiled->type, compiled, plain);
}

static const Code *is_below(const Emitter *self, const Code *value, int64_t compiled, int64_t plain) {
  const Code *limit = stand_in(self, number(self, compiled), number(self, plain));
  return code_binary(self->arena, OP_LESS, SCALAR_BOOL, value, compiled == plain ? limit->operands[0] : limit);
}

static int64_t repeats(const Emitter *self, const Layout *layout, uint32_t axis) {
  return greater(self->use->pointer->shape.sizes[axis] / greater(layout->threads[axis] * layout->run[axis], 1), 1);
}

static const Code *coordinate(const Emitter *self, const Layout *layout, uint32_t axis) {
  int64_t threads = layout->threads[axis], step = layout->thread_step[axis], run = layout->run[axis];
  const Code *place = threads > 1 ? with(self, OP_DIVIDE, self->thread, step) : number(self, 0);
  // In the plain layout, the threads past the last step sit out.
  int64_t all = layout == &self->plain ? layout->used_threads : tile_kernel(self->evaluator)->threads;
  if (threads * step < all) place = with(self, OP_REMAINDER, place, threads);
  place = with(self, OP_MULTIPLY, place, run);
  if (repeats(self, layout, axis) > 1) place = plus(self, place, self->counters[axis], threads * run);
  return run > self->use->vector ? plus(self, place, self->counters[MAX_RANK], self->use->vector) : place;
}

// Surplus threads repeat a load, and sit out a store. A scalar that only the first thread needs is only its load.
static const Code *takes_part(const Emitter *self) {
  const TileUse *use = self->use;
  int64_t threads = tile_kernel(self->evaluator)->threads;
  bool is_load = use->kind == ACCESS_LOAD, is_for_all = is_load && !use->pointer->shape.rank && use->result->is_shared;
  int64_t compiled = is_load ? threads : self->compiled.used_threads,
          plain = is_for_all ? threads : self->plain.used_threads;
  if (compiled == threads && plain == threads) return code_integer(self->arena, SCALAR_BOOL, true);
  return is_below(self, self->thread, compiled, plain);
}

static Scalar stored_type(const DataType *type) {
  return scalar_size(type->scalar) == type->size && type->scalar != SCALAR_BOOL ? type->scalar
                                                                                : scalar_integer(type->size, false);
}

// Between a narrow float and its bits.
static const Code *converted(const Emitter *self, const Code *value, Scalar type) {
  if (scalar_is_float(value->type) == scalar_is_float(type)) return code_cast(self->arena, type, value);
  if (value->kind == CODE_CONSTANT && !value->value) return code_integer(self->arena, type, 0);
  return step_apply(self->arena, "a narrow float", type, (CodeList){&value, 1, 1});
}

static const TileAccess *describe_tile(const Emitter *self) {
  const Tile *pointer = self->use->pointer;
  const Layout *layout = &self->compiled;
  TileAccess *tile = tr_describe_layout(self->evaluator, self->use);
  for (uint32_t axis = 0; axis < pointer->shape.rank; axis++) {
    int64_t size = pointer->shape.sizes[axis];
    VEC_PUSH(self->arena, tile->axes,
             (TileAxis){.size = (uint32_t)size,
                        (uint32_t)lesser(layout->run[axis], size),
                        self->use->is_bulk ? 0 : (uint32_t)layout->threads[axis],
                        (uint32_t)layout->thread_step[axis]});
    tr_describe_stride(self->arena, pointer, axis, &VEC_LAST(tile->axes));
  }
  return tile;
}

static const Code *access_at(const Emitter *self, Elements *elements, const Code *const *coordinates) {
  const TileUse *use = self->use;
  Scalar type = stored_type(use->pointer->type->pointee);
  const Code *address = tr_element(elements, use->pointer, coordinates);
  const Code *value = use->value ? converted(self, tr_element(elements, use->value, coordinates), type) : NULL;
  const Code *compared =
      use->compared ? converted(self, tr_element(elements, use->compared, coordinates), type) : value;
  Code *access = use->kind == ACCESS_LOAD ? CODE_NEW(self->arena, CODE_LOAD, type, address)
                 : use->kind == ACCESS_STORE
                     ? CODE_NEW(self->arena, CODE_STORE, SCALAR_VOID, address, value)
                     : step_atomic(self->arena, use->atomic, use->scope, address, value, compared);
  access->bulk = use->is_bulk;
  if (py_may_guess(self->evaluator)) access->tile = describe_tile(self);
  return step_at(use->span, access);
}

// What a scalar load or atomic gives. The first thread hands the others what an atomic or a volatile load found.
static const Code *scalar_result(const Emitter *self, CodeList *steps, const Code *guard, const Code *access) {
  const Tile *result = self->use->result;
  Scalar type = result->type->scalar;
  if (self->use->kind == ACCESS_ATOMIC || self->use->is_volatile) {
    VEC_PUSH(self->arena, *steps, step_if(self->arena, guard, access, NULL));
    return code_unknown(self->arena, type, SCOPE_BLOCK, "it depends on what other programs have done");
  }
  const Code *other = result->operands[2]        ? result->operands[2]->code
                      : result->may_be_undefined ? tr_undefined(self->evaluator, steps, result)
                                                 : code_integer(self->arena, type, 0);
  return step_if(self->arena, guard, converted(self, access, type), other);
}

// `steps` compute the coordinates.
static const Code *element_at(const Emitter *self, CodeList steps, const Code *const *coordinates, const Code *guard) {
  const TileUse *use = self->use;
  Elements elements = {.evaluator = self->evaluator, .steps = &steps};
  if (use->mask)
    guard = code_binary(self->arena, OP_AND, SCALAR_BOOL, guard, tr_element(&elements, use->mask, coordinates));
  const Code *access = access_at(self, &elements, coordinates);
  bool has_value = use->result && !use->pointer->shape.rank;
  VEC_PUSH(self->arena, steps,
           has_value ? scalar_result(self, &steps, guard, access) : step_if(self->arena, guard, access, NULL));
  return code_sequence(self->arena, steps);
}

static const Code *one_element(const Emitter *self) {
  CodeList steps = {0};
  const Code *coordinates[MAX_RANK] = {0};
  for (uint32_t axis = 0; axis < self->use->pointer->shape.rank; axis++) {
    if (self->use->pointer->shape.sizes[axis] > 1)
      coordinates[axis] =
          steps_hold(self->arena, &steps,
                     stand_in(self, coordinate(self, &self->compiled, axis), coordinate(self, &self->plain, axis)));
  }
  return element_at(self, steps, coordinates, takes_part(self));
}

// The loops from that of `level` inwards: those of the axes, and then that of the vectors.
static const Code *loops_from(Emitter *self, uint32_t level) {
  Arena *arena = self->arena;
  uint32_t rank = self->use->pointer->shape.rank;
  if (level > rank) return one_element(self);
  int64_t compiled = level < rank ? repeats(self, &self->compiled, level) : self->use->run / self->use->vector;
  int64_t plain = level < rank ? repeats(self, &self->plain, level) : 1;
  if (compiled == 1 && plain == 1) return loops_from(self, level + 1);
  CodeList outer = {0}, trip = {0};
  Code *region = step_region(arena);
  const Code *variable =
      steps_temporary(arena, &outer, level < rank ? arena_printf(arena, "axis%u", level) : "vector", sizeof(int32_t));
  const Code *counter = steps_hold(arena, &trip, CODE_NEW(arena, CODE_LOAD, SCALAR_I32, variable));
  self->counters[level < rank ? level : MAX_RANK] = counter;
  const Code *again = is_below(self, counter, compiled, plain);
  VEC_PUSH(arena, trip, step_if(arena, again, NULL, step_leave(arena, region)));
  VEC_PUSH(arena, trip, loops_from(self, level + 1));
  VEC_PUSH(arena, trip, CODE_NEW(arena, CODE_STORE, SCALAR_VOID, variable, with(self, OP_ADD, counter, 1)));
  VEC_PUSH(arena, outer, CODE_NEW(arena, CODE_STORE, SCALAR_VOID, variable, number(self, 0)));
  VEC_PUSH(arena, outer, step_close(region, step_loop(arena, self->use->span, code_sequence(arena, trip))));
  return code_sequence(arena, outer);
}

static const Code *thread_id(Arena *arena, int axis) {
  return code_cast(arena, SCALAR_I32,
                   code_unary(arena, OP_THREAD_ID, SCALAR_U32, code_integer(arena, SCALAR_U32, axis)));
}

// The position of the first access whose threads this one has too.
static int64_t team_of(const TileKernel *kernel, const TileUse *use) {
  const TileUse *first = kernel->uses.items;
  while (first < use && (use->has_own_threads || first->has_own_threads ||
                         !tile_shapes_equal(first->pointer->shape, use->pointer->shape)))
    first++;
  return first - kernel->uses.items;
}

// The block's x and y run along the tile's last axes, and z tells teams apart. One team, `deep`, may have a third axis,
// which takes the upper half of z.
static const Code *with_own_thread(const Emitter *self, int64_t *deep) {
  const TileUse *use = self->use;
  TileShape shape = use->pointer->shape;
  int64_t team = team_of(tile_kernel(self->evaluator), use);
  const Code *coordinates[MAX_RANK] = {0}, *guard = code_integer(self->arena, SCALAR_BOOL, true);
  if (use->kind == ACCESS_LOAD && !shape.rank && use->result->is_shared)
    return element_at(self, (CodeList){0}, coordinates, guard);
  const Code *places[] = {thread_id(self->arena, 0), thread_id(self->arena, 1), thread_id(self->arena, 2)};
  const Code *ends[] = {number(self, 1), number(self, 1), number(self, 1)};
  int used = 0;
  for (uint32_t axis = shape.rank; axis-- > 0;) {
    if (shape.sizes[axis] == 1) continue;
    if (used == 2 && *deep < 0) *deep = team;
    if (used == 3 || (used == 2 && *deep != team))
      return step_opaque(self->arena, use->span, "its tile has too many axes");
    if (used == 2) places[2] = with(self, OP_SUBTRACT, places[2], MAX_TILE_ELEMENTS);
    ends[used] = use->lengths[axis];
    coordinates[axis] = places[used++];
  }
  if (used < 3) places[2] = with(self, OP_SUBTRACT, places[2], team);
  guard = code_binary(self->arena, OP_LESS_EQUAL, SCALAR_BOOL, number(self, 0), places[2]);
  for (int axis = 0; axis < 3; axis++)
    guard = code_binary(self->arena, OP_AND, SCALAR_BOOL, guard,
                        code_binary(self->arena, OP_LESS, SCALAR_BOOL, places[axis], ends[axis]));
  return element_at(self, (CodeList){0}, coordinates, guard);
}

static void emit_access(Evaluator *self, const TileUse *use) {
  int64_t threads = tile_kernel(self)->threads;
  Emitter emitter = {self,
                     self->arena,
                     use,
                     thread_id(self->arena, 0),
                     compiled_layout(use, threads),
                     layout_of(use->pointer->shape, NULL, 1, threads),
                     {0}};
  *use->code = *loops_from(&emitter, 0);
}

void tr_emit_accesses(Evaluator *self, Function *function) {
  tr_order_threads(self, function);
  int64_t deep = -1;
  VEC_EACH (use, tile_kernel(self)->uses) {
    self->here = use->span;
    if (py_may_guess(self))
      emit_access(self, use);
    else if (!use->is_harmless || !use->pointer->shape.rank)
      *use->code = *with_own_thread(&(Emitter){.evaluator = self, .arena = self->arena, .use = use}, &deep);
  }
}
