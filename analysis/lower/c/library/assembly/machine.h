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
} Machine;

// machine.c
// Of the modifier that is the `index`th to name a type, as in cvt.u64.u32; SCALAR_VOID if there is none.
Scalar machine_type(const Machine *machine, uint32_t index);
// A register, a special register or a number, with its bits taken as `type`.
const Code *machine_value(Machine *machine, const char *name, Scalar type);
// The first part of an operand; unknown if there is no such operand.
const Code *machine_operand(Machine *machine, uint32_t index, Scalar type);
const Code *machine_address(Machine *machine, uint32_t index);
// These three obey the guard.
void machine_set(Machine *machine, const char *name, const Code *value);
void machine_do(Machine *machine, Code *effect);
void machine_give_up(Machine *machine, const char *reason);
// Sets every register of the first operand to an unknown value.
void machine_set_unknown(Machine *machine, const char *reason);
Code *machine_operate(Machine *machine, Op op, Scalar type, uint32_t count, const Code *const *operands);
#define MACHINE_OPERATE(machine, op, type, ...)                                                                        \
  machine_operate((machine), (op), (type), COUNT_OF(((const Code *[]){__VA_ARGS__})), (const Code *[]){__VA_ARGS__})

// Each returns false if the instruction is not of its kind.
bool lower_memory_instruction(Machine *machine);  // memory.c
bool lower_thread_instruction(Machine *machine);  // threads.c
bool lower_integer_instruction(Machine *machine); // integers.c
