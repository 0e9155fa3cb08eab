#include "analysis/proofs/spot_check.h"

enum { MAX_DEPTH = 400 };

typedef struct {
  int64_t value;
  bool is_known, has_wrapped;
} Number;

typedef struct {
  Model *model;
  Climber *climber;
  const int64_t *unknowns;
  ExecutionPoint point;
  Map numbers; // by instruction
  int depth;
} Spot;

static Number number_of(Spot *spot, ValueId id);

static Number known(int64_t value) { return (Number){value, true, false}; }

static Number apply(Op op, Scalar type, Scalar operand_type, const Number operands[3]) {
  Number result = known(op_evaluate(op, type, operand_type, operands[0].value, operands[1].value, operands[2].value));
  for (int i = 0; i < 3; i++) {
    result.is_known &= operands[i].is_known;
    result.has_wrapped |= operands[i].has_wrapped;
  }
  bool can_wrap = (type == SCALAR_I32 || type == SCALAR_U32) && !scalar_is_float(operand_type) &&
                  (op <= OP_MULTIPLY || op == OP_SHIFT_LEFT || op == OP_CAST);
  if (can_wrap)
    result.has_wrapped |=
        result.value != op_evaluate(op, SCALAR_I64, SCALAR_I64, operands[0].value, operands[1].value, 0);
  return result;
}

static Number operate(Spot *spot, const Instruction *instruction) {
  Number operands[3] = {number_of(spot, instruction->operands[0]), known(0), known(0)};
  if (instruction->op == OP_SELECT && operands[0].is_known)
    return number_of(spot, instruction->operands[operands[0].value ? 1 : 2]);
  for (int i = 1; i < 3 && instruction->operands[i]; i++) operands[i] = number_of(spot, instruction->operands[i]);
  return apply(instruction->op, instruction->type, kernel_at(spot->model->kernel, instruction->operands[0])->type,
               operands);
}

// Whether the value is the same in every trip of the loop.
static bool is_invariant(const Kernel *kernel, ValueId id, uint32_t loop) {
  return !graph_loop_within(&kernel->graph, kernel_at(kernel, id)->loop, loop);
}

// Past the first trip, only a variable that takes equal steps is known.
static Number variable_now(Spot *spot, ValueId id) {
  const Kernel *kernel = spot->model->kernel;
  const Instruction *variable = kernel_at(kernel, id), *next = kernel_at(kernel, variable->operands[1]);
  Number first = number_of(spot, variable->operands[0]), trips = known(point_trip(&spot->point, variable->loop));
  if (!trips.value) return first;
  int own = next->op == OP_ADD && next->operands[1] == id;
  if ((next->op != OP_ADD && next->op != OP_SUBTRACT) || next->operands[own] != id ||
      !is_invariant(kernel, next->operands[!own], variable->loop))
    return (Number){0};
  Number way =
      apply(OP_MULTIPLY, next->type, next->type, (Number[]){number_of(spot, next->operands[!own]), trips, known(0)});
  return apply(next->op, next->type, next->type, (Number[]){first, way, known(0)});
}

static Number compute(Spot *spot, ValueId id) {
  const Instruction *instruction = kernel_at(spot->model->kernel, id);
  int64_t chosen = 0;
  switch (instruction->op) {
  case OP_CONSTANT: return known(instruction->value);
  case OP_THREAD_ID: return known(spot->point.thread[instruction->value]);
  case OP_BLOCK_ID: return known(spot->point.block[instruction->value]);
  case OP_LANE_ID: return known(climber_value(spot->climber, spot->model->lane));
  case OP_UNSET: return number_of(spot, instruction->operands[0]);
  case OP_CARRIED: return variable_now(spot, id);
  case OP_PARAMETER:
    // A size that is too large for its parameter stays what it should have been.
    return instruction->operands[0] ? number_of(spot, instruction->operands[0])
                                    : known(spot->unknowns[instruction->value]);
  default: break;
  }
  if (op_is_arithmetic(instruction->op)) return operate(spot, instruction);
  return climber_chose(spot->climber, model_value(spot->model, id), &chosen) ? known(chosen) : (Number){0};
}

static Number number_of(Spot *spot, ValueId id) {
  const Number *done = map_get(&spot->numbers, id);
  if (done || spot->depth >= MAX_DEPTH) return done ? *done : (Number){0};
  spot->depth++;
  Number number = compute(spot, id);
  spot->depth--;
  map_put(spot->model->arena, &spot->numbers, id, arena_copy(spot->model->arena, &number, 1, sizeof number));
  return number;
}

static bool may_pass(Spot *spot, ValueId guard, int depth) {
  const Instruction *test = kernel_at(spot->model->kernel, guard);
  if (test->op == OP_AND && depth < MAX_DEPTH)
    return may_pass(spot, test->operands[0], depth + 1) && may_pass(spot, test->operands[1], depth + 1);
  Number holds = number_of(spot, guard);
  return holds.value || !holds.is_known || holds.has_wrapped;
}

bool wraps_at_spot(Model *model, Climber *climber, const int64_t *unknowns, const Access *access, ValueId value,
                   int64_t *seen) {
  Spot spot = {model, climber, unknowns, climber_point(climber), {0}, 0};
  Number number = number_of(&spot, value);
  *seen = number.value;
  return number.is_known && number.has_wrapped && may_pass(&spot, kernel_at(model->kernel, access->id)->guard, 0);
}
