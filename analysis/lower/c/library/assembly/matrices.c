// wgmma and tcgen05: matrix products that read shared memory through descriptors, after they are issued.
#include "analysis/lower/c/library/assembly/machine.h"
#include "grammar/base/text.h"

#include <stdlib.h>

enum {
  FIELD_MASK = 0x3fff,
  UNIT = 16,
  ATOM_ROWS = 8,
  PRODUCT_ROWS = 64,
  PRODUCT_ROW_BYTES = 32,
  WARPS = 4,
  LEADING_BIT = 16,
  STRIDE_BIT = 32,
  SWIZZLE_BIT = 62
};

static const Code *bits_of(Machine *machine, const Code *descriptor, int first, int64_t mask) {
  return MACHINE_BINARY(machine, OP_AND,
                        MACHINE_BINARY(machine, OP_SHIFT_RIGHT, descriptor, machine_number(machine, first)),
                        machine_number(machine, mask));
}

static const Code *times(Machine *machine, const Code *number, int64_t factor) {
  return MACHINE_BINARY(machine, OP_MULTIPLY, number, machine_number(machine, factor));
}

static const Code *held(Machine *machine, const Code *code) {
  return steps_hold(machine->arena, &machine->steps, code);
}

static const Code *choose(Machine *machine, const Code *condition, const Code *if_true, const Code *if_false) {
  return held(machine, MACHINE_OPERATE(machine, OP_SELECT, SCALAR_I64, condition, if_true, if_false));
}

static const Code *start_of(Machine *machine, const Code *descriptor) {
  const Code *address = times(machine, bits_of(machine, descriptor, 0, FIELD_MASK), UNIT);
  return held(machine, step_at(machine->span, CODE_NEW(machine->arena, CODE_SHARED_POINTER, SCALAR_POINTER, address)));
}

// An operand is made of atoms: 8 rows, each as wide as the swizzle, or of 16 bytes without one. A swizzle scatters an
// instruction's bytes over its rows, so whole atoms count as read.
static void read_operand(Machine *machine, uint32_t index, int64_t rows, const Code *is_transposed) {
  Arena *arena = machine->arena;
  const Code *descriptor = machine_operand(machine, index, SCALAR_I64), *one = machine_number(machine, 1),
             *two = machine_number(machine, 2);
  const Code *mode = held(machine, bits_of(machine, descriptor, SWIZZLE_BIT, 3)),
             *is_swizzled = code_cast(arena, SCALAR_BOOL, mode);
  const Code *width =
      choose(machine, is_swizzled, MACHINE_BINARY(machine, OP_SHIFT_RIGHT, machine_number(machine, 256), mode),
             machine_number(machine, UNIT));
  const Code *atom = held(machine, times(machine, width, ATOM_ROWS));
  const Code *stride = held(machine, times(machine, bits_of(machine, descriptor, STRIDE_BIT, FIELD_MASK), UNIT)),
             *leading = held(machine, times(machine, bits_of(machine, descriptor, LEADING_BIT, FIELD_MASK), UNIT));
  // How many atoms lie along each of the two offsets. Only 16-bit elements can be transposed.
  const Code *is_turned = code_binary(arena, OP_AND, SCALAR_BOOL, is_transposed, is_swizzled);
  const Code *across = MACHINE_BINARY(
      machine, OP_DIVIDE, MACHINE_BINARY(machine, OP_ADD, width, machine_number(machine, 2 * rows - 1)), width);
  const Code *by_stride = choose(machine, is_turned, two, machine_number(machine, rows / ATOM_ROWS)),
             *by_leading = choose(machine, is_turned, across, choose(machine, is_swizzled, one, two));
  const Code *is_dense = MACHINE_BINARY(machine, OP_EQUAL, stride, atom);
  const Code *pieces = choose(machine, is_dense, one, by_stride),
             *length = choose(machine, is_dense, MACHINE_BINARY(machine, OP_MULTIPLY, by_stride, atom), atom);
  const Code *into_row =
      MACHINE_BINARY(machine, OP_AND, times(machine, bits_of(machine, descriptor, 0, FIELD_MASK), UNIT),
                     MACHINE_BINARY(machine, OP_SUBTRACT, width, one));
  const Code *start = held(machine, code_offset(arena, start_of(machine, descriptor), times(machine, into_row, -1)));
  CountedLoop loop;
  const Code *piece =
      machine_open_loop(machine, &loop, held(machine, MACHINE_BINARY(machine, OP_MULTIPLY, pieces, by_leading)));
  const Code *offset =
      MACHINE_BINARY(machine, OP_ADD,
                     MACHINE_BINARY(machine, OP_MULTIPLY, MACHINE_BINARY(machine, OP_REMAINDER, piece, pieces), stride),
                     MACHINE_BINARY(machine, OP_MULTIPLY, MACHINE_BINARY(machine, OP_DIVIDE, piece, pieces), leading));
  Code *read = machine_transfer(machine, QUEUE_MATRIX, code_offset(arena, start, offset), length, NULL);
  read->value = rows * PRODUCT_ROW_BYTES / WARPS;
  machine_do(machine, read);
  machine_close_loop(machine, &loop);
}

// One lane stands for its warp. Returns the statement's own guard.
static const Code *keep_first_lane(Machine *machine) {
  const Code *guard = machine->guard;
  const Code *is_first =
      code_binary(machine->arena, OP_EQUAL, SCALAR_BOOL, machine_operate(machine, OP_LANE_ID, SCALAR_U32, 0, NULL),
                  code_integer(machine->arena, SCALAR_U32, 0));
  machine->guard = guard ? code_binary(machine->arena, OP_AND, SCALAR_BOOL, guard, is_first) : is_first;
  return guard;
}

// wgmma.mma_async.m64nNkK {accumulators}, A, B, scales... {, transposes A} {, transposes B}
static bool lower_product(Machine *machine) {
  const Statement *statement = machine->statement;
  int64_t columns = 0;
  VEC_EACH (modifier, statement->modifiers) {
    if (strncmp(*modifier, "m64n", 4) == 0) columns = strtol(*modifier + 4, NULL, 10);
  }
  uint32_t count = statement->operands.count;
  if (columns < ATOM_ROWS || columns > 256 || count < 4 || statement_has(statement, "sp")) return false;
  bool has_shared_a = statement->operands.items[1].parts.count == 1, can_transpose = count > 6;
  const Code *guard = keep_first_lane(machine), *never = code_integer(machine->arena, SCALAR_BOOL, false);
  if (has_shared_a)
    read_operand(machine, 1, PRODUCT_ROWS, can_transpose ? machine_operand(machine, count - 2, SCALAR_BOOL) : never);
  read_operand(machine, 2, columns, can_transpose ? machine_operand(machine, count - 1, SCALAR_BOOL) : never);
  machine->guard = guard;
  machine_set_unknown(machine, PENDING_PRODUCT);
  return true;
}

static void signal_commit(Machine *machine, const Code *rank) {
  machine_sync(machine, SYNC_SIGNAL, QUEUE_TENSOR, peer_address(machine, machine_shared_address(machine, 0), rank),
               machine_number(machine, 1), NULL);
}

// Tensor memory is not followed, nor how much of shared memory an instruction reads from its descriptor's start on.
static void lower_tensor_instruction(Machine *machine) {
  const Statement *statement = machine->statement;
  const Code *unknown =
      code_unknown(machine->arena, SCALAR_I64, SCOPE_WARP, "it depends on the instruction's descriptor");
  uint32_t descriptors = statement_has(statement, "mma") ? 3 : statement_has(statement, "cp") ? 2 : 0;
  if (statement_has(statement, "cta_group::2")) machine_sync(machine, SYNC_UNKNOWN, QUEUE_NONE, NULL, NULL, NULL);
  for (uint32_t i = 1; i < descriptors && i < statement->operands.count; i++) {
    if (!statement->operands.items[i].is_address)
      machine_do(machine, machine_transfer(machine, QUEUE_TENSOR,
                                           start_of(machine, machine_operand(machine, i, SCALAR_I64)), unknown, NULL));
  }
  if (statement_has(statement, "ld")) machine_set_unknown(machine, "it is read from tensor memory");
  if (statement_has(statement, "commit") && statement->operands.count) for_each_receiver(machine, 1, signal_commit);
  if (!statement_has(statement, "alloc") || !statement->operands.count) return;
  const Code *guard = keep_first_lane(machine);
  machine_do(machine, machine_transfer(machine, QUEUE_NONE, machine_shared_address(machine, 0),
                                       machine_number(machine, sizeof(uint32_t)), "it is an address in tensor memory"));
  machine->guard = guard;
  // The whole warp waits for the allocation.
  machine_do(machine, step_barrier(machine->arena, machine->span, SCOPE_WARP, FENCE_ALL, NULL));
}

bool lower_matrix_instruction(Machine *machine) {
  const Statement *statement = machine->statement;
  if (!strcmp(statement->opcode, "wgmma")) return statement_has(statement, "fence") || lower_product(machine);
  if (strcmp(statement->opcode, "tcgen05") != 0) return false;
  lower_tensor_instruction(machine);
  return true;
}
