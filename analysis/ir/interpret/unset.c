// What becomes of a value that nobody wrote. Other taints must reach all that they may; this one may only reach what
// it surely does, so it is dropped wherever real data, or the part of a word that is used, could keep it out.
#include "analysis/ir/interpret/machine.h"

enum { UNSURE = TAINT_CHOICE | TAINT_INVENTED };

uint64_t machine_unset_reads(const Machine *machine) { return machine->unset_reads; }

uint8_t note_unset_read(Machine *machine, ValueId id, uint32_t slot, int64_t offset) {
  if (++machine->unset_reads == machine->settings.unset_reads) {
    Event event = machine_event(machine, EVENT_UNSET_READ, id, slot);
    event.offset = offset;
    machine->settings.observe(machine->settings.context, &event);
  }
  return machine->unset_reads <= machine->settings.unset_reads ? TAINT_UNSET : 0;
}

uint8_t taint_under(uint8_t value, uint8_t condition) {
  return (condition & UNSURE ? value & ~TAINT_UNSET : value) | condition;
}

static bool passes_through(const Instruction *instruction, const Datum operands[3]) {
  Datum other = operands[operands[0].taint & TAINT_UNSET ? 1 : 0];
  Op op = instruction->op;
  if (op == OP_SELECT) return (operands[0].taint & TAINT_UNSET) || !(operands[0].taint & UNSURE);
  // A function of many operands, or one that packs them, may use each for only a part of its result.
  if (op == OP_APPLY) return instruction->type != SCALAR_VOID && !instruction->operands[2] && !instruction->value;
  if (!op_is_arithmetic(op) || scalar_is_float(instruction->type) || (other.taint & TAINT_UNSET)) return true;
  if (op == OP_AND || op == OP_OR) return instruction->type == SCALAR_BOOL && !(other.taint & UNSURE);
  return op != OP_MULTIPLY || other.value != 0 || other.taint;
}

void follow_unset(Machine *machine, ValueId id, ThreadSet running) {
  const Instruction *instruction = kernel_at(machine->kernel, id);
  Register *target = &machine->registers[id];
  bool is_doubtful = machine->settings.doubtful[id];
  if (!is_doubtful && !machine->unset_reads && instruction->op != OP_UNSET) return;
  for (uint32_t i = 0; i < (target->varies ? running.count : 1); i++) {
    uint32_t slot = running.slots[i];
    Datum *result = target->varies ? &target->each[slot] : &target->common, operands[3];
    if (is_doubtful) result->taint |= TAINT_CHOICE;
    if (!(result->taint & TAINT_UNSET) && instruction->op != OP_UNSET) continue;
    for (int operand = 0; operand < 3; operand++) operands[operand] = operand_at(machine, instruction, operand, slot);
    if (instruction->op == OP_UNSET && operands[1].value && !operands[1].taint)
      result->taint = note_unset_read(machine, id, slot, 0) ? TAINT_UNSET : TAINT_INVENTED;
    else if (!passes_through(instruction, operands))
      result->taint = (result->taint & ~TAINT_UNSET) | TAINT_INVENTED;
  }
}
