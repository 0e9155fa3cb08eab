// Shuffles, votes and the other instructions of a whole warp, and those that end a thread.
#include "analysis/lower/c/library/assembly/machine.h"

// Without .sync there is no mask, and the lanes that are there take part.
static const Code *lanes_of(Machine *machine, uint32_t index) {
  if (statement_has(machine->statement, "sync")) return machine_operand(machine, index, SCALAR_U32);
  return machine_operate(machine, OP_ACTIVE_MASK, SCALAR_U64, 0, NULL);
}

// shfl.sync.down.b32 result|in_range, value, delta, control, mask. Bits 8 to 12 of the control are 32 - width; its low
// bits bound the source lane, and only the usual bound, that of the segment, is followed.
static void lower_shuffle(Machine *machine) {
  const Statement *statement = machine->statement;
  Arena *arena = machine->arena;
  Op op = statement_has(statement, "up")     ? OP_SHUFFLE_UP
          : statement_has(statement, "down") ? OP_SHUFFLE_DOWN
          : statement_has(statement, "bfly") ? OP_SHUFFLE_XOR
                                             : OP_SHUFFLE_INDEX;
  static const char reason[] = "a shuffle in inline assembly decides it";
  const Code *control = machine_operand(machine, 3, SCALAR_I32), *last_lane = code_integer(arena, SCALAR_I32, 31);
  const Code *segment = code_binary(arena, OP_SHIFT_RIGHT, SCALAR_I32, control, code_integer(arena, SCALAR_I32, 8));
  const Code *width = code_binary(arena, OP_SUBTRACT, SCALAR_I32, code_integer(arena, SCALAR_I32, 32), segment);
  const Code *is_usual =
      code_binary(arena, OP_EQUAL, SCALAR_BOOL, code_binary(arena, OP_AND, SCALAR_I32, control, last_lane),
                  op == OP_SHUFFLE_UP ? code_integer(arena, SCALAR_I32, 0) : last_lane);
  const Code *value =
      MACHINE_OPERATE(machine, op, SCALAR_U32, lanes_of(machine, 4), machine_operand(machine, 1, SCALAR_U32),
                      machine_operand(machine, 2, SCALAR_I32), width);
  StringList results = statement->operands.items[0].parts;
  machine_set(machine, results.items[0],
              MACHINE_OPERATE(machine, OP_SELECT, SCALAR_U32, is_usual, value,
                              code_unknown(arena, SCALAR_U32, SCOPE_THREAD, reason)));
  if (results.count > 1) machine_set(machine, results.items[1], code_unknown(arena, SCALAR_BOOL, SCOPE_THREAD, reason));
}

static void lower_vote(Machine *machine) {
  const Statement *statement = machine->statement;
  Arena *arena = machine->arena;
  bool wants_all = statement_has(statement, "all");
  const Code *vote = machine_operand(machine, 1, SCALAR_BOOL);
  const Code *result = MACHINE_OPERATE(machine, OP_BALLOT, SCALAR_U32, lanes_of(machine, 2),
                                       wants_all ? code_unary(arena, OP_NOT, SCALAR_BOOL, vote) : vote);
  if (!statement_has(statement, "ballot")) result = code_cast(arena, SCALAR_BOOL, result);
  machine_set(machine, statement->operands.items[0].parts.items[0],
              wants_all ? code_unary(arena, OP_NOT, SCALAR_BOOL, result) : result);
}

// The last operand names the lanes that must take part. What they compute is not followed.
static void lower_collective(Machine *machine) {
  machine_do(machine,
             MACHINE_OPERATE(machine, OP_BALLOT, SCALAR_U32, lanes_of(machine, machine->statement->operands.count - 1),
                             code_integer(machine->arena, SCALAR_BOOL, true)));
  machine_set_unknown(machine, "it is computed from the values of other lanes");
}

// The manual promises only that it is the same lane each time. Chips pick the first.
static void lower_election(Machine *machine) {
  lower_collective(machine);
  StringList results = machine->statement->operands.items[0].parts;
  const Code *first = step_first_lane(machine->arena, code_cast(machine->arena, SCALAR_U64, lanes_of(machine, 1)));
  machine_set(machine, results.items[0], first);
  machine_set(machine, VEC_LAST(results),
              code_binary(machine->arena, OP_EQUAL, SCALAR_BOOL,
                          machine_operate(machine, OP_LANE_ID, SCALAR_U32, 0, NULL), first));
}

bool lower_thread_instruction(Machine *machine) {
  const Statement *statement = machine->statement;
  const char *opcode = statement->opcode;
  if (is_one_of(opcode, "exit s_endpgm"))
    machine_do(machine, code_leaf(machine->arena, CODE_EXIT, SCALAR_VOID));
  else if (is_one_of(opcode, "trap s_trap"))
    machine_do(machine, code_leaf(machine->arena, CODE_TRAP, SCALAR_VOID));
  else if (!strcmp(opcode, "shfl") && statement->operands.count)
    lower_shuffle(machine);
  else if (!strcmp(opcode, "vote") && statement->operands.count && !statement_has(statement, "uni"))
    lower_vote(machine);
  else if (!strcmp(opcode, "elect") && statement->operands.count == 2)
    lower_election(machine);
  else if (is_one_of(opcode, "vote redux match") && statement->operands.count)
    lower_collective(machine);
  else if (!strcmp(opcode, "activemask") && statement->operands.count)
    machine_set(machine, statement->operands.items[0].parts.items[0],
                machine_operate(machine, OP_ACTIVE_MASK, SCALAR_U32, 0, NULL));
  else
    return false;
  return true;
}
