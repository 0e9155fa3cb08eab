// Pure instructions, and how taint passes through them.
#include "analysis/ir/interpret/machine.h"

#include "analysis/ir/integer_ops.h"

#include <string.h>

enum { MADE_UP_INTEGERS = 16, MADE_UP_FLOAT_STEPS = 1024 };

Datum made_up(const Machine *machine, Scalar type, uint64_t key, uint8_t taint) {
  uint64_t hash = hash_mix(key, 0) >> 8;
  if (type == SCALAR_VOID) return (Datum){(int64_t)hash, taint};
  Fill fill = machine->settings.fill;
  if (!scalar_is_float(type))
    return (Datum){scalar_wrap(type, fill == FILL_MIXED ? (int64_t)(hash % MADE_UP_INTEGERS) : fill == FILL_ONES),
                   taint};
  double number =
      fill == FILL_MIXED ? (double)(hash % MADE_UP_FLOAT_STEPS) * 2 / MADE_UP_FLOAT_STEPS - 1 : fill == FILL_ONES;
  // A float that is not modelled is as good as any data.
  if (taint & TAINT_INVENTED) taint = (taint & ~TAINT_INVENTED) | TAINT_DATA;
  return (Datum){scalar_from_double(type, number), taint};
}

static inline uint8_t taint_of(Op op, Scalar type, Scalar operand_type, Datum a, Datum b, Datum c) {
  if (op == OP_STAND_IN) return b.taint;
  if (op == OP_SELECT) return a.taint | (a.value ? b.taint : c.taint);
  uint8_t taint = a.taint | b.taint;
  if (!taint) return 0;
  // One sure operand can decide a conjunction or a disjunction.
  bool is_logical = type == SCALAR_BOOL && (op == OP_AND || op == OP_OR);
  if (is_logical && ((!a.taint && a.value == (op == OP_OR)) || (!b.taint && b.value == (op == OP_OR)))) return 0;
  if (op < OP_EQUAL || op > OP_LESS_EQUAL) return taint;
  if (taint & TAINT_TICKET) taint |= TAINT_INVENTED;
  if (!(taint & TAINT_DATA)) return taint;
  return (taint & ~TAINT_DATA) | (scalar_is_float(operand_type) && op != OP_EQUAL ? TAINT_ORDER : TAINT_CHOICE);
}

static Datum uninterpreted(const Machine *machine, const Instruction *instruction, uint64_t key, uint32_t slot) {
  uint8_t taint = instruction->op == OP_EXTRACT ? 0 : TAINT_INVENTED;

  for (int i = 0; i < MAX_OPERANDS; i++) {
    Datum operand = operand_at(machine, instruction, i, slot);
    key = hash_mix(key, (uint64_t)operand.value);
    taint |= operand.taint;
  }
  return made_up(machine, instruction->type, key, taint ? taint : TAINT_INVENTED);
}

// `name` tells one uninterpreted function from another.
static Datum compute(const Machine *machine, ValueId id, uint64_t name, uint32_t slot) {
  const Kernel *kernel = machine->kernel;
  const Instruction *instruction = kernel_at(kernel, id);
  uint32_t ids[3];
  switch (instruction->op) {
  case OP_CONSTANT: return (Datum){instruction->value, 0};
  case OP_PARAMETER:
    return instruction->operands[0]
               ? operand_at(machine, instruction, 0, slot)
               : (Datum){scalar_wrap(instruction->type, machine->settings.unknowns[instruction->value]), 0};
  case OP_UNSET: return operand_at(machine, instruction, 0, slot);
  case OP_BLOCK_ID: return (Datum){machine->block[instruction->value], 0};
  case OP_LANE_ID: return (Datum){machine->threads[slot] % kernel->target->lanes, 0};
  case OP_THREAD_ID: kernel_thread_ids(kernel, machine->threads[slot], ids); return (Datum){ids[instruction->value], 0};
  case OP_BASE_ADDRESS:
    if (machine->settings.lacks_options && kernel_object(kernel, id)->may_be_null) return (Datum){0};
    return (Datum){(((int64_t)kernel_object(kernel, id)->storage + 1) << 40) + kernel_object(kernel, id)->start, 0};
  // The same in every thread, so that threads only ever differ for a reason that the kernel gives.
  case OP_UNKNOWN: return made_up(machine, instruction->type, id, TAINT_INVENTED);
  default: return uninterpreted(machine, instruction, name, slot);
  }
}

// An operand's values by slot. One that does not vary has a mask of 0, which saves a test for each thread.
typedef struct {
  const Datum *each;
  uint32_t mask;
} Column;

static Column column_of(const Register *source) {
  return source->varies ? (Column){source->each, UINT32_MAX} : (Column){&source->common, 0};
}

typedef struct {
  Scalar type, operand_type;
  Column operands[3];
  Datum *results;
  ThreadSet running;
} Sweep;

// Inlined where `op` is a constant, so that the choice of operation is made once for all threads.
__attribute__((always_inline)) static inline void sweep_with(Sweep sweep, Op op, bool on_integers) {
  const Column *from = sweep.operands;
  for (const uint32_t *slot = sweep.running.slots; slot < sweep.running.slots + sweep.running.count; slot++) {
    Datum a = from[0].each[*slot & from[0].mask], b = from[1].each[*slot & from[1].mask],
          c = from[2].each[*slot & from[2].mask];
    int64_t value = op == OP_SELECT ? (a.value ? b.value : c.value)
                    : on_integers   ? scalar_wrap(sweep.type, op_on_integers(op, sweep.operand_type, a.value, b.value))
                                    : op_evaluate(op, sweep.type, sweep.operand_type, a.value, b.value, c.value);
    sweep.results[*slot] = (Datum){value, taint_of(op, sweep.type, sweep.operand_type, a, b, c)};
  }
}

static void sweep_arithmetic(Sweep sweep, Op op) {
  bool has_floats = op != OP_SELECT && (scalar_is_float(sweep.type) || scalar_is_float(sweep.operand_type));
  switch (has_floats ? OP_BITCAST : op) {
  case OP_ADD: sweep_with(sweep, OP_ADD, true); break;
  case OP_SUBTRACT: sweep_with(sweep, OP_SUBTRACT, true); break;
  case OP_MULTIPLY: sweep_with(sweep, OP_MULTIPLY, true); break;
  case OP_DIVIDE: sweep_with(sweep, OP_DIVIDE, true); break;
  case OP_REMAINDER: sweep_with(sweep, OP_REMAINDER, true); break;
  case OP_AND: sweep_with(sweep, OP_AND, true); break;
  case OP_OR: sweep_with(sweep, OP_OR, true); break;
  case OP_EQUAL: sweep_with(sweep, OP_EQUAL, true); break;
  case OP_LESS: sweep_with(sweep, OP_LESS, true); break;
  case OP_NOT: sweep_with(sweep, OP_NOT, true); break;
  case OP_CAST: sweep_with(sweep, OP_CAST, true); break;
  case OP_SELECT: sweep_with(sweep, OP_SELECT, true); break;
  default: sweep_with(sweep, op, false); break;
  }
}

void run_pure(Machine *machine, ValueId id, ThreadSet running) {
  const Instruction *instruction = kernel_at(machine->kernel, id);
  const Register *a = &machine->registers[instruction->operands[0]], *b = &machine->registers[instruction->operands[1]],
                 *c = &machine->registers[instruction->operands[2]];
  Register *target = &machine->registers[id];
  if (target->is_settled) {
    *machine->steps -= target->varies ? running.count : 1;
    return;
  }
  target->is_settled = !instruction->loop && instruction->op != OP_BLOCK_ID;
  for (int i = 0; i < MAX_OPERANDS; i++)
    target->is_settled &= !instruction->operands[i] || machine->registers[instruction->operands[i]].is_settled;
  bool varies = instruction->op == OP_THREAD_ID || instruction->op == OP_LANE_ID || a->varies || b->varies ||
                c->varies || machine->registers[instruction->operands[3]].varies;
  Datum *results = varies ? register_spread(machine, target) : &target->common;
  uint32_t only_slot = 0;
  target->varies = varies;
  if (!varies) running = (ThreadSet){1, &only_slot};
  *machine->steps -= running.count;
  if (op_is_arithmetic(instruction->op)) {
    sweep_arithmetic((Sweep){instruction->type,
                             kernel_at(machine->kernel, instruction->operands[0])->type,
                             {column_of(a), column_of(b), column_of(c)},
                             results,
                             running},
                     instruction->op);
    return;
  }
  uint64_t name = (uint64_t)instruction->value;
  if (instruction->text) name = hash_bytes(name, instruction->text, strlen(instruction->text));
  for (uint32_t i = 0; i < running.count; i++) results[running.slots[i]] = compute(machine, id, name, running.slots[i]);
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
