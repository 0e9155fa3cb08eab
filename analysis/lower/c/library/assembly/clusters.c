// A block's place in its cluster, and the addresses of the other blocks.
#include "analysis/lower/c/library/assembly/machine.h"
#include "grammar/base/text.h"

static const Code *axis_size(Machine *machine, int axis) {
  Code *size = CODE_NEW(machine->arena, CODE_CLUSTER_SIZE, SCALAR_U32, code_integer(machine->arena, SCALAR_U32, axis));
  return step_at(machine->span, size);
}

static const Code *by_axis_size(Machine *machine, Op op, Op position, int axis) {
  const Code *whole = MACHINE_OPERATE(machine, position, SCALAR_U32, code_integer(machine->arena, SCALAR_U32, axis));
  return code_binary(machine->arena, op, SCALAR_U32, whole, axis_size(machine, axis));
}

static const Code *rank_or_count(Machine *machine, bool is_rank) {
  const Code *result = code_integer(machine->arena, SCALAR_U32, !is_rank);
  for (int axis = 2; axis >= 0; axis--) {
    result = code_binary(machine->arena, OP_MULTIPLY, SCALAR_U32, result, axis_size(machine, axis));
    if (is_rank)
      result = code_binary(machine->arena, OP_ADD, SCALAR_U32, result,
                           by_axis_size(machine, OP_REMAINDER, OP_BLOCK_ID, axis));
  }
  return result;
}

const Code *cluster_register(Machine *machine, const char *name) {
  if (is_one_of(name, "cluster_ctarank cluster_nctarank"))
    return rank_or_count(machine, !strcmp(name, "cluster_ctarank"));
  const char *dot = strchr(name, '.');
  if (!dot || !is_one_of(dot + 1, "x y z")) return NULL;
  const char *stem = arena_string(machine->arena, name, (size_t)(dot - name));
  int axis = dot[1] - 'x';
  if (!strcmp(stem, "cluster_nctaid")) return axis_size(machine, axis);
  if (!strcmp(stem, "cluster_ctaid")) return by_axis_size(machine, OP_REMAINDER, OP_BLOCK_ID, axis);
  if (!is_one_of(stem, "clusterid nclusterid")) return NULL;
  return by_axis_size(machine, OP_DIVIDE, *stem == 'n' ? OP_GRID_SIZE : OP_BLOCK_ID, axis);
}

const Code *peer_address(Machine *machine, const Code *address, const Code *rank) {
  return rank ? step_at(machine->span, CODE_NEW(machine->arena, CODE_SHARED_POINTER, SCALAR_POINTER, address, rank))
              : address;
}

void for_each_receiver(Machine *machine, uint32_t mask_index, void (*lower)(Machine *machine, const Code *rank)) {
  if (!statement_has(machine->statement, "multicast::cluster")) {
    lower(machine, NULL);
    return;
  }
  Arena *arena = machine->arena;
  const Code *guard = machine->guard,
             *mask = code_cast(arena, SCALAR_I64, machine_operand(machine, mask_index, SCALAR_U16));
  const Code *blocks = steps_hold(arena, &machine->steps, code_cast(arena, SCALAR_I64, rank_or_count(machine, false)));
  for (int rank = 0; rank < MAX_CLUSTER_BLOCKS; rank++) {
    const Code *bit = MACHINE_BINARY(machine, OP_AND, mask, machine_number(machine, 1 << rank));
    machine->guard =
        code_binary(arena, OP_AND, SCALAR_BOOL, MACHINE_BINARY(machine, OP_LESS, machine_number(machine, rank), blocks),
                    code_cast(arena, SCALAR_BOOL, bit));
    if (guard) machine->guard = code_binary(arena, OP_AND, SCALAR_BOOL, guard, machine->guard);
    lower(machine, machine_number(machine, rank));
  }
  machine->guard = guard;
}
