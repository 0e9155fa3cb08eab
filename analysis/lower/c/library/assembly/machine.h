// machine.h: the state of one asm statement while its instructions are lowered in turn. Private to this folder.
// The code has no branches, so a register is simply the code of its latest value.
#pragma once
#include "analysis/lower/c/library.h"
#include "analysis/lower/c/library/assembly/statement.h"
#include "grammar/base/map.h"

typedef struct {
  Arena *arena;
  Span span;
  Map registers; // by name: "%0", "p"
  CodeList steps;
  const Statement *statement;
  const Code *guard; // of the statement, or NULL
  bool is_spinning;  // its jumps repeat a test of an mbarrier until it passes
} Machine;

// machine.c
// Of the modifier that is the `index`th to name a type, as in cvt.u64.u32; SCALAR_VOID if there is none.
Scalar machine_type(const Machine *machine, uint32_t index);
// A register, a special register or a number, with its bits taken as `type`.
const Code *machine_value(Machine *machine, const char *name, Scalar type);
// The first part of an operand; unknown if there is no such operand.
const Code *machine_operand(Machine *machine, uint32_t index, Scalar type);
const Code *machine_address(Machine *machine, uint32_t index);
// The same, of an operand that can only be in shared memory.
const Code *machine_shared_address(Machine *machine, uint32_t index);
const Code *machine_number(Machine *machine, int64_t value);
// These three obey the guard.
void machine_set(Machine *machine, const char *name, const Code *value);
void machine_do(Machine *machine, Code *effect);
void machine_give_up(Machine *machine, const char *reason);
// Sets every register of the first operand to an unknown value.
void machine_set_unknown(Machine *machine, const char *reason);
Code *machine_operate(Machine *machine, Op op, Scalar type, uint32_t count, const Code *const *operands);
#define MACHINE_OPERATE(machine, op, type, ...)                                                                        \
  machine_operate((machine), (op), (type), COUNT_OF(((const Code *[]){__VA_ARGS__})), (const Code *[]){__VA_ARGS__})

// A loop is built between these two. The first returns its index, which runs from 0 up to `count`, as an i64.
typedef struct {
  const Code *counter, *count, *guard;
  CodeList outer;
} CountedLoop;
const Code *machine_open_loop(Machine *machine, CountedLoop *loop, const Code *count);
void machine_close_loop(Machine *machine, const CountedLoop *loop);
// Of data that is not tracked, through a queue. `stored` describes what a store writes, and is NULL for a load.
Code *machine_transfer(Machine *machine, Queue queue, const Code *address, const Code *bytes, const char *stored);
// Runs `sync` with the statement's guard.
void machine_sync(Machine *machine, Sync sync, Queue queue, const Code *mbarrier, const Code *first,
                  const Code *second);
#define MACHINE_BINARY(machine, op, left, right)                                                                       \
  code_binary((machine)->arena, (op), (op) >= OP_EQUAL ? SCALAR_BOOL : SCALAR_I64, (left), (right))

static inline FencePromise promise_of(const Statement *statement) {
  return statement_has(statement, "acquire")   ? PROMISE_ACQUIRE
         : statement_has(statement, "release") ? PROMISE_RELEASE
                                               : PROMISE_BOTH;
}

// clusters.c
// NULL if it is no special register of clusters.
const Code *cluster_register(Machine *machine, const char *name);
const Code *peer_address(Machine *machine, const Code *address, const Code *rank);
// Calls `lower` for each block that a statement with `.multicast::cluster` reaches, with the rank as its argument; for
// any other statement it calls it once, with NULL.
void for_each_receiver(Machine *machine, uint32_t mask_index, void (*lower)(Machine *machine, const Code *rank));

// Each returns false if the instruction is not of its kind.
bool lower_barrier_instruction(Machine *machine); // barriers.c
bool lower_bulk_instruction(Machine *machine);    // bulk.c
bool lower_matrix_instruction(Machine *machine);  // matrices.c
bool lower_memory_instruction(Machine *machine);  // memory.c
bool lower_thread_instruction(Machine *machine);  // threads.c
bool lower_integer_instruction(Machine *machine); // integers.c
