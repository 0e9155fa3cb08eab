// The moves, comparisons and integer arithmetic of PTX, which addresses and predicates pass through.
#include "analysis/lower/c/library/assembly/machine.h"

static const Code *binary(Machine *machine, Scalar type) {
  static const NamedOp ops[] = {{"add", OP_ADD}, {"sub", OP_SUBTRACT}, {"div", OP_DIVIDE},     {"rem", OP_REMAINDER},
                                {"and", OP_AND}, {"or", OP_OR},        {"xor", OP_XOR},        {"shl", OP_SHIFT_LEFT},
                                {"min", OP_MIN}, {"max", OP_MAX},      {"shr", OP_SHIFT_RIGHT}};
  const NamedOp *row = ROW_NAMED(ops, machine->statement->opcode);
  if (!row) return NULL;
  return code_binary(machine->arena, row->op, type, machine_operand(machine, 1, type),
                     machine_operand(machine, 2, type));
}

static const Code *unary(Machine *machine, Scalar type) {
  static const NamedOp ops[] = {{"popc", OP_POPCOUNT}, {"clz", OP_LEADING_ZEROS}, {"brev", OP_REVERSE_BITS}};
  const char *opcode = machine->statement->opcode;
  const Code *value = machine_operand(machine, 1, type);
  if (ROW_NAMED(ops, opcode)) return code_unary(machine->arena, ROW_NAMED(ops, opcode)->op, type, value);
  if (strcmp(opcode, "neg") == 0)
    return code_binary(machine->arena, OP_SUBTRACT, type, code_integer(machine->arena, type, 0), value);
  if (strcmp(opcode, "not") != 0) return NULL;
  if (type == SCALAR_BOOL) return code_unary(machine->arena, OP_NOT, type, value);
  return code_binary(machine->arena, OP_XOR, type, value, code_integer(machine->arena, type, -1));
}

// mul and mad, in their .lo, .hi and .wide forms.
static const Code *product(Machine *machine, Scalar type) {
  const Statement *statement = machine->statement;
  Arena *arena = machine->arena;
  bool is_wide = statement_has(statement, "wide") && scalar_size(type) < 8;
  Scalar result = is_wide ? scalar_integer(2 * scalar_size(type), scalar_is_signed(type)) : type;
  const Code *value = code_binary(arena, statement_has(statement, "hi") ? OP_MULTIPLY_HIGH : OP_MULTIPLY, result,
                                  code_cast(arena, result, machine_operand(machine, 1, type)),
                                  code_cast(arena, result, machine_operand(machine, 2, type)));
  return strcmp(statement->opcode, "mad") == 0
             ? code_binary(arena, OP_ADD, result, value, machine_operand(machine, 3, result))
             : value;
}

// bfe.u32 result, bits, first, count
static const Code *bit_field(Machine *machine, Scalar type) {
  Arena *arena = machine->arena;
  const Code *one = code_integer(arena, type, 1);
  const Code *mask = code_binary(arena, OP_SUBTRACT, type,
                                 code_binary(arena, OP_SHIFT_LEFT, type, one, machine_operand(machine, 3, type)), one);
  return code_binary(
      arena, OP_AND, type,
      code_binary(arena, OP_SHIFT_RIGHT, type, machine_operand(machine, 1, type), machine_operand(machine, 2, type)),
      mask);
}

static const Code *comparison(Machine *machine, Scalar type) {
  static const Operator relations[] = {{"eq", OP_EQUAL, false, false},      {"ne", OP_EQUAL, false, true},
                                       {"lt", OP_LESS, false, false},       {"gt", OP_LESS, true, false},
                                       {"le", OP_LESS_EQUAL, false, false}, {"ge", OP_LESS_EQUAL, true, false}};
  for (size_t i = 0; i < COUNT_OF(relations) && machine->statement->operands.count == 3; i++) {
    if (!statement_has(machine->statement, relations[i].sign)) continue;
    const Code *holds = code_binary(machine->arena, relations[i].op, SCALAR_BOOL,
                                    machine_operand(machine, 1 + relations[i].swaps, type),
                                    machine_operand(machine, 2 - relations[i].swaps, type));
    return relations[i].negates ? code_unary(machine->arena, OP_NOT, SCALAR_BOOL, holds) : holds;
  }
  return NULL;
}

// Halves are kept in integer registers, and these modifiers change what an integer instruction gives.
static bool is_plain(const Statement *statement) {
  if (statement_has(statement, "f16 f16x2 bf16 bf16x2 sat cc relu pack")) return false;
  VEC_EACH (operand, statement->operands) {
    if (operand->parts.count != 1 || operand->is_address) return false;
  }
  return statement->operands.count >= 2;
}

// NULL if the instruction is not followed.
static const Code *result_of(Machine *machine, Scalar type) {
  const char *opcode = machine->statement->opcode;
  if (is_one_of(opcode, "mov cvta")) return machine_operand(machine, 1, type);
  if (!strcmp(opcode, "selp"))
    return MACHINE_OPERATE(machine, OP_SELECT, type, machine_operand(machine, 3, SCALAR_BOOL),
                           machine_operand(machine, 1, type), machine_operand(machine, 2, type));
  if (scalar_is_float(type)) return NULL;
  if (!strcmp(opcode, "cvt")) {
    Scalar from = machine_type(machine, 1);
    return from == SCALAR_VOID || scalar_is_float(from)
               ? NULL
               : code_cast(machine->arena, type, machine_operand(machine, 1, from));
  }
  if (!strcmp(opcode, "setp")) return comparison(machine, type);
  if (is_one_of(opcode, "mul mad")) return product(machine, type);
  if (!strcmp(opcode, "bfe")) return scalar_is_signed(type) ? NULL : bit_field(machine, type);
  return machine->statement->operands.count == 2 ? unary(machine, type) : binary(machine, type);
}

// mov.b64 whole, {low, high}, and the other way round
static bool move_halves(Machine *machine) {
  const Statement *statement = machine->statement;
  Arena *arena = machine->arena;
  if (strcmp(statement->opcode, "mov") != 0 || !statement_has(statement, "b64") || statement->operands.count != 2)
    return false;
  StringList to = statement->operands.items[0].parts, from = statement->operands.items[1].parts;
  if (to.count * from.count != 2) return false;
  const Code *width = code_integer(arena, SCALAR_U64, 32);
  if (to.count == 2) {
    const Code *whole = machine_operand(machine, 1, SCALAR_U64);
    machine_set(machine, to.items[0], code_cast(arena, SCALAR_U32, whole));
    machine_set(machine, to.items[1],
                code_cast(arena, SCALAR_U32, code_binary(arena, OP_SHIFT_RIGHT, SCALAR_U64, whole, width)));
    return true;
  }
  const Code *low = code_cast(arena, SCALAR_U64, machine_value(machine, from.items[0], SCALAR_U32)),
             *high = code_cast(arena, SCALAR_U64, machine_value(machine, from.items[1], SCALAR_U32));
  machine_set(machine, to.items[0],
              code_binary(arena, OP_OR, SCALAR_U64, low, code_binary(arena, OP_SHIFT_LEFT, SCALAR_U64, high, width)));
  return true;
}

bool lower_integer_instruction(Machine *machine) {
  Scalar type = machine_type(machine, 0);
  if (move_halves(machine)) return true;
  const Code *result = type != SCALAR_VOID && is_plain(machine->statement) ? result_of(machine, type) : NULL;
  if (result) machine_set(machine, machine->statement->operands.items[0].parts.items[0], result);
  return result != NULL;
}
