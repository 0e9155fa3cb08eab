#include "analysis/ir/verify.h"

#include <stdio.h>
#include <stdlib.h>

enum { ANY_COUNT = UINT32_MAX >> 1 };

typedef struct {
  uint32_t least, most;
} Arity;

static Arity operation_arity(Op op) {
  if (op <= OP_LESS_EQUAL) return (Arity){2, 2};
  if (op == OP_SELECT) return (Arity){3, 3};
  if (op == OP_APPLY) return (Arity){0, ANY_COUNT};
  if (op <= OP_GRID_SIZE) return (Arity){1, 1};
  if (op <= OP_LANE_ID || op == OP_ACTIVE_MASK) return (Arity){0, 0};
  return op <= OP_SHUFFLE_XOR ? (Arity){4, 4} : (Arity){2, 2};
}

static Arity code_arity(const Code *code) {
  static const Arity arities[CODE_LAUNCH + 1] = {[CODE_OFFSET] = {2, 2},
                                                 [CODE_HOLD] = {1, 1},
                                                 [CODE_VARIES] = {1, 1},
                                                 [CODE_IS_PRIVATE] = {1, 1},
                                                 [CODE_ALLOCATE] = {1, 2},
                                                 [CODE_LOAD] = {1, 1},
                                                 [CODE_PEEK] = {1, 1},
                                                 [CODE_UPLOAD] = {3, 3},
                                                 [CODE_CLUSTER_SIZE] = {1, 1},
                                                 [CODE_SHARED_POINTER] = {1, 2},
                                                 [CODE_SYNC] = {2, 3},
                                                 [CODE_STORE] = {2, 2},
                                                 [CODE_COPY] = {3, 3},
                                                 [CODE_FILL] = {3, 3},
                                                 [CODE_READ] = {2, 2},
                                                 [CODE_ATOMIC] = {5, 5},
                                                 [CODE_SEQUENCE] = {0, ANY_COUNT},
                                                 [CODE_IF] = {2, 3},
                                                 [CODE_BLOCK] = {1, 1},
                                                 [CODE_LOOP] = {1, 1},
                                                 [CODE_CALL] = {1, ANY_COUNT},
                                                 [CODE_RETURN] = {0, 1},
                                                 [CODE_BARRIER] = {2, 3},
                                                 [CODE_KERNEL_ARGUMENTS] = {1, 1},
                                                 [CODE_ASSUME] = {1, 2},
                                                 [CODE_OPAQUE] = {0, ANY_COUNT},
                                                 [CODE_LAUNCH] = {LAUNCH_ARGUMENTS, ANY_COUNT}};
  return code->kind == CODE_OPERATE ? operation_arity(code->op) : arities[code->kind];
}

static const char *verify_node(const Code *code) {
  if (!code) return "an operand is missing";
  if (code->kind == CODE_OPERATE && code->op >= OP_CONSTANT) return "a tree holds an operation of flattened kernels";
  Arity arity = code_arity(code);
  if (code->operand_count < arity.least || code->operand_count > arity.most)
    return "a node has the wrong number of operands";
  switch (code->kind) {
  case CODE_CONSTANT:
    return code->value == scalar_wrap(code->type, code->value) ? NULL : "a constant does not fit its type";
  case CODE_SYMBOL:
  case CODE_UNKNOWN:
  case CODE_OPAQUE: return code->text ? NULL : "a symbol has no name, or what is not understood has no reason";
  case CODE_ADDRESS:
  case CODE_DECLARE: return code->variable ? NULL : "a variable is missing";
  case CODE_FUNCTION: return code->function ? NULL : "a function is missing";
  case CODE_HELD: return code->target && code->target->kind == CODE_HOLD ? NULL : "a held value has no hold";
  case CODE_LEAVE: return code->target && code->target->kind == CODE_BLOCK ? NULL : "a leave has no block";
  case CODE_OFFSET: return code->type == SCALAR_POINTER ? NULL : "an offset is no pointer";
  case CODE_OPERATE:
    if (code->op == OP_APPLY && !code->text) return "an applied function has no name";
    return code->op < OP_EQUAL || code->op > OP_NOT || code->type == SCALAR_BOOL ? NULL : "a comparison is no bool";
  default: return NULL;
  }
}

const char *function_verify(const Function *function) {
  Arena *scratch = arena_create();
  CodeList pending = {0};
  Map seen = {0};
  const char *broken = NULL;
  if (function->body) VEC_PUSH(scratch, pending, function->body);
  while (pending.count && !broken) {
    const Code *code = pending.items[--pending.count];
    if (map_get(&seen, map_key(code))) continue;
    map_put(scratch, &seen, map_key(code), code);
    broken = verify_node(code);
    for (uint32_t i = 0; !broken && i < code->operand_count; i++) VEC_PUSH(scratch, pending, code->operands[i]);
  }
  arena_destroy(scratch);
  return broken;
}

static bool is_effect(Op op) { return op >= OP_LOOP || op_is_warp_wide(op); }

static const char *verify_use(const Kernel *kernel, ValueId user, ValueId used, bool is_next_trip) {
  const Instruction *instruction = kernel_at(kernel, user);
  if (used >= (is_next_trip ? kernel->graph.instructions.count : user)) return "a value is used before it is defined";
  uint32_t visible = instruction->op == OP_LOOP_RESULT ? (uint32_t)instruction->value : instruction->loop;
  return graph_loop_within(&kernel->graph, visible, kernel_at(kernel, used)->loop)
             ? NULL
             : "a value leaves its loop other than as a loop's result";
}

static const char *verify_types(const Kernel *kernel, const Instruction *instruction) {
  const Graph *graph = &kernel->graph;
  Op op = instruction->op;
  Scalar type = instruction->type, first = graph_type(graph, instruction->operands[0]),
         second = graph_type(graph, instruction->operands[1]);
  if (instruction->guard && graph_type(graph, instruction->guard) != SCALAR_BOOL) return "a guard is no bool";
  if (op == OP_SELECT)
    return first == SCALAR_BOOL && second == type && graph_type(graph, instruction->operands[2]) == type
               ? NULL
               : "a select's types disagree";
  if (op == OP_CARRIED) return first == type && second == type ? NULL : "a loop's variable changes its type";
  if (op == OP_ACCESS)
    return kernel_at(kernel, instruction->operands[0])->op == OP_CONSTANT && first == SCALAR_POINTER &&
                   second == SCALAR_I64
               ? NULL
               : "an access is not to one object at a 64-bit offset";
  if (op > OP_LESS_EQUAL) return NULL;
  bool is_shift = op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT;
  return (is_shift || first == second) && type == (op >= OP_EQUAL ? SCALAR_BOOL : first)
             ? NULL
             : "the types of a binary operation disagree";
}

// What `value` is an index into; 0 if it is none.
static uint32_t table_size(const Kernel *kernel, const Instruction *instruction) {
  if (instruction->op == OP_LOOP || instruction->op == OP_LOOP_RESULT) return kernel->graph.loops.count;
  if (instruction->op == OP_PARAMETER) return kernel->unknowns.count;
  if (instruction->op == OP_CONSTANT && instruction->type == SCALAR_POINTER) return kernel->objects.count;
  return instruction->guard ? kernel->sites.count : 0;
}

static const char *verify_instruction(const Kernel *kernel, ValueId id) {
  const Instruction *instruction = kernel_at(kernel, id);
  uint32_t size = table_size(kernel, instruction);
  if (instruction->loop >= kernel->graph.loops.count || (size && (uint64_t)instruction->value >= size))
    return "an instruction names a loop, an unknown, an object or a site that does not exist";
  if (is_effect(instruction->op) != (instruction->guard != 0)) return "an effect has no guard, or a pure value has one";
  const char *broken = verify_use(kernel, id, instruction->guard, false);
  for (int i = 0; i < MAX_OPERANDS && !broken; i++)
    broken = verify_use(kernel, id, instruction->operands[i], instruction->op == OP_CARRIED && i == 1);
  return broken ? broken : verify_types(kernel, instruction);
}

static const char *verify_loop(const Kernel *kernel, uint32_t index) {
  const Loop *loop = kernel_loop(kernel, index);
  const Instruction *start = kernel_at(kernel, loop->start);
  if (loop->parent >= index || loop->depth != kernel_loop(kernel, loop->parent)->depth + 1)
    return "a loop does not follow its parent, one level deeper";
  if (start->op != OP_LOOP || start->value != index || start->loop != loop->parent)
    return "a loop is not started in its parent";
  return graph_type(&kernel->graph, loop->again) == SCALAR_BOOL ? NULL : "a loop's condition is no bool";
}

const char *kernel_verify(const Kernel *kernel) {
  const char *broken = NULL;
  uint32_t effects = 0;
  for (uint32_t index = 1; index < kernel->graph.loops.count && !broken; index++) broken = verify_loop(kernel, index);
  for (ValueId id = 1; id < kernel->graph.instructions.count && !broken; id++) {
    broken = verify_instruction(kernel, id);
    if (broken || !kernel_at(kernel, id)->guard) continue;
    if (effects == kernel->effects.count || kernel->effects.items[effects++] != id)
      broken = "the effects are not listed in program order";
  }
  return broken;
}

void verify_or_abort(const char *name, const char *broken) {
  if (!broken) return;
  fprintf(stderr, "lanewise: the IR of %s is broken: %s\n", name, broken);
  abort();
}
