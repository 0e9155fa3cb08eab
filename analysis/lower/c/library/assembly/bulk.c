// cp.async.bulk, of a range or of a tensor's box, and st.async.
#include "analysis/lower/c/library/assembly/machine.h"
#include "grammar/base/text.h"

enum { BULK_ALIGNMENT = 16, MAX_RANK = 5 };
// Where prelude/cuda/tensor_maps.cuh keeps the members of a CUtensorMap: eleven of 8 bytes, then those of 4.
enum { MAP_BASE, MAP_EXTENTS, MAP_PITCHES = MAP_EXTENTS + MAX_RANK, MAP_BOX_BYTES = MAP_PITCHES + MAX_RANK, MAP_BOX };

static const char copied[] = "a bulk copy writes it";

static bool is_tensor(const Machine *machine) { return statement_has(machine->statement, "tensor"); }

// The first state space is that of the destination.
static bool writes_global(const Statement *statement) {
  VEC_EACH (modifier, statement->modifiers) {
    if (is_one_of(*modifier, "global shared shared::cta shared::cluster")) return **modifier == 'g';
  }
  return false;
}

static const Code *map_member(Machine *machine, int member) {
  const Code *map = machine_operand(machine, !writes_global(machine->statement), SCALAR_POINTER);
  bool is_wide = member < MAP_BOX_BYTES;
  int64_t offset = is_wide ? 8 * member : 4 * (member + MAP_BOX_BYTES);
  const Code *value = CODE_NEW(machine->arena, CODE_PEEK,
                               member == MAP_BASE ? SCALAR_POINTER
                               : is_wide          ? SCALAR_I64
                                                  : SCALAR_I32,
                               code_offset(machine->arena, map, machine_number(machine, offset)));
  return is_wide ? value : code_cast(machine->arena, SCALAR_I64, value);
}

static const Code *varies(Machine *machine, const Code *number) {
  return CODE_NEW(machine->arena, CODE_VARIES, SCALAR_BOOL, number);
}

static const Code *byte_count(Machine *machine) {
  if (!is_tensor(machine)) return code_cast(machine->arena, SCALAR_I64, machine_operand(machine, 2, SCALAR_U32));
  const Code *unknown = code_unknown(machine->arena, SCALAR_I64, SCOPE_GRID, "the tensor map is not in sight"),
             *bytes = map_member(machine, MAP_BOX_BYTES);
  bool is_tiled =
      !statement_has(machine->statement, "im2col im2col::w im2col::w::128 im2col_no_offs tile::gather4 tile::scatter4");
  // A map of zeros was never encoded, as far as the host could be followed.
  const Code *known =
      step_if(machine->arena, MACHINE_BINARY(machine, OP_EQUAL, bytes, machine_number(machine, 0)), unknown, bytes);
  return is_tiled ? step_if(machine->arena, varies(machine, bytes), unknown, known) : unknown;
}

static void narrow_guard(Machine *machine, const Code *condition) {
  machine->guard = machine->guard ? step_if(machine->arena, machine->guard, condition,
                                            code_integer(machine->arena, SCALAR_BOOL, false))
                                  : condition;
}

static Code *touch_global(Machine *machine, const Code *address, const Code *bytes, uint32_t alignment) {
  bool writes = writes_global(machine->statement);
  Code *code =
      machine_transfer(machine, writes ? QUEUE_BULK_STORE : QUEUE_BULK_LOAD, address, bytes, writes ? copied : NULL);
  if (statement_has(machine->statement, "reduce")) {
    const Code *zero = code_integer(machine->arena, SCALAR_U8, 0);
    code = step_atomic(machine->arena, ATOMIC_ADD, SCOPE_GRID, address, zero, zero);
    code->bulk = true;
    code->queue = QUEUE_BULK_STORE;
  }
  code->alignment = alignment;
  machine_do(machine, code);
  return code;
}

// Byte by byte, since the box may overhang the tensor anywhere. The map counts its first axis in bytes.
static void touch_box(Machine *machine) {
  Arena *arena = machine->arena;
  StringList parts = machine->statement->operands.items[!writes_global(machine->statement)].parts;
  uint32_t rank = parts.count - 1 < MAX_RANK ? parts.count - 1 : MAX_RANK;
  CountedLoop loops[MAX_RANK];
  const Code *address = map_member(machine, MAP_BASE), *guard = machine->guard;
  narrow_guard(machine, code_unary(arena, OP_NOT, SCALAR_BOOL, varies(machine, byte_count(machine))));
  for (int axis = (int)rank - 1; axis >= 0; axis--) {
    const Code *start = code_cast(arena, SCALAR_I64, machine_value(machine, parts.items[axis + 1], SCALAR_I32)),
               *pitch = map_member(machine, MAP_PITCHES + axis);
    if (!axis) start = MACHINE_BINARY(machine, OP_MULTIPLY, start, pitch);
    const Code *at = MACHINE_BINARY(machine, OP_ADD, start,
                                    machine_open_loop(machine, &loops[axis], map_member(machine, MAP_BOX + axis)));
    narrow_guard(machine, MACHINE_BINARY(machine, OP_LESS_EQUAL, machine_number(machine, 0), at));
    narrow_guard(machine, MACHINE_BINARY(machine, OP_LESS, at, map_member(machine, MAP_EXTENTS + axis)));
    address = code_offset(arena, address, axis ? MACHINE_BINARY(machine, OP_MULTIPLY, at, pitch) : at);
  }
  touch_global(machine, address, machine_number(machine, 1), 1);
  for (uint32_t axis = 0; axis < rank; axis++) machine_close_loop(machine, &loops[axis]);
  machine->guard = guard;
}

// In one piece if its size is constant.
static void touch_range(Machine *machine) {
  const Code *address = machine_address(machine, !writes_global(machine->statement)), *bytes = byte_count(machine),
             *piece = machine_number(machine, BULK_ALIGNMENT), *guard = machine->guard;
  const Code *is_in_pieces = statement_has(machine->statement, "reduce")
                                 ? code_integer(machine->arena, SCALAR_BOOL, true)
                                 : varies(machine, bytes);
  narrow_guard(machine, code_unary(machine->arena, OP_NOT, SCALAR_BOOL, is_in_pieces));
  touch_global(machine, address, bytes, BULK_ALIGNMENT)->value = STREAMS_ALL;
  machine->guard = guard;
  narrow_guard(machine, is_in_pieces);
  CountedLoop loop;
  const Code *index = machine_open_loop(machine, &loop, MACHINE_BINARY(machine, OP_DIVIDE, bytes, piece));
  touch_global(machine, code_offset(machine->arena, address, MACHINE_BINARY(machine, OP_MULTIPLY, index, piece)), piece,
               BULK_ALIGNMENT);
  machine_close_loop(machine, &loop);
  machine->guard = guard;
}

static void touch_shared(Machine *machine, Queue queue, const Code *address, const char *stored) {
  Code *code = machine_transfer(machine, queue, address, byte_count(machine), stored);
  code->alignment = BULK_ALIGNMENT;
  code->value = STREAMS_ALL;
  machine_do(machine, code);
}

static uint32_t barrier_index(const Machine *machine) { return is_tensor(machine) ? 2 : 3; }

static void deliver(Machine *machine, const Code *rank) {
  touch_shared(machine, QUEUE_BULK_LOAD, peer_address(machine, machine_shared_address(machine, 0), rank), copied);
  machine_sync(machine, SYNC_SIGNAL, QUEUE_BULK_LOAD,
               peer_address(machine, machine_shared_address(machine, barrier_index(machine)), rank), NULL,
               byte_count(machine));
}

// st.async [to], value, [barrier]
static void lower_async_store(Machine *machine) {
  const Code *bytes = machine_number(machine, (int64_t)scalar_size(machine_type(machine, 0)) *
                                                  machine->statement->operands.items[1].parts.count);
  machine_do(machine, machine_transfer(machine, QUEUE_BULK_LOAD, machine_shared_address(machine, 0), bytes,
                                       "another block writes it"));
  machine_sync(machine, SYNC_SIGNAL, QUEUE_BULK_LOAD, machine_shared_address(machine, 2), NULL, bytes);
}

// cp.async.bulk [to], [from], bytes {, [barrier] {, mask}}; with .tensor, the global side is [map, {coordinates}].
bool lower_bulk_instruction(Machine *machine) {
  const Statement *statement = machine->statement;
  bool signals = statement_has(statement, "mbarrier::complete_tx::bytes"), is_store = writes_global(statement);
  if (!strcmp(statement->opcode, "st") && signals && statement->operands.count == 3) {
    lower_async_store(machine);
    return true;
  }
  if (strcmp(statement->opcode, "cp") != 0 || !statement_has(statement, "bulk")) return false;
  if (statement_has(statement, "prefetch")) return true;
  if (statement->operands.count < barrier_index(machine) + !is_store ||
      (!is_store && statement_has(statement, "reduce")))
    return false;
  // Its barrier is that of either block of a pair, by a bit of the address.
  if (statement_has(statement, "cta_group::2")) machine_sync(machine, SYNC_UNKNOWN, QUEUE_NONE, NULL, NULL, NULL);
  if (statement_has(statement, "global")) (is_tensor(machine) ? touch_box : touch_range)(machine);
  if (is_store || !statement_has(statement, "global"))
    touch_shared(machine, is_store ? QUEUE_BULK_STORE : QUEUE_BULK_LOAD, machine_shared_address(machine, 1), NULL);
  if (!is_store) for_each_receiver(machine, barrier_index(machine) + 1 + statement_has(statement, "im2col"), deliver);
  return true;
}
