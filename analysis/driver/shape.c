#include "analysis/driver/shape.h"

#include <string.h>

enum { USUAL_THREADS = 256, MAX_INDEX_DEPTH = 8, MAX_FORMULA_STEPS = 512 };

// Takes what `condition` says equals a constant: an unknown, or an axis of the block. True if that is news.
static bool learn_equalities(Arena *arena, const Kernel *kernel, ValueId condition, Shape *shape) {
  const Instruction *test = kernel_at(kernel, condition);
  if (test->op == OP_AND) {
    bool learned = learn_equalities(arena, kernel, test->operands[0], shape);
    return learn_equalities(arena, kernel, test->operands[1], shape) || learned;
  }
  int64_t value = 0;
  if (test->op != OP_EQUAL || !graph_is_constant(&kernel->graph, test->operands[1], &value)) return false;
  const Instruction *subject = graph_without_casts(&kernel->graph, test->operands[0]);
  if (subject->op == OP_BLOCK_SIZE && value > 0 && value <= MAX_BLOCK_THREADS)
    shape->block[subject->value] = (uint32_t)value;
  while (subject->op == OP_PARAMETER && graph_without_casts(&kernel->graph, subject->operands[0])->op == OP_PARAMETER)
    subject = graph_without_casts(&kernel->graph, subject->operands[0]);
  if (subject->op != OP_PARAMETER ||
      scalar_is_float(subject->type) != scalar_is_float(kernel_at(kernel, test->operands[0])->type))
    return false;
  VEC_PUSH(arena, shape->bindings, (Binding){kernel->unknowns.items[subject->value].name, value});
  return true;
}

static bool learn_assumptions(Arena *arena, const Kernel *kernel, Shape *shape) {
  bool learned = false;
  VEC_EACH (effect, kernel->effects) {
    const Instruction *assume = kernel_at(kernel, *effect);
    if (assume->op == OP_ASSUME && graph_equals(&kernel->graph, assume->guard, true))
      learned |= learn_equalities(arena, kernel, assume->operands[0], shape);
  }
  return learned;
}

// Where a thread's id alone is a subscript of a shared array, the block is no wider than that extent.
static void limit_by_subscripts(const Kernel *kernel, const Object *array, ValueId offset, int64_t step,
                                uint32_t limits[3], int depth) {
  const Instruction *part = graph_without_casts(&kernel->graph, offset);
  int64_t factor = 0;
  if (depth > MAX_INDEX_DEPTH) return;
  if (part->op == OP_ADD && step == 1) {
    for (int i = 0; i < 2; i++) limit_by_subscripts(kernel, array, part->operands[i], step, limits, depth + 1);
  } else if (part->op == OP_MULTIPLY && step == 1 && graph_is_constant(&kernel->graph, part->operands[1], &factor)) {
    limit_by_subscripts(kernel, array, part->operands[0], factor, limits, depth + 1);
  } else if (part->op == OP_THREAD_ID) {
    int64_t row = array->element_size;
    for (uint32_t i = array->extents.count; i-- > 0 && row > 0 && row <= step && array->extents.items[i] <= INT32_MAX;
         row *= array->extents.items[i]) {
      // An odd extent is padding.
      uint32_t extent =
          array->extents.items[i] > 3 ? (uint32_t)array->extents.items[i] & ~1U : (uint32_t)array->extents.items[i];
      if (row == step && extent && (!limits[part->value] || extent < limits[part->value])) limits[part->value] = extent;
      if (row > INT32_MAX) break;
    }
  }
}

// `axes` is from thread_axes.
static void shared_limits(const Kernel *kernel, const uint8_t *axes, uint32_t limits[3]) {
  VEC_EACH (effect, kernel->effects) {
    const Instruction *access = kernel_at(kernel, *effect);
    if (access->op == OP_ACCESS && kernel_object(kernel, *effect)->space == SPACE_SHARED && !axes[access->guard])
      limit_by_subscripts(kernel, kernel_object(kernel, *effect), access->operands[1], 1, limits, 0);
  }
}

static bool is_block_width(const Kernel *kernel, ValueId id, int depth) {
  const Instruction *factor = graph_without_casts(&kernel->graph, id);
  if (factor->op != OP_MULTIPLY || depth > 2) return factor->op == OP_BLOCK_SIZE && factor->value == 0;
  return is_block_width(kernel, factor->operands[0], depth + 1) ||
         is_block_width(kernel, factor->operands[1], depth + 1);
}

// By instruction, and in `used` for all effects, a bit for each axis whose thread id it uses by itself. One that only
// goes into the thread's number, as in `y * blockDim.x + x`, says nothing of the block's shape.
static const uint8_t *thread_axes(Arena *arena, const Kernel *kernel, uint32_t *used) {
  uint8_t *axes = ARENA_ARRAY(arena, uint8_t, kernel->graph.instructions.count);
  for (ValueId id = 1; id < kernel->graph.instructions.count; id++) {
    const Instruction *instruction = kernel_at(kernel, id);
    if (instruction->op == OP_THREAD_ID) axes[id] = 1 << instruction->value;
    for (int i = 0; i < MAX_OPERANDS; i++) axes[id] |= axes[instruction->operands[i]];
    if (instruction->op == OP_MULTIPLY && is_block_width(kernel, id, 0)) axes[id] &= 1;
    if (instruction->guard) *used |= axes[id] | axes[instruction->guard];
  }
  return axes;
}

// Shares `threads` out among the axes that are still 0: a warp along the first, and the rest along the others.
static void share_threads(uint32_t block[3], uint32_t threads, uint32_t first_size) {
  int open = !block[0] + !block[1] + !block[2];
  for (int axis = 0; axis < 3; axis++) threads /= block[axis] ? block[axis] : 1;
  for (int axis = 0; axis < 3; axis++) {
    if (block[axis]) continue;
    uint32_t size = --open == 0 ? threads : axis == 0 ? first_size : 4;
    block[axis] = size > threads ? threads : size;
    if (!block[axis]) block[axis] = 1;
    threads /= block[axis];
  }
}

static uint64_t thread_count(const uint32_t block[3]) {
  uint64_t threads = 1;
  for (int axis = 0; axis < 3; axis++) threads *= block[axis] ? block[axis] : 1;
  return threads;
}

static void guess_block(Arena *arena, const Launch *launch, const Kernel *symbolic, ShapedKernel *shaped,
                        uint32_t threads) {
  uint32_t *block = shaped->shape.block, limits[3] = {0}, used = 0;
  shared_limits(symbolic, thread_axes(arena, symbolic, &used), limits);
  // Code that is not followed may read the thread's id.
  bool reads_x = symbolic->reads_thread[0] || kernel_first_opaque(symbolic);
  for (int axis = 0; axis < 3; axis++) {
    if (block[axis]) continue;
    // A launch may well be wide along an axis that the kernel never reads, but nothing can be said of that.
    shaped->guessed[axis] = axis == 0 ? reads_x : used >> axis & 1;
    uint32_t hint = !shaped->guessed[axis] ? 1 : launch->likely_block[axis] ? launch->likely_block[axis] : limits[axis];
    shaped->is_guessed |= axis == 0 ? reads_x : symbolic->reads_thread[axis];
    if (hint * thread_count(block) <= MAX_BLOCK_THREADS) block[axis] = hint;
  }
  share_threads(block, threads, shaped->shape.target->lanes);
}

// The name of the unknown that the launch gives as an axis of the block, or NULL.
static const char *block_unknown(const Launch *launch, int axis) {
  const Instruction *size = graph_without_casts(&launch->graph, launch->block[axis]);
  while (size->op == OP_PARAMETER && graph_without_casts(&launch->graph, size->operands[0])->op == OP_PARAMETER)
    size = graph_without_casts(&launch->graph, size->operands[0]);
  return size->op == OP_PARAMETER && !scalar_is_float(size->type) ? launch->unknowns.items[size->value].name : NULL;
}

// Whether `kernel`, which was flattened when less was known, would come out the same under `shape`.
static bool is_indifferent(const Kernel *kernel, const Shape *shape) {
  if (kernel->target != shape->target || kernel->follows_null || kernel_first_opaque(kernel)) return false;
  VEC_EACH (instruction, kernel->graph.instructions) {
    if (instruction->op == OP_BLOCK_SIZE || (instruction->op == OP_THREAD_ID && shape->block[instruction->value] == 1))
      return false;
  }
  VEC_EACH (unknown, kernel->unknowns) {
    VEC_EACH (binding, shape->bindings) {
      if (strcmp(binding->name, unknown->name) == 0) return false;
    }
  }
  return true;
}

// The largest kernels take their shape from template arguments, so the launch's changes nothing in them.
static const Kernel *flatten_again(Arena *arena, const Launch *launch, const Kernel *earlier, const Shape *shape) {
  if (!earlier || !is_indifferent(earlier, shape)) return flatten_kernel(arena, launch, shape);
  Kernel *same = arena_copy(arena, earlier, 1, sizeof *same);
  memcpy(same->block, shape->block, sizeof same->block);
  same->shape_is_guessed |= shape->block_is_guessed;
  return same;
}

// `earlier` may be NULL.
static const Kernel *flatten_guess(Arena *arena, const Launch *launch, const Kernel *earlier, Shape shape) {
  shape.bindings.capacity = shape.bindings.count;
  shape.block_is_guessed = true;
  for (int axis = 0; axis < 3; axis++) {
    if (block_unknown(launch, axis))
      VEC_PUSH(arena, shape.bindings, (Binding){block_unknown(launch, axis), shape.block[axis]});
  }
  return flatten_again(arena, launch, earlier, &shape);
}

static bool is_allowed(const Kernel *kernel) { return !kernel->breaks_host_check && !kernel_certain_trap(kernel); }

static void settle_by_guess(Arena *arena, const Launch *launch, ShapedKernel *shaped) {
  static const uint32_t totals[] = {USUAL_THREADS, 128, 64, 32, 512, 1024, USUAL_THREADS};
  const Kernel *symbolic = shaped->kernel;
  Shape stated = shaped->shape;
  uint32_t bound = launch->kernel->max_threads <= MAX_BLOCK_THREADS ? launch->kernel->max_threads : 0;
  for (size_t i = 0; i < COUNT_OF(totals); i++) {
    shaped->shape = stated;
    guess_block(arena, launch, symbolic, shaped, bound && i == 0 ? bound : totals[i]);
    shaped->kernel = flatten_guess(arena, launch, symbolic, shaped->shape);
    if (is_allowed(shaped->kernel)) break;
  }
  VEC_EACH (instruction, symbolic->graph.instructions) shaped->fits_any_block |= instruction->op == OP_BLOCK_SIZE;
  // As with the grid, an axis that neither the kernel nor a launch speaks of is 1. A block has at least one axis.
  for (int axis = 0; axis < 3; axis++)
    shaped->is_unstated[axis] = !stated.block[axis] && (axis == 0 || symbolic->reads_thread[axis] ||
                                                        (launch->block[axis] && !launch->hands_block_on));
  shaped->origin = LAUNCH_ASSUMED;
}

ShapedKernel shape_kernel(Arena *arena, const Launch *launch, const LaunchOverride *override, Shape base) {
  ShapedKernel shaped = {.shape = base, .origin = override->block[0] ? LAUNCH_FROM_OPTION : LAUNCH_FROM_SOURCE};
  Shape *shape = &shaped.shape;
  // The code of a tile program was made for its block.
  if (launch->kernel->is_tile_program)
    shaped.origin = launch->kernel->is_block_assumed ? LAUNCH_ASSUMED : LAUNCH_FROM_SOURCE;
  shape->replaces_block = shaped.origin == LAUNCH_FROM_OPTION;
  for (int axis = 0; axis < 3; axis++) {
    int64_t size = 0;
    if (!graph_is_constant(&launch->graph, launch->block[axis], &size) || size <= 0)
      size = launch->kernel->required_block[axis];
    if (shape->replaces_block) size = override->block[axis] ? override->block[axis] : 1;
    shape->block[axis] = size <= MAX_BLOCK_THREADS ? (uint32_t)size : 0;
    if (override->grid[0]) shape->grid[axis] = override->grid[axis] ? override->grid[axis] : 1;
  }
  if (thread_count(shape->block) > MAX_BLOCK_THREADS) memset(shape->block, 0, sizeof shape->block);
  shaped.kernel = flatten_kernel(arena, launch, shape);
  // Using a null argument would crash, so more likely the host was not understood.
  shape->distrusts_nulls = shaped.kernel->follows_null;
  bool learned = learn_assumptions(arena, shaped.kernel, shape) || shape->distrusts_nulls;
  for (int axis = 0; axis < 3; axis++) {
    const char *name = block_unknown(launch, axis);
    VEC_EACH (binding, shape->bindings) {
      if (name && !shape->block[axis] && strcmp(binding->name, name) == 0 && binding->value > 0 &&
          binding->value <= MAX_BLOCK_THREADS)
        shape->block[axis] = (uint32_t)binding->value;
    }
  }
  if (thread_count(shape->block) > MAX_BLOCK_THREADS) memset(shape->block, 0, sizeof shape->block);
  if (learned || memcmp(shape->block, shaped.kernel->block, sizeof shape->block) != 0)
    shaped.kernel = flatten_again(arena, launch, shaped.kernel, shape);
  if (!shape->block[0] || !shape->block[1] || !shape->block[2]) settle_by_guess(arena, launch, &shaped);
  return shaped;
}

// Binds the arguments that it reads. Anything else uses up the steps.
static int64_t formula_at(Arena *arena, const Launch *launch, ValueId id, int64_t size, Shape *shape, int *steps) {
  const Instruction *part = graph_at(&launch->graph, id);
  if (!id || --*steps < 0 || part->op == OP_CONSTANT) return id ? part->value : 0;
  if (part->op == OP_PARAMETER && !part->operands[0]) {
    const Unknown *unknown = &launch->unknowns.items[part->value];
    if (unknown->kind > UNKNOWN_SIZE || scalar_size(unknown->type) < 4 || scalar_is_float(unknown->type)) *steps = -1;
    VEC_PUSH(arena, shape->bindings, (Binding){unknown->name, size});
    return size;
  }
  int64_t operands[3] = {0};
  for (int i = 0; i < 3; i++) operands[i] = formula_at(arena, launch, part->operands[i], size, shape, steps);
  return part->op == OP_PARAMETER ? operands[0]
                                  : op_evaluate(part->op, part->type, graph_type(&launch->graph, part->operands[0]),
                                                operands[0], operands[1], operands[2]);
}

bool shape_at_size(Arena *arena, const Launch *launch, const ShapedKernel *shaped, int64_t size, ShapedKernel *other) {
  *other = *shaped;
  Shape *shape = &other->shape;
  VEC_DETACH(arena, shape->bindings);
  for (int axis = 0, steps = MAX_FORMULA_STEPS; axis < 3; axis++) {
    if (!shaped->is_unstated[axis]) continue;
    int64_t threads = formula_at(arena, launch, launch->block[axis], size, shape, &steps);
    if (steps < 0 || threads < 1 || threads > launch->likely_block[axis]) return false;
    shape->block[axis] = (uint32_t)threads;
  }
  if (thread_count(shape->block) >= thread_count(shaped->shape.block)) return false;
  other->kernel = flatten_guess(arena, launch, NULL, *shape);
  return is_allowed(other->kernel);
}

ShapedKernel shape_without_cluster(Arena *arena, const Launch *launch, ShapedKernel shaped) {
  shaped.shape.has_no_cluster = true;
  shaped.kernel = shaped.origin == LAUNCH_ASSUMED ? flatten_guess(arena, launch, NULL, shaped.shape)
                                                  : flatten_kernel(arena, launch, &shaped.shape);
  return shaped;
}

const Kernel *shape_any_block(Arena *arena, const Launch *launch, const ShapedKernel *shaped) {
  Shape shape = shaped->shape;
  uint32_t bound = launch->kernel->max_threads <= MAX_BLOCK_THREADS ? launch->kernel->max_threads : 0;
  if (shaped->kernel->has_partial_barriers || shaped->kernel->has_pending_accesses) return NULL;
  for (int axis = 0; axis < 3; axis++) {
    shape.is_limit[axis] = shaped->is_unstated[axis];
    if (shape.is_limit[axis]) shape.block[axis] = bound ? bound : MAX_BLOCK_THREADS;
  }
  const Kernel *kernel = flatten_kernel(arena, launch, &shape);
  bool needs_warps = kernel->reads_lanes && (shape.lanes_guessed || !kernel_knows_warps(kernel));
  return kernel->block_is_limit && !needs_warps && !kernel_first_opaque(kernel) ? kernel : NULL;
}

// Whether the thread's id along x goes into anything but `threadIdx.x == 0`, or threads wait for each other.
static bool numbers_its_threads(const Kernel *kernel) {
  VEC_EACH (instruction, kernel->graph.instructions) {
    if (instruction->op == OP_BARRIER || instruction->op == OP_LANE_ID || op_is_warp_wide(instruction->op)) return true;
  }
  return kernel->has_partial_barriers || !kernel_only_tests_zero(kernel, OP_THREAD_ID, 0);
}

bool shape_alternative(Arena *arena, const Launch *launch, const ShapedKernel *shaped, uint32_t index,
                       ShapedKernel *other) {
  static const struct {
    uint32_t threads, first_axis, lanes;
  } shapes[] = {{32, 32, 0},   {64, 64, 64}, {256, 16, 0}, {64, 8, 0}, {1024, 32, 0},
                {128, 128, 0}, {512, 32, 0}, {32, 1, 0},   {1, 1, 0},  {0, 0, 64}}; // no threads: the same block
  if (index >= COUNT_OF(shapes)) return false;
  *other = *shaped;
  other->kernel = NULL;
  // A single thread is ordinary only for a kernel that is not seen to share its work among several.
  if (shapes[index].threads == 1 &&
      (!shaped->guessed[0] || (shaped->kernel->reads_thread[0] && numbers_its_threads(shaped->kernel))))
    return true;
  Shape *shape = &other->shape;
  for (int axis = 0; axis < 3 && shapes[index].threads; axis++) shape->block[axis] *= !shaped->guessed[axis];
  share_threads(shape->block, shapes[index].threads, shapes[index].first_axis);
  if (shape->lanes_guessed && shapes[index].lanes)
    shape->target = target_with_lanes(arena, shape->target, shapes[index].lanes);
  uint32_t bound = launch->kernel->max_threads;
  bool is_same =
      memcmp(shape->block, shaped->shape.block, sizeof shape->block) == 0 && shape->target == shaped->shape.target;
  // One wave that runs in step would excuse any missing barrier.
  bool is_excuse = shape->target->lockstep && shaped->fits_any_block &&
                   thread_count(shape->block) <= shape->target->lanes && thread_count(shape->block) > 1 &&
                   !shaped->kernel->reads_lanes;
  if (is_same || is_excuse || (bound && thread_count(shape->block) > bound)) return true;
  other->kernel = shaped->origin == LAUNCH_ASSUMED ? flatten_guess(arena, launch, NULL, *shape)
                                                   : flatten_kernel(arena, launch, shape);
  if (!is_allowed(other->kernel)) other->kernel = NULL;
  return true;
}
