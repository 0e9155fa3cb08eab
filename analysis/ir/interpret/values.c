// Pure instructions, and how taint passes through them.
#include "analysis/ir/interpret/machine.h"

#include <string.h>

enum { MADE_UP_INTEGERS = 16, MADE_UP_FLOAT_STEPS = 1024 };

Datum made_up(const Machine *machine, Scalar type, uint64_t key, uint8_t taint) {
  uint64_t hash = hash_mix(key, 0) >> 8;
  if (type == SCALAR_VOID) return (Datum){(int64_t)hash, taint};
  double number = scalar_is_float(type) ? (double)(hash % MADE_UP_FLOAT_STEPS) * 2 / MADE_UP_FLOAT_STEPS - 1
                                        : (double)(hash % MADE_UP_INTEGERS);
  if (machine->settings.fill != FILL_MIXED) number = machine->settings.fill == FILL_ONES;
  // A float that is not modelled is as good as any data.
  if (scalar_is_float(type) && (taint & TAINT_INVENTED)) taint = (taint & ~TAINT_INVENTED) | TAINT_DATA;
  return (Datum){scalar_from_double(type, number), taint};
}

static Datum arithmetic(const Instruction *instruction, Scalar operand_type, Datum a, Datum b, Datum c) {
  Op op = instruction->op;
  Datum result = {op_evaluate(op, instruction->type, operand_type, a.value, b.value, c.value), a.taint | b.taint};
  if (!(a.taint | b.taint | c.taint)) return result;
  if (op == OP_SELECT) result.taint = a.taint | (a.value ? b.taint : c.taint);
  // One sure operand can decide a conjunction or a disjunction.
  bool is_logical = instruction->type == SCALAR_BOOL && (op == OP_AND || op == OP_OR);
  if (is_logical && ((!a.taint && a.value == (op == OP_OR)) || (!b.taint && b.value == (op == OP_OR))))
    result.taint = 0;
  if (op >= OP_EQUAL && op <= OP_LESS_EQUAL && (result.taint & TAINT_TICKET)) result.taint |= TAINT_INVENTED;
  if (op >= OP_EQUAL && op <= OP_LESS_EQUAL && (result.taint & TAINT_DATA))
    result.taint =
        (result.taint & ~TAINT_DATA) | (scalar_is_float(operand_type) && op != OP_EQUAL ? TAINT_ORDER : TAINT_CHOICE);
  return result;
}

static Datum uninterpreted(const Machine *machine, const Instruction *instruction, uint32_t slot) {
  uint64_t key = (uint64_t)instruction->value;
  uint8_t taint = instruction->op == OP_EXTRACT ? 0 : TAINT_INVENTED;
  if (instruction->text) key = hash_bytes(key, instruction->text, strlen(instruction->text));
  for (int i = 0; i < MAX_OPERANDS; i++) {
    Datum operand = operand_at(machine, instruction, i, slot);
    key = hash_mix(key, (uint64_t)operand.value);
    taint |= operand.taint;
  }
  return made_up(machine, instruction->type, key, taint ? taint : TAINT_INVENTED);
}

static Datum compute(const Machine *machine, ValueId id, uint32_t slot) {
  const Kernel *kernel = machine->kernel;
  const Instruction *instruction = kernel_at(kernel, id);
  uint32_t ids[3];
  switch (instruction->op) {
  case OP_CONSTANT: return (Datum){instruction->value, 0};
  case OP_PARAMETER:
    return instruction->operands[0]
               ? operand_at(machine, instruction, 0, slot)
               : (Datum){scalar_wrap(instruction->type, machine->settings.unknowns[instruction->value]), 0};
  case OP_BLOCK_ID: return (Datum){machine->block[instruction->value], 0};
  case OP_LANE_ID: return (Datum){machine->threads[slot] % kernel->target->lanes, 0};
  case OP_THREAD_ID: kernel_thread_ids(kernel, machine->threads[slot], ids); return (Datum){ids[instruction->value], 0};
  case OP_BASE_ADDRESS:
    return (Datum){(((int64_t)kernel_object(kernel, id)->storage + 1) << 40) + kernel_object(kernel, id)->start, 0};
  // The same in every thread, so that threads only ever differ for a reason that the kernel gives.
  case OP_UNKNOWN: return made_up(machine, instruction->type, id, TAINT_INVENTED);
  default: return uninterpreted(machine, instruction, slot);
  }
}

void run_pure(Machine *machine, ValueId id, Crew crew) {
  const Instruction *instruction = kernel_at(machine->kernel, id);
  const Register *a = &machine->registers[instruction->operands[0]], *b = &machine->registers[instruction->operands[1]],
                 *c = &machine->registers[instruction->operands[2]];
  Register *target = &machine->registers[id];
  bool varies = instruction->op == OP_THREAD_ID || instruction->op == OP_LANE_ID || a->varies || b->varies ||
                c->varies || machine->registers[instruction->operands[3]].varies;
  Scalar operand_type = kernel_at(machine->kernel, instruction->operands[0])->type;
  Datum *results = varies ? register_spread(machine, target) : &target->common;
  target->varies = varies;
  *machine->steps -= varies ? crew.count : 1;
  for (uint32_t i = 0; i < (varies ? crew.count : 1); i++) {
    uint32_t slot = varies ? crew.slots[i] : 0;
    results[slot] = op_is_arithmetic(instruction->op) ? arithmetic(instruction, operand_type, register_at(a, slot),
                                                                   register_at(b, slot), register_at(c, slot))
                                                      : compute(machine, id, slot);
  }
}

static bool launch_value(const Kernel *kernel, const int64_t *unknowns, ValueId id, int64_t *value, int *steps) {
  const Instruction *instruction = kernel_at(kernel, id);
  int64_t operands[3] = {0};
  if (--*steps < 0 ||
      (instruction->op != OP_CONSTANT && instruction->op != OP_PARAMETER && !op_is_arithmetic(instruction->op)))
    return false;
  for (int i = 0; i < 3 && instruction->operands[i]; i++) {
    if (!launch_value(kernel, unknowns, instruction->operands[i], &operands[i], steps)) return false;
  }
  if (instruction->op == OP_CONSTANT)
    *value = instruction->value;
  else if (instruction->op == OP_PARAMETER)
    *value = instruction->operands[0] ? operands[0] : scalar_wrap(instruction->type, unknowns[instruction->value]);
  else
    *value = op_evaluate(instruction->op, instruction->type, kernel_at(kernel, instruction->operands[0])->type,
                         operands[0], operands[1], operands[2]);
  return true;
}

bool machine_launch_value(const Kernel *kernel, const int64_t *unknowns, ValueId id, int64_t *value) {
  return launch_value(kernel, unknowns, id, value, &(int){1024});
}
