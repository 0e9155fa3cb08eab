// What the host knows of a value that a launch cannot state as a formula: its bounds, and what it was before a call
// that is not followed may have changed it.
#include "analysis/ir/flatten/flattener.h"

enum { MAX_VALUE_DEPTH = 6, MAX_TEST_DEPTH = 8, MAX_REREADS = 16 };

static Range intersection(Range a, Range b) { return (Range){greater(a.low, b.low), lesser(a.high, b.high)}; }

// What a condition says of a value. It must compare the value itself with a constant.
static Range range_given(const Graph *graph, ValueId condition, bool holds, const Instruction *value, int depth) {
  const Instruction *test = graph_at(graph, condition);
  if (depth > MAX_TEST_DEPTH) return RANGE_ANY;
  if (test->op == OP_NOT) return range_given(graph, test->operands[0], !holds, value, depth + 1);
  if (test->op == OP_AND || test->op == OP_OR) {
    Range left = range_given(graph, test->operands[0], holds, value, depth + 1),
          right = range_given(graph, test->operands[1], holds, value, depth + 1);
    return (test->op == OP_AND) == holds ? intersection(left, right) : range_union(left, right);
  }
  if (test->op != OP_LESS && test->op != OP_EQUAL) return RANGE_ANY;
  Scalar type = graph_type(graph, test->operands[0]);
  bool is_right = graph_at(graph, test->operands[0])->op == OP_CONSTANT;
  int64_t bound = 0;
  if (scalar_is_float(type) || graph_without_casts(graph, test->operands[is_right]) != value ||
      !graph_is_constant(graph, test->operands[!is_right], &bound) || magnitude(bound) > INT32_MAX ||
      (bound < 0 && !scalar_is_signed(type)))
    return RANGE_ANY;
  if (test->op == OP_EQUAL) return holds ? (Range){bound, bound} : RANGE_ANY;
  if (holds != is_right) return (Range){INT64_MIN, bound - holds};
  // Compared as unsigned, a negative number is large too.
  return scalar_is_signed(type) || !scalar_is_signed(value->type) ? (Range){bound + holds, INT64_MAX} : RANGE_ANY;
}

static Range range_of_operation(Op op, Range left, Range right) {
  switch (op) {
  case OP_ADD: return range_add(left, right);
  case OP_SUBTRACT: return range_add(left, range_multiply(right, (Range){-1, -1}));
  case OP_MULTIPLY: return range_multiply(left, right);
  case OP_MIN: return (Range){lesser(left.low, right.low), lesser(left.high, right.high)};
  case OP_MAX: return (Range){greater(left.low, right.low), greater(left.high, right.high)};
  case OP_DIVIDE:
    if (right.low < 1) return RANGE_ANY;
    left = range_divide(left, right);
    return (Range){left.low, greater(left.high, 0)}; // C rounds a negative quotient up
  case OP_SHIFT_RIGHT:
    return right.low == right.high && range_within(right, 0, 31)
               ? range_divide(left, (Range){1LL << right.low, 1LL << right.low})
               : RANGE_ANY;
  default: return RANGE_ANY;
  }
}

static Range range_at(const Graph *graph, const Path *path, ValueId id, int depth) {
  const Instruction *value = graph_without_casts(graph, id);
  if (scalar_is_float(value->type)) return RANGE_ANY;
  if (value->op == OP_CONSTANT) return (Range){value->value, value->value};
  Range range = RANGE_ANY;
  if (depth < MAX_VALUE_DEPTH && value->op <= OP_MAX)
    range = range_of_operation(value->op, range_at(graph, path, value->operands[0], depth + 1),
                               range_at(graph, path, value->operands[1], depth + 1));
  // An unsigned value that might have gone below 0 has wrapped.
  if (!scalar_is_signed(value->type) && range.low < 0) range = RANGE_NATURAL;
  for (const Path *step = path; step && step->parent; step = step->parent)
    range = intersection(range, range_given(graph, step->condition, true, value, 0));
  return range;
}

Range host_range(const Flattener *host, const Path *path, ValueId id) { return range_at(&host->graph, path, id, 0); }

static bool former_value(Flattener *host, ValueId id, int64_t *value, int depth) {
  Instruction instruction = *graph_at(&host->graph, id);
  int64_t operands[3] = {0};
  if (graph_is_constant(&host->graph, id, value)) return true;
  if (depth > MAX_VALUE_DEPTH) return false;
  const Contents *old = instruction.op == OP_EXTRACT ? map_get(&host->forgotten, instruction.operands[0]) : NULL;
  if (old)
    return former_value(host, contents_read(host, old, instruction.value, instruction.type).bits, value, depth + 1);
  if (!op_is_arithmetic(instruction.op)) return false;
  for (int i = 0; i < 3 && instruction.operands[i]; i++) {
    if (!former_value(host, instruction.operands[i], &operands[i], depth + 1)) return false;
  }
  *value = op_evaluate(instruction.op, instruction.type, graph_type(&host->graph, instruction.operands[0]), operands[0],
                       operands[1], operands[2]);
  return true;
}

// Of a member that was checked and is read again, the most that the check lets pass.
static bool checked_value(const Flattener *host, const Path *path, ValueId id, int64_t *value) {
  while (graph_at(&host->graph, id)->op == OP_CAST) id = graph_at(&host->graph, id)->operands[0];
  for (int i = 0; i < MAX_REREADS && (id = map_get_number(&host->earlier_loads, id)); i++) {
    *value = host_range(host, path, id).high;
    if (*value < INT32_MAX) return true;
  }
  return false;
}

bool host_former_value(Flattener *host, const Path *path, ValueId id, int64_t *value) {
  return former_value(host, id, value, 0) || checked_value(host, path, id, value);
}
