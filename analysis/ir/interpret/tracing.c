// Effects in a run that only lists them.
#include "analysis/ir/interpret/machine.h"

#include "analysis/ir/range.h"

bool trace_reads_operand(const Kernel *kernel, ValueId id, int index) {
  const Site *site = kernel_site(kernel, id);
  if (kernel_at(kernel, id)->op == OP_ACCESS && kernel_object(kernel, id)->space != SPACE_SHARED) return false;
  return kernel_at(kernel, id)->op != OP_ACCESS || site->sync || index == 1 || (index == 3 && site->has_length);
}

uint32_t machine_running(const Machine *machine, uint32_t loop, const uint32_t **threads) {
  *threads = machine->loops[loop].running.slots;
  return machine->loops[loop].running.count;
}

Datum machine_read(const Machine *machine, ValueId id, uint32_t thread) {
  return register_at(&machine->registers[id], thread);
}

void trace_effect(Machine *machine, ValueId id) {
  const Instruction *instruction = kernel_at(machine->kernel, id);
  bool is_access = instruction->op == OP_ACCESS;
  bool has_offset = is_access && trace_reads_operand(machine->kernel, id, 1);
  int64_t start = has_offset ? kernel_object(machine->kernel, id)->start : 0;
  int first = is_access ? 2 : 0;
  bool reads[] = {trace_reads_operand(machine->kernel, id, first), trace_reads_operand(machine->kernel, id, first + 1)};
  Event event = {.kind = EVENT_EFFECT, .instruction = id, .trip = machine->trip};
  for (const uint32_t *slot = machine->active.slots; slot < machine->active.slots + machine->active.count; slot++) {
    Datum offset = has_offset ? operand_at(machine, instruction, 1, *slot) : (Datum){0};
    event.thread = *slot;
    event.offset = (int64_t)((uint64_t)offset.value + (uint64_t)start);
    event.address_taint = offset.taint;
    event.control_taint =
        machine->control_taints[*slot] | register_at(&machine->registers[instruction->guard], *slot).taint;
    for (int i = 0; i < 2; i++)
      event.operands[i] = reads[i] ? operand_at(machine, instruction, first + i, *slot) : (Datum){0};
    machine->settings.observe(machine->settings.context, &event);
    machine->exited[*slot] = machine->settings.stopped[*slot / machine->kernel->target->lanes];
  }
}

void trace_decision(Machine *machine, ValueId id, ThreadSet running) {
  const Tracing *tracing = machine->settings.tracing;
  const Instruction *test = kernel_at(machine->kernel, id);
  uint32_t count = tracing->roles[id] == ROLE_BOUNDED ? running.count : 0;
  int64_t greatest = INT32_MIN;
  for (uint32_t i = 0; i < count; i++)
    greatest = greater(greatest, operand_at(machine, test, 0, running.slots[i]).value);
  int64_t value = machine->registers[id].common.value =
      tracing->decide(tracing->context, id, machine->block, machine->trip, greatest);
  for (uint32_t i = 0; i < count; i++) {
    Datum counter = operand_at(machine, test, 0, running.slots[i]);
    register_spread(machine, &machine->registers[id])[running.slots[i]] = (Datum){counter.value < value, counter.taint};
  }
}

void trace_cut(Machine *machine, uint32_t loop, ThreadSet running) {
  bool stops = machine->loops[loop].has_sync || machine->loops[loop].has_barrier;
  for (const uint32_t *slot = running.slots; slot < running.slots + running.count; slot++) {
    Event event =
        machine_event(machine, stops ? EVENT_STOPPED : EVENT_SKIPPED, kernel_loop(machine->kernel, loop)->start, *slot);
    machine->settings.observe(machine->settings.context, &event);
    machine->exited[*slot] |= stops;
  }
}
