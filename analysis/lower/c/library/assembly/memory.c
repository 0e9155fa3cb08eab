// PTX's loads, stores, atomics and copies.
#include "analysis/lower/c/library/assembly/machine.h"

enum { MATRIX_ROW_BYTES = 16, MATRIX_ROWS = 8 };

static const Code *constant(Machine *machine, int64_t value) { return code_integer(machine->arena, SCALAR_I32, value); }

static Code *as_access(Machine *machine, Code *code, uint32_t alignment) {
  code->span = machine->span;
  code->alignment = alignment;
  code->is_in_assembly = true;
  // Code polls and signals with any form, but not through the cache for data that never changes.
  code->is_volatile = !statement_has(machine->statement, "nc");
  return code;
}

static Code *atomic(Machine *machine, AtomicOp operation, const Code *address, const Code *value,
                    const Code *compared) {
  Scope scope = statement_has(machine->statement, "cta")       ? SCOPE_BLOCK
                : statement_has(machine->statement, "cluster") ? SCOPE_CLUSTER
                                                               : SCOPE_GRID;
  if (!statement_has(machine->statement, "relaxed") && (statement_has(machine->statement, "acquire release acq_rel")))
    machine_sync(machine, SYNC_FENCE, QUEUE_NONE, NULL, NULL,
                 machine_number(machine, scope == SCOPE_GRID ? PROMISE_OF_NEXT + promise_of(machine->statement) : 0));
  Code *code = step_atomic(machine->arena, operation, scope, address, value, compared);
  return as_access(machine, code, scalar_size(value->type));
}

// One access of all the operand's parts.
static void lower_vector_atomic(Machine *machine, AtomicOp operation, const Code *address, uint32_t bytes) {
  const Code *zero = code_integer(machine->arena, SCALAR_U8, 0);
  Code *code = atomic(machine, operation, address, zero, zero);
  code->alignment = bytes;
  machine_do(machine, code);
  machine_set_unknown(machine, "an atomic reads it");
}

static bool is_ordered(const Statement *statement) { return statement_has(statement, "relaxed acquire release"); }

static Code *copy(Machine *machine, const Code *to, const Code *from, uint32_t bytes) {
  Code *code = CODE_NEW(machine->arena, CODE_COPY, SCALAR_VOID, to, from, constant(machine, bytes));
  code->source_span = machine->span;
  return as_access(machine, code, bytes & (0 - bytes));
}

static void lower_load(Machine *machine, Scalar type) {
  StringList targets = machine->statement->operands.items[0].parts;
  const Code *address = machine_address(machine, 1);
  uint32_t size = scalar_size(type);
  if (targets.count == 1) {
    const Code *zero = code_integer(machine->arena, type, 0);
    machine_set(machine, targets.items[0],
                is_ordered(machine->statement)
                    ? atomic(machine, ATOMIC_LOAD, address, zero, zero)
                    : as_access(machine, CODE_NEW(machine->arena, CODE_LOAD, type, address), size));
    return;
  }
  if (is_ordered(machine->statement)) {
    lower_vector_atomic(machine, ATOMIC_LOAD, address, size * targets.count);
    return;
  }
  const Code *vector = steps_temporary(machine->arena, &machine->steps, NULL, (int64_t)size * targets.count);
  machine_do(machine, copy(machine, vector, address, size * targets.count));
  for (uint32_t i = 0; i < targets.count; i++) {
    const Code *member = code_offset(machine->arena, vector, constant(machine, (int64_t)i * size));
    machine_set(machine, targets.items[i], CODE_NEW(machine->arena, CODE_LOAD, type, member));
  }
}

static void lower_store(Machine *machine, Scalar type) {
  StringList sources = machine->statement->operands.items[1].parts;
  const Code *address = machine_address(machine, 0);
  uint32_t size = scalar_size(type);
  if (sources.count == 1) {
    const Code *value = machine_operand(machine, 1, type);
    machine_do(machine,
               is_ordered(machine->statement)
                   ? atomic(machine, ATOMIC_EXCHANGE, address, value, value)
                   : as_access(machine, CODE_NEW(machine->arena, CODE_STORE, SCALAR_VOID, address, value), size));
    return;
  }
  if (is_ordered(machine->statement)) {
    lower_vector_atomic(machine, ATOMIC_EXCHANGE, address, size * sources.count);
    return;
  }
  const Code *vector = steps_temporary(machine->arena, &machine->steps, NULL, (int64_t)size * sources.count);
  for (uint32_t i = 0; i < sources.count; i++) {
    const Code *member = code_offset(machine->arena, vector, constant(machine, (int64_t)i * size));
    machine_do(machine, CODE_NEW(machine->arena, CODE_STORE, SCALAR_VOID, member,
                                 machine_value(machine, sources.items[i], type)));
  }
  machine_do(machine, copy(machine, address, vector, size * sources.count));
}

// `atom` has a result before its address, and `red` has none.
static bool lower_atomic(Machine *machine, Scalar type, uint32_t address_index) {
  static const char *const names[] = {[ATOMIC_ADD] = "add",       [ATOMIC_EXCHANGE] = "exch",
                                      [ATOMIC_MIN] = "min",       [ATOMIC_MAX] = "max",
                                      [ATOMIC_AND] = "and",       [ATOMIC_OR] = "or",
                                      [ATOMIC_XOR] = "xor",       [ATOMIC_INCREMENT] = "inc",
                                      [ATOMIC_DECREMENT] = "dec", [ATOMIC_COMPARE_EXCHANGE] = "cas"};
  const Statement *statement = machine->statement;
  AtomicOp operation = 0;
  while (operation < COUNT_OF(names) && !(names[operation] && statement_has(statement, names[operation]))) operation++;
  if (operation == COUNT_OF(names) || statement->operands.count < address_index + 2) return false;
  uint32_t parts = statement->operands.items[address_index + 1].parts.count;
  const Code *address = machine_address(machine, address_index);
  if (parts > 1) {
    lower_vector_atomic(machine, operation, address, parts * scalar_size(type));
    return true;
  }
  const Code *first = machine_operand(machine, address_index + 1, type);
  const Code *value = operation == ATOMIC_COMPARE_EXCHANGE ? machine_operand(machine, address_index + 2, type) : first;
  Code *code = atomic(machine, operation, address, value, first);
  if (address_index)
    machine_set(machine, statement->operands.items[0].parts.items[0], code);
  else
    machine_do(machine, code);
  return true;
}

// cp.async [to], [from], size {, bytes to read}: what is not read is filled with zeros.
static bool lower_async_copy(Machine *machine) {
  const Statement *statement = machine->statement;
  int64_t size = 0;
  if (statement->operands.count < 3 || !code_evaluate(machine_operand(machine, 2, SCALAR_I32), &size) || size <= 0 ||
      size > MATRIX_ROW_BYTES)
    return false;
  Arena *arena = machine->arena;
  const Code *to = machine_address(machine, 0), *from = machine_address(machine, 1);
  Code *whole = copy(machine, to, from, (uint32_t)size);
  whole->queue = QUEUE_COPY;
  whole->route = statement_has(statement, "cg") ? ROUTE_BYPASS : ROUTE_CACHED;
  if (statement->operands.count == 3U + statement_has(statement, "L2::cache_hint")) {
    machine_do(machine, whole);
    return true;
  }
  const char *limit = statement->operands.items[3].parts.items[0];
  const Code *known = map_find(&machine->registers, limit);
  // A predicate there says to ignore the source.
  const Code *bytes = known && known->type == SCALAR_BOOL ? STEP_OPERATE(arena, OP_SELECT, SCALAR_I32, known,
                                                                         constant(machine, 0), constant(machine, size))
                                                          : machine_operand(machine, 3, SCALAR_I32);
  // Of the bytes that are read, the last one says whether all are in bounds.
  const Code *last = code_offset(arena, code_offset(arena, from, bytes), constant(machine, -1));
  Code *tail = as_access(machine, step_untracked(arena, last, constant(machine, 1), NULL), 1);
  tail->bulk = true;
  tail->queue = QUEUE_COPY;
  Code *padded = step_untracked(arena, to, constant(machine, size), "cp.async fills part of it with zeros");
  padded->queue = QUEUE_COPY;
  const Code *part =
      CODE_NEW(arena, CODE_SEQUENCE, SCALAR_VOID,
               step_if(arena, code_binary(arena, OP_LESS, SCALAR_BOOL, constant(machine, 0), bytes), tail, NULL),
               as_access(machine, padded, (uint32_t)size));
  machine_do(machine, step_if(arena, code_binary(arena, OP_LESS_EQUAL, SCALAR_BOOL, constant(machine, size), bytes),
                              whole, part));
  return true;
}

// Each of the first 8, 16 or 32 lanes gives the address of one row.
static void lower_matrix_move(Machine *machine, bool is_store) {
  const Statement *statement = machine->statement;
  Arena *arena = machine->arena;
  int rows = MATRIX_ROWS * (statement_has(statement, "x4") ? 4 : statement_has(statement, "x2") ? 2 : 1);
  const Code *address = machine_address(machine, !is_store), *bytes = constant(machine, MATRIX_ROW_BYTES);
  static const char reason[] = "it is part of a matrix that the warp moves together";
  Code *row = step_untracked(arena, address, bytes, is_store ? reason : NULL);
  const Code *gives_row =
      code_binary(arena, OP_LESS, SCALAR_BOOL, machine_operate(machine, OP_LANE_ID, SCALAR_U32, 0, NULL),
                  code_integer(arena, SCALAR_U32, rows));
  as_access(machine, row, MATRIX_ROW_BYTES);
  machine_do(machine, rows == 4 * MATRIX_ROWS ? row : step_if(machine->arena, gives_row, row, NULL));
  machine_set_unknown(machine, reason);
}

static bool is(const Machine *machine, const char *opcode, uint32_t address_index) {
  const Statement *statement = machine->statement;
  return strcmp(statement->opcode, opcode) == 0 && statement->operands.count >= 2 &&
         statement->operands.items[address_index].is_address;
}

bool lower_memory_instruction(Machine *machine) {
  const Statement *statement = machine->statement;
  Scalar type = machine_type(machine, 0);
  if (statement_has(statement, "bulk")) return false;
  if (is(machine, "cp", 0)) return lower_async_copy(machine);
  if (type == SCALAR_VOID || statement_has(statement, "async")) return false;
  if (is(machine, "atom", 1) || is(machine, "red", 0)) return lower_atomic(machine, type, is(machine, "atom", 1));
  // These reach the same place on several devices, of which one is analysed.
  bool is_multicast = strcmp(statement->opcode, "multimem") == 0 && statement->operands.count == 2;
  if (is_multicast && statement_has(statement, "red")) return lower_atomic(machine, type, false);
  if (is(machine, "ld", 1) || is(machine, "ldu", 1) || (is_multicast && statement_has(statement, "ld_reduce")))
    lower_load(machine, type);
  else if (is(machine, "st", 0) || (is_multicast && statement_has(statement, "st")))
    lower_store(machine, type);
  else if ((is(machine, "ldmatrix", 1) || is(machine, "stmatrix", 0)) && statement_has(statement, "m8n8"))
    lower_matrix_move(machine, is(machine, "stmatrix", 0));
  else
    return false;
  return true;
}
