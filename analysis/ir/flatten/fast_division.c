// Division by a multiplication and a shift, `(umulhi(n, magic) + n) >> shift`, is put back as the division that it is.
// Its divisor is an unknown of its own, until `n - quotient * d` shows which argument that is.
#include "analysis/ir/flatten/flattener.h"

// The divisor for which the host computes magic = 2^32 * (2^shift - d) / d + 1; 0 if there is none.
static int64_t constant_divisor(int64_t magic, int64_t shift) {
  if (magic <= 0 || shift < 0 || shift > 30) return 0;
  int64_t divisor = ((int64_t)1 << (32 + shift)) / (magic - 1 + ((int64_t)1 << 32));
  return divisor > 0 && ((int64_t)1 << 32) * (((int64_t)1 << shift) - divisor) / divisor + 1 == magic ? divisor : 0;
}

static ValueId divisor_of(Flattener *flattener, ValueId magic, ValueId shift) {
  Graph *graph = &flattener->graph;
  int64_t values[2] = {0};
  if (graph_is_constant(graph, magic, &values[0]) && graph_is_constant(graph, shift, &values[1])) {
    int64_t divisor = constant_divisor(values[0], values[1]);
    return divisor ? graph_constant(graph, SCALAR_U32, divisor) : 0;
  }
  if (graph_without_casts(graph, magic)->op != OP_PARAMETER || graph_without_casts(graph, shift)->op != OP_PARAMETER)
    return 0;
  ValueId divisor = map_get_number(&flattener->fast_divisors, magic);
  if (divisor) return divisor;
  const char *name = arena_printf(flattener->arena, "divisor(%s)",
                                  flattener->unknowns.items[graph_without_casts(graph, magic)->value].name);
  divisor = unknown_named(flattener, (Unknown){.kind = UNKNOWN_DIVISOR, name, SCALAR_U32}, 0);
  map_put_number(flattener->arena, &flattener->fast_divisors, magic, divisor);
  return divisor;
}

static ValueId quotient(Flattener *flattener, const Instruction *sum, ValueId shift) {
  const Graph *graph = &flattener->graph;
  for (int i = 0; sum->op == OP_ADD && i < 4; i++) {
    const Instruction *high = graph_at(graph, sum->operands[i / 2]);
    ValueId dividend = sum->operands[!(i / 2)];
    if (high->op != OP_MULTIPLY_HIGH || high->type != SCALAR_U32 || high->operands[i % 2] != dividend) continue;
    ValueId divisor = divisor_of(flattener, high->operands[!(i % 2)], shift);
    return divisor ? graph_binary(&flattener->graph, OP_DIVIDE, dividend, divisor) : 0;
  }
  return 0;
}

static void identify_divisor(Flattener *flattener, ValueId dividend, const Instruction *product) {
  Graph *graph = &flattener->graph;
  for (int i = 0; product->op == OP_MULTIPLY && i < 2; i++) {
    const Instruction *division = graph_without_casts(graph, product->operands[i]),
                      *factor = graph_without_casts(graph, product->operands[!i]);
    if (division->op != OP_DIVIDE ||
        graph_without_casts(graph, division->operands[0]) != graph_without_casts(graph, dividend) ||
        factor->op != OP_PARAMETER)
      continue;
    Instruction *divisor = &graph->instructions.items[division->operands[1]];
    if (divisor->op == OP_PARAMETER && flattener->unknowns.items[divisor->value].kind == UNKNOWN_DIVISOR &&
        factor < divisor && scalar_size(factor->type) == 4) {
      divisor->value = factor->value;
      divisor->operands[0] = factor->operands[0];
    }
  }
}

ValueId fast_division(Flattener *flattener, Op op, ValueId left, ValueId right) {
  if (op == OP_SUBTRACT) identify_divisor(flattener, left, graph_without_casts(&flattener->graph, right));
  return op == OP_SHIFT_RIGHT && flattener->mode == MODE_KERNEL
             ? quotient(flattener, graph_at(&flattener->graph, left), right)
             : 0;
}
