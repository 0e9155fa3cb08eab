#include "analysis/driver/launch_limits.h"

enum { MAX_ASSERTION_DEPTH = 6 };

typedef struct {
  Arena *scratch;
  const Compilation *compilation;
  const Launch *launch;
  const Instance *instance;
  const Target *target;
} Inspector;

static int64_t known_or(const Launch *launch, ValueId id, int64_t otherwise) {
  int64_t value = 0;
  return graph_is_constant(&launch->graph, id, &value) ? value : otherwise;
}

static LaunchFault past(LaunchFaultKind kind, int64_t amount, int64_t limit) {
  return (LaunchFault){.kind = amount > limit ? kind : LAUNCH_IS_FINE, .amount = amount, .limit = limit};
}

// The kernel with its block left open, so that assertions about the block stay in it.
static const Kernel *for_any_block(const Inspector *self) {
  return flatten_kernel(self->scratch, self->launch, &self->compilation->base);
}

// The assertion that every thread fails, or that some fail for their ids alone; or 0.
static ValueId failed_assertion(const Instance *instance) {
  const Facts *facts = instance->facts;
  return facts->is_impossible ? facts->obligations.items[0].instructions[0]
                              : kernel_certain_trap(instance->shaped.kernel);
}

static LaunchFault known_block_fault(const Inspector *self) {
  const Launch *launch = self->launch;
  int64_t threads = 1, bound = launch->kernel->max_threads;
  for (int axis = 0; axis < 3 && threads <= INT32_MAX; axis++) threads *= known_or(launch, launch->block[axis], 1);
  LaunchFault fault = past(LAUNCH_TOO_MANY_THREADS, threads, MAX_BLOCK_THREADS);
  if (!fault.kind && self->target->version)
    fault = past(LAUNCH_BLOCK_TOO_DEEP, known_or(launch, launch->block[2], 1), MAX_BLOCK_DEPTH);
  if (!fault.kind && bound) fault = past(LAUNCH_PAST_BOUNDS, threads, bound);
  ValueId assertion =
      fault.kind || self->instance->shaped.origin != LAUNCH_FROM_SOURCE ? 0 : failed_assertion(self->instance);
  if (!assertion || kernel_certain_trap(for_any_block(self))) return fault;
  return (LaunchFault){.kind = LAUNCH_CONTRADICTED,
                       .amount = threads,
                       .assertion = kernel_site(self->instance->shaped.kernel, assertion)->span};
}

static LaunchFault known_grid_fault(const Inspector *self) {
  LaunchFault fault = {0};
  for (int axis = 0; axis < 3 && !fault.kind; axis++) {
    fault = past(LAUNCH_GRID_TOO_LONG, known_or(self->launch, self->launch->grid[axis], 1), grid_limit(axis));
    fault.axis = axis;
  }
  return fault;
}

static LaunchFault cluster_fault(const Launch *launch) {
  const uint32_t *cluster = launch->kernel->required_cluster[0] ? launch->kernel->required_cluster : launch->cluster;
  int64_t blocks = 1;
  for (int axis = 0; axis < 3 && cluster[axis] && cluster[axis] != UINT32_MAX && blocks <= MAX_CLUSTER_BLOCKS; axis++) {
    int64_t extent = known_or(launch, launch->grid[axis], 0);
    if (extent % cluster[axis])
      return (LaunchFault){.kind = LAUNCH_PARTIAL_CLUSTER, .amount = extent, .limit = cluster[axis], .axis = axis};
    blocks *= cluster[axis];
  }
  return past(LAUNCH_CLUSTER_TOO_LARGE, blocks, MAX_CLUSTER_BLOCKS);
}

static bool lacks_opt_in(const Inspector *self) {
  const Program *program = self->compilation->program;
  return self->target->version && program->lacks_shared_opt_in &&
         program->lacks_shared_opt_in(program, self->launch->kernel, self->launch->span);
}

static LaunchFault shared_fault(const Inspector *self, int64_t static_bytes) {
  const Launch *launch = self->launch;
  int64_t dynamic = known_or(launch, launch->shared_bytes, 0);
  if (dynamic <= 0 || dynamic > UINT32_MAX) return (LaunchFault){0};
  LaunchFault fault = past(LAUNCH_TOO_MUCH_SHARED, dynamic + static_bytes,
                           launch->asks_device ? INT64_MAX : target_shared_limit(self->target));
  if (fault.kind || dynamic + static_bytes <= DEFAULT_SHARED_BYTES || !lacks_opt_in(self)) return fault;
  return past(LAUNCH_LACKS_OPT_IN, dynamic + static_bytes, DEFAULT_SHARED_BYTES);
}

// Whether the condition has `value < constant`, for a value that is not a position.
static bool sets_upper_limit(const Kernel *kernel, ValueId condition, bool holds, int64_t below, int depth) {
  const Instruction *test = kernel_at(kernel, condition);
  int64_t bound = 0;
  if (depth > MAX_ASSERTION_DEPTH) return false;
  if (test->op == OP_NOT) return sets_upper_limit(kernel, test->operands[0], !holds, below, depth + 1);
  if (test->op == OP_AND || test->op == OP_OR)
    return sets_upper_limit(kernel, test->operands[0], holds, below, depth + 1) ||
           sets_upper_limit(kernel, test->operands[1], holds, below, depth + 1);
  bool limits = test->op == OP_EQUAL ? holds : test->op == OP_LESS;
  return limits && graph_is_constant(&kernel->graph, test->operands[holds], &bound) && bound > 1 && bound <= below;
}

// An assertion in the kernel, or one that the user states for it, says that its callers keep a size small.
static bool asserts_a_limit(const Inspector *self, const Growth *growth) {
  const Kernel *kernel = for_any_block(self);
  VEC_EACH (id, kernel->effects) {
    const Instruction *assume = kernel_at(kernel, *id);
    if (assume->op == OP_ASSUME && !span_equals(kernel_site(kernel, *id)->span, self->launch->span) &&
        sets_upper_limit(kernel, assume->operands[0], true, growth->size, 0))
      return true;
  }
  return false;
}

static LaunchFault growth_fault(const Inspector *self, LaunchFaultKind kind, const Growth *growth, int64_t limit,
                                int axis) {
  if (!growth->size || self->instance->facts->is_impossible || asserts_a_limit(self, growth)) return (LaunchFault){0};
  return (LaunchFault){kind, growth->extent, limit, axis, growth, {0}};
}

// A size that also sets the block is past that limit first.
static LaunchFault shared_growth_fault(const Inspector *self) {
  const Launch *launch = self->launch;
  if (!launch->shared_growth.size || launch->block_growth.size || launch->asks_device || !lacks_opt_in(self))
    return (LaunchFault){0};
  return growth_fault(self, LAUNCH_LACKS_OPT_IN, &launch->shared_growth, DEFAULT_SHARED_BYTES, 0);
}

LaunchFault launch_fault(Arena *scratch, const Compilation *compilation, const Launch *launch, const Instance *instance,
                         int64_t static_shared) {
  Inspector self = {scratch, compilation, launch, instance, compilation->base.target};
  LaunchFault fault = {0};
  if (!launch->span.file) return fault;
  // A tile's length is nearly always guessed, and an axis that grows with a size does so under any, as a row does under
  // any type.
  bool is_guessed = function_is_guessed(launch->kernel), has_own_block = !instance->shaped.shape.replaces_block;
  bool checks_block = has_own_block && !is_guessed, checks_grid = self.target->version &&
                                                                  !instance->shaped.shape.grid[0] &&
                                                                  (!is_guessed || launch->kernel->is_tile_program);
  if (checks_block) fault = known_block_fault(&self);
  if (!fault.kind && checks_grid && !is_guessed) fault = known_grid_fault(&self);
  if (!fault.kind && checks_grid && !is_guessed) fault = cluster_fault(launch);
  if (!fault.kind && checks_block) fault = shared_fault(&self, static_shared);
  if (!fault.kind && checks_block)
    fault = growth_fault(&self, LAUNCH_TOO_MANY_THREADS, &launch->block_growth, MAX_BLOCK_THREADS, 0);
  if (!fault.kind && has_own_block) fault = shared_growth_fault(&self);
  for (int axis = 1; axis < 3 && !fault.kind && checks_grid; axis++)
    fault = growth_fault(&self, LAUNCH_GRID_TOO_LONG, &launch->grid_growth[axis], grid_limit(axis), axis);
  return fault;
}
