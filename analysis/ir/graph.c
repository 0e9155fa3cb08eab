#include "analysis/ir/graph.h"

#include <string.h>

enum { MAX_SELECT_CHAIN = 256 };

void graph_init(Graph *graph, Arena *arena) {
  *graph = (Graph){.arena = arena};
  VEC_PUSH(arena, graph->instructions, (Instruction){.op = OP_UNKNOWN});
  VEC_PUSH(arena, graph->loops, (Loop){0});
}

const Instruction *graph_without_casts(const Graph *graph, ValueId id) {
  const Instruction *instruction = graph_at(graph, id);
  while (instruction->op == OP_CAST && !scalar_is_float(instruction->type) && scalar_size(instruction->type) >= 4)
    instruction = graph_at(graph, instruction->operands[0]);
  return instruction;
}

bool graph_loop_within(const Graph *graph, uint32_t loop, uint32_t outer) {
  while (loop > outer) loop = graph->loops.items[loop].parent;
  return loop == outer;
}

uint64_t instruction_hash(const Instruction *instruction) {
  const ValueId *operands = instruction->operands;
  uint64_t hash = hash_mix(instruction->op << 8 | instruction->type, (uint64_t)instruction->value);
  hash = hash_mix(hash, (uint64_t)operands[0] << 32 | operands[1]);
  hash = hash_mix(hash, (uint64_t)operands[2] << 32 | operands[3]);
  return instruction->text ? hash_bytes(hash, instruction->text, strlen(instruction->text)) : hash;
}

ValueId graph_append(Graph *graph, Instruction instruction) {
  instruction.is_data = instruction.op == OP_ACCESS || instruction.op == OP_UNKNOWN || instruction.op == OP_APPLY;
  for (int i = 0; instruction.op != OP_CARRIED && i < MAX_OPERANDS; i++)
    instruction.is_data |= graph_at(graph, instruction.operands[i])->is_data;
  VEC_PUSH(graph->arena, graph->instructions, instruction);
  return graph->instructions.count - 1;
}

static bool same_instruction(const Instruction *a, const Instruction *b) {
  return a->op == b->op && a->type == b->type && a->value == b->value &&
         memcmp(a->operands, b->operands, sizeof a->operands) == 0 &&
         (a->text == b->text || (a->text && b->text && strcmp(a->text, b->text) == 0));
}

static uint64_t sharing_key(const Instruction *instruction) {
  const ValueId *operands = instruction->operands;
  uint64_t key = hash_step(
      hash_step((uint64_t)instruction->op << 56 | (uint64_t)instruction->type << 48, (uint64_t)instruction->value),
      (uint64_t)operands[0] << 32 | operands[1]);
  key = hash_step(key, (uint64_t)operands[2] << 32 | operands[3]);
  return instruction->text ? hash_bytes(key, instruction->text, strlen(instruction->text)) : key;
}

static ValueId share(Graph *graph, Instruction *instruction) {
  uint64_t key = sharing_key(instruction);
  for (ValueId known = 0; (known = map_get_number(&graph->shared, key)); key++) {
    if (same_instruction(graph_at(graph, known), instruction)) return known;
  }
  instruction->loop = 0;
  for (int i = 0; i < MAX_OPERANDS; i++) {
    uint32_t loop = graph_at(graph, instruction->operands[i])->loop;
    if (loop > instruction->loop) instruction->loop = loop;
  }
  if (instruction->op == OP_LOOP_RESULT) instruction->loop = graph->loops.items[instruction->value].parent;
  ValueId id = graph_append(graph, *instruction);
  map_put_number(graph->arena, &graph->shared, key, id);
  return id;
}

ValueId graph_rare_constant(Graph *graph, Scalar type, int64_t value) {
  Instruction constant = {.op = OP_CONSTANT, .type = type, .value = value};
  return share(graph, &constant);
}

static bool negates(const Graph *graph, ValueId a, ValueId b) {
  return (graph_at(graph, a)->op == OP_NOT && graph_at(graph, a)->operands[0] == b) ||
         (graph_at(graph, b)->op == OP_NOT && graph_at(graph, b)->operands[0] == a);
}

// Each simplify_ function returns 0 where it has nothing to offer.
static ValueId simplify_equal(Graph *graph, ValueId left, ValueId right, int64_t constant) {
  Instruction inner = *graph_at(graph, left);
  if (inner.type == SCALAR_BOOL) return constant ? left : graph_not(graph, left);
  if (inner.op == OP_CAST && graph_type(graph, inner.operands[0]) == SCALAR_BOOL) {
    if (constant != 0 && constant != 1) return graph_constant(graph, SCALAR_BOOL, false);
    return constant ? inner.operands[0] : graph_not(graph, inner.operands[0]);
  }
  if (inner.op != OP_SELECT) return 0;
  // Only one arm is followed, so a chain of selects costs its length.
  if (graph->select_depth >= MAX_SELECT_CHAIN) return 0;
  if (graph_at(graph, inner.operands[1])->op != OP_CONSTANT && graph_at(graph, inner.operands[2])->op != OP_CONSTANT)
    return 0;
  graph->select_depth++;
  ValueId if_true = graph_binary(graph, OP_EQUAL, inner.operands[1], right),
          if_false = graph_binary(graph, OP_EQUAL, inner.operands[2], right);
  graph->select_depth--;
  return graph_select(graph, inner.operands[0], if_true, if_false);
}

static ValueId simplify_with_constant(Graph *graph, Op op, ValueId left, ValueId right, int64_t constant) {
  Instruction inner = *graph_at(graph, left);
  bool all_ones = constant == scalar_wrap(inner.type, -1);
  switch (op) {
  case OP_ADD:
    if (inner.op == OP_ADD && graph_at(graph, inner.operands[1])->op == OP_CONSTANT)
      return graph_binary(graph, OP_ADD, inner.operands[0], graph_binary(graph, OP_ADD, inner.operands[1], right));
    return constant == 0 ? left : 0;
  case OP_XOR:
    if (inner.type == SCALAR_BOOL && constant) return graph_not(graph, left);
    return constant == 0 ? left : 0;
  case OP_SUBTRACT:
  case OP_SHIFT_LEFT:
  case OP_SHIFT_RIGHT: return constant == 0 ? left : 0;
  case OP_MULTIPLY: return constant == 0 ? right : constant == 1 ? left : 0;
  case OP_DIVIDE: return constant == 1 ? left : 0;
  case OP_REMAINDER: return constant == 1 ? graph_constant(graph, inner.type, 0) : 0;
  case OP_AND: return constant == 0 ? right : all_ones ? left : 0;
  case OP_OR: return constant == 0 ? left : all_ones ? right : 0;
  case OP_EQUAL: return simplify_equal(graph, left, right, constant);
  default: return 0;
  }
}

static ValueId simplify_binary(Graph *graph, Op op, Scalar type, ValueId left, ValueId right) {
  if (scalar_is_float(graph_type(graph, left))) return 0;
  if (op == OP_LESS_EQUAL) return graph_not(graph, graph_binary(graph, OP_LESS, right, left));
  if (left == right) {
    if (op == OP_AND || op == OP_OR || op == OP_MIN || op == OP_MAX) return left;
    if (op == OP_SUBTRACT || op == OP_XOR || op == OP_LESS || op == OP_EQUAL)
      return graph_constant(graph, type, op == OP_EQUAL);
  }
  const Instruction *whole = graph_at(graph, left), *rest = graph_at(graph, whole->operands[1]);
  // (i - i % n) / n
  if (op == OP_DIVIDE && whole->op == OP_SUBTRACT && rest->op == OP_REMAINDER && !scalar_is_float(type) &&
      rest->operands[0] == whole->operands[0] && rest->operands[1] == right)
    return graph_binary(graph, OP_DIVIDE, whole->operands[0], right);
  if ((op == OP_AND || op == OP_OR) && negates(graph, left, right)) return graph_constant(graph, type, op == OP_OR);
  int64_t constant = 0;
  return graph_is_constant(graph, right, &constant) ? simplify_with_constant(graph, op, left, right, constant) : 0;
}

static ValueId simplify_select(Graph *graph, Scalar type, ValueId condition, ValueId if_true, ValueId if_false) {
  Instruction test = *graph_at(graph, condition);
  if (test.op == OP_CONSTANT) return test.value ? if_true : if_false;
  if (if_true == if_false) return if_true;
  if (test.op == OP_NOT) return graph_select(graph, test.operands[0], if_false, if_true);
  if (type != SCALAR_BOOL) return 0;
  if (graph_equals(graph, if_false, false)) return graph_binary(graph, OP_AND, condition, if_true);
  if (graph_equals(graph, if_true, true)) return graph_binary(graph, OP_OR, condition, if_false);
  if (graph_equals(graph, if_true, false)) return graph_binary(graph, OP_AND, graph_not(graph, condition), if_false);
  if (graph_equals(graph, if_false, true)) return graph_binary(graph, OP_OR, graph_not(graph, condition), if_true);
  return 0;
}

static ValueId simplify_extract(Graph *graph, Scalar type, ValueId data, int64_t offset) {
  Instruction inner = *graph_at(graph, data);
  if (inner.op == OP_CONSTANT && inner.value == 0) return graph_constant(graph, type, 0);
  if (inner.op == OP_EXTRACT && inner.type == SCALAR_VOID)
    return graph_extract(graph, type, inner.operands[0], inner.value + offset);
  if (offset == 0 && type == inner.type) return data;
  if (type == SCALAR_VOID || inner.type == SCALAR_VOID) return 0;
  Scalar whole = scalar_integer(scalar_size(inner.type), false), part = scalar_integer(scalar_size(type), false);
  ValueId bits = graph_unary(graph, OP_BITCAST, whole, data);
  bits = graph_binary(graph, OP_SHIFT_RIGHT, bits, graph_constant(graph, SCALAR_U32, offset * 8));
  return graph_unary(graph, OP_BITCAST, type, graph_cast(graph, part, bits));
}

static ValueId simplify_conversion(Graph *graph, Op op, Scalar type, ValueId operand) {
  Instruction inner = *graph_at(graph, operand);
  if (inner.type == type) return operand;
  if (op == OP_BITCAST) {
    if (!scalar_is_float(type) && !scalar_is_float(inner.type)) return graph_cast(graph, type, operand);
    return inner.op == OP_BITCAST && graph_type(graph, inner.operands[0]) == type ? inner.operands[0] : 0;
  }
  if (type == SCALAR_BOOL)
    return graph_not(graph, graph_binary(graph, OP_EQUAL, operand, graph_constant(graph, inner.type, 0)));
  if (inner.op != OP_CAST || scalar_is_float(type) || scalar_is_float(inner.type)) return 0;
  // A cast that keeps at least the bits that the next one keeps is of no account.
  bool from_integer = !scalar_is_float(graph_type(graph, inner.operands[0]));
  return from_integer && scalar_size(inner.type) >= scalar_size(type) ? graph_cast(graph, type, inner.operands[0]) : 0;
}

static ValueId fold(Graph *graph, const Instruction *instruction) {
  int64_t values[3] = {0};
  for (int i = 0; i < 3; i++) {
    if (instruction->operands[i] && !graph_is_constant(graph, instruction->operands[i], &values[i])) return 0;
  }
  Scalar operand_type = graph_type(graph, instruction->operands[0]);
  return graph_constant(graph, instruction->type,
                        op_evaluate(instruction->op, instruction->type, operand_type, values[0], values[1], values[2]));
}

static ValueId simplify(Graph *graph, const Instruction *instruction) {
  const ValueId *operands = instruction->operands;
  ValueId folded = op_is_arithmetic(instruction->op) && instruction->op != OP_STAND_IN ? fold(graph, instruction) : 0;
  if (folded) return folded;
  switch (instruction->op) {
  case OP_PARAMETER: return graph_at(graph, operands[0])->op == OP_CONSTANT ? operands[0] : 0;
  case OP_NOT: return graph_at(graph, operands[0])->op == OP_NOT ? graph_at(graph, operands[0])->operands[0] : 0;
  case OP_CAST:
  case OP_BITCAST: return simplify_conversion(graph, instruction->op, instruction->type, operands[0]);
  case OP_SELECT: return simplify_select(graph, instruction->type, operands[0], operands[1], operands[2]);
  case OP_EXTRACT: return simplify_extract(graph, instruction->type, operands[0], instruction->value);
  case OP_LOOP_RESULT:
    return graph_loop_within(graph, graph_at(graph, operands[0])->loop, (uint32_t)instruction->value) ? 0 : operands[0];
  default:
    return instruction->op <= OP_LESS_EQUAL
               ? simplify_binary(graph, instruction->op, instruction->type, operands[0], operands[1])
               : 0;
  }
}

ValueId graph_pure(Graph *graph, Instruction instruction) {
  ValueId left = instruction.operands[0];
  if (op_commutes(instruction.op) && graph_at(graph, left)->op == OP_CONSTANT) {
    instruction.operands[0] = instruction.operands[1];
    instruction.operands[1] = left;
  }
  ValueId simpler = simplify(graph, &instruction);
  return simpler ? simpler : share(graph, &instruction);
}

ValueId graph_unary(Graph *graph, Op op, Scalar type, ValueId operand) {
  return graph_pure(graph, (Instruction){.op = op, .type = type, .operands = {operand}});
}

ValueId graph_binary(Graph *graph, Op op, ValueId left, ValueId right) {
  Scalar type = op >= OP_EQUAL && op <= OP_LESS_EQUAL ? SCALAR_BOOL : graph_type(graph, left);
  return graph_pure(graph, (Instruction){.op = op, .type = type, .operands = {left, right}});
}

ValueId graph_not(Graph *graph, ValueId operand) { return graph_unary(graph, OP_NOT, SCALAR_BOOL, operand); }

ValueId graph_select(Graph *graph, ValueId condition, ValueId if_true, ValueId if_false) {
  return graph_pure(
      graph,
      (Instruction){.op = OP_SELECT, .type = graph_type(graph, if_true), .operands = {condition, if_true, if_false}});
}
