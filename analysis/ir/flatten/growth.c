// Extents of a launch that grow with a size which nothing bounds, as in `k<<<1, n>>>` or `dim3 grid(tiles, rows)`.
// All sizes are given one value, and the host's formula and its checks are evaluated.
#include "analysis/ir/flatten/flattener.h"

#include <string.h>

enum { MAX_STEPS = 512, MAX_CHECK_STEPS = 2048, MAX_LEAVES = 16, SMALLEST_SIZE = 32, LEAST_LIMIT = 32 };
// A grid that only passes its limit beyond this, with each block taking several rows, was written with it in mind.
enum { LARGEST_SIZE = 1 << 16 };
// Nobody expects a longer row to fit in shared memory.
enum { LONGEST_ROW = 1 << 14 };

// The sizes that a host's value is computed from.
typedef struct {
  ValueId leaves[MAX_LEAVES];
  uint32_t count;
  int steps;
  bool reads_memory, measures_tensor;
} Formula;

static bool is_unknown_for(const Graph *graph, const Instruction *value, const char *reason) {
  while (value->op == OP_EXTRACT) value = graph_at(graph, value->operands[0]);
  return value->op == OP_UNKNOWN && value->text && strcmp(value->text, reason) == 0;
}

static bool is_constant(const Graph *graph, ValueId id) { return graph_at(graph, id)->op == OP_CONSTANT; }

static bool is_measure(const Flattener *host, const Instruction *leaf);

// What a loop such as `rows *= x.size(axis)` leaves.
static bool multiplies_measures(const Flattener *host, const Instruction *result) {
  const Graph *graph = &host->graph;
  const Instruction *product = graph_at(graph, result->operands[0]);
  if (result->op != OP_LOOP_RESULT || product->op != OP_CARRIED || !graph_equals(graph, product->operands[0], 1))
    return false;
  const Instruction *next = graph_without_casts(graph, product->operands[1]);
  for (int side = 0; next->op == OP_MULTIPLY && side < 2; side++) {
    if (graph_without_casts(graph, next->operands[side]) == product)
      return is_measure(host, graph_without_casts(graph, next->operands[!side]));
  }
  return false;
}

static bool is_measure(const Flattener *host, const Instruction *leaf) {
  return multiplies_measures(host, leaf) || (leaf->op == OP_APPLY && leaf->text && strstr(leaf->text, "_tensor_")) ||
         (leaf->op == OP_PARAMETER && host->unknowns.items[leaf->value].kind == UNKNOWN_SIZE);
}

// What a function that is not followed returns, or what the runtime writes, may well be within the limits.
static bool is_size(const Flattener *host, const Instruction *leaf) {
  return leaf->type >= SCALAR_I32 && leaf->type <= SCALAR_U64 &&
         (is_measure(host, leaf) || is_unknown_for(&host->graph, leaf, FROM_CALLER) ||
          is_unknown_for(&host->graph, leaf, FROM_CALLERS_MEMORY));
}

bool host_points_to_callers(const Flattener *host, ValueId object) {
  const Instruction *pointer = graph_at(&host->graph, object);
  return host->mode == MODE_HOST && pointer->op == OP_APPLY &&
         is_size(host, graph_at(&host->graph, pointer->operands[0]));
}

static bool is_callers_member(const Flattener *host, ValueId id) {
  const Instruction *value = graph_at(&host->graph, id);
  return value->op == OP_EXTRACT && is_unknown_for(&host->graph, value, FROM_CALLER);
}

static void take_apart(const Flattener *host, Formula *formula, ValueId id) {
  const Instruction *value = graph_at(&host->graph, id);
  if (!id || ++formula->steps > MAX_STEPS) return;
  // What only picks between two values, as `p ? p->n : 0` does, is not their size.
  for (int i = value->op == OP_SELECT; i < 3 && op_is_arithmetic(value->op); i++)
    take_apart(host, formula, value->operands[i]);
  if (!is_size(host, value) || formula->count == MAX_LEAVES) return;
  formula->leaves[formula->count++] = id;
  formula->reads_memory |= is_unknown_for(&host->graph, value, FROM_CALLERS_MEMORY);
  formula->measures_tensor |= is_measure(host, value);
}

static Formula formula_of(const Flattener *host, const Value *values, uint32_t count) {
  Formula formula = {0};
  for (uint32_t i = 0; i < count; i++) take_apart(host, &formula, values[i].bits);
  return formula;
}

ValueId host_common_size(const Flattener *host, ValueId first, ValueId second) {
  Formula both = formula_of(host, &(Value){.bits = first}, 1);
  uint32_t of_first = both.count;
  if (of_first) take_apart(host, &both, second);
  for (uint32_t i = 1; i < both.count; i++) {
    if (both.leaves[i] != both.leaves[0]) return 0;
  }
  return both.count > of_first ? both.leaves[0] : 0;
}

static bool share_a_leaf(const Formula *left, const Formula *right) {
  for (uint32_t i = 0; i < left->count * right->count; i++) {
    if (left->leaves[i % left->count] == right->leaves[i / left->count]) return true;
  }
  return false;
}

typedef struct {
  const Flattener *host;
  int64_t size;
  int steps;
  bool is_unsure; // a part is no size, or is held against another value, which may be the device's limit
} Trial;

static int64_t value_in(Trial *trial, ValueId id) {
  const Graph *graph = &trial->host->graph;
  const Instruction *value = graph_at(graph, id);
  const ValueId *from = value->operands;
  if (value->op == OP_CONSTANT) return value->value;
  if (value->op == OP_APPLY && graph_type(graph, from[0]) == SCALAR_POINTER) return 1; // an address, for a test of null
  trial->is_unsure |=
      ++trial->steps > MAX_STEPS || !(op_is_arithmetic(value->op) || is_size(trial->host, value)) ||
      ((value->op == OP_MIN || value->op == OP_LESS) && !is_constant(graph, from[0]) && !is_constant(graph, from[1]));
  if (trial->is_unsure || !op_is_arithmetic(value->op)) return trial->size;
  int64_t first = value_in(trial, from[0]);
  if (value->op == OP_SELECT) return value_in(trial, from[first ? 1 : 2]);
  return op_evaluate(value->op, value->type, graph_type(graph, from[0]), first, from[1] ? value_in(trial, from[1]) : 0,
                     0);
}

// The constant of `x < 4096` or `4096 == x`; else 0.
static int64_t compared_constant(const Graph *graph, const Instruction *test) {
  if ((test->op != OP_LESS && test->op != OP_EQUAL) || scalar_is_float(graph_type(graph, test->operands[0]))) return 0;
  const Instruction *side = graph_at(graph, test->operands[is_constant(graph, test->operands[1])]);
  return side->op == OP_CONSTANT ? side->value : 0;
}

// A test that is not about the extent may go either way. Two reads of host memory need not be known to be of one
// number, so a limit on any counts as one on all.
static bool may_pass(Trial *trial, const Formula *extent, ValueId condition, bool holds) {
  const Flattener *host = trial->host;
  const Instruction *test = graph_at(&host->graph, condition);
  if (++trial->steps > MAX_CHECK_STEPS) return false;
  if (test->op == OP_NOT) return may_pass(trial, extent, test->operands[0], !holds);
  if (test->op == OP_AND || test->op == OP_OR) {
    bool first = may_pass(trial, extent, test->operands[0], holds);
    return first == ((test->op == OP_AND) == holds) ? may_pass(trial, extent, test->operands[1], holds) : first;
  }
  Formula own = formula_of(host, &(Value){.bits = condition}, 1);
  bool may_limit = own.reads_memory && extent->reads_memory && compared_constant(&host->graph, test) >= LEAST_LIMIT;
  // That two values differ bounds neither.
  if ((!may_limit && !share_a_leaf(&own, extent)) || (test->op == OP_EQUAL && !holds)) return true;
  Trial check = {.host = host, .size = trial->size};
  return (value_in(&check, condition) != 0) == holds && !check.is_unsure;
}

// Whether the value is a size as it was given, or as `p ? p->n : 0` reads it.
static bool is_bare(const Graph *graph, ValueId id) {
  const Instruction *value = graph_without_casts(graph, id);
  for (int arm = 1; value->op == OP_SELECT && arm <= 2; arm++) {
    if (graph_equals(graph, value->operands[3 - arm], 0)) value = graph_without_casts(graph, value->operands[arm]);
  }
  return !op_is_arithmetic(value->op);
}

// The kernel's parameter that gets one of the sizes, or NULL.
static const char *parameter_from(const Flattener *host, const HostLaunch *source, const Formula *extent) {
  const Value *argument = source->arguments.items;
  VEC_EACH (parameter, source->kernel->parameters) {
    VEC_EACH (field, parameter->fields) {
      const Value *passed = argument++;
      Formula own = field->type != SCALAR_POINTER && is_bare(&host->graph, passed->bits) ? formula_of(host, passed, 1)
                                                                                         : (Formula){0};
      bool is_named = field->name && field->name[0] != '('; // else it is only numbered
      if (is_named && share_a_leaf(&own, extent)) return field->name;
    }
  }
  return NULL;
}

static bool has_several_sizes(const Formula *formula) {
  for (uint32_t i = 1; i < formula->count; i++) {
    if (formula->leaves[i] != formula->leaves[0]) return true;
  }
  return false;
}

// As in `void run(const dim3 &grid)`.
static bool is_callers_dim3(const Flattener *host, const Value *axes) {
  for (int axis = 0; axis < 3; axis++) {
    if (!is_unknown_for(&host->graph, graph_at(&host->graph, axes[axis].bits), FROM_CALLERS_MEMORY) ||
        graph_type(&host->graph, axes[axis].bits) != SCALAR_U32)
      return false;
  }
  return true;
}

static Growth growth_of(const Flattener *host, const HostLaunch *source, const Value *axes, uint32_t count,
                        int64_t limit) {
  bool is_shared = axes == source->shape + LAUNCH_SHARED;
  Formula formula = formula_of(host, axes, count);
  if (!formula.count) return (Growth){0};
  const char *name = parameter_from(host, source, &formula);
  // A number of threads that the kernel is not told of is the caller's choice of shape, as is a member of its dim3.
  bool is_shape = count > 1 || is_shared || graph_at(&host->graph, axes->bits)->op == OP_EXTRACT;
  if (is_shape && !name && !formula.measures_tensor) return (Growth){0};
  for (int64_t size = SMALLEST_SIZE; size <= (is_shared ? LONGEST_ROW : LARGEST_SIZE); size *= 2) {
    Trial trial = {.host = host, .size = size};
    int64_t extent = 1;
    for (uint32_t i = 0; i < count && extent <= INT32_MAX; i++) extent *= value_in(&trial, axes[i].bits);
    // An extent such as `height - 2 * radius` is negative when all sizes are equal, and says nothing then.
    if (count == 1 && scalar_wrap(SCALAR_I32, extent) < 0) break;
    if (extent > limit && !trial.is_unsure && may_pass(&trial, &formula, source->path->guard, true))
      return (Growth){size, extent, name, has_several_sizes(&formula)};
  }
  return (Growth){0};
}

// Whether it says that a number is at least some large constant.
static bool asks_device(const Graph *graph, ValueId condition) {
  bool holds = graph_at(graph, condition)->op != OP_NOT;
  const Instruction *test = graph_at(graph, holds ? condition : graph_at(graph, condition)->operands[0]);
  return test->op == OP_LESS && compared_constant(graph, test) >= DEFAULT_SHARED_BYTES - 1 &&
         is_constant(graph, test->operands[0]) == holds;
}

void launch_find_growth(Launch *launch, const Flattener *host, const HostLaunch *source) {
  for (const Path *path = source->path; path->parent; path = path->parent)
    launch->asks_device |= asks_device(&host->graph, path->condition);
  launch->hands_block_on = is_callers_member(host, source->shape[LAUNCH_BLOCK + 1].bits) &&
                           is_callers_member(host, source->shape[LAUNCH_BLOCK + 2].bits);
  launch->block_growth = growth_of(host, source, source->shape + LAUNCH_BLOCK, 3, MAX_BLOCK_THREADS);
  launch->shared_growth = growth_of(host, source, source->shape + LAUNCH_SHARED, 1, DEFAULT_SHARED_BYTES);
  for (int axis = 1; axis < 3 && !is_callers_dim3(host, source->shape + LAUNCH_GRID); axis++)
    launch->grid_growth[axis] = growth_of(host, source, source->shape + LAUNCH_GRID + axis, 1, grid_limit(axis));
}
