// Barriers of every kind, fences, and the groups in which asynchronous instructions complete.
#include "analysis/lower/c/library/assembly/machine.h"
#include "grammar/base/text.h"

// AMD's waits for no access by itself.
static Code *barrier(Machine *machine, Scope scope, const Code *lanes) {
  bool is_amd = strcmp(machine->statement->opcode, "s_barrier") == 0;
  return step_barrier(machine->arena, machine->span, scope, is_amd ? FENCE_PERHAPS : FENCE_ALL, lanes);
}

// `otherwise` if the statement has no such operand.
static const Code *number_operand(Machine *machine, uint32_t index, int64_t otherwise) {
  return index < machine->statement->operands.count ? machine_operand(machine, index, SCALAR_I32)
                                                    : machine_number(machine, otherwise);
}

// bar.sync id {, threads};  bar.red result, id {, threads}, vote
static void lower_barrier(Machine *machine) {
  const Statement *statement = machine->statement;
  bool reduces = statement_has(statement, "red"), only_arrives = statement_has(statement, "arrive");
  if (statement_has(statement, "warp"))
    machine_do(machine, barrier(machine, SCOPE_WARP, machine_operand(machine, 0, SCALAR_U32)));
  else if (statement_has(statement, "cluster"))
    machine_sync(machine, only_arrives ? SYNC_CLUSTER_ARRIVE : SYNC_CLUSTER_WAIT, QUEUE_NONE, NULL,
                 machine_number(machine, statement_has(statement, "relaxed")), NULL);
  else if (statement->operands.count < (reduces ? 4U : 2U))
    machine_do(machine, barrier(machine, SCOPE_BLOCK, NULL));
  else
    machine_sync(machine, only_arrives ? SYNC_NAMED_ARRIVE : SYNC_NAMED_WAIT, QUEUE_NONE, NULL,
                 number_operand(machine, reduces, 0), number_operand(machine, reduces + 1U, 0));
  if (reduces) machine_set_unknown(machine, "it is computed from the votes of other threads");
}

// mbarrier.try_wait{.parity} passed, [barrier], parity or token
static void lower_test(Machine *machine, const Code *address) {
  Arena *arena = machine->arena;
  const Code *parity =
      statement_has(machine->statement, "parity")
          ? code_binary(arena, OP_AND, SCALAR_I32, number_operand(machine, 2, 0), code_integer(arena, SCALAR_I32, 1))
          : machine_number(machine, PARITY_OF_OWN_ARRIVAL);
  if (machine->is_spinning) machine_sync(machine, SYNC_WAIT, QUEUE_NONE, address, parity, NULL);
  machine_set(machine, machine->statement->operands.items[0].parts.items[0],
              machine->is_spinning
                  ? code_integer(arena, SCALAR_BOOL, true)
                  : step_at(machine->span, step_sync(arena, SYNC_POLL, QUEUE_NONE, address, parity, NULL)));
}

// mbarrier.init [barrier], count;  mbarrier.arrive token, [barrier] {, count or bytes}
static bool lower_mbarrier(Machine *machine) {
  const Statement *statement = machine->statement;
  uint32_t index = statement_has(statement, "arrive try_wait test_wait");
  if (index >= statement->operands.count || !statement->operands.items[index].is_address) return false;
  const Code *address = machine_shared_address(machine, index), *number = number_operand(machine, index + 1, 1);
  bool has_bytes = statement_has(statement, "expect_tx");
  if (statement_has(statement, "init inval"))
    machine_sync(machine, SYNC_INIT, QUEUE_NONE, address, number, NULL);
  else if (statement_has(statement, "try_wait test_wait"))
    lower_test(machine, address);
  else if (statement_has(statement, "complete_tx"))
    machine_sync(machine, SYNC_SIGNAL, QUEUE_NONE, address, NULL, number);
  else if (index || has_bytes)
    machine_sync(machine, SYNC_ARRIVE, QUEUE_NONE, address, has_bytes ? machine_number(machine, index) : number,
                 has_bytes ? number : NULL);
  else
    return false;
  if (statement_has(statement, "arrive")) machine_set_unknown(machine, "it is the state of a barrier");
  return true;
}

static bool lower_group(Machine *machine) {
  const Statement *statement = machine->statement;
  Queue queue = !strcmp(statement->opcode, "wgmma") ? QUEUE_MATRIX
                : statement_has(statement, "bulk")  ? QUEUE_BULK_STORE
                                                    : QUEUE_COPY;
  if (statement_has(statement, "commit_group wait_all")) machine_sync(machine, SYNC_COMMIT, queue, NULL, NULL, NULL);
  if (statement_has(statement, "wait_group wait_all"))
    machine_sync(machine, SYNC_DRAIN, queue, NULL, number_operand(machine, 0, 0), NULL);
  return statement_has(statement, "commit_group wait_group wait_all");
}

bool lower_barrier_instruction(Machine *machine) {
  const Statement *statement = machine->statement;
  const char *opcode = statement->opcode;
  if (is_one_of(opcode, "bar barrier s_barrier"))
    lower_barrier(machine);
  else if (is_one_of(opcode, "membar fence"))
    machine_sync(machine, statement_has(statement, "async") ? SYNC_PROXY_FENCE : SYNC_FENCE, QUEUE_NONE, NULL,
                 machine_number(machine, statement_has(statement, "cta")),
                 machine_number(machine, statement_has(statement, "gl gpu sys") && !statement_has(statement, "proxy")
                                             ? promise_of(statement)
                                             : 0));
  else if (!strcmp(opcode, "griddepcontrol") && statement_has(statement, "wait"))
    machine_sync(machine, SYNC_PREVIOUS_GRID, QUEUE_NONE, NULL, NULL, NULL);
  else if (!strcmp(opcode, "cp") && statement_has(statement, "mbarrier") && statement->operands.count)
    machine_sync(machine, SYNC_SIGNAL, QUEUE_COPY, machine_shared_address(machine, 0),
                 machine_number(machine, statement_has(statement, "noinc")), NULL);
  else if (!strcmp(opcode, "mapa") && statement->operands.count == 3)
    machine_set(machine, statement->operands.items[0].parts.items[0],
                peer_address(machine, machine_shared_address(machine, 1), machine_operand(machine, 2, SCALAR_U32)));
  else
    return strcmp(opcode, "mbarrier") == 0 ? lower_mbarrier(machine) : lower_group(machine);
  return true;
}
