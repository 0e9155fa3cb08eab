// What the code shows about its unknowns: which are sizes, and what its assertions bound them to.
#include "analysis/model/model.h"

enum { MAX_FORMULA_DEPTH = 12 };

static bool is_constant(const Kernel *kernel, ValueId id) { return kernel_at(kernel, id)->op == OP_CONSTANT; }

// A constant, or the 0 or 1 that rounds a quotient up.
static bool is_adjustment(const Kernel *kernel, ValueId id) {
  const Instruction *value = graph_without_casts(&kernel->graph, id);
  return value->op == OP_CONSTANT || value->type == SCALAR_BOOL ||
         (value->op == OP_SELECT && is_constant(kernel, value->operands[1]) && is_constant(kernel, value->operands[2]));
}

// The `q` of `inexact ? q + 1 : q`, in either order; 0 for any other value.
static ValueId rounded_by_choice(const Kernel *kernel, const Instruction *choice) {
  for (int arm = 1; choice->op == OP_SELECT && arm <= 2; arm++) {
    const Instruction *raised = kernel_at(kernel, choice->operands[arm]);
    if (raised->op == OP_ADD && raised->operands[0] == choice->operands[3 - arm] &&
        graph_equals(&kernel->graph, raised->operands[1], 1))
      return raised->operands[0];
  }
  return 0;
}

// Whether the sum is `part * length + length`.
static bool ends_a_part(const Kernel *kernel, const Instruction *sum) {
  const Graph *graph = &kernel->graph;
  const Instruction *start = graph_without_casts(graph, sum->operands[0]),
                    *length = graph_without_casts(graph, sum->operands[1]);
  return start->op == OP_MULTIPLY && (graph_without_casts(graph, start->operands[0]) == length ||
                                      graph_without_casts(graph, start->operands[1]) == length);
}

// Marks the unknowns that a size is a product or a rounding of. A sum of two says nothing of either's sign.
static void mark_size(Model *model, ValueId id, int depth) {
  const Instruction *size = graph_without_casts(&model->kernel->graph, id);
  if (depth > MAX_FORMULA_DEPTH || scalar_is_float(size->type) || size->type == SCALAR_BOOL) return;
  if (size->op == OP_PARAMETER) model->unknowns[size->value].is_size = true;
  bool both = size->op == OP_MULTIPLY || size->op == OP_DIVIDE || size->op == OP_FLOOR_DIVIDE || size->op == OP_MIN;
  bool first = (size->op == OP_PARAMETER && size->operands[0]) || size->op == OP_SUBTRACT ||
               size->op == OP_SHIFT_LEFT || size->op == OP_SHIFT_RIGHT ||
               (size->op == OP_ADD && is_adjustment(model->kernel, size->operands[1]));
  if (size->op == OP_ADD && ends_a_part(model->kernel, size)) mark_size(model, size->operands[1], depth + 1);
  ValueId quotient = rounded_by_choice(model->kernel, size);
  if (quotient) mark_size(model, quotient, depth + 1);
  if (both || first) mark_size(model, size->operands[0], depth + 1);
  if (both) mark_size(model, size->operands[1], depth + 1);
}

static void mark_limits(Model *model, const Instruction *less, const bool *is_position) {
  const Kernel *kernel = model->kernel;
  const Instruction *left = graph_without_casts(&kernel->graph, less->operands[0]),
                    *right = graph_without_casts(&kernel->graph, less->operands[1]);
  if (is_position[less->operands[0]]) mark_size(model, less->operands[1], 0);
  // `i <= n` in a loop that counts up, and `i > n - 1`.
  const Instruction *next = kernel_at(kernel, right->operands[1]);
  bool is_counter = right->op == OP_CARRIED &&
                    (next->op == OP_ADD || next->op == OP_SHIFT_LEFT || next->op == OP_MULTIPLY) &&
                    graph_equals(&kernel->graph, next->operands[1], next->op == OP_MULTIPLY ? 2 : 1);
  if (!is_position[less->operands[0]] && is_position[less->operands[1]] &&
      (is_counter || (left->op == OP_SUBTRACT && is_constant(kernel, left->operands[1]))))
    mark_size(model, less->operands[0], 0);
  // A loop that counts down to a constant starts at its size.
  if (left->op == OP_CARRIED && graph_equals(&kernel->graph, less->operands[1], 0))
    mark_size(model, left->operands[0], 0);
  if (right->op == OP_CARRIED && left->op == OP_CONSTANT) mark_size(model, right->operands[0], 0);
}

// Whether the loop's test is `variable < limit`, so that its step must be positive for it to end.
static bool counts_up(const Kernel *kernel, uint32_t loop, ValueId variable) {
  const Instruction *test = kernel_at(kernel, kernel_loop(kernel, loop)->again);
  if (test->op == OP_AND) test = kernel_at(kernel, test->operands[1]);
  return test->op == OP_LESS && graph_without_casts(&kernel->graph, test->operands[0]) == kernel_at(kernel, variable);
}

static void find_sizes(Model *model) {
  const Kernel *kernel = model->kernel;
  bool *is_position = ARENA_ARRAY(model->arena, bool, kernel->graph.instructions.count);
  for (ValueId id = 1; id < kernel->graph.instructions.count; id++) {
    const Instruction *instruction = kernel_at(kernel, id);
    Op op = instruction->op;
    if (scalar_is_float(instruction->type)) continue;
    is_position[id] = op == OP_THREAD_ID || op == OP_BLOCK_ID || op == OP_LANE_ID || op == OP_CARRIED;
    for (int i = op == OP_SELECT; op_is_arithmetic(op) && i < 3; i++)
      is_position[id] |= is_position[instruction->operands[i]];
    if (op == OP_PARAMETER && kernel->unknowns.items[instruction->value].kind == UNKNOWN_SIZE) mark_size(model, id, 0);
    if (op == OP_LESS) mark_limits(model, instruction, is_position);
    if (op == OP_DIVIDE || op == OP_REMAINDER || op == OP_FLOOR_DIVIDE || op == OP_MODULO)
      mark_size(model, instruction->operands[1], 0);
  }
  for (uint32_t loop = 1; loop < kernel->graph.loops.count; loop++) {
    ValueId variable = kernel_loop_variable(kernel, loop);
    const Instruction *next = kernel_at(kernel, kernel_at(kernel, variable)->operands[1]);
    if (next->op == OP_ADD && next->operands[0] == variable && counts_up(kernel, loop, variable))
      mark_size(model, next->operands[1], 0);
  }
  for (int axis = 0; axis < 3; axis++) mark_size(model, kernel->grid[axis], 0);
}

static UnknownModel *unknown_of(Model *model, ValueId id) {
  const Instruction *instruction = graph_without_casts(&model->kernel->graph, id);
  bool keeps_value = scalar_size(kernel_at(model->kernel, id)->type) >= scalar_size(instruction->type) &&
                     scalar_is_signed(kernel_at(model->kernel, id)->type) >= scalar_is_signed(instruction->type);
  return instruction->op == OP_PARAMETER && !scalar_is_float(instruction->type) && keeps_value
             ? &model->unknowns[instruction->value]
             : NULL;
}

static void learn_multiple(Model *model, const Instruction *rest) {
  int64_t operand = 0;
  if ((rest->op != OP_REMAINDER && rest->op != OP_MODULO && rest->op != OP_AND) ||
      !graph_is_constant(&model->kernel->graph, rest->operands[1], &operand) || operand < 1 || operand > INT32_MAX)
    return;
  const Instruction *subject = graph_without_casts(&model->kernel->graph, rest->operands[0]);
  if (rest->op == OP_AND && !is_power_of_two(++operand)) return;
  if (subject->op != OP_PARAMETER || scalar_is_float(subject->type)) return;
  int64_t *modulus = &model->unknowns[subject->value].congruence.modulus;
  if (*modulus <= INT32_MAX) *modulus *= operand / greatest_divisor(*modulus, operand);
}

static void learn(Model *model, ValueId condition, bool holds, int depth) {
  const Graph *graph = &model->kernel->graph;
  const Instruction *test = graph_at(graph, condition);
  const ValueId *operands = test->operands;
  UnknownModel *unknown = NULL;
  int64_t bound = 0;
  if (depth > MAX_FORMULA_DEPTH) return;
  if (test->op == OP_NOT || test->op == (holds ? OP_AND : OP_OR)) {
    for (int i = 0; operands[i]; i++) learn(model, operands[i], holds != (test->op == OP_NOT), depth + 1);
  } else if (test->op == OP_EQUAL && holds && graph_equals(graph, operands[1], 0)) {
    learn_multiple(model, graph_without_casts(&model->kernel->graph, operands[0]));
  } else if (test->op == OP_LESS) {
    int side = graph_at(graph, operands[0])->op == OP_CONSTANT;
    if (!graph_is_constant(graph, operands[!side], &bound) || magnitude(bound) > UINT32_MAX ||
        !(unknown = unknown_of(model, operands[side])))
      return;
    if (bound < 0 && !scalar_is_signed(graph_type(graph, operands[0]))) return;
    if (holds == side)
      unknown->range.low = greater(unknown->range.low, bound + holds);
    else if (bound <= MAX_TELLING_BOUND)
      unknown->range.high = lesser(unknown->range.high, bound - holds);
  }
}

void model_classify_unknowns(Model *model) {
  const Kernel *kernel = model->kernel;
  for (uint32_t i = 0; i < kernel->unknowns.count; i++)
    model->unknowns[i] =
        (UnknownModel){.range = scalar_range(kernel->unknowns.items[i].type), .congruence = CONGRUENCE_ANY};
  find_sizes(model);
  VEC_EACH (id, kernel->effects) {
    const Instruction *assume = kernel_at(kernel, *id);
    if (assume->op == OP_ASSUME && graph_equals(&kernel->graph, assume->guard, true))
      learn(model, assume->operands[0], true, 0);
  }
  for (UnknownModel *unknown = model->unknowns; unknown < model->unknowns + kernel->unknowns.count; unknown++) {
    // Contradictory bounds are left to the premises, which are checked before any proof.
    if (unknown->range.low > unknown->range.high) unknown->range = RANGE_ANY;
    unknown->is_size &= unknown->range.high >= unknown->congruence.modulus;
    if (unknown->is_size) unknown->range.low = greater(unknown->range.low, unknown->congruence.modulus);
  }
}

static void mark_multipliers(Model *model, const Term *term) {
  TERM_EACH (summand, term) {
    const Product *product = summand->product;
    for (uint32_t i = 0; i < product->degree && (product->depends & ON_POSITION); i++) {
      if (product->atoms[i]->kind == ATOM_PARAMETER) model->unknowns[product->atoms[i]->value].is_multiplier = true;
    }
  }
}

void model_find_multipliers(Model *model) {
  Map seen = {0};
  AtomList atoms = {0};
  VEC_EACH (access, model->accesses) {
    mark_multipliers(model, access->offset);
    term_atoms(model->arena, access->offset, ON_PARAMETER, &seen, &atoms);
  }
  VEC_EACH (atom, atoms) {
    for (uint32_t i = 0; i < (*atom)->argument_count; i++) mark_multipliers(model, (*atom)->arguments[i]);
  }
}
